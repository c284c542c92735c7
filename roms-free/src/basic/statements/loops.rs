//! `FOR` and `WHILE`.

use crate::basic::expression::{EQUAL, GREATER, LESS, add, compare_values, expression};
use crate::basic::frames::*;
use crate::basic::number::real::{sign, with_operand};
use crate::basic::prelude::*;
use crate::basic::run::{LINE, Place, STATEMENT, next_line};
use crate::basic::variables::{convert, recall, store, variable};

ram! {
    /// Where the loop that was last matched with its end begins, and where that end is.
    static MATCHED_START: u16;
    static MATCHED_END: u16;
    /// A new loop's first value, which waits while its limit and step may use the old one.
    static FIRST: Typed;
}

/// As [`find_frame`], for the `NEXT` or `WEND` before IY. One that names no variable belongs to the
/// loop that it ends in the text, which is not the innermost if a jump has left that.
fn find_loop(a: &mut Asm) {
    a.takes(B | DE | IY).returns(Carry | IY).may_return(IX).clobbers(A | DE | HL);
    a.call(find_frame);
    a.ret_if(NoCarry);
    a.test_pair(DE);
    a.scf();
    a.ret_if(NotZero);
    a.call(peek);
    a.repeat(|a, frames| {
        a.ld(A, [IX + Frame::KIND]);
        a.cp(B);
        a.when(Zero, |a| {
            a.call(ends_here);
            a.when(Zero, |a| a.ld([INNERMOST], IX));
            a.jump_if(Zero, frames.done);
        });
        a.call(outer_frame);
        a.ld(A, [IX + Frame::KIND]);
        a.or(A);
        a.jump_if(Zero, frames.done);
        a.cp(token("GOSUB"));
        a.jump_if(Zero, frames.done);
    });
    a.ld(IX, [INNERMOST]);
    a.scf();
    a.ret();
}

/// Gives Z if the text of the loop at IX ends at IY.
fn ends_here(a: &mut Asm) {
    a.takes(IX | IY).returns(Zero).clobbers(A | DE | HL);
    a.load_pair(HL, [IX + Frame::PLACE + Place::TEXT]);
    a.ld(DE, [MATCHED_START]);
    a.call(compare);
    a.when(NotZero, |a| {
        a.ld([MATCHED_START], HL);
        a.ld(HL, [LINE]);
        a.saving(BC | HL | IY, |a| a.call(match_loop));
        a.ld([LINE], HL);
    });
    a.ld(HL, [MATCHED_END]);
    a.copy_pair(DE, IY);
    a.jp(compare);
}

/// Reads through the loop at IX, and notes where it ends.
fn match_loop(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.ld(A, Frame::PLACE);
    a.call(field);
    a.call(go_to_place);
    a.call(skip_statement);
    a.ld(D, [IX + Frame::KIND]);
    a.ld(A, token("FOR"));
    a.cp(D);
    a.ld(E, token("NEXT"));
    a.when(NotZero, |a| a.ld(E, token("WEND")));
    a.call(skip_loop);
    a.call(peek);
    a.ld([MATCHED_END], IY);
    a.ret();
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
        a.saving(BC, |a| a.call(keep_first));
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
    a.call(begin_loop);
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

fn keep_first(a: &mut Asm) {
    copy_value(a.clobbers(BC | DE | HL), FIRST, VALUE);
    a.ret();
}

/// Gives the variable of the loop at IX its first value, and Z if the loop is over already. The
/// value is the step: if that is zero, the loop ends on reaching its limit.
fn begin_loop(a: &mut Asm) {
    a.takes(IX).returns(Zero).clobbers(A | BC | DE | HL);
    a.call(sign);
    a.when(Zero, |a| a.ld([IX + Frame::OVERSHOOT], EQUAL));
    copy_value(a, VALUE, FIRST);
    key_and_type(a);
    a.call(store);
    a.jp(has_overshot);
}

pub fn next(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.ld(HL, 0);
        a.call(peek);
        a.call_if(NoCarry, variable);
        a.ex(DE, HL);
        a.ld(B, token("FOR"));
        a.call(find_loop);
        a.jp_if(NoCarry, Fault::UnexpectedNext);
        a.ld(A, Frame::STEP);
        a.call(operands);
        a.saving(IX, |a| a.call(add));
        key_and_type(a);
        a.call(store);
        a.call(has_overshot);
        a.jp_if(NotZero, resume_frame);
        a.call(close_frame);
        a.call(comma);
    });
    a.ret();
}

/// Makes the loop's variable the left operand, and its field A the right.
fn operands(a: &mut Asm) {
    a.takes(A | IX).clobbers(A | BC | DE | HL);
    a.saving(AF, |a| {
        key_and_type(a);
        a.call(recall);
    });
    a.call(field);
    a.jp(with_operand);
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
        a.copy_pair(IY, DE);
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
    a.takes(IY).never_returns();
    a.ld(B, token("WHILE"));
    a.ld(DE, 0);
    a.call(find_loop);
    a.jp_if(Carry, resume_frame);
    a.jp(Fault::UnexpectedWend);
}
