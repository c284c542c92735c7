//! How far away the hero is, and whether a wall is in the way.

use cpc464_asm::prelude::*;

use super::hero;
use crate::engine::grid::{bearing, swap_axes};
use crate::engine::table::word_from;
use crate::level;

patch! {
    /// The line of sight: its strides along its longer and shorter axes, and its cells on each.
    static ALONG: u16;
    static ACROSS: u16;
    static LENGTH: u8;
    static DRIFT: u8;
}

/// As [`bearing`], to the hero.
fn bearing_to_hero(a: &mut Asm) {
    a.takes(DE).returns(BC | HL).clobbers(A);
    a.ld(HL, [hero::CELL]);
    a.jp(bearing);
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
