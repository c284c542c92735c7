//! Jumps, loops, subroutines and error handlers.

use crate::basic::expression::{GREATER, LESS, add, compare_values, expression};
use crate::basic::fault::{ERROR_PLACE, HANDLER, IS_HANDLING, raise};
use crate::basic::memory::erase_program;
use crate::basic::number::real::sign;
use crate::basic::prelude::*;
use crate::basic::prompt::ready;
use crate::basic::run::*;
use crate::basic::variables::{convert, recall, store, variable};

const MOST_FRAMES: usize = 28;

record! {
    /// An open `FOR`, `WHILE` or `GOSUB`.
    struct Frame {
        /// That keyword's token.
        KIND: u8,
        /// The address of a `FOR`'s variable, of a `WHILE` itself, or of a timer's event.
        KEY: u16,
        PLACE: Place,
        /// What a timer's subroutine interrupted.
        PRIORITY: u8,
        VARIABLE_TYPE: u8,
        /// How the variable compares with the limit once the loop is over.
        OVERSHOOT: u8,
        STEP: Typed,
        LIMIT: Typed,
    }
}

ram! {
    /// The first is never used, and so ends every search.
    static FRAMES: [Frame; MOST_FRAMES + 1];
    static INNERMOST: u16;
}

pub fn forget_frames(a: &mut Asm) {
    a.clobbers(HL);
    a.ld(HL, FRAMES);
    a.ld([INNERMOST], HL);
    a.ret();
}

/// Opens a frame of kind A and key DE, which returns to IY.
fn open_frame(a: &mut Asm) {
    a.takes(A | DE | IY).returns(IX).clobbers(DE);
    a.saving(HL, |a| {
        a.saving(DE, |a| {
            a.ld(HL, [INNERMOST]);
            a.ld(DE, FRAMES.element(MOST_FRAMES));
            a.call(compare);
            a.jp_if(NoCarry, Fault::MemoryFull);
            a.ld(DE, Frame::SIZE);
            a.add(HL, DE);
        });
        a.ld([INNERMOST], HL);
        a.copy(IX, HL);
        a.ld([HL], A);
        a.inc(HL);
        a.store(DE);
        a.inc(HL);
        a.copy(DE, IY);
        a.store(DE);
        a.inc(HL);
        a.ld(DE, [LINE]);
        a.store(DE);
    });
    a.ret();
}

/// Gives carry and the innermost frame of kind B whose key is DE, or any if that is zero. Loops
/// are not looked for outside the current subroutine. Frames within the one found are closed.
fn find_frame(a: &mut Asm) {
    a.takes(B | DE).returns(Carry).may_return(IX).clobbers(A);
    a.ld(IX, [INNERMOST]);
    a.repeat(|a, frames| {
        a.ld(A, [IX + Frame::KIND]);
        a.cp(B);
        a.when(Zero, |a| {
            a.test(DE);
            a.jump_if(Zero, frames.done);
            a.ld(A, [IX + Frame::KEY]);
            a.cp(E);
            a.ld(A, [IX + Frame::KEY + 1]);
            a.when(Zero, |a| a.cp(D));
            a.jump_if(Zero, frames.done);
            a.ld(A, B);
        });
        a.or(A);
        a.ret_if(Zero);
        a.cp(token("GOSUB"));
        a.ret_if(Zero);
        a.call(outer_frame);
    });
    a.ld([INNERMOST], IX);
    a.scf();
    a.ret();
}

fn outer_frame(a: &mut Asm) {
    a.takes(IX).returns(IX);
    a.saving(DE, |a| {
        a.ld(DE, Frame::SIZE.wrapping_neg());
        a.add(IX, DE);
    });
    a.ret();
}

/// Closes the frame at IX, which is the innermost.
fn close_frame(a: &mut Asm) {
    a.takes(IX);
    a.saving(IX, |a| {
        a.call(outer_frame);
        a.ld([INNERMOST], IX);
    });
    a.ret();
}

/// Opens a loop of kind B and key DE, in place of one that was left by `GOTO`.
fn open_loop(a: &mut Asm) {
    a.takes(B | DE | IY).returns(IX).clobbers(A | DE);
    a.call(find_frame);
    a.call_if(Carry, close_frame);
    a.ld(A, B);
    a.jp(open_frame);
}

/// The address of field A of the frame at IX.
fn field(a: &mut Asm) {
    a.takes(A | IX).returns(HL).clobbers(A);
    a.copy(HL, IX);
    a.jp(index);
}

fn resume_frame(a: &mut Asm) {
    a.takes(IX).never_returns();
    a.ld(A, Frame::PLACE);
    a.call(field);
    a.call(go_to_place);
    a.jp(run);
}

fn go_to_place(a: &mut Asm) {
    a.takes(HL).returns(IY).clobbers(A | DE | HL);
    a.fetch(DE);
    a.copy(IY, DE);
    a.inc(HL);
    a.fetch(HL);
    a.ld([LINE], HL);
    a.ret();
}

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
    counter(a);
    a.test(HL);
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
    a.never_returns().call(CAS_OUT_CLOSE);
    a.jp(ready);
}

