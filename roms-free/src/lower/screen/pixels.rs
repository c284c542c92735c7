//! Pixels, straight lines of them, and glyphs as masks of them.

use super::inks::decode;
use super::{SHAPE, Shape, scr_char_position, scr_dot_position};
use super::{scr_next_byte, scr_next_line, scr_prev_line};
use crate::lower::prelude::*;

ram! {
    /// 0 to replace pixels; 1, 2 and 3 to combine with them by XOR, AND and OR.
    static WRITE_MODE: u8;
}

pub fn scr_access(a: &mut Asm) {
    a.implements(SCR_ACCESS);
    a.and(3);
    a.ld([WRITE_MODE], A);
    a.ret();
}

pub(super) fn read_pixel(a: &mut Asm) {
    a.implements(SCR_READ);
    a.ld(A, [HL]);
    a.jp(decode);
}

pub(super) fn write_pixels(a: &mut Asm) {
    a.implements(SCR_WRITE);
    a.ld(A, [WRITE_MODE]);
    a.or(A);
    a.when(Zero, replace_pixels);
    a.cp(2);
    a.ld(A, B);
    a.when(Carry, |a| a.xor([HL])).otherwise(|a| {
        a.when(Zero, |a| a.and([HL])).otherwise(|a| a.or([HL]));
    });
    a.jp(merge_bits);
}

pub fn scr_pixels(a: &mut Asm) {
    replace_pixels(a.implements(SCR_PIXELS));
}

/// Gives the pixels of mask C at HL ink B, and returns.
fn replace_pixels(a: &mut Asm) {
    a.ld(A, B);
    a.xor([HL]);
    a.and(C);
    a.xor([HL]);
    a.ld([HL], A);
    a.ret();
}

/// The pixels of one byte are written together.
pub fn scr_horizontal(a: &mut Asm) {
    a.implements(SCR_HORIZONTAL);
    a.push(AF);
    a.saving(HL, |a| {
        a.copy_pair(HL, BC);
        a.subtract(DE);
        a.inc(HL);
        a.copy_pair(BC, HL);
    });
    a.push(BC);
    a.call(scr_dot_position);
    a.pop(DE);
    a.pop(AF);
    a.ld(B, A);
    a.forever(|a| {
        // C is the next pixel's mask, and DE counts the pixels that are left.
        a.push(HL);
        a.ld(L, 0);
        a.repeat(|a, pixels| {
            a.ld(A, L);
            a.or(C);
            a.ld(L, A);
            a.dec(DE);
            a.test_pair(DE);
            a.jump_if(Zero, pixels.done);
            a.rrc(C);
            a.jump_if(Carry, pixels.done);
        });
        a.ld(A, L);
        a.pop(HL);
        a.saving(BC, |a| {
            a.ld(C, A);
            a.call(SCR_WRITE);
        });
        a.test_pair(DE);
        a.ret_if(Zero);
        a.call(scr_next_byte);
        a.saving(BC, |a| a.call(write_whole_bytes));
    });
}

/// Writes whole bytes of ink B for as long as at least 16 of the DE pixels are left.
fn write_whole_bytes(a: &mut Asm) {
    a.takes(B | DE | HL).returns(DE | HL).clobbers(A | C).ld(C, 0xFF);
    a.forever(|a| {
        a.ld(A, E);
        a.and(!0x0F);
        a.or(D);
        a.ret_if(Zero);
        a.ld(A, [SHAPE + Shape::LAST_PIXEL]);
        a.cpl();
        a.add(A, E);
        a.ld(E, A);
        a.when(NoCarry, |a| a.dec(D));
        a.call(SCR_WRITE);
        a.call(scr_next_byte);
    });
}

pub fn scr_vertical(a: &mut Asm) {
    a.implements(SCR_VERTICAL);
    a.ld(B, A);
    a.ld(A, C);
    a.sub(L);
    a.ld(C, A);
    a.push(BC);
    a.call(scr_dot_position);
    a.pop(DE);
    a.ld(B, D);
    a.inc(E);
    a.count_down(E, |a| {
        a.call(SCR_WRITE);
        a.call(scr_prev_line);
    });
    a.ret();
}

pub fn scr_unpack(a: &mut Asm) {
    a.implements(SCR_UNPACK).ld(A, [SHAPE + Shape::WIDTH]);
    a.dec(A);
    a.when(Zero, |a| {
        a.ld(BC, 8);
        a.ldir();
        a.ret();
    });
    a.times(B, 8, |a| {
        a.ld(C, [HL]);
        a.inc(HL);
        a.saving(BC | HL, |a| {
            a.ld(HL, [SHAPE + Shape::LEFT_MASK]);
            a.xor(A);
            a.times(B, 8, |a| {
                a.sla(C);
                a.when(Carry, |a| a.or(L));
                a.rrc(L);
                a.when(Carry, |a| {
                    a.ld([DE], A);
                    a.inc(DE);
                    a.xor(A);
                });
            });
        });
    });
    a.ret();
}

pub fn scr_repack(a: &mut Asm) {
    a.implements(SCR_REPACK);
    a.ld(C, A);
    a.call(scr_char_position);
    a.times(B, 8, |a| {
        a.saving(BC | DE | HL, |a| a.call(repack_line));
        a.ld([DE], A);
        a.inc(DE);
        a.call(scr_next_line);
    });
    a.ret();
}

/// A bit for each of the eight pixels at HL that is in encoded ink C.
fn repack_line(a: &mut Asm) {
    a.takes(C | HL).returns(A).clobbers(B | DE | HL);
    a.ld(A, [SHAPE + Shape::LEFT_MASK]);
    a.ld(D, A);
    a.ld(E, 0);
    a.times(B, 8, |a| {
        a.ld(A, [HL]);
        a.xor(C);
        a.and(D);
        a.cp(1);
        a.rl(E);
        a.rrc(D);
        a.call_if(Carry, scr_next_byte);
    });
    a.ld(A, E);
    a.ret();
}
