//! The functions of numbers.

use crate::basic::data::variables::recall;
use crate::basic::expression::{bracketed, expression};
use crate::basic::fault::check_real;
use crate::basic::operators::compare_numbers;
use crate::basic::prelude::*;
use crate::basic::prompt::{TEXT, next_row};
use crate::basic::statements::ask_for_line;
use crate::basic::text::numbers::parse_signed;

interface! {
    const ON_REAL { takes: HL, returns: Carry | Zero | Minus, clobbers: A | BC | DE | HL | IX | IY }
    const TO_WHOLE { takes: HL, returns: HL | Carry, may_return: B, clobbers: A | C | DE | IX }
}

macro_rules! real_functions {
    ($($name:ident: $entry:ident,)*) => {$(
        pub fn $name(a: &mut Asm) {
            parser(a).ld(BC, $entry);
            a.jp(on_real);
        }
    )*};
}

real_functions! {
    atn: REAL_ATN,
    cos: REAL_COS,
    exp: REAL_EXP,
    log: REAL_LOG,
    log10: REAL_LOG10,
    sin: REAL_SIN,
    sqr: REAL_SQR,
    tan: REAL_TAN,
}

/// Applies the entry at BC to the value, as a real.
fn on_real(a: &mut Asm) {
    parser(a).takes(BC).saving(BC, |a| a.call(to_real));
    a.call(ON_REAL.at(JUMP_TO_BC));
    a.jp(check_real);
}

pub fn abs(a: &mut Asm) {
    parser(a).call(sign);
    a.ret_if(NoCarry);
    a.jp(change_sign);
}

pub fn sgn(a: &mut Asm) {
    parser(a).call(sign);
    a.jp(set_signed_byte);
}

pub fn cint(a: &mut Asm) {
    parser(a).call(to_integer);
    a.jp(set_integer);
}

pub fn unt(a: &mut Asm) {
    parser(a).call(to_word);
    a.jp(set_integer);
}

pub fn int(a: &mut Asm) {
    parser(a).ld(BC, REAL_FLOOR);
    a.jp(make_whole);
}

pub fn fix(a: &mut Asm) {
    parser(a).ld(BC, REAL_FIX);
    a.fall_into(make_whole);
}

/// Rounds the value with the entry at BC. It becomes an integer if it fits one.
fn make_whole(a: &mut Asm) {
    parser(a).takes(BC).call(number_type);
    a.ret_if(Carry);
    a.ld(HL, VALUE);
    a.call(TO_WHOLE.at(JUMP_TO_BC));
    a.ret_if(NoCarry);
    a.ld(HL, [VALUE + 2]);
    a.test_pair(HL);
    a.when(Zero, |a| {
        a.ld(HL, [VALUE]);
        a.call(INTEGER_APPLY_SIGN);
        a.jp_if(Carry, set_integer);
    });
    a.ld(HL, VALUE);
    a.ld(A, B);
    a.jp(REAL_FROM_LONG);
}

/// `ROUND(number[,decimals])`
pub fn round(a: &mut Asm) {
    const MOST_DECIMALS: i16 = 39;
    parser(a).call(expression);
    a.call(comma);
    a.ld(BC, REAL_ROUND);
    a.jp_if(NotZero, make_whole);
    a.call(second_argument);
    a.call(to_integer);
    a.ld(C, L);
    a.call(magnitude);
    a.ld(DE, MOST_DECIMALS + 1);
    a.call(compare);
    a.call(check_carry);
    a.saving(BC, |a| {
        a.call(left_to_real);
        a.ld(C, REAL);
        a.call(recall);
    });
    a.ld(HL, LEFT);
    // The copy is scaled, so that a number with no such decimals can stay as it is.
    a.ld(A, C);
    a.saving(AF, |a| {
        a.call(REAL_SCALE_BY_TEN);
        // What overflows is the largest number, which cannot be rounded either.
        a.call(REAL_ROUND);
        a.when(NoCarry, |a| {
            a.pop(AF);
            a.ret();
        });
        a.ld(A, B);
        a.call(REAL_FROM_LONG);
        a.ld(C, REAL);
        a.call(recall);
    });
    a.neg();
    a.jp(scale_by_ten);
}

/// Makes the value the left operand, and evaluates the right.
pub fn second_argument(a: &mut Asm) {
    parser(a);
    with_right(a, |a| a.call(expression));
    a.ret();
}

pub fn max(a: &mut Asm) {
    parser(a).ld(C, 1);
    a.jp(extreme);
}

pub fn min(a: &mut Asm) {
    parser(a).ld(C, -1);
    a.fall_into(extreme);
}

/// Keeps the argument that compares with each other as C says.
fn extreme(a: &mut Asm) {
    parser(a).takes(C).saving(BC, |a| a.call(expression));
    a.forever(|a| {
        a.call(comma);
        a.jp_if(NotZero, number_type);
        a.saving(BC, |a| {
            a.call(second_argument);
            a.call(compare_numbers);
        });
        a.cp(C);
        a.call_if(Zero, swap_operands);
    });
}

pub fn pi(a: &mut Asm) {
    parser(a).call(new_real);
    a.jp(REAL_PI);
}

pub fn deg(a: &mut Asm) {
    a.clobbers(A).ld(A, true);
    a.jp(REAL_SET_DEGREES);
}

pub fn rad(a: &mut Asm) {
    a.clobbers(A).xor(A);
    a.jp(REAL_SET_DEGREES);
}

/// An argument of zero repeats the last number, and a negative one starts a sequence.
pub fn rnd(a: &mut Asm) {
    accept(parser(a), '(');
    a.when(Zero, |a| {
        a.call(bracketed);
        a.call(to_real);
        a.call(REAL_SIGN);
        a.jp_if(Zero, RANDOM_LAST);
        a.call_if(Carry, RANDOM_SEED);
    });
    a.call(new_real);
    a.jp(RANDOM_NEXT);
}

pub fn randomize(a: &mut Asm) {
    parser(a).call(peek);
    a.when(Carry, |a| {
        a.repeat_until(Carry, |a| {
            a.say("Random number seed ? ");
            a.call(ask_for_line);
            a.call(next_row);
            a.ld(HL, TEXT);
            a.call(parse_signed);
        });
    })
    .otherwise(|a| a.call(expression));
    a.call(to_real);
    a.jp(RANDOM_SEED);
}
