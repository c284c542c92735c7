//! Writing numbers as text.

use super::SCALE;
use super::arithmetic::*;
use super::real::*;
use crate::basic::expression::{LESS, compare_values};
use crate::basic::prelude::*;

/// The digits to which a number is printed.
const DIGITS: u8 = 9;

ram! {
    static FIGURES: [u8; DIGITS as usize];
    static WRITTEN: [u8; 18];
}

/// Gives carry if the value is less than the typed value at HL.
fn is_below(a: &mut Asm) {
    a.takes(HL).returns(Carry).clobbers(A | BC | DE | HL | IX);
    a.ex(DE, HL);
    push_value(a);
    a.ex(DE, HL);
    a.call(with_operand);
    a.call(compare_values);
    pop_to(a, VALUE);
    a.cp(LESS + 1);
    a.ret();
}

/// Turns the value, which is positive, into [`FIGURES`], and leaves in [`SCALE`] how many of them
/// come before the point.
fn find_figures(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.set_byte(SCALE, DIGITS);
    let scale = |a: &mut Asm, by: i32| {
        a.ld(A, [SCALE]);
        a.add(A, by);
        a.ld([SCALE], A);
    };
    let power_of_ten = |power: i32| f64::from(10_u32.pow(power.unsigned_abs()));
    let limit = power_of_ten(DIGITS.into()) - 0.5;
    // A few large steps lose less than many small ones.
    for step in [8, 3, 1] {
        a.repeat(|a, steps| {
            a.ld(HL, real_constant(limit / power_of_ten(step)));
            a.call(is_below);
            a.jump_if(NoCarry, steps.done);
            apply(a, multiply_reals, real_constant(power_of_ten(step)));
            scale(a, -step);
        });
    }
    a.repeat(|a, steps| {
        a.ld(HL, real_constant(limit));
        a.call(is_below);
        a.jump_if(Carry, steps.done);
        apply(a, divide_reals, real_constant(10.0));
        scale(a, 1);
    });
    apply(a, add_reals, real_constant(0.5));
    a.call(split);
    a.ld(IX, FIGURES + DIGITS);
    a.times(C, DIGITS, |a| {
        a.xor(A);
        a.times(B, 32, |a| {
            a.add(HL, HL);
            a.rl(E);
            a.rl(D);
            a.rla();
            a.cp(10);
            a.when(NoCarry, |a| {
                a.sub(10);
                a.inc(L);
            });
        });
        a.add(A, '0');
        a.dec(IX);
        a.ld([IX + 0], A);
    });
    a.ret();
}

/// Writes the value with a minus or a space before it, and gives those B characters at HL.
pub fn format(a: &mut Asm) {
    a.returns(B | HL).clobbers(A | C | DE | IX);
    a.call(write_number);
    a.ld(HL, WRITTEN);
    a.ld(A, E);
    a.sub(L);
    a.ld(B, A);
    a.ret();
}

fn put(a: &mut Asm, character: char) {
    a.ld(A, character);
    put_a(a);
}

fn put_a(a: &mut Asm) {
    a.ld([DE], A);
    a.inc(DE);
}

/// Writes the value to [`WRITTEN`], and gives its end.
fn write_number(a: &mut Asm) {
    a.returns(DE).clobbers(A | BC | HL | IX);
    a.ld(DE, WRITTEN);
    a.call(sign);
    a.when(Zero, |a| {
        put(a, ' ');
        put(a, '0');
        a.ret();
    });
    a.inc(A);
    a.when(Zero, |a| {
        put(a, '-');
        a.call(change_sign);
    })
    .otherwise(|a| put(a, ' '));
    a.call(find_figures);
    // C counts the figures without their trailing zeros, and B those before the point.
    a.ld(HL, FIGURES + DIGITS);
    a.ld(C, DIGITS + 1);
    a.repeat_while(Zero, |a| {
        a.dec(HL);
        a.dec(C);
        a.ld(A, [HL]);
        a.cp('0');
    });
    a.ld(DE, WRITTEN + 1);
    a.ld(A, [SCALE]);
    a.ld(B, A);
    a.dec(A);
    a.cp(DIGITS);
    a.jp_if(Carry, write_figures);
    a.inc(A);
    a.dec(A);
    a.when(Minus, |a| {
        // A small number is written in full if that takes no more than nine places.
        a.ld(A, C);
        a.sub(B);
        a.inc(B);
        a.dec(B);
        a.when(NotZero, |a| a.cp(DIGITS + 1)).otherwise(|a| a.scf());
        a.when(Carry, |a| {
            put(a, '0');
            put(a, '.');
            a.repeat(|a, zeros| {
                a.bit(7, B);
                a.jump_if(Zero, zeros.done);
                a.inc(B);
                put(a, '0');
            });
            a.ld(HL, FIGURES);
            a.ld(B, 0);
            a.ldir();
            a.ret();
        });
    });
    a.ld(B, 1);
    a.call(write_figures);
    put(a, 'E');
    a.ld(A, [SCALE]);
    a.dec(A);
    a.ld(C, A);
    a.when(Minus, |a| {
        a.neg();
        a.ld(C, A);
        put(a, '-');
    })
    .otherwise(|a| put(a, '+'));
    a.ld(B, b'0' - 1);
    a.ld(A, C);
    a.repeat_until(Carry, |a| {
        a.inc(B);
        a.sub(10);
    });
    a.ex(DE, HL);
    a.ld([HL], B);
    a.ex(DE, HL);
    a.inc(DE);
    a.add(A, b'0' + 10);
    put_a(a);
    a.ret();
}

/// Writes B figures and then, if there are C in all, the point and the rest.
fn write_figures(a: &mut Asm) {
    a.takes(BC | DE).returns(DE).clobbers(A | BC | HL);
    a.ld(HL, FIGURES);
    a.ld(A, C);
    a.sub(B);
    a.ld(C, B);
    a.ld(B, 0);
    a.ldir();
    a.ret_if(Carry);
    a.ret_if(Zero);
    a.ld(C, A);
    put(a, '.');
    a.ldir();
    a.ret();
}
