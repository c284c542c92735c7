//! The window, and the cursor within it. The cursor may stray outside, and is brought back, with
//! a roll if need be, only when something is drawn at it.

use super::{CURRENT, CURSOR_DISABLED, CURSOR_OFF, Stream, behind_cursor};
use crate::lower::prelude::*;
use crate::lower::screen::*;

/// The stream's pen in B and its paper in C, both encoded.
pub(super) fn encoded_inks(a: &mut Asm) {
    a.returns(BC).clobbers(A).ld(BC, [CURRENT + Stream::PEN]);
    a.ld(A, C);
    a.ld(C, B);
    a.ld(B, A);
    a.ret();
}

/// Brings signed A within 0 to B.
fn clamp(a: &mut Asm) {
    a.takes(A | B).returns(A);
    a.or(A);
    a.when(Minus, |a| a.xor(A));
    a.cp(B);
    a.ret_if(Carry);
    a.ld(A, B);
    a.ret();
}

pub fn txt_win_enable(a: &mut Asm) {
    a.implements(TXT_WIN_ENABLE);
    a.call(scr_char_limits);
    for (low, high) in [(Reg8::H, Reg8::D), (Reg8::L, Reg8::E)] {
        for edge in [low, high] {
            a.ld(A, edge);
            a.call(clamp);
            a.ld(edge, A);
        }
        a.cp(low);
        a.when(Carry, |a| {
            a.ld(high, low);
            a.ld(low, A);
        });
        a.ld(B, C);
    }
    behind_cursor(a, |a| {
        a.ld([CURRENT + Stream::TOP_LEFT], HL);
        a.ld([CURRENT + Stream::BOTTOM_RIGHT], DE);
        a.ld([CURRENT + Stream::CURSOR], HL);
    });
    a.ret();
}

pub fn txt_get_window(a: &mut Asm) {
    a.implements(TXT_GET_WINDOW);
    a.ld(HL, [CURRENT + Stream::TOP_LEFT]);
    a.ld(DE, [CURRENT + Stream::BOTTOM_RIGHT]);
    a.ld(A, [SHAPE + Shape::LAST_COLUMN]);
    a.sub(D);
    a.add(A, ROWS - 1);
    a.sub(E);
    a.or(H);
    a.or(L);
    a.add(A, 0xFF);
    a.ret();
}

pub fn txt_clear_window(a: &mut Asm) {
    a.implements(TXT_CLEAR_WINDOW);
    behind_cursor(a, |a| {
        a.call(txt_get_window);
        a.ld([CURRENT + Stream::CURSOR], HL);
        a.call(clear_box);
    });
    a.ret();
}

/// Fills columns H to D and rows L to E with the paper.
pub(super) fn clear_box(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    a.call(encoded_inks);
    a.ld(A, C);
    a.jp(scr_fill_box);
}

fn to_physical(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    for (register, offset) in [(Reg8::L, 0), (Reg8::H, 1)] {
        a.ld(A, [CURRENT + Stream::TOP_LEFT + offset]);
        a.dec(A);
        a.add(A, register);
        a.ld(register, A);
    }
    a.ret();
}

fn to_logical(a: &mut Asm) {
    a.takes(HL).returns(HL).keeps(F);
    a.saving(AF, |a| {
        for (register, offset) in [(Reg8::L, 0), (Reg8::H, 1)] {
            a.ld(A, [CURRENT + Stream::TOP_LEFT + offset]);
            a.cpl();
            a.add(A, 2);
            a.add(A, register);
            a.ld(register, A);
        }
    });
    a.ret();
}

pub fn txt_get_cursor(a: &mut Asm) {
    a.implements(TXT_GET_CURSOR);
    a.ld(HL, [CURRENT + Stream::CURSOR]);
    a.ld(A, [CURRENT + Stream::ROLLS]);
    a.jp(to_logical);
}

fn set_one_of_cursor(a: &mut Asm, register: Reg8) {
    a.saving(AF, |a| a.call(txt_get_cursor));
    a.ld(register, A);
    a.jp(txt_set_cursor);
}

pub fn txt_set_column(a: &mut Asm) {
    set_one_of_cursor(a.implements(TXT_SET_COLUMN), Reg8::H);
}

