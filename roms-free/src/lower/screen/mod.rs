//! The screen pack: the mode, the screen's place in memory, and addresses within it.
//!
//! Addresses wrap within each of the screen's eight 2K blocks, since it is rolled by changing the
//! offset of its first byte.

mod boxes;
mod inks;
mod pixels;

pub use boxes::*;
pub use inks::*;
pub use pixels::*;

use cpc464_asm::cpc::video::{BYTES_PER_LINE, LINE_BITS, LINE_STRIDE, SCREEN, SCREEN_SIZE};

use super::machine::{mc_screen_offset, mc_set_mode};
use super::prelude::*;
use super::{graphics, text};

pub const ROWS: u8 = 25;
pub const LINES: u8 = ROWS * 8;
/// The bits of an address's high byte that count within a block. [`LINE_BITS`] choose the block.
const WITHIN_BLOCK: u8 = 0x07;
pub const NEXT_BLOCK: u8 = (LINE_STRIDE >> 8) as u8;

record! {
    /// What follows from the mode.
    pub struct Shape {
        /// The bytes across a character.
        WIDTH: u8,
        LAST_COLUMN: u8,
        /// One less than the pixels in a byte.
        LAST_PIXEL: u8,
        /// The bits of a byte's leftmost pixel.
        LEFT_MASK: u8,
                /// Each ink, encoded.
        ENCODED: [u8; 16],
MODE: u8,
    }
}

ram! {
    pub static SHAPE: Shape where at(0xB1C8 - Shape::MODE);
    static OFFSET: u16 where at(0xB1C9);
    static BASE: u8 where at(0xB1CB);
}

/// A [`Shape`] for each mode.
fn shapes(a: &mut Asm) {
    for (number, mode) in [Mode::Zero, Mode::One, Mode::Two].into_iter().enumerate() {
        let pixels = 2 << number;
        let last_ink = (0xFF_u16 >> (8 - 8 / pixels)) as u8;
        let mut leftmost = vec![0; pixels];
        leftmost[0] = last_ink;
        a.bytes([8 / pixels, 10 * pixels - 1, pixels - 1].map(|byte| byte as u8));
        a.db(mode.pack(&leftmost));
        a.bytes((0..16).map(|ink| mode.pack(&vec![ink & last_ink; pixels])).collect::<Vec<_>>());
        a.db(number);
    }
}

pub fn scr_initialise(a: &mut Asm) {
    a.implements(SCR_INITIALISE);
    a.call(scr_reset);
    a.set_byte(BASE, high(SCREEN));
    a.ld(A, 1);
    a.jp(change_mode);
}

pub fn scr_reset(a: &mut Asm) {
    a.implements(SCR_RESET);
    indirect(
        a,
        &[(SCR_READ, &read_pixel), (SCR_WRITE, &write_pixels), (SCR_MODE_CLEAR, &scr_clear)],
    );
    a.xor(A);
    a.call(scr_access);
    a.jp(reset_inks);
}

pub fn scr_set_mode(a: &mut Asm) {
    a.implements(SCR_SET_MODE);
    a.and(3);
    a.cp(3);
    a.ret_if(Zero);
    a.saving(AF, |a| {
        a.call(text::decode_inks);
        a.call(graphics::decode_inks);
    });
    a.call(change_mode);
    a.call(text::fit_to_mode);
    a.jp(graphics::fit_to_mode);
}

fn change_mode(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL);
    a.ld(HL, addr(shapes) - Shape::SIZE);
    a.ld(DE, Shape::SIZE);
    a.ld(B, A);
    a.inc(B);
    a.count_down(B, |a| a.add(HL, DE));
    a.copy_pair(BC, DE);
    a.ld(DE, SHAPE);
    a.ldir();
    a.saving(AF, |a| a.call(SCR_MODE_CLEAR));
    a.jp(mc_set_mode);
}

pub fn scr_get_mode(a: &mut Asm) {
    a.implements(SCR_GET_MODE);
    a.ld(A, [SHAPE + Shape::MODE]);
    a.cp(1);
    a.ret();
}

/// The picture goes at once, since every ink shows as ink 0 while the memory is cleared.
pub fn scr_clear(a: &mut Asm) {
    a.implements(SCR_CLEAR);
    a.call(hide_inks);
    a.ld(HL, 0);
    a.call(scr_set_offset);
    a.ld(A, [BASE]);
    a.ld(H, A);
    a.ld(L, 0);
    a.ld([HL], L);
    a.copy_pair(DE, HL);
    a.inc(E);
    a.ld(BC, SCREEN_SIZE - 1);
    a.ldir();
    a.jp(show_inks);
}

pub fn scr_set_base(a: &mut Asm) {
    a.implements(SCR_SET_BASE);
    a.and(0xC0);
    a.ld([BASE], A);
    a.ld(HL, [OFFSET]);
    a.fall_into(scr_set_offset);
}

pub fn scr_set_offset(a: &mut Asm) {
    a.implements(SCR_SET_OFFSET);
    a.ld(A, H);
    a.and(WITHIN_BLOCK);
    a.ld(H, A);
    a.res(0, L);
    a.ld([OFFSET], HL);
    a.ld(A, [BASE]);
    a.jp(mc_screen_offset);
}

