//! Opaque tiles.

use super::video::LINE_STRIDE;
use crate::prelude::*;

/// A tile's width in bytes: 8 pixels in mode 0.
pub const TILE_WIDTH: usize = 4;
/// A tile's height: one character row.
pub const TILE_HEIGHT: usize = 8;
/// The bytes in a tile.
pub const TILE_SIZE: usize = TILE_WIDTH * TILE_HEIGHT;

/// Copies the tile at HL to the screen at DE, and leaves each just past its last byte.
///
/// The tile is in reading order, as [`Picture::bytes`](super::Picture::bytes) gives it. DE must be
/// on the top line of a character row, with all four bytes inside its 2K block; on a scrolled
/// screen, addresses that are multiples of four always are.
pub fn tile_4x8(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | BC).budget_us(195);
    tile_lines(a, TILE_HEIGHT);
    a.ret();
}

/// In place: the body of [`tile_4x8`], for so many `lines`. DE may be on any line of a character
/// row that has room for them.
#[track_caller]
pub fn tile_lines(a: &mut Asm, lines: usize) {
    if lines > TILE_HEIGHT {
        a.fail(format!("a character row has {TILE_HEIGHT} lines, not {lines}"));
    }
    a.ld(A, D);
    a.ld(B, E);
    // LDI counts BC down; with this in C it never reaches B.
    a.ld(C, TILE_SIZE);
    for line in 0..lines {
        if line > 0 {
            a.add(A, high(LINE_STRIDE));
            a.ld(D, A);
            a.ld(E, B);
        }
        for _ in 0..TILE_WIDTH {
            a.ldi();
        }
    }
}
