//! Inks: their colours, their flashing, and their bits in a screen byte.

use super::{SHAPE, Shape};
use crate::lower::kernel::interrupt::{kl_del_frame_fly, kl_new_frame_fly};
use crate::lower::machine::{mc_clear_inks, mc_set_inks};
use crate::lower::prelude::*;

/// A palette has the border's hardware colour, then each ink's.
const PALETTE: usize = 17;

record! {
    struct FrameBlock { NEXT: u16, EVENT: Event }
}

ram! {
    static PALETTES: [[u8; PALETTE]; 2];
    /// The frames for which the second palette shows, then those of the first.
    static PERIODS: u16;
    static SECOND_SHOWS: bool;
    static FRAMES_LEFT: u8;
    /// Whether a colour has changed since the hardware was told.
    static CHANGED: bool;
    static FLASHER: FrameBlock;
}

fn standard_palettes(a: &mut Asm) {
    const STEADY: [usize; 15] = [1, 1, 24, 20, 6, 26, 0, 2, 8, 10, 12, 14, 16, 18, 22];
    for flashing in [[24, 16], [1, 11]] {
        for number in STEADY.into_iter().chain(flashing) {
            a.db(Colour::ALL[number].hardware());
        }
    }
}

/// The hardware's number for each colour. Colours 27 to 31 are its five duplicates.
fn hardware_colours(a: &mut Asm) {
    a.bytes(Colour::ALL.map(Colour::hardware));
    for duplicate in (0..32).filter(|&number| Colour::from_hardware(number).hardware() != number) {
        a.db(duplicate);
    }
}

pub(super) fn reset_inks(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.copy_table(PALETTES, standard_palettes);
    a.ld(HL, pair(10, 10));
    a.fall_into(scr_set_flashing);
}

pub fn scr_set_flashing(a: &mut Asm) {
    a.implements(SCR_SET_FLASHING);
    a.ld([PERIODS], HL);
    a.ret();
}

pub fn scr_get_flashing(a: &mut Asm) {
    a.implements(SCR_GET_FLASHING);
    a.ld(HL, [PERIODS]);
    a.ret();
}

/// Shows every ink as ink 0 until [`show_inks`].
pub(super) fn hide_inks(a: &mut Asm) {
    a.clobbers(A | DE | HL);
    a.ld(HL, FLASHER);
    a.call(kl_del_frame_fly);
    a.call(showing);
    a.jp(mc_clear_inks);
}

pub(super) fn show_inks(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(begin_period);
    a.ld(HL, FLASHER);
    a.ld(DE, flash);
    a.ld(BC, pair(ASYNCHRONOUS | NEAR, 0));
    a.jp(kl_new_frame_fly);
}

/// Gives the palette that is showing in DE, and its period in A.
fn showing(a: &mut Asm) {
    a.returns(A | DE);
    a.ld(A, [SECOND_SHOWS]);
    a.or(A);
    a.ld(DE, PALETTES.element(1));
    a.ld(A, [PERIODS]);
    a.ret_if(NotZero);
    a.ld(DE, PALETTES.element(0));
    a.ld(A, [PERIODS + 1]);
    a.ret();
}

/// Runs each frame. Every ink is sent at each flash, whether it flashes or not.
fn flash(a: &mut Asm) {
    a.clobbers(A | DE | HL);
    a.ld(HL, FRAMES_LEFT);
    a.dec([HL]);
    a.when(NotZero, |a| {
        a.ld(A, [CHANGED]);
        a.or(A);
        a.ret_if(Zero);
        a.jp(send_palette);
    });
    a.ld(A, [SECOND_SHOWS]);
    a.cpl();
    a.ld([SECOND_SHOWS], A);
    a.fall_into(begin_period);
}

fn begin_period(a: &mut Asm) {
    a.clobbers(A | DE);
    a.call(showing);
    a.ld([FRAMES_LEFT], A);
    a.fall_into(send_palette);
}

fn send_palette(a: &mut Asm) {
    a.clobbers(A | DE);
    a.set_byte(CHANGED, false);
    a.call(showing);
    a.jp(mc_set_inks);
}

/// The place of ink A in the first palette.
fn ink_slot(a: &mut Asm) {
    a.and(0x0F);
    a.ld(HL, PALETTES + 1);
    a.call(index);
}

pub fn scr_set_ink(a: &mut Asm) {
    ink_slot(a.implements(SCR_SET_INK));
    a.jp(set_colours);
}

pub fn scr_set_border(a: &mut Asm) {
    a.implements(SCR_SET_BORDER);
    a.ld(HL, PALETTES);
    a.fall_into(set_colours);
}

fn set_colours(a: &mut Asm) {
    a.takes(BC | HL).clobbers(A | DE | HL);
    a.ld(DE, PALETTE);
    for colour in [Reg8::B, Reg8::C] {
        a.saving(HL, |a| {
            a.ld(A, colour);
            a.and(0x1F);
            a.ld(HL, hardware_colours);
            a.call(index);
            a.ld(A, [HL]);
        });
        a.ld([HL], A);
        a.add(HL, DE);
    }
    a.set_byte(CHANGED, true);
    a.ret();
}

pub fn scr_get_ink(a: &mut Asm) {
    ink_slot(a.implements(SCR_GET_INK));
    a.jp(get_colours);
}

pub fn scr_get_border(a: &mut Asm) {
    a.implements(SCR_GET_BORDER);
    a.ld(HL, PALETTES);
    a.fall_into(get_colours);
}

fn get_colours(a: &mut Asm) {
    a.takes(HL).returns(BC).clobbers(A | DE | HL);
    for colour in [Reg8::B, Reg8::C] {
        a.ld(DE, addr(hardware_colours) - 1);
        a.ld(colour, -1);
        a.repeat_until(Zero, |a| {
            a.inc(DE);
            a.inc(colour);
            a.ld(A, [DE]);
            a.cp([HL]);
        });
        a.ld(A, PALETTE);
        a.call(index);
    }
    a.ret();
}

pub fn scr_ink_encode(a: &mut Asm) {
    a.implements(SCR_INK_ENCODE);
    a.saving(HL, |a| {
        a.and(0x0F);
        a.ld(HL, SHAPE + Shape::ENCODED);
        a.call(index);
        a.ld(A, [HL]);
    });
    a.ret();
}

pub fn scr_ink_decode(a: &mut Asm) {
    a.implements(SCR_INK_DECODE);
    a.saving(BC, |a| {
        a.ld(BC, [SHAPE + Shape::LEFT_MASK]);
        a.call(decode);
    });
    a.ret();
}

/// The ink of the pixel of mask C in screen byte A.
pub(super) fn decode(a: &mut Asm) {
    a.takes(A | C).returns(A);
    a.saving(DE | HL, |a| {
        a.ld(D, A);
        a.ld(E, 0);
        a.ld(HL, SHAPE + Shape::ENCODED);
        a.repeat(|a, inks| {
            a.ld(A, D);
            a.xor([HL]);
            a.and(C);
            a.jump_if(Zero, inks.done);
            a.inc(HL);
            a.inc(E);
            a.bit(4, E);
            a.jump_if(NotZero, inks.done);
        });
        a.ld(A, E);
    });
    a.ret();
}
