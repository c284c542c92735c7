//! Caves: noise, seven passes of a cellular automaton, and a flood that keeps one connected area.
//!
//! The passes go to and fro between two planes of [`MAPS`], 64 rows apart. The first is where the
//! next level belongs; the last pass leaves its result in the second, and the flood carries it
//! back.

mod automaton;
mod flood;

use cpc464_asm::prelude::*;

use super::generator::{forget_contents, pause};
use super::map::{self, MAPS, NEXT_ROW};
use super::record::{Level, NEXT};
use super::{dice, names, sector, sectors};

/// A cave's width and height in sectors and in cells, and its width in bytes.
pub(super) const SECTORS: u8 = sector::MOST;
const SIDE: u8 = SECTORS * sector::SIDE;
const COLUMNS: u8 = SIDE.div_ceil(map::CELLS_A_BYTE);

/// The bit of L that tells the two planes apart.
const PLANE_BIT: u8 = 6;
const PLANE_ROWS: u8 = 1 << PLANE_BIT;
const SECOND_PLANE: u8 = NEXT_ROW + PLANE_ROWS;

const PASSES: u8 = 7;
/// So many of the last passes only smooth. The others also put walls in clearings.
const SMOOTHING_PASSES: u8 = 3;
/// 35% of the map.
const LEAST_FLOOR: u16 = SIDE as u16 * SIDE as u16 / 100 * 35;

/// Builds the walls and rooms of a cave.
pub(super) fn build_cave(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [NEXT + Level::DEPTH]);
    a.push(AF);
    a.repeat_while(Carry, |a| {
        a.call(scatter_walls);
        a.ld(L, NEXT_ROW);
        a.times(B, PASSES, |a| {
            a.call(wall_rim);
            a.saving(BC, |a| {
                a.ld(A, SMOOTHING_PASSES);
                a.cp(B);
                a.call(automaton::run_pass);
            });
        });
        a.call(wall_rim);
        a.ld(DE, pair(NEXT_ROW, PLANE_ROWS));
        a.call(map::wall_rows);
        a.call(flood::flood_cave);
        a.call(count_floor);
        a.ld(DE, LEAST_FLOOR);
        a.xor(A);
        a.sbc(HL, DE);
    });

    a.pop(AF);
    a.ld([NEXT + Level::DEPTH], A);
    a.call(forget_contents);
    a.fall_into(make_rooms_of_views);
}

/// A cave has no rooms of its own, so each view counts as one.
fn make_rooms_of_views(a: &mut Asm) {
    a.clobbers(A | BC | HL);
    a.ld(HL, NEXT + Level::SECTORS);
    a.times(C, SECTORS, |a| {
        a.times(B, SECTORS, |a| {
            a.call(sectors::view_of);
            a.inc(A);
            a.ld([HL], A);
            a.rrca();
            a.xor([HL]);
            a.and(names::CAVE_STYLES - 1);
            a.add(A, names::FIRST_CAVE_STYLE);
            a.set(sector::STYLE_BIT, L);
            a.ld([HL], A);
            a.res(sector::STYLE_BIT, L);
            a.inc(L);
        });
        a.ld(A, L);
        a.add(A, sector::ROW - SECTORS);
        a.ld(L, A);
        a.call(pause);
    });
    a.ret();
}

/// In place: runs `body` with DE at each byte of the first plane. It must keep B and DE.
fn for_each_byte(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.ld(D, high(MAPS));
    a.times(C, COLUMNS, |a| {
        a.ld(E, NEXT_ROW);
        a.times(B, SIDE / 2, |a| {
            a.saving(BC, |a| {
                a.times(B, 2, |a| {
                    body(a);
                    a.inc(E);
                });
            });
            a.call(pause);
        });
        a.inc(D);
    });
}

/// Fills the first plane with noise. Each `or` with random bits halves the share of floor and each
/// `and` the share of wall; this order of them leaves 29 walls in 64, or 45.3%.
fn scatter_walls(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    for_each_byte(a, |a| {
        // Of two rolls: (both spare bytes | three of their other bytes) & the fourth.
        a.call(dice::roll);
        a.or(L);
        a.ld(C, A);
        a.saving(DE, |a| {
            a.ld(A, [dice::spare_byte()]);
            a.ld(E, A);
            a.call(dice::roll);
            a.or(C);
            a.ld(C, A);
            a.ld(A, [dice::spare_byte()]);
            a.and(E);
            a.or(C);
            a.and(L);
        });
        a.ld([DE], A);
    });
    a.ret();
}

/// Walls the rim of the plane whose first row is L, and the spare cells on its right.
fn wall_rim(a: &mut Asm) {
    a.takes(L).clobbers(A | DE | H);
    a.push(BC);
    a.ld(E, L);
    for (column, rim) in [(0, 0x80), (COLUMNS - 1, 0xFF >> ((SIDE - 1) % 8))] {
        a.ld(H, high(MAPS) + column);
        a.ld(L, E);
        a.times(B, SIDE, |a| {
            a.ld(A, [HL]);
            a.or(rim);
            a.ld([HL], A);
            a.inc(L);
        });
        a.call(pause);
    }
    a.dec(L);
    a.ld(A, 0xFF);
    a.times(B, COLUMNS, |a| {
        a.ld(D, H);
        a.ld([DE], A);
        a.ld([HL], A);
        a.dec(H);
    });
    a.ld(L, E);
    a.pop(BC);
    a.jp(pause);
}

/// The cells of floor in the first plane.
fn count_floor(a: &mut Asm) {
    a.returns(HL).clobbers(A | BC | DE);
    a.ld(HL, 0);
    for_each_byte(a, |a| {
        a.ld(A, [DE]);
        a.cpl();
        a.repeat_until(Zero, |a| {
            a.add(A, A);
            a.when(Carry, |a| a.inc(HL));
        });
    });
    a.ret();
}
