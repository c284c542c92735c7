//! Control codes, which gather their parameters and then run through a table in RAM.

use super::window::{clear_box, lift_cursor, move_cursor};
use super::*;
use crate::lower::graphics::gra_wr_char;
use crate::lower::screen::{scr_access, scr_set_border, scr_set_ink, scr_set_mode};
use crate::lower::sound::sound_queue;

const CODES: usize = 32;

interface! {
    /// HL points to the code and its parameters, B counts them all, and A and C hold the last.
    const CONTROL { takes: A | BC | HL, clobbers: A | BC | DE | HL }
}

record! {
    struct Control { PARAMETERS: u8, ROUTINE: u16 }
}

ram! {
    static CONTROLS: [Control; CODES];
    static SEQUENCE: [u8; 10];
    pub static GATHERED: u8;
}

fn standard_controls(a: &mut Asm) {
    let controls: [(u8, &dyn Routine); CODES] = [
        (0, &nothing),
        (1, &txt_wr_char),
        (0, &txt_cur_disable),
        (0, &txt_cur_enable),
        (1, &scr_set_mode),
        (1, &gra_wr_char),
        (0, &txt_vdu_enable),
        (0, &bell),
        (0, &cursor_left),
        (0, &cursor_right),
        (0, &cursor_down),
        (0, &cursor_up),
        (0, &txt_clear_window),
        (0, &carriage_return),
        (1, &txt_set_paper),
        (1, &txt_set_pen),
        (0, &clear_cell),
        (0, &clear_from_left),
        (0, &clear_to_right),
        (0, &clear_from_top),
        (0, &clear_to_bottom),
        (0, &txt_vdu_disable),
        (1, &transparency),
        (1, &scr_access),
        (0, &txt_inverse),
        (9, &define_glyph),
        (4, &define_window),
        (0, &nothing),
        (3, &define_ink),
        (2, &define_border),
        (0, &home),
        (2, &locate),
    ];
    for (parameters, routine) in controls {
        a.db(parameters);
        a.dw(CONTROL.pointer(routine.item()));
    }
}

pub(super) fn reset_controls(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.set_byte(GATHERED, 0);
    a.copy_table(CONTROLS, standard_controls);
    a.ret();
}

pub fn txt_get_controls(a: &mut Asm) {
    a.implements(TXT_GET_CONTROLS);
    a.ld(HL, CONTROLS);
    a.ret();
}

/// Programs tell a 464 by finding zero at &BB5B, the low byte of this address.
pub fn txt_output(a: &mut Asm) {
    a.implements(TXT_OUTPUT).aligned(256);
    a.saving(AF | BC | DE | HL, |a| a.call(TXT_OUT_ACTION));
    a.ret();
}

pub(super) fn out_action(a: &mut Asm) {
    a.implements(TXT_OUT_ACTION);
    a.ld(HL, CURRENT + Stream::GRAPHIC);
    a.inc([HL]);
    a.dec([HL]);
    a.jp_if(NotZero, gra_wr_char);
    a.fall_into(obey_control);
}

/// Takes A as a control code, as a parameter of one, or else as a character.
pub fn obey_control(a: &mut Asm) {
    a.implements(TXT_OUT_ACTION);
    a.ld(C, A);
    a.ld(HL, GATHERED);
    a.ld(A, [HL]);
    a.dec(A);
    a.cp(SEQUENCE.size() - 1);
    a.when(NoCarry, |a| {
        a.ld([HL], 0);
        a.ld(A, C);
        a.cp(CODES);
        a.jp_if(NoCarry, txt_wr_char);
    });
    a.ld(A, [HL]);
    a.inc([HL]);
    a.ld(B, [HL]);
    a.ld(HL, SEQUENCE);
    a.call(index);
    a.ld([HL], C);
    a.ld(A, [SEQUENCE]);
    a.ld(L, A);
    a.add(A, A);
    a.add(A, L);
    a.ld(HL, CONTROLS);
    a.call(index);
    a.ld(A, [HL]);
    a.and(0x0F);
    a.cp(B);
    a.ret_if(NoCarry);
    a.inc(HL);
    a.load_pair(DE, [HL]);
    a.set_byte(GATHERED, 0);
    a.ld(HL, SEQUENCE);
    a.ld(A, C);
    a.jp(CONTROL.at(JUMP_TO_DE));
}

fn nothing(a: &mut Asm) {
    a.ret();
}

