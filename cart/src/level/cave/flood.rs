//! The flood, breadth first and a byte at a time.
//!
//! It reads the automaton's cave in the second plane, and digs what it reaches out of the first,
//! which starts as solid wall.

use cpc464_asm::prelude::*;

use super::{PLANE_BIT, SECOND_PLANE, SIDE};
use crate::level::generator::pause;
use crate::level::map::MAPS;
use crate::level::record::{Level, NEXT};

/// The bytes whose neighbours are still to be tried wait in a ring. It borrows the page of the
/// list of things, which is not yet in use. DE is its tail and IXL its head.
fn queue() -> Expr {
    NEXT + Level::THINGS
}

/// Floods from the first floor on the way up from the cave's centre.
pub(super) fn flood_cave(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(DE, queue());
    a.ld(IXL, E);
    a.ld(HL, pair(high(MAPS) + SIDE / 2 / 8, SECOND_PLANE + SIDE / 2));
    a.times(IXH, SIDE / 2, |a| {
        a.ld(A, 0x80 >> (SIDE / 2 % 8));
        a.call(pour);
        a.call(pause);
        a.ld(A, E);
        a.or(A);
        a.jp_if(NotZero, spread);
        a.dec(L);
    });
    a.ret();
}

/// Pours from each byte in the queue into its four neighbours, until the queue is empty.
fn spread(a: &mut Asm) {
    a.takes(DE | IXL).clobbers(A | BC | DE | HL | IX);
    a.forever(|a| {
        a.ld(A, IXL);
        a.cp(E);
        a.ret_if(Zero);
        a.ld(L, A);
        a.add(A, 2);
        a.ld(IXL, A);
        a.ld(H, D);
        a.ld(A, [HL]);
        a.inc(L);
        a.ld(H, [HL]);
        a.ld(L, A);
        a.ld(A, [HL]);
        a.cpl();
        a.ld(IXH, A);
        a.set(PLANE_BIT, L);

        a.dec(L);
        a.call(pour);
        a.inc(L);
        a.inc(L);
        a.ld(A, IXH);
        a.call(pour);
        a.dec(L);

        a.dec(H);
        a.ld(A, IXH);
        a.rlca();
        a.and(0x01);
        a.call_if(NotZero, pour);
        a.inc(H);
        a.inc(H);
        a.ld(A, IXH);
        a.rrca();
        a.and(0x80);
        a.call_if(NotZero, pour);
        a.call(pause);
    });
}

/// Floods the cells A of the byte at HL, and the floor beside them in that byte. If that reaches
/// anything new, the byte joins the queue. What is flooded turns to wall in the second plane, so
/// that it is not found again.
fn pour(a: &mut Asm) {
    a.takes(A | DE | HL).returns(E | L).clobbers(A | BC);
    a.ld(B, A);
    a.ld(A, [HL]);
    a.cpl();
    a.ld(C, A);
    a.and(B);
    a.ret_if(Zero);
    a.repeat_until(Zero, |a| {
        a.ld(B, A);
        // Adding runs a carry leftwards through the floor; the shift goes a cell to the right.
        a.add(A, C);
        a.xor(C);
        a.or(B);
        a.and(C);
        a.ld(B, A);
        a.rra();
        a.or(B);
        a.and(C);
        a.cp(B);
    });
    a.or([HL]);
    a.ld([HL], A);
    a.res(PLANE_BIT, L);
    a.ld(A, B);
    a.xor([HL]);
    a.ld([HL], A);
    for half in [Reg8::L, Reg8::H] {
        a.ld(A, half);
        a.ld([DE], A);
        a.inc(E);
    }
    a.set(PLANE_BIT, L);
    a.ret();
}
