//! Bit arrays, random numbers, texts and unpacking.

use std::collections::BTreeSet;

use cpc464_asm::cpc::{bits, random, text, zx0};
use cpc464_harness::Result;
use cpc464_tests::noise;

use crate::bench::Bench;

const ARRAY: u16 = 0x80F0;

#[test]
fn bits_are_numbered_from_the_top_of_the_first_byte() -> Result {
    let array = noise(800);
    let (mut get, mut set) = (Bench::new(bits::get)?, Bench::new(bits::set)?);
    let mut clear = Bench::new(bits::clear)?;
    get.rig.write(ARRAY, &array)?;
    for bit in (0..6400u16).step_by(37) {
        let (byte, mask) = (usize::from(bit / 8), 0x80 >> (bit % 8));
        assert_eq!(get.call(|call| call.de(ARRAY).hl(bit))?.zero, array[byte] & mask == 0);
        for (bench, changed) in [(&mut set, array[byte] | mask), (&mut clear, array[byte] & !mask)]
        {
            bench.rig.write(ARRAY, &array)?;
            bench.call(|call| call.de(ARRAY).hl(bit))?;
            let mut expected = array.clone();
            expected[byte] = changed;
            assert_eq!(bench.rig.read(ARRAY, array.len())?, expected, "bit {bit}");
        }
    }
    Ok(())
}

#[test]
fn the_small_generator_gives_every_byte_once() -> Result {
    let mut bench = Bench::new(random::byte)?;
    bench.rig.write_byte(random::BYTE_STATE, 7)?;
    let run: Vec<_> = (0..256).map(|_| Ok(bench.call(|call| call)?.a)).collect::<Result<_>>()?;
    assert_eq!(run[..3], [36, 181, 138]);
    assert_eq!(BTreeSet::from_iter(run).len(), 256);
    Ok(())
}

#[test]
fn the_wide_generator_follows_its_formula() -> Result {
    let mut bench = Bench::new(random::wide)?;
    for mut state in [0, 0x00FF_FFFF, u32::MAX] {
        bench.rig.write(ARRAY, &state.to_le_bytes())?;
        for _ in 0..500 {
            state = state.wrapping_mul(261).wrapping_add(1);
            let out = bench.call(|call| call.hl(ARRAY))?;
            assert_eq!([out.a, out.c], state.to_be_bytes()[..2]);
            assert_eq!(bench.rig.read(ARRAY, 4)?, state.to_le_bytes());
        }
    }
    Ok(())
}

#[test]
fn texts_are_joined_by_copying_one_after_the_other() -> Result {
    const WORDS: u16 = 0x1000;
    let mut bench = Bench::new(text::copy)?;
    bench.rig.write(WORDS, b"Cold \0\0Cave\0")?;
    bench.rig.write(ARRAY, &[b'#'; 11])?;
    let mut end = ARRAY;
    for word in [0, 6, 7] {
        end = bench.call(|call| call.hl(WORDS + word).de(end))?.de;
    }
    assert_eq!(bench.rig.read(ARRAY, 11)?, b"Cold Cave\0#");
    Ok(())
}

#[test]
fn unpacking_restores_what_was_packed() -> Result {
    let far_copy = [noise(3000), vec![0; 300], noise(700)].concat();
    let text = include_bytes!("arithmetic.rs").to_vec();
    let mut bench = Bench::new(zx0::unpack)?;
    for bytes in [vec![0x55], vec![0; 1000], noise(600), text, far_copy] {
        for packed in [zx0::pack(&bytes), zx0::pack_quickly(&bytes)] {
            bench.rig.write(0x1000, &packed)?;
            bench.rig.write(ARRAY, &vec![0xAA; bytes.len()])?;
            let out = bench.call(|call| call.hl(0x1000).de(ARRAY))?;
            assert_eq!(bench.rig.read(ARRAY, bytes.len())?, bytes);
            assert_eq!(usize::from(out.hl), 0x1000 + packed.len());
            assert_eq!(usize::from(out.de - ARRAY), bytes.len());
        }
    }
    Ok(())
}
