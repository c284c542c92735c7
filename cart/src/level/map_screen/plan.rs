//! The plan of the level: floor in its region's colour, and an outline of the walls that touch it.

use cpc464_asm::prelude::*;

use crate::art::pen::{self, solid};
use crate::level::map::{self, COLUMNS, MAPS};
use crate::level::record::{LEVEL, Level};
use crate::level::sectors::{region_of, room_at, sector};
use crate::memory::{LINE_STRIDE, ROW_BYTES, SCREEN};

/// The bit of H that leads from a cell's first line to its second.
pub(super) const SECOND_LINE_BIT: u8 = (LINE_STRIDE >> 8).ilog2() as u8;

/// The screen address of cell DE, with the level in the middle of the top 20 rows.
pub(super) fn address_of(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | DE);
    a.ld(A, [LEVEL + Level::SIDE]);
    a.cpl();
    a.add(A, map::SIDE + 1);
    a.srl(A);
    a.ld(H, A);
    a.ld(L, A);
    a.add(HL, DE);
    // Four cells make a character row; the other two bits of y choose a pair of its lines.
    a.ld(E, L);
    a.ld(A, H);
    (0..4).for_each(|_| a.add(A, A));
    a.and(0x30);
    a.or(high(SCREEN));
    a.ld(D, A);
    a.ld(A, H);
    a.and(!3u8);
    a.ld(L, A);
    a.ld(H, 0);
    a.push(DE);
    a.ld(E, L);
    a.ld(D, H);
    const { assert!(ROW_BYTES == 4 * (4 + 1) * 4) };
    (0..2).for_each(|_| a.add(HL, HL));
    a.add(HL, DE);
    (0..2).for_each(|_| a.add(HL, HL));
    a.pop(DE);
    a.add(HL, DE);
    a.ret();
}

/// Draws every sector that has been seen, on a blank screen.
pub(super) fn draw_plan(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [LEVEL + Level::SIDE]);
    a.ld(D, A);
    a.repeat_until(Zero, |a| {
        a.dec(D);
        a.push(DE);
        a.call(draw_row);
        a.pop(DE);
        a.inc(D);
        a.dec(D);
    });
    a.ret();
}

/// Draws row D. IYH is the next sector, and IYL the cells until it.
fn draw_row(a: &mut Asm) {
    let (floor_ink, outline_ink) = (IXH, IXL);
    a.takes(D).clobbers(A | BC | DE | HL | IX | IY);
    a.assume_set(IX);
    a.ld(E, 0);
    a.call(room_at);
    a.ld(A, L);
    a.ld(IYH, A);
    a.ld(IYL, 1);
    a.push(DE);
    a.call(address_of);
    a.pop(DE);
    a.ld(E, D);
    a.ld(D, high(MAPS));
    a.repeat_until(Zero, |a| {
        a.ex(DE, HL);
        a.call(floor_and_outline);
        a.ex(DE, HL);
        a.push(DE);
        a.times(D, 8, |a| {
            a.dec(IYL);
            a.call_if(Zero, enter_sector);
            a.xor(A);
            a.sla(C);
            a.when(Carry, |a| a.ld(A, outline_ink));
            a.sla(B);
            a.when(Carry, |a| a.ld(A, floor_ink));
            a.or(A);
            a.when(NotZero, |a| {
                a.ld([HL], A);
                a.set(SECOND_LINE_BIT, H);
                a.ld([HL], A);
                a.res(SECOND_LINE_BIT, H);
            });
            a.inc(HL);
        });
        a.pop(DE);
        a.inc(D);
        a.ld(A, D);
        a.cp(high(MAPS) + COLUMNS);
    });
    a.ret();
}

/// For the byte of the map at HL, its floor in B, and in C every cell with floor among its eight
/// neighbours. The map's rim is wall, so only the first and last columns and rows need care.
fn floor_and_outline(a: &mut Asm) {
    a.takes(HL).returns(BC | HL).clobbers(A);
    a.dec(H);
    a.call(floor_near);
    a.rrca();
    a.and(0x80);
    a.ld(C, A);
    a.inc(H);
    a.inc(H);
    a.call(floor_near);
    a.rlca();
    a.and(0x01);
    a.or(C);
    a.ld(C, A);
    a.dec(H);
    a.call(floor_near);
    a.ld(B, A);
    a.add(A, A);
    a.or(B);
    a.srl(B);
    a.or(B);
    a.or(C);
    a.ld(C, A);
    a.ld(A, [HL]);
    a.cpl();
    a.ld(B, A);
    a.ret();
}

/// The floor in the byte at HL and in those above and below it; none off the map.
fn floor_near(a: &mut Asm) {
    a.takes(HL).returns(A | L).clobbers(B);
    a.ld(A, H);
    a.sub(high(MAPS));
    a.cp(COLUMNS);
    a.sbc(A, A);
    a.ret_if(Zero);
    a.ld(B, [HL]);
    for (last_row, away, back) in [(0, -1, 1), (map::SIDE - 1, 1, -1)] {
        let step = |a: &mut Asm, rows| if rows > 0 { a.inc(L) } else { a.dec(L) };
        a.ld(A, L);
        a.cp(last_row);
        a.when(NotZero, |a| {
            step(a, away);
            a.ld(A, [HL]);
            a.and(B);
            a.ld(B, A);
            step(a, back);
        });
    }
    a.ld(A, B);
    a.cpl();
    a.ret();
}

/// Takes the inks of sector IYH, which are black if it has not been seen, and counts on from it.
fn enter_sector(a: &mut Asm) {
    a.takes(IYH).returns(IX | IY).clobbers(A);
    a.push(HL);
    a.ld(H, high(LEVEL + Level::SECTORS));
    a.ld(A, IYH);
    a.ld(L, A);
    a.inc(IYH);
    a.ld(IYL, sector::SIDE);
    a.ld(IX, 0);
    a.ld(A, [HL]);
    a.set(sector::STYLE_BIT, L);
    a.bit(sector::SEEN_BIT, [HL]);
    a.when(NotZero, |a| {
        a.call(region_of);
        a.add(A, low(floor_inks));
        a.ld(L, A);
        a.ld(H, high(floor_inks));
        a.ld(A, [HL]);
        a.ld(IXH, A);
        a.ld(IXL, solid(pen::GREY));
    });
    a.pop(HL);
    a.ret();
}

fn floor_inks(a: &mut Asm) {
    a.same_page();
    a.bytes([1, 2, 3, 4].map(solid));
}
