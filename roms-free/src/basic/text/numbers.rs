//! Reading numbers from text at HL, and writing them. Spaces within a number do not end it.

use super::decimal::{format_number, style};
use super::scan::{is_digit, is_letter, next_visible, skip_spaces};
use crate::basic::data::variables::recall;
use crate::basic::prelude::*;

/// The bits that [`parse_decimal`] keeps in C.
const HAS_DIGITS: u8 = 0;
const HAS_POINT: u8 = 1;
pub const MOST_DIGITS: u8 = 16;

ram! {
    static DIGITS: [u8; MOST_DIGITS as usize];
/// An integer of five bytes, and then a real in place of its last four.
static GATHERED: [u8; 1 + REAL as usize];
}

/// Takes digits in base B into DE. Gives carry if there is one, and they fit.
pub fn parse_digits(a: &mut Asm) {
    a.takes(B | HL).returns(DE | HL | Carry).clobbers(A).ld(DE, 0);
    a.call(digit_value);
    a.ret_if(NoCarry);
    a.repeat_while(Carry, |a| {
        a.inc(HL);
        a.saving(BC | HL, |a| {
            a.ld(L, A);
            a.ld(H, 0);
            a.block(|a, overflowed| {
                a.count_down(B, |a| {
                    a.add(HL, DE);
                    a.jump_if(Carry, overflowed);
                });
            });
            a.ex(DE, HL);
        });
        a.ccf();
        a.ret_if(NoCarry);
        a.call(digit_value);
    });
    a.scf();
    a.ret();
}

/// Gives carry and the value of the character at HL, if it is a digit in base B.
fn digit_value(a: &mut Asm) {
    a.takes(B | HL).returns(A | Carry).ld(A, [HL]);
    a.call(is_letter);
    a.when(Carry, |a| a.sub(b'A' - b'9' - 1)).otherwise(|a| {
        a.call(is_digit);
        a.ret_if(NoCarry);
    });
    a.sub('0');
    a.cp(B);
    a.ret();
}

/// As [`parse_number`], after any sign.
pub fn parse_signed(a: &mut Asm) {
    parser(a).takes(HL).returns(HL | Carry).call(skip_spaces);
    a.cp('+');
    a.call_if(Zero, next_visible);
    a.cp('-');
    a.jp_if(NotZero, parse_number);
    a.call(next_visible);
    a.call(parse_number);
    a.saving(AF | HL, |a| a.call_if(Carry, change_sign));
    a.ret();
}

/// Takes a number in decimal, in hexadecimal after `&` or `&H`, or in binary after `&X`. Gives carry
/// if there is one, which is then the value, and the token for an integer so written in C.
pub fn parse_number(a: &mut Asm) {
    parser(a).takes(HL).returns(C | HL | Carry).ld(A, [HL]);
    a.cp('&');
    a.jp_if(NotZero, parse_decimal);
    a.call(next_visible);
    a.call(upper_case);
    a.ld(BC, pair(2, BINARY_WORD));
    a.cp('X');
    a.when(NotZero, |a| {
        a.ld(BC, pair(16, HEX_WORD));
        a.cp('H');
    });
    a.call_if(Zero, next_visible);
    a.call(parse_digits);
    a.ex(DE, HL);
    a.call(set_integer);
    a.ex(DE, HL);
    a.ret();
}

/// The digits gather as an integer, and B counts the power of ten that they lack.
fn parse_decimal(a: &mut Asm) {
    parser(a).takes(HL).returns(C | HL | Carry);
    a.saving(HL, |a| {
        a.ld(HL, GATHERED);
        a.ld(B, REAL);
        a.call(zero);
    });
    a.ld(BC, 0);
    a.dec(HL);
    a.repeat(|a, characters| {
        a.push(HL);
        a.call(next_visible);
        a.cp('.');
        a.when(Zero, |a| {
            a.bit(HAS_POINT, C);
            a.set(HAS_POINT, C);
            a.jump_if(NotZero, characters.done);
        })
        .otherwise(|a| {
            a.call(is_digit);
            a.jump_if(NoCarry, characters.done);
            a.saving(HL, |a| a.call(gather_digit));
        });
        a.pop(DE);
    });
    a.call(parse_exponent);
    a.when(Carry, |a| {
        a.set(HAS_POINT, C);
        a.ex([SP], HL);
    });
    a.pop(HL);
    a.inc(HL);
    a.srl(C);
    a.ret_if(NoCarry);
    a.saving(HL, |a| a.call(finish_decimal));
    a.ld(C, WORD);
    a.scf();
    a.ret();
}

