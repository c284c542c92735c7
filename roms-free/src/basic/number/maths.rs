//! The mathematical functions. Each turns the value into its result.

use std::f64::consts::{PI, TAU};

use cpc464_asm::cpc::random;

use super::arithmetic::*;
use super::real::*;
use crate::basic::expression::{expression, subtract};
use crate::basic::fault::lacks;
use crate::basic::prelude::*;

ram! {
    pub static IN_DEGREES: bool;
    static SEED: u32;
    /// What a series or an iteration works from.
    static ARGUMENT: Typed;
    static SQUARE: Typed;
}

/// Declares a function that reads no text.
fn function(a: &mut Asm) -> &mut Asm {
    a.clobbers(PARSER.contract.clobbers)
}

pub fn abs(a: &mut Asm) {
    function(a).call(sign);
    a.inc(A);
    a.ret_if(NotZero);
    a.jp(change_sign);
}

pub fn sgn(a: &mut Asm) {
    function(a).call(sign);
    a.jp(set_signed_byte);
}

pub fn int(a: &mut Asm) {
    function(a).ld(B, 0xFF);
    a.jp(truncate);
}

pub fn fix(a: &mut Asm) {
    function(a).ld(B, 0);
    a.jp(truncate);
}

pub fn cint(a: &mut Asm) {
    function(a).call(to_integer);
    a.jp(set_integer);
}

pub fn unt(a: &mut Asm) {
    function(a).call(to_word);
    a.jp(set_integer);
}

pub fn pi(a: &mut Asm) {
    copy_value(function(a), VALUE, real_constant(PI));
    a.ret();
}

/// Raises the left operand to a whole power.
pub fn power(a: &mut Asm) {
    copy_value(function(a), ARGUMENT, LEFT);
    a.call(to_real);
    a.call(split);
    a.or(A);
    a.jp_if(NotZero, lacks("fractional power"));
    a.call(to_integer);
    a.push(HL);
    a.bit(7, H);
    a.call_if(NotZero, negate);
    a.ex(DE, HL);
    a.ld(A, 1);
    a.call(set_unsigned_byte);
    a.repeat(|a, factors| {
        a.test_pair(DE);
        a.jump_if(Zero, factors.done);
        a.dec(DE);
        a.saving(DE, |a| apply(a, multiply_reals, ARGUMENT));
    });
    a.pop(HL);
    a.bit(7, H);
    a.ret_if(Zero);
    a.ld(HL, real_constant(1.0));
    a.call(with_operand);
    a.call(swap_operands);
    a.jp(divide_reals);
}

/// Newton's method, from a guess that has half the exponent.
pub fn sqr(a: &mut Asm) {
    function(a).call(to_real);
    a.call(sign);
    a.ret_if(Zero);
    a.inc(A);
    a.jp_if(Zero, Fault::ImproperArgument);
    copy_value(a, ARGUMENT, VALUE);
    a.ld(HL, VALUE + REAL - 1);
    a.ld(A, [HL]);
    a.add(A, 128);
    a.rra();
    a.ld([HL], A);
    a.times(B, 6, |a| {
        a.saving(BC, |a| {
            with_right(a, |a| {
                copy_value(a, LEFT, ARGUMENT);
                a.call(divide_reals);
            });
            a.call(add_reals);
            apply(a, multiply_reals, real_constant(0.5));
        });
    });
    a.ret();
}

/// Turns an angle into turns.
fn to_turns(a: &mut Asm) {
    function(a).ld(A, [IN_DEGREES]);
    a.or(A);
    a.ld(HL, real_constant(360.0));
    a.when(Zero, |a| a.ld(HL, real_constant(TAU)));
    a.call(with_operand);
    a.jp(divide_reals);
}

pub fn sin(a: &mut Asm) {
    function(a).call(to_turns);
    a.jp(sine_of_turns);
}

pub fn cos(a: &mut Asm) {
    function(a).call(to_turns);
    apply(a, add_reals, real_constant(0.25));
    a.fall_into(sine_of_turns);
}

/// Brings the angle within a quarter turn of zero, where eight terms of Taylor's series reach a
/// real's precision. An angle that is there already keeps all its digits.
fn sine_of_turns(a: &mut Asm) {
    const EXPONENT_OF_A_QUARTER: u8 = BIAS - 1;
    with_right(function(a), |a| {
        apply(a, add_reals, real_constant(0.5));
        a.call(int);
    });
    a.call(subtract);
    a.ld(A, [VALUE + EXPONENT]);
    a.cp(EXPONENT_OF_A_QUARTER);
    a.when(NoCarry, |a| {
        // The sine is the same on the other side of the nearer quarter.
        a.call(change_sign);
        a.call(sign);
        a.inc(A);
        a.ld(HL, real_constant(0.5));
        a.when(NotZero, |a| a.ld(HL, real_constant(-0.5)));
        a.call(with_operand);
        a.call(add_reals);
    });
    copy_value(a, ARGUMENT, VALUE);
    apply(a, multiply_reals, ARGUMENT);
    copy_value(a, SQUARE, VALUE);
    let coefficient = |term: i32| {
        let size: f64 = (1..=2 * term + 1).map(|factor| TAU / f64::from(factor)).product();
        real_constant(if term % 2 == 0 { size } else { -size })
    };
    copy_value(a, VALUE, coefficient(7));
    for term in (0..7).rev() {
        apply(a, multiply_reals, SQUARE);
        apply(a, add_reals, coefficient(term));
    }
    apply(a, multiply_reals, ARGUMENT);
    a.ret();
}

pub fn deg(a: &mut Asm) {
    function(a).set_byte(IN_DEGREES, true);
    a.ret();
}

pub fn rad(a: &mut Asm) {
    function(a).set_byte(IN_DEGREES, false);
    a.ret();
}

/// An argument of zero repeats the last number, and a negative one starts a sequence.
pub fn rnd(a: &mut Asm) {
    accept(parser(a), '(');
    a.ld(A, 1);
    a.when(Zero, |a| {
        a.call(expression);
        a.call(close_bracket);
        a.call(sign);
        a.cp(-1);
        a.saving(AF, |a| a.call_if(Zero, seed));
    });
    a.or(A);
    a.ld(HL, SEED);
    a.call_if(NotZero, random::wide);
    a.ld(HL, [SEED]);
    a.ld(DE, [SEED + 2]);
    a.call(set_long);
    apply(a, multiply_reals, real_constant(1.0 / (1_u64 << 32) as f64));
    a.ret();
}

pub fn randomize(a: &mut Asm) {
    parser(a).call(expression);
    a.fall_into(seed);
}

fn seed(a: &mut Asm) {
    function(a).call(to_real);
    a.copy_bytes(SEED, VALUE + 1, SEED.size());
    a.ret();
}
