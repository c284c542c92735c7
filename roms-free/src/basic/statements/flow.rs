//! Jumps, subroutines and error handlers.

use super::files::close_output;
use crate::basic::expression::expression;
use crate::basic::fault::{ERROR_NUMBER, ERROR_PLACE, HANDLER, IS_HANDLING, raise};
use crate::basic::frames::*;
use crate::basic::memory::erase_program;
use crate::basic::number::real::sign;
use crate::basic::prelude::*;
use crate::basic::prompt::ready;
use crate::basic::run::*;

pub fn goto(a: &mut Asm) {
    parser(a).never_returns().call(find_line);
    a.jp(run_line);
}

pub fn gosub(a: &mut Asm) {
    parser(a).never_returns().call(find_line);
    a.fall_into(gosub_line);
}

/// Calls the line at HL.
pub fn gosub_line(a: &mut Asm) {
    a.takes(HL | IY).never_returns();
    a.ld(A, token("GOSUB"));
    a.ld(DE, 0);
    a.call(open_frame);
    a.jp(run_line);
}

/// Calls line DE for the event at HL, which is finished, at priority A, when the line returns.
pub fn interrupt_with_line(a: &mut Asm) {
    a.takes(A | DE | HL | IY).never_returns();
    a.ex(DE, HL);
    a.ld(C, A);
    a.ld(A, token("GOSUB"));
    a.call(open_frame);
    a.ld([IX + Frame::PRIORITY], C);
    a.jp(run_line);
}

pub fn return_(a: &mut Asm) {
    a.never_returns();
    a.ld(B, token("GOSUB"));
    a.ld(DE, 0);
    a.call(find_frame);
    a.jp_if(NoCarry, Fault::UnexpectedReturn);
    a.call(close_frame);
    key_and_type(a);
    a.test_pair(HL);
    a.ld(A, [IX + Frame::PRIORITY]);
    a.call_if(NotZero, KL_DONE_SYNC);
    a.jp(resume_frame);
}

pub fn if_(a: &mut Asm) {
    parser(a).never_returns().call(expression);
    accept(a, token("THEN"));
    a.call(sign);
    a.when(Zero, |a| {
        // B counts the ELSEs still to pass.
        a.ld(B, 1);
        a.repeat(|a, tokens| {
            a.call(skip_token);
            a.jp_if(Zero, run);
            a.cp(token("IF"));
            a.when(Zero, |a| a.inc(B));
            a.cp(token("ELSE"));
            a.jump_if(NotZero, tokens.again);
            a.dec(B);
            a.jump_if(Zero, tokens.done);
        });
    });
    a.call(peek);
    a.sub(LINE_ADDRESS);
    a.cp(2);
    a.jp_if(Carry, goto);
    a.jp(run);
}

/// Reached only from the end of a `THEN`.
pub fn else_(a: &mut Asm) {
    parser(a).repeat_until(Zero, |a| a.call(skip_token));
    a.ret();
}

pub fn rem(a: &mut Asm) {
    parser(a).jp(skip_line);
}

pub fn end(a: &mut Asm) {
    a.never_returns().call(close_output);
    a.jp(ready);
}

pub fn new(a: &mut Asm) {
    a.never_returns().call(erase_program);
    a.call(clear);
    a.jp(ready);
}

/// `ON ERROR GOTO line`, and `ON number GOTO` or `GOSUB` one of several.
pub fn on(a: &mut Asm) {
    accept(parser(a), token("ERROR"));
    a.when(Zero, |a| {
        expect(a, token("GOTO"));
        a.call(find_line);
        a.ld([HANDLER], HL);
        a.ret();
    });
    a.call(byte);
    a.ld(B, A);
    a.call(skip_token);
    a.ld(C, A);
    a.repeat(|a, lines| {
        a.dec(B);
        a.jump_if(Zero, lines.done);
        a.call(skip_token);
        a.call(comma);
        a.ret_if(NotZero);
    });
    a.saving(BC, |a| a.call(find_line));
    a.call(skip_statement);
    a.ld(A, C);
    a.cp(token("GOSUB"));
    a.jp_if(Zero, gosub_line);
    a.jp(run_line);
}

pub fn on_break(a: &mut Asm) {
    parser(a).call(skip_token);
    a.ld(HL, 0);
    a.cp(token("CONT"));
    a.when(Zero, |a| a.inc(L));
    a.cp(token("GOSUB"));
    a.call_if(Zero, find_line);
    a.ld([ON_BREAK], HL);
    a.jp(arm_break);
}

/// In a handler, it gives up, and the error stops the program after all.
pub fn on_error_off(a: &mut Asm) {
    parser(a).ld(HL, 0);
    a.ld([HANDLER], HL);
    a.ld(A, [IS_HANDLING]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(HL, [ERROR_PLACE + Place::LINE]);
    a.ld([LINE], HL);
    a.ld(A, [ERROR_NUMBER]);
    a.jp(raise);
}

pub fn error(a: &mut Asm) {
    parser(a).never_returns().call(byte);
    a.jp(raise);
}

pub fn resume(a: &mut Asm) {
    parser(a).never_returns();
    a.ld(HL, IS_HANDLING);
    a.ld(A, [HL]);
    a.or(A);
    a.jp_if(Zero, Fault::UnexpectedResume);
    a.ld([HL], false);
    a.call(peek);
    a.when(NoCarry, |a| {
        a.cp(token("NEXT"));
        a.jp_if(NotZero, goto);
    });
    a.saving(AF, |a| {
        a.ld(HL, ERROR_PLACE);
        a.call(go_to_place);
    });
    a.call_if(NoCarry, skip_statement);
    a.jp(run);
}
