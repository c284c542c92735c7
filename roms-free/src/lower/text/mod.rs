//! The text VDU: eight streams, each with a window, a cursor and inks.

mod controls;
mod glyphs;
mod window;

pub use controls::*;
pub use glyphs::*;
pub use window::*;

use super::prelude::*;
use super::screen::{scr_ink_decode, scr_ink_encode};

const STREAM_COUNT: u8 = 8;

/// The bits of [`Stream::STATE`].
const CURSOR_DISABLED: u8 = 0;
const CURSOR_OFF: u8 = 1;
const VDU_DISABLED: u8 = 7;

record! {
    /// Positions are physical, with the row in the low byte and the column in the high.
    struct Stream {
        CURSOR: u16,
GRAPHIC: u8,
        TOP_LEFT: u16,
        BOTTOM_RIGHT: u16,
        ROLLS: u8,
        STATE: u8,
        TRANSPARENT: u8,
/// Both are encoded. Programs poke stripes into them.
PEN: u8,
        PAPER: u8,
    }
}

ram! {
    /// The selected stream is worked on here, and its place in [`STREAMS`] is stale meanwhile.
    static CURRENT: Stream where at(0xB285);
    static STREAMS: [Stream; STREAM_COUNT as usize];
    static SELECTED: u8;
}

pub fn txt_initialise(a: &mut Asm) {
    a.implements(TXT_INITIALISE);
    a.call(txt_reset);
    a.set_byte(HAS_USER_GLYPHS, false);
    a.times(C, STREAM_COUNT, |a| {
        a.ld(A, C);
        a.dec(A);
        a.call(txt_str_select);
        a.ld(HL, CURRENT);
        a.ld(B, Stream::SIZE);
        a.call(zero);
        a.set_byte(CURRENT + Stream::PEN, 1);
    });
    a.fall_into(fit_to_mode);
}

/// Turns each stream's inks into their numbers, which outlast a change of mode.
pub fn decode_inks(a: &mut Asm) {
    a.clobbers(A | C | HL);
    a.times(C, STREAM_COUNT, |a| {
        select_next(a);
        recode_inks(a, CURRENT + Stream::PEN, scr_ink_decode);
    });
    a.ret();
}

fn select_next(a: &mut Asm) {
    a.ld(A, [SELECTED]);
    a.inc(A);
    a.call(txt_str_select);
}

/// Passes the pen at `pen`, and the paper after it, through `recode`. Changes A and HL.
pub fn recode_inks(a: &mut Asm, pen: Expr, recode: impl Value + Copy) {
    a.ld(HL, [&pen]);
    for ink in [Reg8::L, Reg8::H] {
        a.ld(A, ink);
        a.call(recode);
        a.ld(ink, A);
    }
    a.ld([pen], HL);
}

/// Gives each stream the whole of a newly cleared screen, and encodes its inks.
pub fn fit_to_mode(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.times(C, STREAM_COUNT, |a| {
        select_next(a);
        a.set_byte(CURRENT + Stream::STATE, 1 << CURSOR_OFF);
        recode_inks(a, CURRENT + Stream::PEN, scr_ink_encode);
        a.ld(HL, 0);
        a.ld(DE, 0x7F7F);
        a.saving(BC, |a| a.call(txt_win_enable));
    });
    a.ret();
}

pub fn txt_reset(a: &mut Asm) {
    a.implements(TXT_RESET);
    indirect(
        a,
        &[
            (TXT_DRAW_CURSOR, &toggle_cursor),
            (TXT_UNDRAW_CURSOR, &toggle_cursor),
            (TXT_WRITE_CHAR, &write_glyph),
            (TXT_UNWRITE, &read_glyph),
            (TXT_OUT_ACTION, &out_action),
        ],
    );
    a.jp(reset_controls);
}

/// The address of stream A.
fn stream(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A);
    a.and(STREAM_COUNT - 1);
    a.ld(L, A);
    a.xor(A);
    a.times(H, Stream::SIZE, |a| a.add(A, L));
    a.ld(HL, STREAMS);
    a.jp(index);
}

pub fn txt_str_select(a: &mut Asm) {
    a.implements(TXT_STR_SELECT);
    a.and(STREAM_COUNT - 1);
    a.ld(HL, SELECTED);
    a.cp([HL]);
    a.ret_if(Zero);
    a.saving(BC | DE, |a| {
        a.ld(B, [HL]);
        a.ld([HL], A);
        a.ld(A, B);
        a.saving(AF, |a| {
            a.call(stream);
            a.ex(DE, HL);
            a.ld(HL, CURRENT);
            a.ld(BC, Stream::SIZE);
            a.ldir();
            a.ld(A, [SELECTED]);
            a.call(stream);
            a.ld(DE, CURRENT);
            a.ld(C, Stream::SIZE);
            a.ldir();
        });
    });
    a.ret();
}