pub fn new(a: &mut Asm) {
    a.never_returns().call(erase_program);
    a.call(clear);
    a.jp(ready);
}

/// Skips to just past the token E that closes the present token D, or gives Z at the program's end.
/// Each comma in a closing statement closes another.
fn skip_loop(a: &mut Asm) {
    a.takes(DE | IY).returns(IY | Zero).clobbers(A | BC);
    a.ld(BC, pair(1, 0));
    a.repeat(|a, tokens| {
        a.call(skip_token);
        a.when(Zero, |a| {
            a.call(next_line);
            a.ret_if(Zero);
            a.ld(A, COLON);
        });
        a.cp(',');
        a.when(Zero, |a| a.ld(A, C));
        a.cp(COLON);
        a.when(Zero, |a| a.ld(C, A));
        a.cp(D);
        a.when(Zero, |a| a.inc(B));
        a.cp(E);
        a.jump_if(NotZero, tokens.again);
        a.ld(C, A);
        a.dec(B);
        a.jump_if(Zero, tokens.done);
    });
    a.or(A);
    a.ret();
}

pub fn for_(a: &mut Asm) {
    parser(a).call(variable);
    expect(a, token("="));
    a.saving(BC | HL, |a| {
        a.saving(BC | HL, |a| a.call(expression));
        a.saving(BC, |a| a.call(store));
        expect(a, token("TO"));
        a.saving(BC, |a| a.call(expression));
        a.call(convert);
        with_right(a, |a| {
            a.ld(A, 1);
            a.call(set_unsigned_byte);
            accept(a, token("STEP"));
            a.saving(BC, |a| a.call_if(Zero, expression));
            a.call(convert);
        });
    });
    a.ex(DE, HL);
    a.ld(B, token("FOR"));
    a.call(open_loop);
    a.ld([IX + Frame::VARIABLE_TYPE], C);
    a.call(sign);
    a.inc(A);
    a.ld([IX + Frame::OVERSHOOT], GREATER);
    a.when(Zero, |a| a.ld([IX + Frame::OVERSHOOT], LESS));
    a.ld(A, Frame::STEP);
    a.call(field);
    a.ex(DE, HL);
    for operand in [VALUE, LEFT] {
        a.ld(HL, operand);
        a.call(copy_typed);
    }
    a.call(has_overshot);
    a.ret_if(NotZero);

    a.call(close_frame);
    a.ld(DE, pair(token("FOR"), token("NEXT")));
    a.call(skip_loop);
    a.jp_if(Zero, Fault::NextMissing);
    a.call(peek);
    a.call_if(NoCarry, skip_token);
    a.call(comma);
    a.ret_if(NotZero);
    a.fall_into(next);
}

pub fn next(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.ld(HL, 0);
        a.call(peek);
        a.call_if(NoCarry, variable);
        a.ex(DE, HL);
        a.ld(B, token("FOR"));
        a.call(find_frame);
        a.jp_if(NoCarry, Fault::UnexpectedNext);
        a.ld(A, Frame::STEP);
        a.call(operands);
        a.saving(IX, |a| a.call(add));
        counter(a);
        a.call(store);
        a.call(has_overshot);
        a.jp_if(NotZero, resume_frame);
        a.call(close_frame);
        a.call(comma);
    });
    a.ret();
}

/// The variable of the loop at IX.
fn counter(a: &mut Asm) {
    a.ld(L, [IX + Frame::KEY]);
    a.ld(H, [IX + Frame::KEY + 1]);
    a.ld(C, [IX + Frame::VARIABLE_TYPE]);
}

/// Makes the loop's variable the left operand, and its field A the right.
fn operands(a: &mut Asm) {
    a.takes(A | IX).clobbers(A | BC | DE | HL);
    a.saving(AF, |a| {
        counter(a);
        a.call(recall);
    });
    a.call(field);
    a.jp(crate::basic::number::real::with_operand);
}

/// Gives Z if the loop at IX is over.
fn has_overshot(a: &mut Asm) {
    a.takes(IX).returns(Zero).clobbers(A | BC | DE | HL);
    a.ld(A, Frame::LIMIT);
    a.call(operands);
    a.saving(IX, |a| a.call(compare_values));
    a.cp([IX + Frame::OVERSHOOT]);
    a.ret();
}

pub fn while_(a: &mut Asm) {
    parser(a).call(expression);
    a.ld(B, token("WHILE"));
    a.ld(DE, [STATEMENT]);
    a.saving(IY, |a| {
        a.copy(IY, DE);
        a.call(open_loop);
    });
    a.call(sign);
    a.ret_if(NotZero);
    a.call(close_frame);
    a.ld(DE, pair(token("WHILE"), token("WEND")));
    a.call(skip_loop);
    a.ret_if(NotZero);
    a.jp(Fault::WendMissing);
}

pub fn wend(a: &mut Asm) {
    a.never_returns();
    a.ld(B, token("WHILE"));
    a.ld(DE, 0);
    a.call(find_frame);
    a.jp_if(Carry, resume_frame);
    a.jp(Fault::UnexpectedWend);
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

pub fn on_error_off(a: &mut Asm) {
    parser(a).ld(HL, 0);
    a.ld([HANDLER], HL);
    a.ret();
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
