//! The panel's small map, with a square for each sector that has been seen.

use cpc464_asm::prelude::*;

use super::{FIELD, MAP, MAP_ROWS, mark};
use crate::art::{panel as layout, pen};
use crate::hero;
use crate::level::{self, LEVEL, Level, Thing, sector, thing};
use crate::memory::panel_at;
use crate::table::word_at;

/// Sectors across and down.
const SIDE: u8 = 8;
/// A sector's height in lines. It is one byte wide.
const LINES: u16 = 4;
/// The step in a sector's number from one row to the next.
const ROW_STEP: u8 = 16;

ram! {
    /// The screen byte for each sector, by its number.
    static SQUARES: [u8; (SIDE * ROW_STEP) as usize] where aligned(256);
    static NEXT_ROW: u8;
    static HERO_SECTOR: u8;
}

/// Clears zero, and marks the map as out of date, if the hero has changed sector.
pub fn follow_hero(a: &mut Asm) {
    a.returns(Zero).clobbers(A | DE | HL);
    a.ld(DE, [hero::CELL]);
    a.call(level::room_at);
    a.ld(A, L);
    a.ld(HL, HERO_SECTOR);
    a.cp([HL]);
    a.ret_if(Zero);
    a.ld([HL], A);
    mark(a, MAP);
    a.ret();
}

/// Colours the squares, and starts their copying.
pub(super) fn survey(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(HL, LEVEL + Level::SECTORS + SIDE);
    a.ld(DE, SQUARES);
    a.repeat_until(Minus, |a| {
        a.times(B, SIDE, |a| {
            a.ld(A, [HL]);
            a.and(1 << sector::SEEN_BIT);
            a.when(NotZero, |a| {
                a.ld(C, L);
                a.ld(L, E);
                a.ld(A, [HL]);
                a.ld(L, C);
                a.and(sector::ROOM);
                a.when(NotZero, |a| a.ld(A, pen::solid(pen::BLUE)));
            });
            a.ld([DE], A);
            a.inc(E);
            a.inc(L);
        });
        a.ld(E, L);
        a.ld(A, L);
        a.add(A, SIDE);
        a.ld(L, A);
    });
    a.xor(A);
    a.ld([NEXT_ROW], A);
    mark(a, MAP_ROWS);
    a.ret();
}

/// Marks the stairs and potions that have been seen, and the hero.
fn mark_goals(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, LEVEL + Level::THINGS);
    a.repeat_until(Carry, |a| {
        a.ld(A, [HL]);
        a.ld(C, pen::solid(pen::ORANGE));
        a.sub(thing::STAIRS);
        a.call_if(Zero, mark_thing);
        a.ld(A, [HL]);
        a.ld(C, pen::solid(pen::LIME));
        a.cp(thing::POTION);
        a.call_if(Zero, mark_thing);
        a.ld(A, L);
        a.add(A, Thing::SIZE);
        a.ld(L, A);
    });
    a.ld(A, [HERO_SECTOR]);
    a.ld(L, A);
    a.ld(H, high(SQUARES));
    a.ld([HL], pen::solid(pen::WHITE));
    a.ret();
}

/// Gives colour C to the square of the thing at HL, if it has been seen.
fn mark_thing(a: &mut Asm) {
    a.takes(C | HL).clobbers(A | DE);
    a.push(HL);
    a.inc(L);
    a.ld(E, [HL]);
    a.inc(L);
    a.ld(D, [HL]);
    a.call(level::room_at);
    a.ld(H, high(SQUARES));
    a.ld(A, [HL]);
    a.or(A);
    a.when(NotZero, |a| a.ld([HL], C));
    a.pop(HL);
    a.ret();
}

/// Marks the goals, or else copies a row of squares. A level of six sectors is centred, with the
/// last row and column, which are solid rock, coming round to be the first.
pub(super) fn copy_row(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(HL, NEXT_ROW);
    a.ld(A, [HL]);
    a.inc([HL]);
    a.cp(SIDE);
    a.when(NotZero, |a| mark(a, MAP_ROWS));
    a.sub(1);
    a.jp_if(Carry, mark_goals);
    a.ld(C, A);
    a.ld(HL, row_addresses);
    a.call(word_at);
    a.ex(DE, HL);
    a.ld(A, [LEVEL + Level::SIDE]);
    a.cp((SIDE - 1) * sector::SIDE);
    a.sbc(A, A);
    a.ld(L, A);
    a.add(A, C);
    (0..ROW_STEP.ilog2()).for_each(|_| a.add(A, A));
    a.ld(C, A);
    a.ld(H, high(SQUARES));
    a.times(B, SIDE, |a| {
        a.ld(A, L);
        a.and(SIDE - 1);
        a.or(C);
        a.and(!sector::OFF_GRID);
        a.ld(L, A);
        a.call(copy_square);
        a.inc(L);
        a.inc(DE);
    });
    a.ret();
}

/// The screen address of each row of squares.
fn row_addresses(a: &mut Asm) {
    let (x, y) = layout::MAP;
    a.words((0..SIDE.into()).map(|row: u16| panel_at(x, y + row * LINES)));
}

/// Draws the square at HL at DE.
fn copy_square(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A);
    a.push(BC);
    a.push(DE);
    a.times(B, LINES, |a| {
        a.ld(A, [HL]);
        a.ld([DE], A);
        cpc464_asm::cpc::video::next_line(a, D, E);
    });
    a.pop(DE);
    a.pop(BC);
    a.ret();
}
