//! The plan of the level: floor in its region's colour, and an outline of the walls that touch it.

use cpc464_asm::prelude::*;

use crate::engine::art::pen::{self, solid};
use crate::engine::lines;
use crate::engine::maths::{scale, scale_hl};
use crate::engine::memory::{ROW_BYTES, SCREEN};
use crate::engine::table::point_at;
use crate::level::map::{self, MAPS};
use crate::level::record::{LEVEL, Level};
use crate::level::sectors::{corner_of, region_of, sector};

/// The bit of H that leads from a cell's first line to its second.
pub(super) const SECOND_LINE_BIT: u8 = lines::bit(1);

ram! {
    /// What [`floor_across`] gave for the row above the one being drawn, and for that row.
    static FLOOR_ABOVE: u16;
    static FLOOR_HERE: u16;
}

patch! {
    static FLOOR_INK: u8;
}

/// The screen address of cell DE, with the level in the middle of the top 20 rows.
pub(super) fn address_of(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | DE);
    a.ld(A, [LEVEL + Level::SIDE]);
    a.cpl();
    a.add(A, ROW_BYTES + 1);
    a.srl(A);
    a.ld(H, A);
    a.ld(L, A);
    a.add(HL, DE);
    // Four cells make a character row; the other two bits of y choose a pair of its lines.
    a.ld(E, L);
    a.ld(A, H);
    scale(a, 1u8 << lines::bit(2));
    a.and(3 << lines::bit(2));
    a.or(high(SCREEN));
    a.ld(D, A);
    a.ld(A, H);
    a.and(!3u8);
    a.ld(L, A);
    a.ld(H, 0);
    a.saving(DE, |a| {
        a.ld(E, L);
        a.ld(D, H);
        const { assert!(ROW_BYTES == 4 * (4 + 1) * 4) };
        scale_hl(a, 4u8);
        a.add(HL, DE);
        scale_hl(a, 4u8);
    });
    a.add(HL, DE);
    a.ret();
}

/// Draws every sector that has been seen and is not solid rock, on a blank screen.
pub(super) fn draw_plan(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(HL, LEVEL + Level::SECTORS);
    a.repeat_until(Minus, |a| {
        a.saving(HL, |a| {
            a.ld(A, L);
            a.and(sector::OFF_GRID);
            a.call_if(Zero, draw_sector);
        });
        a.inc(L);
    });
    a.ret();
}

/// Draws the sector whose room byte is at HL, if there is anything to show.
fn draw_sector(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [HL]);
    a.or(A);
    a.ret_if(Zero);
    a.set(sector::STYLE_BIT, L);
    a.bit(sector::SEEN_BIT, [HL]);
    a.ret_if(Zero);
    a.ld(C, L);
    a.call(region_of);
    point_at(a, floor_inks);
    a.ld(A, [HL]);
    a.ld([FLOOR_INK], A);
    a.ld(A, C);
    a.call(corner_of);
    a.dec(D);
    a.call(floor_across);
    a.ld([FLOOR_ABOVE], HL);
    a.inc(D);
    a.call(floor_across);
    a.ld([FLOOR_HERE], HL);
    a.times(B, sector::SIDE, |a| {
        a.saving(BC, |a| a.call(draw_row));
    });
    a.ret();
}

fn floor_inks(a: &mut Asm) {
    a.same_page();
    a.bytes([1, 2, 3, 4].map(solid));
}

/// In place: HL becomes HL or BC.
fn or_bc(a: &mut Asm) {
    for (half, other) in [(Reg8::H, Reg8::B), (Reg8::L, Reg8::C)] {
        a.ld(A, half);
        a.or(other);
        a.ld(half, A);
    }
}

/// Draws the sector's row that starts at cell DE, and moves DE down to the next.
fn draw_row(a: &mut Asm) {
    let (floor, near_floor) = (IX, IY);
    a.takes(DE).returns(DE).clobbers(A | BC | HL | IX | IY);
    a.inc(D);
    a.call(floor_across);
    a.ld(BC, [FLOOR_ABOVE]);
    a.ld(floor, [FLOOR_HERE]);
    a.ld([FLOOR_ABOVE], floor);
    a.ld([FLOOR_HERE], HL);
    or_bc(a);
    a.ld(BC, [FLOOR_ABOVE]);
    or_bc(a);
    // Both words lose the cell on the left; the second takes in each cell's neighbours as it does.
    a.add(floor, floor);
    for _ in 0..2 {
        a.copy_pair(BC, HL);
        a.add(HL, HL);
        or_bc(a);
    }
    a.push(HL);
    a.pop(near_floor);
    a.push(DE);
    a.dec(D);
    a.call(address_of);
    a.times(B, sector::SIDE, |a| {
        a.add(near_floor, near_floor);
        a.sbc(A, A);
        a.and(solid(pen::GREY));
        a.add(floor, floor);
        a.when(Carry, |a| a.ld(A, FLOOR_INK.operand(0)));
        a.ld([HL], A);
        a.set(SECOND_LINE_BIT, H);
        a.ld([HL], A);
        a.res(SECOND_LINE_BIT, H);
        a.inc(HL);
    });
    a.pop(DE);
    a.ret();
}

/// The floor of a sector's row that starts at cell DE, with one more cell at each end, in the top
/// twelve bits of HL. There is none off the map.
fn floor_across(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | BC);
    a.ld(HL, 0);
    a.ld(A, D);
    a.cp(map::SIDE);
    a.ret_if(NoCarry);
    a.ld(A, E);
    a.dec(A);
    a.and(map::CELLS_A_BYTE - 1);
    a.ld(B, A);
    a.ld(A, E);
    a.dec(A);
    (0..map::CELLS_A_BYTE.ilog2()).for_each(|_| a.sra(A));
    a.add(A, high(MAPS));
    a.ld(H, A);
    a.ld(L, D);
    a.ld(A, [HL]);
    a.inc(H);
    a.ld(C, [HL]);
    a.inc(H);
    a.ld(L, [HL]);
    a.ld(H, C);
    // Sectors start on even cells, so there is always a shift to make.
    a.count_down(B, |a| {
        a.add(HL, HL);
        a.rla();
    });
    a.cpl();
    a.ld(B, A);
    a.ld(A, H);
    a.cpl();
    a.ld(L, A);
    a.ld(H, B);
    a.ld(A, E);
    a.or(A);
    a.when(Zero, |a| a.res(7, H));
    a.cp(map::SIDE - sector::SIDE);
    a.ret_if(NotZero);
    a.res(16 - 12, L);
    a.ret();
}
