//! Glyphs: the user's table of them, drawing them, and recognising them on the screen.

use super::window::{encoded_inks, lift_cursor};
use super::{CURRENT, Stream, VDU_DISABLED};
use crate::font::font;
use crate::lower::prelude::*;
use crate::lower::screen::*;

const GLYPH: u8 = 8;
/// The microseconds that a 464 takes more than we do, for each byte of a character's width. Games in
/// BASIC take their pace from printing.
const GLYPH_DELAY: u64 = 550;
/// What a blank cell reads as when its paper is not the stream's.
const SOLID: u8 = 0x8F;

ram! {
    pub static HAS_USER_GLYPHS: bool;
    static FIRST_USER_GLYPH: u8;
    static USER_GLYPHS: u16;
    /// A glyph as pixel masks, or one read from the screen.
    static SCRATCH: [u8; 32];
}

pub fn txt_get_m_table(a: &mut Asm) {
    a.implements(TXT_GET_M_TABLE);
    a.ld(A, [HAS_USER_GLYPHS]);
    a.rrca();
    a.ld(A, [FIRST_USER_GLYPH]);
    a.ld(HL, [USER_GLYPHS]);
    a.ret();
}

pub fn txt_set_m_table(a: &mut Asm) {
    a.implements(TXT_SET_M_TABLE);
    a.inc(D);
    a.dec(D);
    a.when(Zero, |a| {
        a.saving(DE | HL, |a| {
            a.ld(A, E);
            a.ex(DE, HL);
            a.repeat_until(Zero, |a| {
                a.saving(AF, |a| {
                    a.call(txt_get_matrix);
                    a.ld(BC, GLYPH);
                    a.ldir();
                });
                a.inc(A);
            });
        });
    });
    a.copy_pair(BC, HL);
    a.call(txt_get_m_table);
    a.saving(AF, |a| {
        a.ld([USER_GLYPHS], BC);
        a.ld(A, E);
        a.ld([FIRST_USER_GLYPH], A);
        a.ld(A, D);
        a.cp(1);
        a.sbc(A, A);
        a.ld([HAS_USER_GLYPHS], A);
    });
    a.ret();
}

pub fn txt_get_matrix(a: &mut Asm) {
    a.implements(TXT_GET_MATRIX);
    a.saving(DE, |a| {
        a.ld(E, A);
        a.call(txt_get_m_table);
        a.when(Carry, |a| {
            a.ld(D, A);
            a.ld(A, E);
            a.sub(D);
            a.ccf();
        });
        a.when(NoCarry, |a| {
            a.ld(A, E);
            a.ld(HL, font);
        });
        a.saving(AF, |a| {
            a.ex(DE, HL);
            a.ld(L, A);
            a.ld(H, 0);
            for _ in 0..3 {
                a.add(HL, HL);
            }
            a.add(HL, DE);
        });
    });
    a.ret();
}

pub fn txt_set_matrix(a: &mut Asm) {
    a.implements(TXT_SET_MATRIX);
    a.ex(DE, HL);
    a.call(txt_get_matrix);
    a.ret_if(NoCarry);
    a.ex(DE, HL);
    a.ld(BC, GLYPH);
    a.ldir();
    a.ret();
}

pub fn txt_wr_char(a: &mut Asm) {
    a.implements(TXT_WR_CHAR);
    a.ld(HL, CURRENT + Stream::STATE);
    a.bit(VDU_DISABLED, [HL]);
    a.ret_if(NotZero);
    a.saving(AF, |a| a.call(lift_cursor));
    a.inc(H);
    a.ld([CURRENT + Stream::CURSOR], HL);
    a.dec(H);
    a.call(TXT_WRITE_CHAR);
    a.jp(TXT_DRAW_CURSOR);
}

pub(super) fn write_glyph(a: &mut Asm) {
    a.implements(TXT_WRITE_CHAR);
    a.ld(C, A);
    a.ld(A, [SHAPE + Shape::WIDTH]);
    a.count_down(A, |a| a.delay_us(B, GLYPH_DELAY));
    a.ld(A, C);
    a.saving(HL, |a| {
        a.call(txt_get_matrix);
        a.ld(DE, SCRATCH);
        a.call(scr_unpack);
    });
    a.call(scr_char_position);
    a.call(encoded_inks);
    a.ld(DE, SCRATCH);
    a.ld(A, [CURRENT + Stream::TRANSPARENT]);
    a.or(A);
    a.when(NotZero, |a| {
        each_byte_of_cell(a, |a| {
            a.ld(A, [DE]);
            a.ld(C, A);
            a.call(scr_pixels);
        });
    });
    // Where the mask is set, B turns the paper into the pen.
    a.ld(A, B);
    a.xor(C);
    a.ld(B, A);
    each_byte_of_cell(a, |a| {
        a.ld(A, [DE]);
        a.and(B);
        a.xor(C);
        a.ld([HL], A);
    });
}

/// Runs `body` with HL at each byte of a character's cell and DE at its mask, then returns.
fn each_byte_of_cell(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.push(IX);
    a.ld(IXH, GLYPH);
    a.repeat_until(Zero, |a| {
        a.ld(A, [SHAPE + Shape::WIDTH]);
        a.ld(IXL, A);
        a.saving(HL, |a| {
            a.count_down(IXL, |a| {
                body(a);
                a.inc(DE);
                a.inc(L);
                a.when(Zero, |a| {
                    a.dec(L);
                    a.call(scr_next_byte);
                });
            });
        });
        a.ld(A, H);
        a.add(A, NEXT_BLOCK);
        a.ld(H, A);
        a.dec(IXH);
    });
    a.pop(IX);
    a.ret();
}

pub fn txt_rd_char(a: &mut Asm) {
    a.implements(TXT_RD_CHAR);
    a.saving(BC | DE | HL, |a| {
        a.call(TXT_UNDRAW_CURSOR);
        a.ld(HL, [CURRENT + Stream::CURSOR]);
        a.call(TXT_UNWRITE);
        a.saving(AF, |a| a.call(TXT_DRAW_CURSOR));
    });
    a.ret();
}

/// Takes all that is not paper for the glyph or, failing that, all that is pen.
pub(super) fn read_glyph(a: &mut Asm) {
    a.implements(TXT_UNWRITE);
    a.call(encoded_inks);
    a.saving(BC | HL, |a| {
        a.ld(A, C);
        a.ld(C, 0xFF);
        a.call(recognise);
    });
    a.when(Carry, |a| {
        a.cp(SOLID);
        a.scf();
        a.ret_if(NotZero);
    });
    a.ld(A, B);
    a.ld(C, 0);
    a.fall_into(recognise);
}

/// The first character whose glyph is the pixels in encoded ink A at position HL, inverted by C.
fn recognise(a: &mut Asm) {
    a.takes(A | C | HL).returns(A | Carry).clobbers(B | DE | HL);
    a.ld(DE, SCRATCH);
    a.saving(BC, |a| a.call(scr_repack));
    a.xor(A);
    a.forever(|a| {
        a.push(AF);
        a.call(txt_get_matrix);
        a.ld(DE, SCRATCH);
        a.block(|a, differs| {
            a.times(B, GLYPH, |a| {
                a.ld(A, [DE]);
                a.xor(C);
                a.cp([HL]);
                a.jump_if(NotZero, differs);
                a.inc(DE);
                a.inc(HL);
            });
            a.pop(AF);
            a.scf();
            a.ret();
        });
        a.pop(AF);
        a.inc(A);
        a.or(A);
        a.ret_if(Zero);
    });
}
