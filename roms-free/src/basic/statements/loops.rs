//! `FOR` and `WHILE`. A loop looks for its end when it starts, and no other `NEXT` or `WEND` is its own.

use crate::basic::data::variables::*;
use crate::basic::expression::expression;
use crate::basic::frames::*;
use crate::basic::prelude::*;
use crate::basic::run::STATEMENT;
use crate::basic::text::scan::{is_name, next_token, next_visible, skip_spaces, skip_token};

record! {
    /// The rest of the frame of a `FOR`.
    struct Counter {
        VARIABLE: u16,
        TYPE: u8,
        STEP: [u8; REAL as usize],
        LIMIT: [u8; REAL as usize],
        /// The sign of the step, which is how the variable compares with the limit at the end.
        DIRECTION: i8,
    }
}

ram! {
    /// A loop that is being read. Its first value waits, since the limit and step may use the old one.
    static NEW: Counter;
    static FIRST: [u8; REAL as usize];
}

/// Evaluates a number of type C into DE.
fn number_into(a: &mut Asm) {
    argument(a).takes(C | DE).clobbers(DE | HL).saving(BC | DE, |a| a.call(expression));
    a.fall_into(keep_number);
}

fn keep_number(a: &mut Asm) {
    argument(a).takes(C | DE).clobbers(DE | HL).ex(DE, HL);
    a.saving(BC, |a| a.call(store));
    a.ret();
}

pub fn for_(a: &mut Asm) {
    parser(a).call(name);
    a.jp_if(Zero, Fault::Syntax);
    a.call(find_or_make);
    a.ld([NEW + Counter::VARIABLE], HL);
    a.ld(A, C);
    a.ld([NEW + Counter::TYPE], A);
    a.cp(STRING);
    a.jp_if(Zero, Fault::TypeMismatch);
    a.call(expect_equals);
    a.ld(DE, FIRST);
    a.call(number_into);
    expect(a, token("TO"));
    a.ld(DE, NEW + Counter::LIMIT);
    a.call(number_into);
    a.ld(A, 1);
    a.call(set_unsigned_byte);
    accept(a, token("STEP"));
    a.ld(DE, NEW + Counter::STEP);
    a.when(Zero, |a| a.call(number_into)).otherwise(|a| a.call(keep_number));
    a.call(sign);
    a.ld([NEW + Counter::DIRECTION], A);
    a.call(expect_end);
    a.saving(BC, |a| {
        a.call(find_next);
        a.ld(B, Frame::SIZE + Counter::SIZE);
        a.call(open_loop);
        a.ex(DE, HL);
        a.ld(HL, NEW);
        a.ld(BC, Counter::SIZE);
        a.ldir();
    });
    a.saving(BC, |a| {
        a.ld(HL, FIRST);
        a.call(recall);
    });
    a.ld(HL, [NEW + Counter::VARIABLE]);
    a.saving(BC, |a| a.call(store_converted));
    a.ld(HL, NEW + Counter::STEP);
    a.call(is_over);
    a.ret_if(NotZero);
    a.call(leave_loop);
    a.jp(next_after_name);
}

/// Gives the place, after a `NEXT` or one of its commas, that ends the new loop. Any variable there
/// must be the loop's.
fn find_next(a: &mut Asm) {
    parser(a).returns(DE).ld(HL, [NEXT]);
    a.push(HL);
    a.ld(B, 1);
    a.repeat(|a, tokens| {
        a.call(next_token);
        a.jp_if(Zero, Fault::NextMissing);
        a.cp(token("FOR"));
        a.when(Zero, |a| a.inc(B));
        a.cp(token("NEXT"));
        a.jump_if(NotZero, tokens.again);
        a.dec(HL);
        a.repeat_while(Zero, |a| {
            a.call(next_visible);
            a.dec(B);
            a.jump_if(Zero, tokens.done);
            a.call(is_name);
            a.call_if(Carry, skip_token);
            a.call(skip_spaces);
            a.cp(',');
        });
    });
    a.call(is_name);
    a.when(Carry, |a| {
        a.ld([NEXT], HL);
        a.saving(HL, |a| {
            a.call(value_address);
            a.ld(DE, [NEW + Counter::VARIABLE]);
            a.call(compare);
        });
        a.when(NotZero, |a| {
            a.ld([STATEMENT], HL);
            a.jp(Fault::UnexpectedNext);
        });
    });
    a.ex(DE, HL);
    a.pop(HL);
    a.ld([NEXT], HL);
    a.ret();
}

