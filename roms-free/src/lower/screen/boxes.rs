//! Filling, inverting and rolling rectangles.

use super::{BYTES_PER_LINE, OFFSET, ROWS, WITHIN_BLOCK, columns_to_bytes, row_address};
use super::{scr_char_position, scr_next_byte, scr_next_line, scr_set_offset};
use crate::lower::machine::mc_wait_flyback;
use crate::lower::prelude::*;

/// Turns columns H to D and rows L to E into an address in HL, D bytes and E lines.
fn measure(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | B);
    a.ld(A, E);
    a.sub(L);
    a.inc(A);
    for _ in 0..3 {
        a.add(A, A);
    }
    a.ld(E, A);
    a.ld(A, D);
    a.sub(H);
    a.inc(A);
    a.call(columns_to_bytes);
    a.ld(D, A);
    a.jp(scr_char_position);
}

/// Gives Z if a run of bytes from HL could reach the end of its block.
fn may_wrap(a: &mut Asm, high_byte: Reg8) {
    a.ld(A, high_byte);
    a.cpl();
    a.and(WITHIN_BLOCK);
}

pub fn scr_fill_box(a: &mut Asm) {
    a.implements(SCR_FILL_BOX);
    a.ld(C, A);
    a.call(measure);
    a.fall_into(scr_flood_box);
}

pub fn scr_flood_box(a: &mut Asm) {
    a.implements(SCR_FLOOD_BOX);
    a.count_down(E, |a| {
        a.saving(HL, |a| {
            a.ld(B, D);
            may_wrap(a, Reg8::H);
            a.when(Zero, |a| {
                a.count_down(B, |a| {
                    a.ld([HL], C);
                    a.call(scr_next_byte);
                });
            })
            .otherwise(|a| {
                a.saving(BC | DE, |a| {
                    a.ld([HL], C);
                    a.ld(C, B);
                    a.ld(B, 0);
                    a.copy_pair(DE, HL);
                    a.inc(DE);
                    a.dec(C);
                    a.when(NotZero, |a| a.ldir());
                });
            });
        });
        a.call(scr_next_line);
    });
    a.ret();
}

pub fn scr_char_invert(a: &mut Asm) {
    a.implements(SCR_CHAR_INVERT);
    a.ld(A, B);
    a.xor(C);
    a.ld(C, A);
    a.call(scr_char_position);
    a.times(E, 8, |a| {
        a.saving(BC | HL, |a| {
            a.count_down(B, |a| {
                a.ld(A, [HL]);
                a.xor(C);
                a.ld([HL], A);
                a.call(scr_next_byte);
            });
        });
        a.call(scr_next_line);
    });
    a.ret();
}

pub fn scr_hw_roll(a: &mut Asm) {
    a.implements(SCR_HW_ROLL);
    a.ld(C, A);
    a.ld(DE, BYTES_PER_LINE);
    a.ld(A, B);
    a.or(A);
    a.ld(B, ROWS - 1);
    a.when(Zero, |a| {
        a.ld(DE, -(BYTES_PER_LINE as i16));
        a.ld(B, A);
    });
    a.ld(HL, [OFFSET]);
    a.add(HL, DE);
    a.call(mc_wait_flyback);
    a.call(scr_set_offset);
    a.ld(L, B);
    a.ld(DE, 0);
    a.call(row_address);
    a.ld(DE, pair(BYTES_PER_LINE, 8));
    a.jp(scr_flood_box);
}

pub fn scr_sw_roll(a: &mut Asm) {
    a.implements(SCR_SW_ROLL);
    a.push(AF);
    // Row L is overwritten from row L + C, until L reaches E.
    a.ld(C, 1);
    a.inc(B);
    a.dec(B);
    a.when(Zero, |a| {
        a.ld(C, -1);
        a.ld(A, L);
        a.ld(L, E);
        a.ld(E, A);
    });
    a.call(mc_wait_flyback);
    a.repeat(|a, rows| {
        a.ld(A, L);
        a.cp(E);
        a.jump_if(Zero, rows.done);
        a.saving(BC | DE | HL, |a| a.call(copy_row));
        a.ld(A, L);
        a.add(A, C);
        a.ld(L, A);
    });
    a.pop(AF);
    a.jp(scr_fill_box);
}

/// Copies columns H to D of row L + C to row L.
fn copy_row(a: &mut Asm) {
    a.takes(C | D | HL).clobbers(A | BC | DE | HL);
    a.push(HL);
    a.ld(E, L);
    a.call(measure);
    a.ex([SP], HL);
    a.ld(A, L);
    a.add(A, C);
    a.ld(L, A);
    a.call(scr_char_position);
    a.ld(C, D);
    a.pop(DE);
    a.times(B, 8, |a| {
        a.saving(BC | DE | HL, |a| a.call(copy_line));
        for _ in 0..2 {
            a.call(scr_next_line);
            a.ex(DE, HL);
        }
    });
    a.ret();
}

/// Copies C bytes across the screen from HL to DE.
fn copy_line(a: &mut Asm) {
    a.takes(C | DE | HL).clobbers(A | BC | DE | HL);
    a.block(|a, carefully| {
        for high_byte in [Reg8::H, Reg8::D] {
            may_wrap(a, high_byte);
            a.jump_if(Zero, carefully);
        }
        a.ld(B, 0);
        a.ldir();
        a.ret();
    });
    a.count_down(C, |a| {
        a.ld(A, [HL]);
        a.ld([DE], A);
        for _ in 0..2 {
            a.call(scr_next_byte);
            a.ex(DE, HL);
        }
    });
    a.ret();
}
