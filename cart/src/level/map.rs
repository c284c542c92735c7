//! The walls, at one bit a cell.
//!
//! Each page of [`MAPS`] is a column eight cells wide, so a cell's address needs no multiplication:
//! H is the column, L is the row, and the cell below is `inc l`. Bit 7 is the leftmost cell, and 1
//! is wall. The level in play starts at row 0 of each page and the next level at row 128. The 64 rows
//! after each hold its features: a clear bit is water or gas on floor, and a landmark on wall.

use cpc464_asm::cpc::bits;
use cpc464_asm::prelude::*;

use super::generator::pause;
use super::sectors::sector;
use crate::engine::maths::rotate_down;
use crate::engine::table::point_at;

/// The map's width and height in cells. What a smaller level leaves of it is wall.
pub const SIDE: u8 = sector::MOST * sector::SIDE;
/// The cells in a byte.
pub(crate) const CELLS_A_BYTE: u8 = 8;
/// The map's width in bytes.
pub const COLUMNS: usize = SIDE.div_ceil(CELLS_A_BYTE) as usize;

/// The bit of L that turns an address in the level in play into one in the next level.
pub(super) const NEXT_BIT: u8 = 7;
/// The row of each page at which the next level starts.
pub const NEXT_ROW: u8 = 1 << NEXT_BIT;
/// The bit of L that leads from a cell's wall to its feature.
pub const FEATURE_BIT: u8 = 6;
/// The rows from a cell's wall to its feature.
pub const FEATURE_ROWS: u8 = 1 << FEATURE_BIT;

ram! {
    /// The walls of the level in play and of the next.
    pub static MAPS: [[u8; 256]; COLUMNS] where aligned(256);
}

/// Where the cell in column `x` of row `y` is: its byte's offset in [`MAPS`], and its bit as a
/// mask.
pub fn place_of(x: u8, y: u8) -> (usize, u8) {
    (usize::from(u16::from_be_bytes([x / CELLS_A_BYTE, y])), 0x80 >> (x % CELLS_A_BYTE))
}

/// Whether that cell is wall in a copy of [`MAPS`].
pub fn has_wall(maps: &[u8], x: u8, y: u8) -> bool {
    let (offset, mask) = place_of(x, y);
    maps[offset] & mask != 0
}

/// In place: the body of [`cell_bit`].
fn locate(a: &mut Asm) {
    a.ld(A, E);
    a.and(CELLS_A_BYTE - 1);
    point_at(a, bits::masks);
    a.ld(L, [HL]);
    a.ld(A, E);
    rotate_down(a, CELLS_A_BYTE);
    a.and(u8::MAX / CELLS_A_BYTE);
    a.add(A, high(MAPS));
    a.ld(H, A);
    a.ld(A, L);
    a.ld(L, D);
}

/// The byte HL and the bit A of cell DE, which must be on the map.
pub(crate) fn cell_bit(a: &mut Asm) {
    a.takes(DE).returns(A | HL);
    locate(a);
    a.ret();
}

/// NotZero if cell DE is a wall or off the map.
pub fn is_wall(a: &mut Asm) {
    a.takes(DE).returns(Zero).clobbers(A | HL).budget_us(45);
    for coordinate in [Reg8::D, Reg8::E] {
        a.ld(A, SIDE - 1);
        a.cp(coordinate);
        a.ret_if(Carry);
    }
    locate(a);
    a.and([HL]);
    a.ret();
}

/// Sets carry if cell DE is floor.
pub(crate) fn is_floor(a: &mut Asm) {
    a.takes(DE).returns(Carry).clobbers(A | HL);
    a.call(is_wall);
    a.scf();
    a.ret_if(Zero);
    a.ccf();
    a.ret();
}

/// Takes the water or gas off cell DE.
pub(crate) fn clear_feature(a: &mut Asm) {
    a.takes(DE).clobbers(A | HL);
    a.call(cell_bit);
    a.set(FEATURE_BIT, L);
    a.or([HL]);
    a.ld([HL], A);
    a.ret();
}

/// Makes cell DE floor.
pub(crate) fn open_cell(a: &mut Asm) {
    a.takes(DE).clobbers(A | HL);
    a.call(cell_bit);
    a.fall_into(clear_bits);
}

/// Clears the bits A of the byte at HL.
fn clear_bits(a: &mut Asm) {
    a.takes(A | HL).clobbers(A);
    a.cpl();
    a.and([HL]);
    a.ld([HL], A);
    a.ret();
}

/// As [`cell_bit`], in the next level.
pub(super) fn next_cell_bit(a: &mut Asm) {
    a.takes(DE).returns(A | HL);
    a.call(cell_bit);
    a.set(NEXT_BIT, L);
    a.ret();
}

/// NotZero if cell DE of the next level is wall.
pub(super) fn is_next_wall(a: &mut Asm) {
    a.takes(DE).returns(Zero).clobbers(A | HL);
    a.call(next_cell_bit);
    a.and([HL]);
    a.ret();
}

/// Makes cell DE of the next level wall.
pub(super) fn fill_in(a: &mut Asm) {
    a.takes(DE).clobbers(A | HL);
    a.call(next_cell_bit);
    a.or([HL]);
    a.ld([HL], A);
    a.ret();
}

/// Gives cell DE of the next level a feature.
pub(super) fn add_feature(a: &mut Asm) {
    a.takes(DE).clobbers(A | HL);
    a.call(next_cell_bit);
    a.set(FEATURE_BIT, L);
    a.jp(clear_bits);
}

/// Makes cell DE of the next level floor.
pub(super) fn dig(a: &mut Asm) {
    a.takes(DE).clobbers(A | HL);
    a.call(next_cell_bit);
    a.jp(clear_bits);
}

/// Makes floor of up to eight cells of the next level: those from DE on whose bits are set in C.
pub(super) fn dig_row(a: &mut Asm) {
    a.takes(C | DE).clobbers(A | BC | HL);
    a.call(next_cell_bit);
    a.ld(B, 0);
    a.repeat(|a, shifting| {
        a.rlca();
        a.jump_if(Carry, shifting.done);
        a.srl(C);
        a.rr(B);
    });
    a.ld(A, C);
    a.call(clear_bits);
    a.inc(H);
    a.ld(A, B);
    a.or(A);
    a.ret_if(Zero);
    a.jp(clear_bits);
}

/// Makes wall of E rows of every column, from row D of its page.
pub(super) fn wall_rows(a: &mut Asm) {
    a.takes(DE).clobbers(BC | HL);
    a.ld(H, high(MAPS));
    a.times(C, COLUMNS, |a| {
        a.ld(L, D);
        a.ld(B, E);
        a.count_down(B, |a| {
            a.ld([HL], 0xFF);
            a.inc(L);
        });
        a.inc(H);
        a.call(pause);
    });
    a.ret();
}

/// Copies the next level's walls and features to the level in play.
pub(super) fn adopt_walls(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(H, high(MAPS));
    a.times(A, COLUMNS, |a| {
        a.ld(L, NEXT_ROW);
        a.ld(D, H);
        a.ld(E, 0);
        // This takes HL to the end of its page, and so to the next.
        a.ld(BC, NEXT_ROW);
        a.ldir();
    });
    a.ret();
}
