//! Tiles, sprites and screen addresses.

use cpc464_asm::cpc::video::{self, SCREEN, SCREEN_SIZE, screen_address};
use cpc464_asm::cpc::{Picture, blit, sprite};
use cpc464_asm::prelude::*;
use cpc464_harness::Result;
use cpc464_tests::noise;

use crate::bench::Bench;

const SOURCE: u16 = 0x80F0;

/// An 8×8 sprite with whole, half and empty bytes.
pub fn ghost() -> Picture {
    let rows = "..7777..\n.777777.\n77F77F77\n77077077\n77777777\n.776677.\n.777777.\n.7.77.7.";
    Picture::from_grid(rows).unwrap()
}

fn backdrop() -> Picture {
    let pens = noise(160 * 200);
    Picture::from_fn(160, 200, |x, y| Some(pens[y * 160 + x] % 16))
}

/// Draws with `draw` at each byte and line of `places`, and compares the whole screen.
fn check(
    bench: &mut Bench,
    picture: &Picture,
    places: &[(u16, u16)],
    draw: impl Fn(&mut Bench, Addr) -> Result,
) -> Result {
    let backdrop = backdrop();
    for &(column, line) in places {
        bench.rig.write(SCREEN, &backdrop.screen(Mode::Zero))?;
        draw(bench, screen_address(column, line))?;
        let (left, top) = (2 * usize::from(column), usize::from(line));
        let expected = Picture::from_fn(160, 200, |x, y| {
            picture.pen(x.wrapping_sub(left), y.wrapping_sub(top)).or(backdrop.pen(x, y))
        });
        let screen = bench.rig.read(SCREEN, SCREEN_SIZE.into())?;
        assert!(screen == expected.screen(Mode::Zero), "at byte {column} of line {line}");
    }
    Ok(())
}

/// The corners, a place that crosses a 256-byte page, and one that crosses a character row too.
const PLACES: [(u16, u16); 4] = [(0, 0), (76, 192), (14, 24), (14, 29)];

#[test]
fn a_tile_lands_whole_even_across_a_page() -> Result {
    let tile = backdrop().crop(40, 3, 8, 8);
    let mut bench = Bench::new(blit::tile_4x8)?;
    bench.rig.write(SOURCE, &tile.bytes(Mode::Zero))?;
    check(&mut bench, &tile, &PLACES[..3], |bench, at| {
        let out = bench.call(|call| call.hl(SOURCE).de(at))?;
        assert_eq!((out.hl, out.time), (SOURCE + 32, Micros(195)));
        Ok(())
    })
}

#[test]
fn part_of_a_tile_lands_on_any_line_of_a_row() -> Result {
    let part = backdrop().crop(40, 3, 8, 3);
    let mut bench = Bench::new(generated("three_lines", |a| {
        a.takes(DE | HL).clobbers(A | BC | DE | HL);
        blit::tile_lines(a, 3);
        a.ret();
    }))?;
    bench.rig.write(SOURCE, &part.bytes(Mode::Zero))?;
    check(&mut bench, &part, &PLACES, |bench, at| {
        bench.call(|call| call.hl(SOURCE).de(at)).map(drop)
    })
}

#[test]
fn a_masked_sprite_keeps_the_background() -> Result {
    let mut bench = Bench::new(sprite::masked(4, 8))?;
    bench.rig.write(SOURCE, &ghost().masked_bytes(Mode::Zero))?;
    check(&mut bench, &ghost(), &PLACES, |bench, at| {
        bench.call(|call| call.hl(SOURCE).de(at)).map(drop)
    })
}

#[test]
fn a_compiled_sprite_draws_the_same_in_half_of_757_us() -> Result {
    let every_byte_masked = Picture::from_fn(8, 8, |x, y| ((x + y) % 2 == 0).then_some(5));
    for picture in [ghost(), every_byte_masked, ghost().shifted(5)] {
        let mut bench = Bench::new(sprite::compiled("sprite", &picture, Mode::Zero))?;
        check(&mut bench, &picture, &PLACES, |bench, at| {
            assert!(bench.call(|call| call.hl(at))?.time <= Micros(757 / 2));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn a_sprite_wraps_within_the_2k_block_of_a_scrolled_screen() -> Result {
    let mut bench = Bench::new(sprite::masked(1, 2))?;
    bench.rig.write(SOURCE, &[0, 0x11, 0, 0x22])?;
    bench.call(|call| call.hl(SOURCE).de(0xFFF0))?;
    assert_eq!([bench.rig.byte(0xFFF0)?, bench.rig.byte(0xC040)?], [0x11, 0x22]);
    Ok(())
}

#[test]
fn every_line_is_located() -> Result {
    let mut bench = Bench::new(video::locate)?;
    for y in 0..200u8 {
        let out = bench.call(|call| call.d(y).e(y % 80))?;
        assert_eq!(Addr(out.de), screen_address((y % 80).into(), y.into()));
    }
    Ok(())
}

#[test]
fn filling_covers_the_screen_and_no_more() -> Result {
    let mut bench = Bench::new(video::fill_screen)?;
    bench.call(|call| call.a(0x3C))?;
    assert_eq!(bench.rig.read(SCREEN, SCREEN_SIZE.into())?, [0x3C; 0x4000]);
    assert_eq!(bench.rig.byte(0)?, 0);
    Ok(())
}
