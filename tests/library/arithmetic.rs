//! Arithmetic, tables, bit arrays, random numbers, texts and unpacking.

use std::collections::BTreeSet;

use cpc464_asm::cpc::{bits, maths, random, table, text, zx0};
use cpc464_asm::prelude::*;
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

#[test]
fn products_and_quotients_are_right_up_to_the_limits() -> Result {
    let [mut multiply, mut multiply_word, mut divide, mut divide_words] = [
        Bench::new(maths::multiply)?,
        Bench::new(maths::multiply_word)?,
        Bench::new(maths::divide)?,
        Bench::new(maths::divide_words)?,
    ];
    let random = noise(60).as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    let words =
        [vec![0, 1, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0x8001, 0xFFFF], random].concat();
    for (&x, &y) in words.iter().flat_map(|x| words.iter().map(move |y| (x, y))) {
        let (small_x, small_y) = (x % 256, y % 256);
        assert_eq!(multiply.call(|call| call.h(x as u8).e(y as u8))?.hl, small_x * small_y);
        assert_eq!(multiply_word.call(|call| call.a(x as u8).de(y))?.hl, small_x.wrapping_mul(y));
        if let Some(quotient) = x.checked_div(small_y) {
            let out = divide.call(|call| call.hl(x).c(y as u8))?;
            assert_eq!((out.hl, u16::from(out.a)), (quotient, x % small_y));
        }
        if let Some(quotient) = x.checked_div(y) {
            let out = divide_words.call(|call| call.hl(x).de(y))?;
            assert_eq!((out.hl, out.de), (quotient, x % y));
        }
    }
    Ok(())
}

#[test]
fn a_die_shows_every_face_and_no_other() -> Result {
    let mut bench = Bench::new(random::roll_below)?;
    let faces = (0..100).map(|_| Ok(bench.call(|call| call.a(6))?.a));
    assert_eq!(faces.collect::<Result<BTreeSet<_>>>()?, (0..6).collect());
    Ok(())
}

#[test]
fn tables_are_made_by_the_build_and_read_across_pages() -> Result {
    let bytes = |table| Linker::new().link_item(table).map(|program| program.image().bytes);
    assert_eq!(
        bytes(table::sine("wave", 8, 10))?,
        [0, 7, 10, 7, 0, -7, -10, -7].map(i8::cast_unsigned)
    );
    assert!(bytes(table::of("squares", 17, |n| i32::from(n * n))).is_err());
    let mut bench = Bench::new(table::word_at)?;
    bench.rig.write(ARRAY, &noise(256))?;
    for index in [0, 7, 8, 127] {
        let word = bench.call(|call| call.hl(ARRAY).a(index))?.hl;
        assert_eq!(word.to_le_bytes(), noise(256)[2 * usize::from(index)..][..2]);
    }
    let mut bench = Bench::new(table::text_at)?;
    bench.rig.write(ARRAY, b"one\0\0three\0")?;
    assert_eq!(bench.call(|call| call.hl(ARRAY).a(2))?.hl, ARRAY + 5);
    Ok(())
}
