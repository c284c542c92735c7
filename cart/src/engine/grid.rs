//! Cells and directions. A cell is held in a pair with y high and x low.

use cpc464_asm::prelude::*;

use super::input::{DOWN, LEFT, RIGHT, UP};

/// How many directions there are. They are numbered clockwise from [`UP`].
pub const WAYS: u8 = 4;
/// The bit that is set in [`RIGHT`] and [`LEFT`].
pub const SIDEWAYS: u8 = 0;
/// A direction `xor` this is its opposite.
pub const ABOUT: u8 = 2;

/// Moves DE one cell in direction A.
pub(crate) fn step(a: &mut Asm) {
    a.takes(A | DE).returns(DE);
    a.bit(SIDEWAYS, A);
    a.when(Zero, |a| {
        a.dec(D);
        a.cp(UP);
        a.ret_if(Zero);
        a.inc(D);
        a.inc(D);
        a.ret();
    });
    a.inc(E);
    a.cp(RIGHT);
    a.ret_if(Zero);
    a.dec(E);
    a.dec(E);
    a.ret();
}

/// The way from DE to HL: B cells in direction H, up or down, and C in direction L.
pub(crate) fn bearing(a: &mut Asm) {
    a.takes(DE | HL).returns(BC | HL).clobbers(A);
    for (to, from, cells, [on, back]) in
        [(Reg8::H, Reg8::D, Reg8::B, [DOWN, UP]), (Reg8::L, Reg8::E, Reg8::C, [RIGHT, LEFT])]
    {
        a.ld(A, to);
        a.sub(from);
        a.ld(to, on);
        a.when(Minus, |a| {
            a.neg();
            a.ld(to, back);
        });
        a.ld(cells, A);
    }
    a.ret();
}

/// Swaps the two halves of a bearing.
pub(crate) fn swap_axes(a: &mut Asm) {
    a.takes(BC | HL).returns(BC | HL).clobbers(A);
    for (one, other) in [(Reg8::B, Reg8::C), (Reg8::H, Reg8::L)] {
        a.ld(A, one);
        a.ld(one, other);
        a.ld(other, A);
    }
    a.ret();
}

/// The way from DE to HL with its longer part first: B cells in direction H, and C in direction L.
/// A is the distance, as the longer part and half the shorter.
pub(crate) fn range(a: &mut Asm) {
    a.takes(DE | HL).returns(A | BC | HL);
    a.call(bearing);
    a.ld(A, B);
    a.cp(C);
    a.call_if(Carry, swap_axes);
    a.ld(A, C);
    a.srl(A);
    a.add(A, B);
    a.ret();
}