/// Makes the digits a real, unless they fit an integer and C is zero.
fn finish_decimal(a: &mut Asm) {
    parser(a).takes(BC).ld(HL, [GATHERED + 2]);
    a.ld(A, [GATHERED + 4]);
    a.or(H);
    a.or(L);
    a.or(C);
    a.ld(HL, [GATHERED]);
    a.when(Zero, |a| {
        a.bit(7, H);
        a.jp_if(Zero, set_integer);
    });
    a.saving(BC, |a| {
        a.ld(HL, GATHERED + 1);
        a.xor(A);
        a.call(REAL_FROM_FIVE_BYTES);
        a.ld(C, REAL);
        a.call(recall);
    });
    a.ld(A, B);
    a.jp(scale_by_ten);
}

/// Adds digit A to the number. One for which there is no room only counts towards its size.
fn gather_digit(a: &mut Asm) {
    a.takes(A | BC).returns(BC).clobbers(A | DE | HL).set(HAS_DIGITS, C);
    a.sub('0');
    a.ld(E, A);
    a.bit(HAS_POINT, C);
    a.when(NotZero, |a| a.dec(B));
    a.inc(B);
    a.ld(A, [GATHERED + 4]);
    a.cp(u8::MAX / 10);
    a.ret_if(NoCarry);
    a.dec(B);
    a.ld(A, E);
    a.ld(HL, GATHERED);
    a.saving(BC, |a| {
        a.times(B, REAL, |a| {
            a.ld(E, [HL]);
            a.inc(E);
            a.dec(E);
            a.ld(D, 0);
            a.when(NotZero, |a| {
                a.saving(HL, |a| {
                    a.copy_pair(HL, DE);
                    a.add(HL, HL);
                    a.add(HL, HL);
                    a.add(HL, DE);
                    a.add(HL, HL);
                    a.call(index);
                    a.ld(A, L);
                    a.ld(D, H);
                });
            });
            a.ld([HL], A);
            a.inc(HL);
            a.ld(A, D);
        });
    });
    a.ret();
}

/// If character A, at HL, begins an exponent, adds that to B and gives carry and its last character.
/// An E with no digit after it begins a word.
fn parse_exponent(a: &mut Asm) {
    a.takes(A | B | HL).returns(B | HL | Carry).clobbers(A | DE).call(upper_case);
    a.xor('E');
    a.ret_if(NotZero);
    a.call(next_visible);
    a.saving(BC, |a| {
        a.ld(C, A);
        a.cp('-');
        a.when(NotZero, |a| a.cp('+'));
        a.call_if(Zero, next_visible);
        a.ld(B, 10);
        a.call(parse_digits);
        a.ld(A, C);
    });
    a.ret_if(NoCarry);
    a.dec(HL);
    // Any number is zero or an overflow long before this.
    a.inc(D);
    a.dec(D);
    a.when(Zero, |a| a.bit(7, E));
    a.when(NotZero, |a| a.ld(E, 100));
    a.cp('-');
    a.ld(A, B);
    a.when(Zero, |a| a.sub(E)).otherwise(|a| a.add(A, E));
    a.ld(B, A);
    a.scf();
    a.ret();
}

/// Writes the value freely, with a minus or a space before it, and gives those B characters at HL.
pub fn format_briefly(a: &mut Asm) {
    parser(a).returns(B | HL).ld(D, 0);
    a.assume_set(BC | E);
    a.fall_into(format);
}

/// Likewise, as [`format_number`] takes BC and DE.
pub fn format(a: &mut Asm) {
    parser(a).takes(BC | DE).returns(B | HL).call(format_number);
    a.ld(A, E);
    a.sub(L);
    a.ld(B, A);
    a.ret();
}

/// Likewise, with all its digits and no space.
pub fn format_fully(a: &mut Asm) {
    parser(a).returns(B | HL).ld(D, 1 << style::ALL_DIGITS);
    a.assume_set(BC | E);
    a.call(format);
    a.ld(A, [HL]);
    a.cp(' ');
    a.ret_if(NotZero);
    a.inc(HL);
    a.dec(B);
    a.ret();
}

/// Writes HL in at least A digits of C bits each, and gives those B characters at HL.
pub fn format_bits(a: &mut Asm) {
    a.takes(A | C | HL).returns(B | HL).clobbers(A | C | DE).ex(DE, HL);
    a.ld(HL, DIGITS + DIGITS.size());
    a.ld(B, A);
    a.repeat_until(Zero, |a| {
        a.xor(A);
        a.saving(BC, |a| {
            a.ld(B, C);
            a.count_down(B, |a| {
                a.scf();
                a.rla();
            });
            a.and(E);
            a.count_down(C, |a| {
                a.srl(D);
                a.rr(E);
            });
        });
        a.call(hex_digit);
        a.dec(HL);
        a.ld([HL], A);
        a.dec(B);
        a.when(Minus, |a| a.inc(B));
        a.test_pair(DE);
        a.or(B);
    });
    a.ld(A, low(DIGITS + DIGITS.size()));
    a.sub(L);
    a.ld(B, A);
    a.ret();
}
