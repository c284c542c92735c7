//! The large pictures: the loading picture, and those of the menus.
//!
//! A menu's picture is packed in columns, which suits ZX0 far better than the screen's order, and
//! in slices that each fit [`TILES`].

use cpc464_asm::cpc::video::{LINES, PENS, screen_address};
use cpc464_asm::cpc::{Picture, zx0};
use cpc464_asm::prelude::*;

use super::TILES;
use super::pen::{self, Inks};
use crate::engine::lines;
use crate::engine::memory::{LINE_STRIDE, ROW_BYTES};

/// Pens 1 to 5 of the loading picture and the menus.
pub const INKS: Inks =
    [Colour::Blue, Colour::Red, Colour::Cyan, Colour::PastelBlue, Colour::PastelCyan];

/// The palette of the loading picture and the menus.
pub const PICTURE_PALETTE: [Colour; PENS] = pen::palette(INKS);

/// A character row's lines.
const ROW: u16 = lines::COUNT as u16;

fn read_png(name: &str, png: &[u8]) -> Picture {
    let picture = Picture::from_png(png, &PICTURE_PALETTE);
    picture.unwrap_or_else(|error| panic!("assets/{name}.png: {error}"))
}

/// Reads a picture that must be as wide as the screen, and `height` lines high.
pub(super) fn read_band(name: &str, png: &[u8], height: u16) -> Picture {
    let picture = read_png(name, png);
    let (size, wanted) = ((picture.width(), picture.height()), (2 * ROW_BYTES, height));
    assert!(
        size == (wanted.0.into(), wanted.1.into()),
        "assets/{name}.png: its width and height are {size:?}, not {wanted:?}"
    );
    picture
}

/// What is on show while the game loads, 160 by 200.
pub(crate) fn loading_picture() -> Picture {
    read_band("loading", include_bytes!("../../../assets/loading.png"), LINES)
}

/// The game's name among stalactites, across the top.
pub(crate) fn logo(a: &mut Asm) {
    pack(a, 0, 0, &read_png("logo", include_bytes!("../../../assets/logo.png")));
}

/// The scientist, on the left.
pub(crate) fn scientist(a: &mut Asm) {
    pack(a, 0, 6 * ROW, &read_png("scientist", include_bytes!("../../../assets/scientist.png")));
}

/// Death, on the right.
pub(crate) fn reaper(a: &mut Asm) {
    pack(a, 52, 6 * ROW, &read_png("reaper", include_bytes!("../../../assets/reaper.png")));
}

/// The cure, between those two.
pub(crate) fn flask(a: &mut Asm) {
    pack(a, 29, 17 * ROW, &read_png("flask", include_bytes!("../../../assets/flask.png")));
}

/// Builds a picture whose top left is byte `x` of line `y`: that address, then for each slice its
/// columns, its lines and its packed bytes; then a 0.
#[track_caller]
fn pack(a: &mut Asm, x: u16, y: u16, picture: &Picture) {
    let (columns, lines) = (picture.width_in_bytes(Mode::Zero), picture.height());
    if columns > (ROW_BYTES - x).into() || lines > (LINES - y).into() {
        let (width, height) = (2 * (ROW_BYTES - x), LINES - y);
        return a
            .fail(format!("the picture runs off the screen: there is room for {width}×{height}"));
    }
    let slices = columns.div_ceil(usize::from(TILES.size()) / lines);
    let by_column: Vec<_> = picture.cells(2, lines).iter().map(|c| c.bytes(Mode::Zero)).collect();
    a.dw(screen_address(x, y));
    for slice in by_column.chunks(columns.div_ceil(slices)) {
        a.db(slice.len());
        a.db(lines);
        a.bytes(zx0::pack(&slice.concat()));
    }
    a.db(0);
}

/// Draws the picture at HL on the unscrolled screen, overwriting [`TILES`].
pub(crate) fn show(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX);
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.ld(B, A);
        a.inc(HL);
        a.ld(C, [HL]);
        a.inc(HL);
        a.saving(BC | DE, |a| {
            a.ld(DE, TILES);
            a.call(zx0::unpack);
        });
        a.saving(HL, |a| {
            a.ld(HL, TILES);
            a.count_down(B, |a| a.call(draw_column));
        });
    });
}

/// Draws C bytes from HL down the screen from DE, and moves DE one byte to the right.
fn draw_column(a: &mut Asm) {
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A);
    a.push(BC);
    a.push(DE);
    a.ld(B, C);
    a.ex(DE, HL);
    a.count_down(B, |a| {
        a.ld(A, [DE]);
        a.inc(DE);
        a.ld([HL], A);
        a.ld(A, H);
        a.add(A, high(LINE_STRIDE));
        a.ld(H, A);
        a.when(Carry, |a| {
            a.saving(DE, |a| {
                a.ld(DE, lines::TO_NEXT_ROW);
                a.add(HL, DE);
            });
        });
    });
    a.ex(DE, HL);
    a.pop(DE);
    a.inc(DE);
    a.pop(BC);
    a.ret();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_runs_off_the_screen_fails_the_build() {
        let build = |width, height| {
            let picture = Picture::from_fn(width, height, |_, _| Some(pen::RED));
            assemble(move |a: &mut Asm| pack(a, 70, 190, &picture)).is_ok()
        };
        assert_eq!([build(20, 10), build(21, 10), build(20, 11)], [true, false, false]);
    }

    #[test]
    #[should_panic(
        expected = "assets/panel.png: its width and height are (160, 46), not (160, 40)"
    )]
    fn a_picture_of_the_wrong_size_is_named() {
        read_band("panel", include_bytes!("../../../assets/logo.png"), 40);
    }
}