pub fn txt_swap_streams(a: &mut Asm) {
    a.implements(TXT_SWAP_STREAMS);
    a.ld(A, B);
    a.xor(C);
    a.and(STREAM_COUNT - 1);
    a.ret_if(Zero);
    a.ld(A, B);
    a.call(txt_str_select);
    a.saving(AF, |a| {
        a.ld(A, C);
        a.call(stream);
        a.ld(DE, CURRENT);
        a.ld(B, Stream::SIZE);
        a.call(swap_bytes);
    });
    a.jp(txt_str_select);
}

/// Runs `body` with the cursor off the screen, keeping A for it.
fn behind_cursor(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.saving(AF, |a| a.call(TXT_UNDRAW_CURSOR));
    body(a);
    a.call(TXT_DRAW_CURSOR);
}

/// Sets or clears a bit of the stream's state, with the cursor following.
fn change_state(a: &mut Asm, bit: u8, set: bool) {
    a.saving(AF | HL, |a| {
        behind_cursor(a, |a| {
            a.ld(HL, CURRENT + Stream::STATE);
            if set { a.set(bit, [HL]) } else { a.res(bit, [HL]) }
        });
    });
}

pub fn txt_cur_enable(a: &mut Asm) {
    change_state(a.implements(TXT_CUR_ENABLE), CURSOR_DISABLED, false);
    a.ret();
}

pub fn txt_cur_disable(a: &mut Asm) {
    change_state(a.implements(TXT_CUR_DISABLE), CURSOR_DISABLED, true);
    a.ret();
}

pub fn txt_cur_on(a: &mut Asm) {
    change_state(a.implements(TXT_CUR_ON), CURSOR_OFF, false);
    a.ret();
}

pub fn txt_cur_off(a: &mut Asm) {
    change_state(a.implements(TXT_CUR_OFF), CURSOR_OFF, true);
    a.ret();
}

pub fn txt_vdu_enable(a: &mut Asm) {
    change_state(a.implements(TXT_VDU_ENABLE), VDU_DISABLED, false);
    a.set_byte(GATHERED, 0);
    a.jp(txt_cur_enable);
}

pub fn txt_vdu_disable(a: &mut Asm) {
    change_state(a.implements(TXT_VDU_DISABLE), VDU_DISABLED, true);
    a.set_byte(GATHERED, 0);
    a.jp(txt_cur_disable);
}

fn set_ink(a: &mut Asm, field: u16) {
    behind_cursor(a, |a| {
        a.call(scr_ink_encode);
        a.ld([CURRENT + field], A);
    });
    a.ret();
}

pub fn txt_set_pen(a: &mut Asm) {
    set_ink(a.implements(TXT_SET_PEN), Stream::PEN);
}

pub fn txt_set_paper(a: &mut Asm) {
    set_ink(a.implements(TXT_SET_PAPER), Stream::PAPER);
}

pub fn txt_get_pen(a: &mut Asm) {
    a.implements(TXT_GET_PEN);
    a.ld(A, [CURRENT + Stream::PEN]);
    a.jp(scr_ink_decode);
}

pub fn txt_get_paper(a: &mut Asm) {
    a.implements(TXT_GET_PAPER);
    a.ld(A, [CURRENT + Stream::PAPER]);
    a.jp(scr_ink_decode);
}

pub fn txt_inverse(a: &mut Asm) {
    a.implements(TXT_INVERSE);
    a.ld(HL, [CURRENT + Stream::PEN]);
    a.ld(A, H);
    a.ld(H, L);
    a.ld(L, A);
    a.ld([CURRENT + Stream::PEN], HL);
    a.ret();
}

pub fn txt_set_back(a: &mut Asm) {
    a.implements(TXT_SET_BACK);
    a.ld([CURRENT + Stream::TRANSPARENT], A);
    a.ret();
}

pub fn txt_get_back(a: &mut Asm) {
    a.implements(TXT_GET_BACK);
    a.ld(A, [CURRENT + Stream::TRANSPARENT]);
    a.ret();
}

pub fn txt_set_graphic(a: &mut Asm) {
    a.implements(TXT_SET_GRAPHIC);
    a.ld([CURRENT + Stream::GRAPHIC], A);
    a.ret();
}