/// Closes the innermost loop, and goes on from its end.
fn leave_loop(a: &mut Asm) {
    a.clobbers(A | DE | HL).ld(HL, [INNERMOST]);
    a.saving(HL, |a| a.call(close_frame));
    for _ in 0..Frame::KEY {
        a.inc(HL);
    }
    a.load_pair(HL, [HL]);
    a.ld([NEXT], HL);
    a.ret();
}

/// Passes the variable of a loop that is over, and goes on if a comma follows.
fn next_after_name(a: &mut Asm) {
    parser(a).call(peek);
    a.ret_if(Carry);
    a.call(name);
    a.call(comma);
    a.ret_if(NotZero);
    a.fall_into(next);
}

pub fn next(a: &mut Asm) {
    parser(a).ld(DE, [NEXT]);
    a.call(find_loop);
    a.jp_if(NoCarry, Fault::UnexpectedNext);
    a.saving(HL, |a| a.call(step));
    a.jp_if(NotZero, go_back);
    a.call(close_frame);
    a.jp(next_after_name);
}

/// Steps the variable of the frame at HL, and gives Z if its loop is over.
fn step(a: &mut Asm) {
    parser(a).takes(HL).returns(Zero).ld(DE, Frame::SIZE);
    a.add(HL, DE);
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.ld(C, [HL]);
    a.inc(HL);
    a.saving(BC | HL, |a| {
        a.saving(BC | DE, |a| {
            a.ld(A, C);
            a.saving(HL, |a| {
                a.ex(DE, HL);
                a.ld(DE, VALUE);
                a.ld(B, 0);
                a.ldir();
            });
            a.cp(REAL);
            a.when(Carry, |a| {
                a.load_pair(DE, [HL]);
                a.ld(HL, [VALUE]);
                a.or(A);
                a.adc(HL, DE);
                a.jp_if(ParityEven, Fault::Overflow);
                a.ld([VALUE], HL);
            })
            .otherwise(|a| {
                a.ex(DE, HL);
                a.ld(HL, VALUE);
                a.call(REAL_ADD);
                a.jp_if(NoCarry, Fault::Overflow);
            });
        });
        a.ld(HL, VALUE);
        a.ld(B, 0);
        a.ldir();
    });
    a.fall_into(is_over);
}

/// Gives Z if the value, of type C, ends the loop whose step is at HL.
fn is_over(a: &mut Asm) {
    parser(a).takes(C | HL).returns(Zero).ld(DE, REAL);
    a.add(HL, DE);
    a.ex(DE, HL);
    a.add(HL, DE);
    a.saving(HL, |a| {
        a.ld(HL, VALUE);
        a.ld(A, C);
        a.cp(REAL);
        a.when(Zero, |a| a.call(REAL_COMPARE)).otherwise(|a| {
            a.ex(DE, HL);
            a.load_pair(DE, [HL]);
            a.ld(HL, [VALUE]);
            a.call(compare_signed);
        });
    });
    a.cp([HL]);
    a.ret();
}

pub fn while_(a: &mut Asm) {
    parser(a).ld(HL, [NEXT]);
    a.ld(B, 1);
    a.repeat_until(Zero, |a| {
        a.call(next_token);
        a.jp_if(Zero, Fault::WendMissing);
        a.cp(token("WHILE"));
        a.when(Zero, |a| a.inc(B));
        a.cp(token("WEND"));
        a.when(Zero, |a| a.dec(B));
    });
    a.call(skip_spaces);
    a.ex(DE, HL);
    a.ld(B, Frame::SIZE);
    a.call(open_loop);
    a.fall_into(test_condition);
}

fn test_condition(a: &mut Asm) {
    parser(a).call(expression);
    a.call(sign);
    a.ret_if(NotZero);
    a.jp(leave_loop);
}

pub fn wend(a: &mut Asm) {
    parser(a).ld(DE, [NEXT]);
    a.call(find_loop);
    a.jp_if(NoCarry, Fault::UnexpectedWend);
    a.call(go_back);
    a.jp(test_condition);
}