pub fn scr_get_location(a: &mut Asm) {
    a.implements(SCR_GET_LOCATION);
    a.ld(A, [BASE]);
    a.ld(HL, [OFFSET]);
    a.ret();
}

pub fn scr_char_limits(a: &mut Asm) {
    a.implements(SCR_CHAR_LIMITS);
    a.ld(A, [SHAPE + Shape::LAST_COLUMN]);
    a.ld(B, A);
    a.ld(C, ROWS - 1);
    a.ret();
}

/// The address of the top line of row L, DE bytes from the left.
fn row_address(a: &mut Asm) {
    a.takes(DE | L).returns(HL).clobbers(A | DE);
    a.saving(DE, |a| {
        a.ld(H, 0);
        a.copy_pair(DE, HL);
        a.add(HL, HL);
        a.add(HL, HL);
        a.add(HL, DE);
        for _ in 0..4 {
            a.add(HL, HL);
        }
    });
    a.add(HL, DE);
    a.ld(DE, [OFFSET]);
    a.add(HL, DE);
    a.ld(A, [BASE]);
    a.xor(H);
    a.and(!WITHIN_BLOCK);
    a.xor(H);
    a.ld(H, A);
    a.ret();
}

/// The bytes across A characters.
fn columns_to_bytes(a: &mut Asm) {
    a.takes(A).returns(A | B);
    a.saving(DE, |a| {
        a.ld(E, A);
        a.ld(A, [SHAPE + Shape::WIDTH]);
        a.ld(B, A);
        a.ld(D, A);
        a.xor(A);
        a.count_down(D, |a| a.add(A, E));
    });
    a.ret();
}

pub fn scr_char_position(a: &mut Asm) {
    a.implements(SCR_CHAR_POSITION);
    a.saving(DE, |a| {
        a.ld(A, H);
        a.call(columns_to_bytes);
        a.ld(E, A);
        a.ld(D, 0);
        a.call(row_address);
    });
    a.ret();
}

pub fn scr_dot_position(a: &mut Asm) {
    a.implements(SCR_DOT_POSITION);
    a.ld(A, [SHAPE + Shape::LAST_PIXEL]);
    a.ld(H, A);
    a.and(E);
    a.ld(B, A);
    a.inc(B);
    a.ld(A, [SHAPE + Shape::LEFT_MASK]);
    a.rlca();
    a.count_down(B, |a| a.rrca());
    a.ld(C, A);
    a.ld(B, H);
    a.repeat_until(Zero, |a| {
        a.sra(D);
        a.rr(E);
        a.srl(H);
    });
    a.ld(A, LINES - 1);
    a.sub(L);
    a.ld(L, A);
    a.and(7);
    for _ in 0..3 {
        a.srl(L);
        a.add(A, A);
    }
    a.saving(AF, |a| a.call(row_address));
    a.or(H);
    a.ld(H, A);
    a.ret();
}

pub fn scr_next_byte(a: &mut Asm) {
    a.implements(SCR_NEXT_BYTE);
    a.inc(L);
    a.ret_if(NotZero);
    a.fall_into(next_page);
}

/// Carries into the high byte of an address.
fn next_page(a: &mut Asm) {
    a.takes(H).returns(H).clobbers(A);
    a.ld(A, H);
    a.inc(A);
    a.fall_into(stay_in_block);
}

/// Takes the high byte of an address from A, but for the bits that say which block it is in.
fn stay_in_block(a: &mut Asm) {
    a.takes(A | H).returns(H).clobbers(A);
    a.xor(H);
    a.and(WITHIN_BLOCK);
    a.xor(H);
    a.ld(H, A);
    a.ret();
}

pub fn scr_prev_byte(a: &mut Asm) {
    a.implements(SCR_PREV_BYTE);
    a.ld(A, L);
    a.sub(1);
    a.fall_into(borrow);
}

/// Takes the low byte of an address from A, and borrows from the high byte if carry is set.
fn borrow(a: &mut Asm) {
    a.takes(A | H | Carry).returns(HL).clobbers(A);
    a.ld(L, A);
    a.ld(A, H);
    a.sbc(A, 0);
    a.jp(stay_in_block);
}

pub fn scr_next_line(a: &mut Asm) {
    a.implements(SCR_NEXT_LINE);
    a.ld(A, H);
    a.add(A, NEXT_BLOCK);
    a.ld(H, A);
    a.and(LINE_BITS);
    a.ret_if(NotZero);
    a.fall_into(next_row);
}

/// Turns an address that has stepped out of the last block into that of the next row's top line.
pub fn next_row(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A).ld(A, H);
    a.sub(8 * NEXT_BLOCK);
    a.ld(H, A);
    a.ld(A, L);
    a.add(A, BYTES_PER_LINE);
    a.ld(L, A);
    a.ret_if(NoCarry);
    a.jp(next_page);
}

pub fn scr_prev_line(a: &mut Asm) {
    a.implements(SCR_PREV_LINE);
    a.ld(A, H);
    a.sub(NEXT_BLOCK);
    a.ld(H, A);
    a.cpl();
    a.and(LINE_BITS);
    a.ret_if(NotZero);
    a.ld(A, H);
    a.add(A, 8 * NEXT_BLOCK);
    a.ld(H, A);
    a.ld(A, L);
    a.sub(BYTES_PER_LINE);
    a.jp(borrow);
}
