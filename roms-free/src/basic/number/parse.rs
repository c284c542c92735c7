//! Reading numbers from text.

use super::SCALE;
use super::arithmetic::*;
use super::real::*;
use crate::basic::expression::add;
use crate::basic::prelude::*;

/// Takes digits in base C, and gives their value.
pub fn parse_digits(a: &mut Asm) {
    a.takes(C | IY).returns(HL | IY).clobbers(A | B | DE);
    a.ld(HL, 0);
    a.forever(|a| {
        a.ld(A, [IY + 0]);
        a.call(is_letter);
        a.when(Carry, |a| a.sub(b'A' - 10)).otherwise(|a| {
            a.sub('0');
            a.cp(10);
            a.ret_if(NoCarry);
        });
        a.cp(C);
        a.ret_if(NoCarry);
        a.inc(IY);
        a.ex(DE, HL);
        a.ld(L, A);
        a.ld(H, 0);
        a.ld(B, C);
        a.count_down(B, |a| {
            a.add(HL, DE);
            a.jp_if(Carry, Fault::Overflow);
        });
    });
}

/// Takes a number that may have a sign, and makes it the value. No number at all is zero.
pub fn parse_signed(a: &mut Asm) {
    accept(parser(a), '+');
    accept(a, '-');
    a.jp_if(NotZero, parse_number);
    a.call(parse_number);
    a.jp(change_sign);
}

/// Takes a number in decimal, in hexadecimal after `&` or `&H`, or in binary after `&X`.
pub fn parse_number(a: &mut Asm) {
    accept(parser(a), '&');
    a.when(Zero, |a| {
        a.ld(A, [IY + 0]);
        a.call(upper_case);
        a.inc(IY);
        a.ld(C, 2);
        a.cp('X');
        a.when(NotZero, |a| {
            a.ld(C, 16);
            a.cp('H');
            a.when(NotZero, |a| a.dec(IY));
        });
        a.call(parse_digits);
        a.jp(set_integer);
    });
    a.xor(A);
    a.ld([SCALE], A);
    a.call(set_unsigned_byte);
    a.ld(C, 0);
    a.call(gather_digits);
    a.ld(A, [IY + 0]);
    a.cp('.');
    a.when(Zero, |a| {
        a.inc(IY);
        a.call(to_real);
        a.ld(C, -1);
        a.call(gather_digits);
    });
    a.call(parse_exponent);
    a.ld(A, [SCALE]);
    a.or(A);
    a.ret_if(Zero);
    with_right(a, |a| {
        a.when(Minus, |a| a.neg());
        a.ld(B, A);
        a.ld(A, 1);
        a.call(set_unsigned_byte);
        a.count_down(B, |a| a.saving(BC, |a| apply(a, multiply_reals, real_constant(10.0))));
    });
    a.ld(A, [SCALE]);
    a.or(A);
    a.jp_if(Minus, divide_reals);
    a.jp(multiply_reals);
}

/// Takes digits into the value, adding C to the scale for each.
fn gather_digits(a: &mut Asm) {
    parser(a).takes(C);
    a.forever(|a| {
        a.ld(A, [IY + 0]);
        a.call(is_digit);
        a.ret_if(NoCarry);
        a.ld(HL, SCALE);
        a.ld(A, [HL]);
        a.add(A, C);
        a.ld([HL], A);
        a.saving(BC, |a| {
            a.call(times_ten);
            copy_value(a, LEFT, VALUE);
            take(a, A);
            a.sub('0');
            a.call(set_unsigned_byte);
            a.call(add);
        });
    });
}

/// Keeps an integer one for as long as it fits.
fn times_ten(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    is_of_type(a, INTEGER);
    a.when(Zero, |a| {
        a.ld(HL, [VALUE]);
        a.ld(DE, i16::MAX / 10 + 1);
        a.call(compare);
        a.when(Carry, |a| {
            a.copy_pair(DE, HL);
            a.times(B, 9, |a| a.add(HL, DE));
            a.jp(set_integer);
        });
    });
    apply(a, multiply_reals, real_constant(10.0));
    a.ret();
}

/// Adds an exponent to the scale, if one is next. An E with no digit after it begins a word.
fn parse_exponent(a: &mut Asm) {
    parser(a).ld(A, [IY + 0]);
    a.call(upper_case);
    a.cp('E');
    a.ret_if(NotZero);
    a.ld(DE, 1);
    a.ld(A, [IY + 1]);
    a.ld(B, A);
    for sign in ['+', '-'] {
        a.cp(sign);
        a.when(Zero, |a| {
            a.inc(E);
            a.ld(A, [IY + 2]);
        });
    }
    a.call(is_digit);
    a.ret_if(NoCarry);
    a.add(IY, DE);
    a.ld(C, 10);
    a.saving(BC, |a| a.call(parse_digits));
    a.ld(DE, 39);
    a.call(compare);
    a.jp_if(NoCarry, Fault::Overflow);
    a.ld(A, B);
    a.cp('-');
    a.call_if(Zero, negate);
    a.ld(A, [SCALE]);
    a.add(A, L);
    a.ld([SCALE], A);
    a.ret();
}
