//! The ROM's start, and the prompt.

use super::VARIABLES;
use super::autostart::choose;
use super::fault::{HANDLER, IS_HANDLING};
use super::memory::{TOKENS, erase_program, set_himem, store_line};
use super::number::parse::parse_digits;
use super::prelude::*;
use super::run::{LINE, arm_break, clear, run};
use super::statements::{ZONE, cat, define_symbols_from, release_stream, run_file, stop_timers};
use super::tokenise::tokenise;
use crate::lower::POWER_ON;
use crate::signature::NOTICE_AT;

pub const LONGEST_LINE: u8 = 255;
/// The first of the codes that Copy and the cursor keys give.
const FIRST_EDITING_KEY: u8 = 0xE0;
/// What `SYMBOL AFTER` and `ZONE` start as.
const USUAL_SYMBOLS: u16 = 240;
const USUAL_ZONE: u8 = 13;

ram! {
    /// A line as it was typed or read, ending in a zero.
    pub static TEXT: [u8; LONGEST_LINE as usize + 1];
    /// Set until the prompt first shows: the tape is already playing, so nothing asks for PLAY.
    pub static IS_UNATTENDED: bool;
}

pub fn header(a: &mut Asm) {
    rom_header(a, ON_BOARD, &[(command_name("BASIC"), &start)]);
}

/// Shift, held through a reset, asks for the prompt rather than the autostart.
fn start(a: &mut Asm) {
    a.takes(A | DE | HL).never_returns();
    a.ld(SP, STACK);
    a.sub(POWER_ON);
    a.saving(DE | HL, |a| {
        a.when(Zero, |a| {
            a.ld(A, Key::Shift.number());
            a.call(KM_TEST_KEY);
        });
    });
    a.push(AF);
    a.call(KL_ROM_WALK);
    a.saving(HL, |a| {
        a.ld(HL, *VARIABLES.start());
        a.times(C, VARIABLES.len() / 256, |a| {
            a.ld(B, 0);
            a.call(zero);
        });
        a.call(erase_program);
        a.call(clear);
    });
    a.call(set_himem);
    a.ld(DE, USUAL_SYMBOLS);
    a.call(define_symbols_from);
    a.set_byte(ZONE, USUAL_ZONE);
    a.say("\n cpc464 free firmware and loader BASIC\n\n");
    a.pop(AF);
    a.jp_if(NotZero, ready);

    a.set_byte(IS_UNATTENDED, true);
    a.call(choose);
    a.saving(AF | BC | HL, |a| a.call(arm_break));
    a.jp_if(Carry, run_file);
    a.call(cat);
    a.fall_into(ready);
}

pub fn ready(a: &mut Asm) {
    a.never_returns();
    a.ld(SP, STACK);
    a.call(fresh_line);
    a.say("Ready\n");
    a.ld(HL, 0);
    a.ld([LINE], HL);
    a.ld([HANDLER], HL);
    a.set_byte(IS_HANDLING, false);
    a.ld([IS_UNATTENDED], A);
    a.call(stop_timers);
    a.repeat(|a, lines| {
        a.call(KM_DISARM_BREAK);
        a.call(edit_line);
        a.when(NoCarry, |a| a.say("*Break*"));
        a.say("\n");
        a.jump_if(NoCarry, lines.again);
        a.set_byte(NOTICE_AT, 0);
        a.call(enter_text);
        a.jump_if(NoCarry, lines.done);
    });
    a.call(arm_break);
    a.ld(IY, TOKENS);
    a.jp(run);
}

/// Starts a new line on stream 0, which is made to print, unless the cursor is at the start of one.
pub fn fresh_line(a: &mut Asm) {
    a.clobbers(A);
    a.saving(HL, |a| {
        a.call(release_stream);
        a.xor(A);
        a.call(TXT_SET_GRAPHIC);
        a.call(TXT_VDU_ENABLE);
        a.call(TXT_GET_CURSOR);
        a.dec(H);
        a.when(NotZero, |a| a.say("\n"));
    });
    a.ret();
}

/// Reads a line from the keyboard into [`TEXT`]. Gives no carry if Esc ends it.
pub fn edit_line(a: &mut Asm) {
    a.returns(Carry).clobbers(A | B | HL);
    a.ld(HL, TEXT);
    a.ld(B, 0);
    a.repeat(|a, keys| {
        a.ld([HL], 0);
        a.call(TXT_CUR_ON);
        a.call(KM_WAIT_CHAR);
        a.call(TXT_CUR_OFF);
        a.cp(ESCAPE);
        a.ret_if(Zero);
        a.cp('\r');
        a.scf();
        a.ret_if(Zero);
        a.cp(DELETE);
        a.when(Zero, |a| {
            a.inc(B);
            a.dec(B);
            a.jump_if(Zero, keys.again);
            a.dec(B);
            a.dec(HL);
            a.say("\x08\x10");
            a.jump(keys.again);
        });
        // Control codes and the cursor keys are no part of a line.
        a.cp(' ');
        a.jump_if(Carry, keys.again);
        a.cp(FIRST_EDITING_KEY);
        a.jump_if(NoCarry, keys.again);
        a.inc(B);
        a.when(Zero, |a| a.dec(B)).otherwise(|a| {
            a.ld([HL], A);
            a.inc(HL);
            a.call(TXT_OUTPUT);
        });
    });
}

/// Tokenises [`TEXT`]. Gives carry if that is all there is to do, because it is empty or has a
/// number and so has joined the program.
pub fn enter_text(a: &mut Asm) {
    a.returns(Carry).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(IY, TEXT);
    a.call(peek);
    a.ret_if(Carry);
    a.call(is_digit);
    a.when(NoCarry, |a| {
        a.call(tokenise);
        a.or(A);
        a.ret();
    });
    a.ld(C, 10);
    a.call(parse_digits);
    a.call(peek);
    a.saving(HL, |a| a.call(tokenise));
    a.ex(DE, HL);
    a.call(store_line);
    a.call(clear);
    a.scf();
    a.ret();
}
