//! Cells and directions. A cell is held in a pair with y high and x low.

use cpc464_asm::prelude::*;

use crate::input::{DOWN, LEFT, RIGHT, UP};
use crate::table::word_from;
use crate::{hero, level};

/// How many directions there are. They are numbered clockwise from [`UP`].
pub const WAYS: u8 = 4;
/// The bit that is set in [`RIGHT`] and [`LEFT`].
pub const SIDEWAYS: u8 = 0;
/// A direction `xor` this is its opposite.
pub const ABOUT: u8 = 2;

patch! {
    /// The line of sight: its strides along its longer and shorter axes, and its cells on each.
    static ALONG: u16;
    static ACROSS: u16;
    static LENGTH: u8;
    static DRIFT: u8;
}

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

/// As [`bearing`], to the hero.
fn bearing_to_hero(a: &mut Asm) {
    a.takes(DE).returns(BC | HL).clobbers(A);
    a.ld(HL, [hero::CELL]);
    a.fall_into(bearing);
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

/// The way from DE to the hero with its longer part first: B cells in direction H, and C in
/// direction L. A is the distance, as the longer part and half the shorter.
pub(crate) fn range_to_hero(a: &mut Asm) {
    a.takes(DE).returns(A | BC | HL);
    a.call(bearing_to_hero);
    a.ld(A, B);
    a.cp(C);
    a.call_if(Carry, swap_axes);
    a.ld(A, C);
    a.srl(A);
    a.add(A, B);
    a.ret();
}

/// Sets carry if no wall lies between DE and the hero, on Bresenham's line.
pub fn clear_line_to_hero(a: &mut Asm) {
    a.takes(DE).returns(Carry).clobbers(A | BC | DE | HL);
    a.call(range_to_hero);
    a.ld(A, B);
    a.cp(2);
    a.ret_if(Carry);
    a.ld([LENGTH], A);
    a.ld(A, C);
    a.ld([DRIFT], A);
    a.ld(C, L);
    a.ld(A, H);
    word_from(a, strides);
    a.ld([ALONG], HL);
    a.ld(A, C);
    word_from(a, strides);
    a.ld([ACROSS], HL);
    a.ld(C, B);
    a.dec(C);
    a.srl(C);
    a.dec(B);
    a.count_down(B, |a| {
        a.ld(HL, ALONG.operand(0));
        a.add(HL, DE);
        a.ld(A, C);
        a.sub(DRIFT.operand(0));
        a.when(Carry, |a| {
            a.add(A, LENGTH.operand(0));
            a.ld(DE, ACROSS.operand(0));
            a.add(HL, DE);
        });
        a.ld(C, A);
        a.ex(DE, HL);
        a.call(level::is_wall);
        a.scf();
        a.ccf();
        a.ret_if(NotZero);
    });
    a.scf();
    a.ret();
}

/// What a step in each direction adds to a cell on the map, taken as one word.
fn strides(a: &mut Asm) {
    a.same_page();
    a.words([-256, 1, 256, -1]);
}
