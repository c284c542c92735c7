//! The cellular automaton, on eight cells at once.
//!
//! A count for each of a byte's eight cells is kept as one byte of ones and one of twos, and is
//! added with logic instructions. Both rules are separable: walls are counted along each row of a
//! column, and then down it. The counts lie in the pages of the level's record, which is
//! not yet in use, in the same rows as the cells. Whatever lies beyond the cave reaches only its rim.

use cpc464_asm::prelude::*;

use super::{COLUMNS, PLANE_ROWS, SIDE};
use crate::level::generator::pause;
use crate::level::map::MAPS;
use crate::level::record::NEXT;

const ROWS_A_SLICE: u8 = 10;

/// The page of the ones. The twos are in the next.
fn ones() -> Expr {
    high(NEXT)
}

/// One pass, from the plane whose first row is L to the other, whose first row is returned.
/// Carry asks for the second rule as well as the first.
pub(super) fn run_pass(a: &mut Asm) {
    a.takes(L | Carry).returns(L).clobbers(A | BC | DE | H | IX | IY);
    a.sbc(A, A);
    a.ld(C, A);
    a.ld(H, high(MAPS));
    a.times(B, COLUMNS, |a| {
        a.saving(BC, |a| {
            a.call(count_three_across);
            a.call(keep_majority);
        });
        a.saving(BC, |a| {
            a.inc(C);
            a.when(Zero, |a| {
                a.call(count_five_across);
                a.call(fill_clearings);
            });
        });
        a.inc(H);
    });
    a.ld(A, L);
    a.xor(PLANE_ROWS);
    a.ld(L, A);
    a.ret();
}

/// Makes a routine that works down the column at HL, which it keeps. `start` sets the pointers, and
/// `row` moves them on.
fn down_column(a: &mut Asm, start: fn(&mut Asm), row: impl FnOnce(&mut Asm)) {
    a.takes(HL).clobbers(A | BC | DE | IY);
    a.saving(HL, |a| {
        start(a);
        a.times(IYH, SIDE / ROWS_A_SLICE, |a| {
            a.times(IYL, ROWS_A_SLICE, |a| {
                row(a);
                a.inc(E);
            });
            a.call(pause);
        });
    });
    a.ret();
}

/// In place: leaves HL at the cells, and points DE at their ones.
fn from_cells_to_counts(a: &mut Asm) {
    a.ld(D, ones());
    a.ld(E, L);
}

/// In place: points HL at the ones of the row above, and DE at the cells in the other plane.
fn from_counts_to_cells(a: &mut Asm) {
    a.ld(D, H);
    a.ld(A, L);
    a.xor(PLANE_ROWS);
    a.ld(E, A);
    a.ld(H, ones());
    a.dec(L);
}

/// In place: the carries from adding three bytes, cell by cell: B, another, and the one at HL. It
/// takes the `xor` of the first two in C. Where those two agree they are the carry, and elsewhere
/// the third is.
fn carries(a: &mut Asm) {
    a.ld(A, B);
    a.xor([HL]);
    a.and(C);
    a.xor(B);
}

/// In place: the sum without the carries.
fn sums(a: &mut Asm) {
    a.ld(A, C);
    a.xor([HL]);
}

/// Counts the walls among each cell and its neighbours to left and right.
fn count_three_across(a: &mut Asm) {
    down_column(a, from_cells_to_counts, |a| {
        a.dec(H);
        a.ld(A, [HL]);
        a.inc(H);
        a.rrca();
        a.ld(A, [HL]);
        a.rra();
        a.ld(B, A);
        a.inc(H);
        a.ld(A, [HL]);
        a.dec(H);
        a.rlca();
        a.ld(A, [HL]);
        a.rla();
        a.xor(B);
        a.ld(C, A);
        a.xor([HL]);
        a.ld([DE], A);
        carries(a);
        a.inc(D);
        a.ld([DE], A);
        a.dec(D);
        a.inc(L);
    });
}

/// The first rule: a cell is wall if its 3 by 3 block holds five walls or more.
fn keep_majority(a: &mut Asm) {
    let (one, two) = (IXH, IXL);
    let load_three_rows = |a: &mut Asm, step: fn(&mut Asm)| {
        a.ld(B, [HL]);
        step(a);
        a.ld(A, [HL]);
        a.xor(B);
        a.ld(C, A);
        step(a);
    };
    a.clobbers(IX);
    down_column(a, from_counts_to_cells, |a| {
        load_three_rows(a, |a| a.inc(L));
        a.xor([HL]);
        a.ld(one, A);
        carries(a);
        a.ld(two, A);
        a.inc(H);
        load_three_rows(a, |a| a.dec(L));
        carries(a);
        a.ld(B, A);
        sums(a);
        a.ld(C, A);
        // B is worth four and C two. Five is the four with any other, or all three others.
        a.or(one);
        a.or(two);
        a.and(B);
        a.ld(B, A);
        a.ld(A, C);
        a.and(one);
        a.and(two);
        a.or(B);
        a.ld([DE], A);
        a.dec(H);
        a.inc(L);
    });
}

/// Adds the cells two to the left and right to the counts. The twos now mean two or more.
fn count_five_across(a: &mut Asm) {
    down_column(a, from_cells_to_counts, |a| {
        a.dec(H);
        a.ld(B, [HL]);
        a.inc(H);
        a.ld(A, [HL]);
        for _ in 0..2 {
            a.rrc(B);
            a.rra();
        }
        a.ld(B, A);
        a.inc(H);
        a.ld(C, [HL]);
        a.dec(H);
        a.ld(A, [HL]);
        for _ in 0..2 {
            a.rlc(C);
            a.rla();
        }
        a.xor(B);
        a.ld(C, A);
        a.ex(DE, HL);
        carries(a);
        a.inc(H);
        a.or([HL]);
        a.ld([HL], A);
        a.dec(H);
        sums(a);
        a.ld([HL], A);
        a.ex(DE, HL);
        a.inc(L);
    });
}

/// The second rule: a cell is also wall if its 5 by 5 block holds at most one.
fn fill_clearings(a: &mut Asm) {
    let start = |a: &mut Asm| {
        from_counts_to_cells(a);
        a.dec(L);
        a.inc(H);
    };
    // C gathers the cells that have two walls near, and B those that have one.
    down_column(a, start, |a| {
        a.ld(A, [HL]);
        for _ in 1..5 {
            a.inc(L);
            a.or([HL]);
        }
        a.ld(C, A);
        a.inc(A);
        a.when(Zero, |a| (0..3).for_each(|_| a.dec(L))).otherwise(|a| {
            a.dec(H);
            a.ld(A, [HL]);
            for row in 1..5 {
                a.ld(B, A);
                a.dec(L);
                a.and([HL]);
                a.or(C);
                if row < 4 {
                    a.ld(C, A);
                    a.ld(A, B);
                    a.or([HL]);
                }
            }
            a.inc(H);
            a.inc(L);
            a.cpl();
            a.ex(DE, HL);
            a.or([HL]);
            a.ld([HL], A);
            a.ex(DE, HL);
        });
    });
}
