//! The machine pack: the hardware, with no regard for what the other packs believe about it.

use cpc464_asm::cpc::crtc::START_HIGH;
use cpc464_asm::cpc::video::set_crtc;

use super::kernel::paging::in_shadow;
use super::prelude::*;

const STROBE: u8 = 0x80;
/// The Gate Array's command for the base 64K, on a machine that has more.
pub const PLAIN_RAM: u8 = 0xC0;
/// The bits of port C that belong to the tape and the keyboard, not to the sound chip.
const NOT_PSG: u8 = !PSG_SELECT;

pub fn mc_wait_flyback(a: &mut Asm) {
    a.implements(MC_WAIT_FLYBACK);
    a.saving(AF | BC, |a| {
        a.ld(B, high(PPI_B));
        a.repeat_until(Carry, |a| {
            a.in_(A, [C]);
            a.rrca();
        });
    });
    a.ret();
}

pub fn mc_set_mode(a: &mut Asm) {
    a.implements(MC_SET_MODE).uses_shadows();
    a.cp(3);
    a.ret_if(NoCarry);
    in_shadow(a, |a| {
        a.xor(C);
        a.and(3);
        a.xor(C);
        a.ld(C, A);
        a.out([C], C);
    });
    a.ret();
}

pub fn mc_screen_offset(a: &mut Asm) {
    a.implements(MC_SCREEN_OFFSET);
    a.saving(BC | DE | HL, |a| {
        a.and(0xC0);
        a.rrca();
        a.rrca();
        a.ld(E, A);
        a.ld(A, H);
        a.and(7);
        a.rra();
        a.rr(L);
        a.or(E);
        a.ld(E, A);
        a.ld(D, START_HIGH);
        a.call(set_crtc);
        a.inc(D);
        a.ld(E, L);
        a.call(set_crtc);
    });
    a.ret();
}

/// Sends the border's colour from DE, and then the inks', stepping through them if asked.
fn send_inks(a: &mut Asm, stepping: bool) {
    a.saving(BC | DE, |a| {
        a.ld(BC, GATE_ARRAY | u16::from(BORDER));
        a.call(send_ink);
        a.inc(DE);
        a.ld(C, 0);
        a.repeat_while(Zero, |a| {
            a.call(send_ink);
            if stepping {
                a.inc(DE);
            }
            a.inc(C);
            a.bit(4, C);
        });
    });
    a.ret();
}

fn send_ink(a: &mut Asm) {
    a.takes(BC | DE).clobbers(A);
    a.out([C], C);
    a.ld(A, [DE]);
    a.and(0x1F);
    a.or(SET_INK);
    a.out([C], A);
    a.ret();
}

pub fn mc_clear_inks(a: &mut Asm) {
    send_inks(a.implements(MC_CLEAR_INKS), false);
}

pub fn mc_set_inks(a: &mut Asm) {
    send_inks(a.implements(MC_SET_INKS), true);
}

pub fn mc_reset_printer(a: &mut Asm) {
    a.implements(MC_RESET_PRINTER);
    indirect(a, &[(MC_WAIT_PRINTER, &wait_printer)]);
    a.ret();
}

pub fn mc_print_char(a: &mut Asm) {
    a.implements(MC_PRINT_CHAR);
    a.saving(BC, |a| a.call(MC_WAIT_PRINTER));
    a.ret();
}

/// Gives up after about 0.4 seconds.
fn wait_printer(a: &mut Asm) {
    a.implements(MC_WAIT_PRINTER);
    a.times(C, 52, |a| {
        a.times(B, 256, |a| {
            a.call(mc_busy_printer);
            a.jp_if(NoCarry, mc_send_printer);
        });
    });
    a.or(A);
    a.ret();
}

pub fn mc_busy_printer(a: &mut Asm) {
    a.implements(MC_BUSY_PRINTER);
    a.saving(BC, |a| {
        a.ld(B, high(PPI_B));
        a.in_(C, [C]);
        a.sla(C);
        a.sla(C);
    });
    a.ret();
}

pub fn mc_send_printer(a: &mut Asm) {
    a.implements(MC_SEND_PRINTER);
    a.saving(BC, |a| {
        a.ld(B, high(PRINTER));
        a.and(!STROBE);
        a.out([C], A);
        a.atomically(|a| {
            for _ in 0..2 {
                a.xor(STROBE);
                a.out([C], A);
            }
        });
    });
    a.scf();
    a.ret();
}

pub fn mc_sound_register(a: &mut Asm) {
    a.implements(MC_SOUND_REGISTER);
    a.atomically(|a| a.call(write_psg));
    a.ret();
}

/// Gives the sound chip a command about the byte on port A, and leaves port C in A.
fn strobe_psg(a: &mut Asm, command: u8) {
    a.ld(B, high(PPI_C));
    a.in_(A, [C]);
    a.and(NOT_PSG);
    a.or(command);
    a.out([C], A);
    a.and(NOT_PSG);
    a.out([C], A);
}

/// Selects register A of the sound chip, and leaves port C in A. Interrupts must be disabled.
pub fn select_psg(a: &mut Asm) {
    a.takes(A).returns(A).clobbers(B);
    a.ld(B, high(PPI_A));
    a.out([C], A);
    strobe_psg(a, PSG_SELECT);
    a.ret();
}

/// Writes C to register A of the sound chip, leaving the tape motor as it is. Interrupts must be
/// disabled.
pub fn write_psg(a: &mut Asm) {
    a.takes(A | C).clobbers(A | B);
    a.call(select_psg);
    a.ld(B, high(PPI_A));
    a.out([C], C);
    strobe_psg(a, PSG_WRITE);
    a.ret();
}
