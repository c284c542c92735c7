//! Sectors: the squares of 10 by 10 cells of which rooms are made. A view is four of them.

use cpc464_asm::prelude::*;

use super::record::{LEVEL, Level};
use crate::engine::maths::swap_nibbles;

/// A sector's number is `16 × y + x`, so a step off the 8 by 8 grid sets a bit of [`OFF_GRID`].
/// The number indexes its room byte in [`Level::SECTORS`], and its style byte lies eight further
/// on.
///
/// [`OFF_GRID`]: sector::OFF_GRID
pub mod sector {
    /// Its width and height in cells.
    pub const SIDE: u8 = 10;
    /// The sectors across and down the grid by which they are numbered.
    pub const GRID: u8 = 8;
    /// Those across and down the largest level.
    pub const MOST: u8 = 6;
    /// What a row adds to a sector's number.
    pub const ROW: u8 = 2 * GRID;
    /// The bits that no sector's number has.
    pub const OFF_GRID: u8 = 0x88;
    /// The bit of a sector's number that leads from its room byte to its style byte.
    pub const STYLE_BIT: u8 = 3;

    /// In the room byte: the room's number, or 0 for solid rock.
    pub const ROOM: u8 = 0x1F;
    /// The most regions that a level has.
    pub const REGIONS: u8 = 4;
    /// In the room byte: the region.
    pub const REGION: u8 = (REGIONS - 1) << REGION_SHIFT;
    /// The lowest bit of [`REGION`].
    pub const REGION_SHIFT: u8 = 5;
    /// In the room byte: set in a vault or a secret room.
    pub const ANNEX: u8 = 0x80;

    /// In the style byte: which name and layout the room has.
    pub const STYLE: u8 = 0x1F;
    /// The bit of the style byte that makes its features gas, and not water.
    pub const GAS_BIT: u8 = 6;
    /// The bit of the style byte that is set once the hero has seen the sector.
    pub const SEEN_BIT: u8 = 7;

    /// The number of the sector in column `x` of row `y`.
    pub const fn number(x: u8, y: u8) -> u8 {
        y * ROW + x
    }
}

/// The steps in a sector's number that go up, right, down and left.
pub(crate) const STEPS: [i8; 4] = [-(sector::ROW as i8), 1, sector::ROW as i8, -1];

/// [`STEPS`] as a table.
pub(crate) fn steps(a: &mut Asm) {
    STEPS.into_iter().for_each(|step| a.db(step));
}

/// The room byte of cell DE in A, and its address in HL, whose low byte is the sector's number.
pub fn room_at(a: &mut Asm) {
    a.takes(DE).returns(A | HL);
    a.ld(L, STEPS[0] + STEPS[3]);
    a.ld(A, E);
    a.repeat_until(Carry, |a| {
        a.bound(1..=sector::GRID.into());
        a.inc(L);
        a.sub(sector::SIDE);
    });
    a.ld(H, D);
    a.repeat_until(Carry, |a| {
        a.bound(1..=sector::GRID.into());
        a.ld(A, L);
        a.add(A, sector::ROW);
        a.ld(L, A);
        a.ld(A, H);
        a.sub(sector::SIDE);
        a.ld(H, A);
    });
    a.ld(H, high(LEVEL + Level::SECTORS));
    a.ld(A, [HL]);
    a.ret();
}

/// The region of cell DE: 0 to 3 in ruins, and 0 elsewhere.
pub fn region_at(a: &mut Asm) {
    a.takes(DE).returns(A).clobbers(HL);
    a.call(room_at);
    a.fall_into(region_of);
}

/// The region in the room byte A.
pub(crate) fn region_of(a: &mut Asm) {
    a.takes(A).returns(A);
    a.and(sector::REGION);
    (sector::REGION_SHIFT..8).for_each(|_| a.rlca());
    a.ret();
}

/// Marks the view that holds cell DE as seen.
pub fn explore_view(a: &mut Asm) {
    a.takes(DE).clobbers(A | HL);
    a.call(room_at);
    a.set(sector::STYLE_BIT, L);
    for other_half in [1, sector::ROW, 1, sector::ROW] {
        a.ld(A, L);
        a.xor(other_half);
        a.ld(L, A);
        a.set(sector::SEEN_BIT, [HL]);
    }
    a.ret();
}

/// The top left cell of sector A.
pub(crate) fn corner_of(a: &mut Asm) {
    a.takes(A).returns(DE).clobbers(A);
    a.ld(D, A);
    a.call(first_cell);
    a.ld(A, D);
    a.ld(D, E);
    swap_nibbles(a);
    a.call(first_cell);
    a.ld(A, E);
    a.ld(E, D);
    a.ld(D, A);
    a.ret();
}

/// Where the sectors of the column in the low bits of A begin.
fn first_cell(a: &mut Asm) {
    a.takes(A).returns(E).clobbers(A);
    a.and(sector::GRID - 1);
    const { assert!(sector::SIDE == 2 * (4 + 1)) };
    a.add(A, A);
    a.ld(E, A);
    a.add(A, A);
    a.add(A, A);
    a.add(A, E);
    a.ld(E, A);
    a.ret();
}

/// The view, 0 to 15, that holds sector L.
pub(crate) fn view_of(a: &mut Asm) {
    a.takes(L).returns(A);
    a.ld(A, L);
    a.rrca();
    a.and(0x03);
    for (row_bit, views) in [(5, 4), (6, 8)] {
        a.bit(row_bit, L);
        a.when(NotZero, |a| a.or(views));
    }
    a.ret();
}