pub fn txt_set_row(a: &mut Asm) {
    set_one_of_cursor(a.implements(TXT_SET_ROW), Reg8::L);
}

pub fn txt_set_cursor(a: &mut Asm) {
    a.implements(TXT_SET_CURSOR);
    a.call(to_physical);
    a.call(TXT_UNDRAW_CURSOR);
    a.fall_into(move_cursor);
}

/// Puts the cursor, which is off the screen, at physical position HL.
pub(super) fn move_cursor(a: &mut Asm) {
    a.takes(HL).clobbers(A);
    a.ld([CURRENT + Stream::CURSOR], HL);
    a.jp(TXT_DRAW_CURSOR);
}

pub fn txt_validate(a: &mut Asm) {
    a.implements(TXT_VALIDATE);
    a.call(to_physical);
    a.call(validate);
    a.jp(to_logical);
}

/// [`TXT_VALIDATE`] for a physical position.
fn validate(a: &mut Asm) {
    a.implements(TXT_VALIDATE);
    let (top, left) = (CURRENT + Stream::TOP_LEFT, CURRENT + Stream::TOP_LEFT + 1);
    let (bottom, right) = (CURRENT + Stream::BOTTOM_RIGHT, CURRENT + Stream::BOTTOM_RIGHT + 1);
    a.ld(A, [&right]);
    a.cp(H);
    a.when(Minus, |a| {
        a.ld(A, [&left]);
        a.ld(H, A);
        a.inc(L);
    });
    a.ld(A, [&left]);
    a.dec(A);
    a.cp(H);
    a.when(Plus, |a| {
        a.ld(A, [&right]);
        a.ld(H, A);
        a.dec(L);
    });
    a.ld(A, [top]);
    a.dec(A);
    a.cp(L);
    a.when(Plus, |a| {
        a.inc(A);
        a.ld(L, A);
        a.xor(A);
        a.ld(B, A);
        a.ret();
    });
    a.ld(A, [bottom]);
    a.cp(L);
    a.scf();
    a.ret_if(Plus);
    a.ld(L, A);
    a.or(0xFF);
    a.ld(B, A);
    a.ret();
}

/// Takes the cursor off the screen, and then does as [`settle_cursor`].
pub(super) fn lift_cursor(a: &mut Asm) {
    a.returns(HL).clobbers(A | BC | DE);
    a.call(TXT_UNDRAW_CURSOR);
    a.fall_into(settle_cursor);
}

/// Brings the cursor into the window, rolling that if need be, and gives its physical position.
fn settle_cursor(a: &mut Asm) {
    a.returns(HL).clobbers(A | BC | DE);
    a.ld(HL, [CURRENT + Stream::CURSOR]);
    a.call(validate);
    a.ld([CURRENT + Stream::CURSOR], HL);
    a.ret_if(Carry);
    a.saving(HL, |a| {
        a.ld(A, B);
        a.or(1);
        a.ld(HL, CURRENT + Stream::ROLLS);
        a.add(A, [HL]);
        a.ld([HL], A);
        a.ld(A, [CURRENT + Stream::PAPER]);
        a.ld(C, A);
        a.call(txt_get_window);
        a.ld(A, C);
        a.when(Carry, |a| a.call(scr_sw_roll)).otherwise(|a| a.call(scr_hw_roll));
    });
    a.ret();
}

/// The cursor is drawn by inverting, so drawing and removing it are the same.
pub(super) fn toggle_cursor(a: &mut Asm) {
    a.implements(TXT_DRAW_CURSOR);
    a.ld(A, [CURRENT + Stream::STATE]);
    a.and(1 << CURSOR_DISABLED | 1 << CURSOR_OFF);
    a.ret_if(NotZero);
    a.fall_into(txt_remove_cursor);
}

pub fn txt_remove_cursor(a: &mut Asm) {
    a.implements(TXT_REMOVE_CURSOR);
    a.fall_into(txt_place_cursor);
}

pub fn txt_place_cursor(a: &mut Asm) {
    a.implements(TXT_PLACE_CURSOR);
    a.saving(BC | DE | HL, |a| {
        a.call(settle_cursor);
        a.call(encoded_inks);
        a.call(scr_char_invert);
    });
    a.ret();
}
