//! The large pictures: the loading picture, and those of the menus.
//!
//! A menu's picture is packed in columns, which suits ZX0 far better than the screen's order, and
//! in slices that each fit [`TILES`].

use cpc464_asm::cpc::{Picture, zx0};
use cpc464_asm::prelude::*;

use super::pen::{self, Inks};
use super::{TILES, sprites, tile};
use crate::memory::{LINE_STRIDE, ROW_BYTES};
use crate::text;

/// Pens 1 to 5 of the loading picture and the menus.
pub const INKS: Inks =
    [Colour::Blue, Colour::Red, Colour::Cyan, Colour::PastelBlue, Colour::PastelCyan];

/// The palette of the loading picture and the menus.
pub const PICTURE_PALETTE: [Colour; 16] = pen::palette(INKS);

/// The character row of the first of [`icons`]. They are two rows apart.
pub const FIRST_ICON_ROW: u16 = 6;

pub(super) fn read_png(name: &str, png: &[u8]) -> Picture {
    Picture::from_png(png, &PICTURE_PALETTE).unwrap_or_else(|error| panic!("{name}.png: {error}"))
}

/// What is on show while the game loads, 160 by 200.
pub fn loading_picture() -> Picture {
    read_png("loading", include_bytes!("../../assets/loading.png"))
}

/// The game's name among stalactites, across the top.
pub fn logo(a: &mut Asm) {
    pack(a, text::at(0, 0), &read_png("logo", include_bytes!("../../assets/logo.png")));
}

/// The scientist, on the left.
pub fn scientist(a: &mut Asm) {
    let picture = read_png("scientist", include_bytes!("../../assets/scientist.png"));
    pack(a, text::at(0, 6), &picture);
}

/// Death, on the right.
pub fn reaper(a: &mut Asm) {
    pack(a, text::at(52, 6), &read_png("reaper", include_bytes!("../../assets/reaper.png")));
}

/// The cure, between those two.
pub fn flask(a: &mut Asm) {
    pack(a, text::at(29, 17), &read_png("flask", include_bytes!("../../assets/flask.png")));
}

/// What the help page explains, down its left side.
pub fn icons(a: &mut Asm) {
    const PITCH: usize = 16;
    let facing_us = |[_, _, [standing, ..], _]: sprites::Poses| standing;
    let icons = [
        facing_us(sprites::hero()),
        tile::object(tile::POTION),
        tile::object(tile::STAIRS_OPEN),
        tile::object(tile::ARMOUR),
        facing_us(sprites::skeleton()),
        facing_us(sprites::bat()),
        facing_us(sprites::slinger()),
        tile::object(tile::KEY + 3),
        tile::object(tile::FLASK),
    ];
    // Each is centred on its row of text, so the picture starts half a row above the first.
    let strip = Picture::from_fn(8, PITCH * icons.len(), |x, y| {
        let icon = &icons[y / PITCH];
        icon.pen(x, (y % PITCH).checked_sub((PITCH - icon.height()) / 2)?)
    });
    pack(a, text::at(2, FIRST_ICON_ROW - 1) + 4 * LINE_STRIDE, &strip);
}

/// The address, then for each slice its columns, its lines and its packed bytes; then a 0.
fn pack(a: &mut Asm, address: u16, picture: &Picture) {
    let (columns, lines) = (picture.width_in_bytes(Mode::Zero), picture.height());
    let slices = columns.div_ceil(usize::from(TILES.size()) / lines);
    let by_column: Vec<_> = picture.cells(2, lines).iter().map(|c| c.bytes(Mode::Zero)).collect();
    a.dw(address);
    for slice in by_column.chunks(columns.div_ceil(slices)) {
        a.db(slice.len());
        a.db(lines);
        a.bytes(zx0::pack(&slice.concat()));
    }
    a.db(0);
}

/// Draws the picture at HL on the unscrolled screen, overwriting [`TILES`].
pub fn show(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX);
    a.ld(E, [HL]);
    a.inc(HL);
    a.ld(D, [HL]);
    a.inc(HL);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.ld(B, A);
        a.inc(HL);
        a.ld(C, [HL]);
        a.inc(HL);
        a.push(BC);
        a.push(DE);
        a.ld(DE, TILES);
        a.call(zx0::unpack);
        a.pop(DE);
        a.pop(BC);
        a.push(HL);
        a.ld(HL, TILES);
        a.count_down(B, |a| a.call(draw_column));
        a.pop(HL);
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
            a.push(DE);
            a.ld(DE, ROW_BYTES.wrapping_sub(8 * LINE_STRIDE));
            a.add(HL, DE);
            a.pop(DE);
        });
    });
    a.ex(DE, HL);
    a.pop(DE);
    a.inc(DE);
    a.pop(BC);
    a.ret();
}
