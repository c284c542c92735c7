//! Running statements one after another.

use super::fault::{HANDLER, IS_HANDLING, KEYWORD, stop_saying};
use super::frames::forget_frames;
use super::keywords::{STATEMENTS, statement_routines};
use super::memory::{LINE_HEADER, PROGRAM, STRINGS_BOTTOM, STRINGS_TOP, seek_line};
use super::number::maths::IN_DEGREES;
use super::prelude::*;
use super::prompt::ready;
use super::statements::{
    command, end, gosub_line, interrupt_with_line, release_stream, restore_to, stop_timers,
    timer_line,
};
use super::variables::{assign, forget_variables};

record! {
    /// A place in the program, and the start of its line.
    pub struct Place { TEXT: u16, LINE: u16 }
}

ram! {
    /// The start of the current line, or zero in a typed command.
    pub static LINE: u16;
    pub static STATEMENT: u16;
    /// What Esc does: stop if this is zero, nothing if it is one, or else call this line.
    pub static ON_BREAK: u16;
    static IS_BROKEN: bool;
}

/// Forgets all that the last run left behind.
pub fn clear(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, 0);
    a.ld([HANDLER], HL);
    a.ld([ON_BREAK], HL);
    a.set_byte(IS_HANDLING, false);
    a.ld([IN_DEGREES], A);
    a.call(forget_frames);
    a.call(stop_timers);
    a.ld(HL, PROGRAM);
    a.call(restore_to);
    a.jp(forget_variables);
}

/// Takes a line's number, and gives that line.
pub fn find_line(a: &mut Asm) {
    parser(a).returns(HL);
    accept(a, LINE_ADDRESS);
    a.when(Zero, |a| {
        take(a, L);
        take(a, H);
        a.inc(HL);
        a.ret();
    });
    a.call(word);
    a.ex(DE, HL);
    a.call(seek_line);
    a.ret_if(Carry);
    a.jp(Fault::NoSuchLine);
}

/// Moves to the line at IY, and gives Z if the program ends there instead.
fn enter_line(a: &mut Asm) {
    a.takes(IY).returns(IY | Zero).clobbers(A);
    a.ld(A, [IY + 0]);
    a.or([IY + 1]);
    a.ret_if(Zero);
    a.ld([LINE], IY);
    for _ in 0..LINE_HEADER {
        a.inc(IY);
    }
    a.ret();
}

/// Moves from the end of a line to the next, and gives Z if there is none. It goes by the ends of
/// lines, since their stored lengths are often false.
pub fn next_line(a: &mut Asm) {
    a.takes(IY).returns(IY | Zero).clobbers(A);
    a.ld(A, [LINE + 1]);
    a.or(A);
    a.ret_if(Zero);
    a.inc(IY);
    a.jp(enter_line);
}

/// Runs from the line at HL.
pub fn run_line(a: &mut Asm) {
    a.takes(HL).never_returns();
    a.copy_pair(IY, HL);
    a.call(enter_line);
    a.jp_if(Zero, ready);
    a.fall_into(run);
}

/// Runs from IY.
pub fn run(a: &mut Asm) {
    a.takes(IY).never_returns();
    a.ld(SP, STACK);
    a.repeat(|a, statements| {
        a.call(release_stream);
        a.call(peek);
        a.when(Carry, |a| {
            a.or(A);
            a.when(Zero, |a| {
                a.call(next_line);
                a.jump_if(NotZero, statements.again);
                a.ld(A, [LINE + 1]);
                a.or(A);
                a.jp_if(Zero, ready);
                a.jp(end);
            })
            .otherwise(|a| a.inc(IY));
            a.jump(statements.again);
        });
        a.ld([STATEMENT], IY);
        a.call(KL_POLL_SYNCHRONOUS);
        a.call_if(Carry, serve_events);
        a.ld(HL, [STRINGS_TOP]);
        a.ld([STRINGS_BOTTOM], HL);
        a.call(statement);
        a.call(peek);
        a.jp_if(NoCarry, Fault::Syntax);
    });
}

fn statement(a: &mut Asm) {
    parser(a).ld(A, [IY + 0]);
    a.cp(DIGIT_0);
    a.jp_if(Carry, assign);
    a.inc(IY);
    a.cp(BAR);
    a.jp_if(Zero, command);
    a.ld(H, A);
    a.ld(L, 0);
    a.ld([KEYWORD], HL);
    a.sub(FIRST_STATEMENT);
    a.cp(STATEMENTS.len());
    a.jp_if(NoCarry, Fault::Syntax);
    a.ld(HL, statement_routines);
    a.jp(dispatch);
}

/// Lets Esc break into the program.
pub fn arm_break(a: &mut Asm) {
    fn note_break(a: &mut Asm) {
        a.clobbers(A);
        a.set_byte(IS_BROKEN, true);
        a.ret();
    }
    a.clobbers(A | BC | DE | HL);
    a.call(KL_CURR_SELECTION);
    a.ld(C, A);
    a.ld(DE, note_break);
    a.jp(KM_ARM_BREAK);
}

/// Runs the synchronous events that are due: the break event, the timers, and any that machine code
/// has set up.
fn serve_events(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL);
    a.set_byte(IS_BROKEN, false);
    a.repeat(|a, events| {
        a.call(KL_NEXT_SYNC);
        a.jump_if(NoCarry, events.done);
        a.saving(AF | HL, |a| a.call(KL_DO_SYNC));
        a.saving(AF, |a| a.call(timer_line));
        a.inc(D);
        a.dec(D);
        a.jp_if(NotZero, interrupt_with_line);
        a.call(KL_DONE_SYNC);
    });
    a.ld(A, [IS_BROKEN]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(HL, [ON_BREAK]);
    a.ld(A, H);
    a.or(A);
    a.when(NotZero, |a| {
        a.saving(HL, |a| a.call(arm_break));
        a.jp(gosub_line);
    });
    a.or(L);
    a.ret_if(NotZero);
    a.repeat_while(Carry, |a| a.call(KM_READ_CHAR));
    a.fall_into(stop);
}

pub fn stop(a: &mut Asm) {
    fn message(a: &mut Asm) {
        a.bytes("Break\0");
    }
    a.never_returns();
    a.ld(HL, message);
    a.jp(stop_saying);
}
