//! Plain sprites and solid boxes, against pictures made in Rust and against CPCtelera's formulas.

use cpc464_asm::cpc::video::{SCREEN, screen_address};
use cpc464_asm::cpc::{Picture, boxes};
use cpc464_asm::prelude::*;
use cpc464_harness::{Call, Result};

use crate::bench::{Bench, speckled};

const SOURCE: u16 = 0x00F0;
const SIZES: [(usize, usize); 7] = [(1, 1), (1, 9), (2, 8), (4, 16), (7, 33), (63, 3), (80, 200)];

/// What CPCtelera documents for `cpct_drawSprite` and `cpct_drawSolidBox`, at worst.
pub fn peer_sprite(width: u64, height: u64) -> u64 {
    29 + (21 + 5 * width) * height + 9 * ((height - 1) / 8)
}

pub fn peer_box(width: u64, height: u64) -> u64 {
    29 + (17 + 4 * width) * height + 11 * ((height - 1) / 8)
}

/// Has `draw` put `picture` at each line of a character row, across a page and in the far corner,
/// on screens in two pages of memory. Gives the longest that it takes.
fn check(
    bench: &mut Bench,
    (picture, mode): (&Picture, Mode),
    draw: impl Fn(Call, u16) -> Call,
) -> Result<u64> {
    let pixels = mode.pixels_per_byte();
    let backdrop = speckled(80 * pixels, 200, mode, 7);
    let (right, bottom) = (80 - picture.width_in_bytes(mode), 200 - picture.height());
    let mut worst = 0;
    for (x, y, page) in [(15, 24, 0xC000), (14, 31, 0x8000), (0, 3, 0xC000), (80, 200, 0xC000)] {
        let (x, y) = (x.min(right), y.min(bottom));
        bench.rig.write(page, &backdrop.screen(mode))?;
        let at = screen_address(x as u16, y as u16).0 - SCREEN.0 + page;
        worst = worst.max(bench.call(|call| draw(call, at))?.time.0);
        let mut expected = backdrop.overlaid(picture, x * pixels, y).screen(mode);
        // The stack is in the last bytes of one page, which are not shown.
        expected.truncate(0x3FD0);
        assert!(bench.rig.read(page, expected.len())? == expected, "at byte {x} of line {y}");
    }
    Ok(worst)
}

#[test]
fn sprites_of_any_size_land_whole_in_modes_0_and_1() -> Result {
    for ((width, height), mode) in SIZES.into_iter().zip([Mode::Zero, Mode::One].repeat(4)) {
        let picture = speckled(width * mode.pixels_per_byte(), height, mode, 0);
        for routine in [boxes::sprite(width, height), boxes::draw.item()] {
            let mut bench = Bench::new(routine)?;
            bench.rig.write(SOURCE, &picture.bytes(mode))?;
            let time = check(&mut bench, (&picture, mode), |call, at| {
                call.hl(SOURCE).de(at).b(height as u8).c(width as u8)
            })?;
            assert!(time <= peer_sprite(width as u64, height as u64), "{width}×{height}: {time}");
        }
    }
    Ok(())
}

#[test]
fn boxes_of_any_size_are_filled_in_modes_0_and_1() -> Result {
    for ((width, height), mode) in SIZES.into_iter().zip([Mode::One, Mode::Zero].repeat(4)) {
        let picture = Picture::from_fn(width * mode.pixels_per_byte(), height, |_, _| Some(2));
        let (byte, peer) = (mode.solid(2), peer_box(width as u64, height as u64));
        let mut bench = Bench::new(boxes::solid(width, height))?;
        assert!(check(&mut bench, (&picture, mode), |call, at| call.hl(at).c(byte))? <= peer);
        let time = check(&mut Bench::new(boxes::fill)?, (&picture, mode), |call, at| {
            call.a(byte).hl(at).b(height as u8).c(width as u8)
        })?;
        assert!(time <= peer, "{width}×{height}: {time}, not {peer}");
    }
    Ok(())
}

#[test]
fn a_grab_is_the_sprite_that_would_restore_the_screen() -> Result {
    let backdrop = speckled(160, 200, Mode::Zero, 0);
    let mut bench = Bench::new(boxes::grab(5, 20))?;
    bench.rig.write(SCREEN, &backdrop.screen(Mode::Zero))?;
    bench.call(|call| call.hl(screen_address(14, 29)).de(SOURCE))?;
    assert_eq!(bench.rig.read(SOURCE, 100)?, backdrop.crop(28, 29, 10, 20).bytes(Mode::Zero));
    Ok(())
}

#[test]
fn a_box_that_no_screen_could_hold_fails_the_build() {
    for (width, height) in [(0, 8), (81, 8), (4, 0), (4, 201)] {
        let error = Linker::new().link_item(boxes::sprite(width, height)).unwrap_err();
        assert!(error.to_string().contains("a box is 1 to 80 bytes by 1 to 200 lines"), "{error}");
    }
}
