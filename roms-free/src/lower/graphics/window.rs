//! The graphics window, whose edges are kept in base coordinates.

use super::*;

/// Brings signed HL within 0 to BC.
fn clamp(a: &mut Asm) {
    a.takes(BC | HL).returns(HL);
    a.bit(7, H);
    a.when(NotZero, |a| a.ld(HL, 0));
    a.saving(HL, |a| a.subtract(BC));
    a.ret_if(Carry);
    a.copy_pair(HL, BC);
    a.ret();
}

/// Brings edges DE and HL within 0 to BC, and puts the lesser in DE.
fn order_edges(a: &mut Asm) {
    a.takes(BC | DE | HL).returns(DE | HL);
    a.call(clamp);
    a.ex(DE, HL);
    a.call(clamp);
    a.call(compare);
    a.ret_if(NoCarry);
    a.ex(DE, HL);
    a.ret();
}

/// The window is made of whole bytes, which are eight units wide in every mode.
pub fn gra_win_width(a: &mut Asm) {
    a.implements(GRA_WIN_WIDTH);
    a.ld(BC, WIDTH - 1);
    a.call(order_edges);
    a.ld(A, L);
    a.or(7);
    a.ld(L, A);
    a.ld(A, E);
    a.and(!7);
    a.ld(E, A);
    for edge in [Span::HIGH, Span::LOW] {
        a.ld(A, [SHAPE + Shape::WIDTH]);
        a.call(scale_down);
        a.ld([ACROSS + edge], HL);
        a.ex(DE, HL);
    }
    a.ret();
}

pub fn gra_win_height(a: &mut Asm) {
    a.implements(GRA_WIN_HEIGHT);
    a.ld(BC, HEIGHT - 1);
    a.call(order_edges);
    for edge in [Span::HIGH, Span::LOW] {
        a.srl(H);
        a.rr(L);
        a.ld([UP + edge], HL);
        a.ex(DE, HL);
    }
    a.ret();
}

/// Turns pixel DE into its first unit and pixel HL into its last, given a pixel's size in A.
fn scale_up(a: &mut Asm) {
    a.takes(A | DE | HL).returns(DE | HL).clobbers(A);
    a.forever(|a| {
        a.rrca();
        a.ret_if(Carry);
        a.sla(E);
        a.rl(D);
        a.add(HL, HL);
        a.inc(HL);
    });
}

pub fn gra_get_w_width(a: &mut Asm) {
    a.implements(GRA_GET_W_WIDTH);
    a.ld(DE, [ACROSS + Span::LOW]);
    a.ld(HL, [ACROSS + Span::HIGH]);
    a.ld(A, [SHAPE + Shape::WIDTH]);
    a.jp(scale_up);
}

/// As on a 464, it gives the inner of the two units of each edge's pixel.
pub fn gra_get_w_height(a: &mut Asm) {
    a.implements(GRA_GET_W_HEIGHT);
    a.ld(DE, [UP + Span::HIGH]);
    a.ld(HL, [UP + Span::LOW]);
    a.ld(A, 2);
    a.jp(scale_up);
}

pub fn gra_clear_window(a: &mut Asm) {
    a.implements(GRA_CLEAR_WINDOW);
    a.call(gra_get_w_width);
    a.subtract(DE);
    a.inc(HL);
    a.ld(A, 8);
    a.call(scale_down);
    a.ld(D, L);
    a.ld(HL, [UP + Span::HIGH]);
    a.ld(A, [UP + Span::LOW]);
    a.neg();
    a.add(A, L);
    a.ld(E, A);
    a.inc(E);
    a.saving(DE, |a| {
        a.ld(DE, [ACROSS + Span::LOW]);
        a.call(scr_dot_position);
    });
    a.ld(A, [INKS + Inks::PAPER]);
    a.ld(C, A);
    a.call(scr_flood_box);
    a.jp(move_to_origin);
}

/// Gives carry if `coordinate` is outside `span`. The edges are never negative, so an unsigned
/// comparison serves.
fn is_outside(a: &mut Asm, coordinate: Reg16, span: Var<Span>) {
    a.takes(coordinate).returns(Carry);
    a.saving(BC | HL, |a| {
        a.copy_pair(BC, coordinate);
        a.ld(HL, [span + Span::HIGH]);
        a.subtract(BC);
        a.when(NoCarry, |a| {
            a.copy_pair(HL, BC);
            a.ld(BC, [span + Span::LOW]);
            a.sbc(HL, BC);
        });
    });
    a.ret();
}

pub(super) fn x_is_outside(a: &mut Asm) {
    is_outside(a, Reg16::De, ACROSS);
}

pub(super) fn y_is_outside(a: &mut Asm) {
    is_outside(a, Reg16::Hl, UP);
}