fn bell(a: &mut Asm) {
    fn beep(a: &mut Asm) {
        const ALL_CHANNELS_AT_ONCE: u8 = 0x87;
        a.bytes([ALL_CHANNELS_AT_ONCE, 0, 0]);
        a.dw(90);
        a.bytes([0, 6]);
        a.dw(20);
    }
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, beep);
    a.saving(IX, |a| a.call(sound_queue));
    a.ret();
}

/// Brings the cursor into the window, and moves it as `step` changes HL.
fn step_cursor(a: &mut Asm, step: impl FnOnce(&mut Asm)) {
    a.implements(CONTROL);
    a.call(lift_cursor);
    step(a);
    a.jp(move_cursor);
}

fn cursor_left(a: &mut Asm) {
    step_cursor(a, |a| a.dec(H));
}

fn cursor_right(a: &mut Asm) {
    step_cursor(a, |a| a.inc(H));
}

fn cursor_down(a: &mut Asm) {
    step_cursor(a, |a| a.inc(L));
}

fn cursor_up(a: &mut Asm) {
    step_cursor(a, |a| a.dec(L));
}

fn carriage_return(a: &mut Asm) {
    step_cursor(a, |a| {
        a.ld(A, [CURRENT + Stream::TOP_LEFT + 1]);
        a.ld(H, A);
    });
}

fn home(a: &mut Asm) {
    a.implements(CONTROL);
    a.ld(HL, pair(1, 1));
    a.jp(txt_set_cursor);
}

/// Clears the cursor's cell, once `widen` has moved the box's left edge H or right edge D.
fn clear_in_row(a: &mut Asm, widen: impl FnOnce(&mut Asm)) {
    a.clobbers(A | BC | DE | HL);
    a.call(lift_cursor);
    a.copy_pair(DE, HL);
    widen(a);
    a.call(clear_box);
    a.jp(TXT_DRAW_CURSOR);
}

fn clear_cell(a: &mut Asm) {
    clear_in_row(a, |_| {});
}

fn clear_from_left(a: &mut Asm) {
    clear_in_row(a, |a| {
        a.ld(A, [CURRENT + Stream::TOP_LEFT + 1]);
        a.ld(H, A);
    });
}

fn clear_to_right(a: &mut Asm) {
    clear_in_row(a, |a| {
        a.ld(A, [CURRENT + Stream::BOTTOM_RIGHT + 1]);
        a.ld(D, A);
    });
}

fn clear_from_top(a: &mut Asm) {
    a.implements(CONTROL);
    a.call(clear_from_left);
    a.call(txt_get_window);
    a.ld(A, [CURRENT + Stream::CURSOR]);
    a.cp(L);
    a.ret_if(Zero);
    a.ld(E, A);
    a.dec(E);
    a.jp(clear_box);
}

fn clear_to_bottom(a: &mut Asm) {
    a.implements(CONTROL);
    a.call(clear_to_right);
    a.call(txt_get_window);
    a.ld(A, [CURRENT + Stream::CURSOR]);
    a.cp(E);
    a.ret_if(Zero);
    a.ld(L, A);
    a.inc(L);
    a.jp(clear_box);
}

fn transparency(a: &mut Asm) {
    a.implements(CONTROL);
    a.and(1);
    a.jp(txt_set_back);
}

/// Loads the parameters into these registers, in order.
fn parameters(a: &mut Asm, registers: &[Reg8]) {
    a.implements(CONTROL);
    for &register in registers {
        a.inc(HL);
        a.ld(register, [HL]);
    }
}

fn define_glyph(a: &mut Asm) {
    parameters(a, &[Reg8::A]);
    a.inc(HL);
    a.jp(txt_set_matrix);
}

fn define_window(a: &mut Asm) {
    parameters(a, &[Reg8::B, Reg8::D, Reg8::C, Reg8::E]);
    a.copy_pair(HL, BC);
    a.jp(txt_win_enable);
}

fn define_ink(a: &mut Asm) {
    parameters(a, &[Reg8::A, Reg8::B, Reg8::C]);
    a.jp(scr_set_ink);
}

fn define_border(a: &mut Asm) {
    parameters(a, &[Reg8::B, Reg8::C]);
    a.jp(scr_set_border);
}

fn locate(a: &mut Asm) {
    parameters(a, &[Reg8::D, Reg8::E]);
    a.ex(DE, HL);
    a.jp(txt_set_cursor);
}
