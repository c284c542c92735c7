//! `PRINT USING`, and its templates.

use super::printing::accept_separator;
use super::streams::*;
use crate::basic::data::strings::{copy_characters, take_string};
use crate::basic::expression::expression;
use crate::basic::prelude::*;
use crate::basic::prompt::TEXT;
use crate::basic::text::decimal::{MOST_PLACES, style};
use crate::basic::text::numbers::format;

const POUND: u8 = 0xA3;

/// Copies the value to [`TEXT`], where it cannot move, and points to it.
pub fn copy_template(a: &mut Asm) {
    parser(a).returns(HL).call(take_string);
    a.ld(DE, TEXT);
    a.call(copy_characters);
    a.xor(A);
    a.ld([DE], A);
    a.ld(HL, TEXT);
    a.ret();
}

/// Takes the rest of a `PRINT`, from its `USING` on.
pub fn using(a: &mut Asm) {
    parser(a).call(advance);
    a.call(expression);
    a.call(copy_template);
    expect(a, ';');
    a.repeat_until(Carry, |a| {
        a.saving(HL, |a| a.call(expression));
        // The template starts again when it runs out, and then must have a field.
        a.ld(A, L);
        a.cp(low(TEXT));
        a.call_if(NotZero, print_to_field);
        a.when(NoCarry, |a| {
            a.ld(HL, TEXT);
            a.call(print_to_field);
            a.call(check_carry);
        });
        a.call(parse_field);
        a.saving(HL, |a| a.call(print_field));
        a.call(accept_separator);
        a.when(NotZero, |a| {
            a.call(print_to_field);
            a.jp(new_line);
        });
        a.call(peek);
    });
    a.fall_into(print_to_field);
}

/// Prints the template from HL up to a field, and gives carry unless it has ended instead.
fn print_to_field(a: &mut Asm) {
    parser(a).takes(HL).returns(HL | Carry);
    a.forever(|a| {
        a.saving(HL, |a| a.call(parse_field));
        a.ret_if(Carry);
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.inc(HL);
        a.cp('_');
        a.when(Zero, |a| {
            a.inc([HL]);
            a.dec([HL]);
            a.when(NotZero, |a| {
                a.ld(A, [HL]);
                a.inc(HL);
            });
        });
        a.call(put);
    });
}

/// Prints the value in the field that BC and DE describe.
fn print_field(a: &mut Asm) {
    parser(a).takes(BC | DE).bit(style::FIELD, D);
    a.when(NotZero, |a| {
        a.call(format);
        a.jp(put_characters);
    });
    a.ld(C, B);
    a.call(take_string);
    a.ld(A, C);
    a.or(A);
    a.jp_if(Zero, put_characters);
    a.sub(B);
    a.when(Carry, |a| {
        a.ld(B, C);
        a.xor(A);
    });
    a.saving(AF, |a| a.call(put_characters));
    a.jp(put_spaces);
}

/// Gives carry, and moves past it, if a field is at HL. One for a number is as
/// [`format`] takes it. One for a string has B characters, or any number if
/// that is zero.
pub fn parse_field(a: &mut Asm) {
    a.takes(HL).returns(BC | DE | HL | Carry).clobbers(A).ld(BC, 0);
    a.copy_pair(DE, BC);
    a.ld(A, '&');
    a.call(take_mark);
    a.when(NotZero, |a| {
        a.ld(A, '!');
        a.call(count_mark);
    });
    a.scf();
    a.ret_if(Zero);
    a.ld(A, '\\');
    a.call(count_mark);
    a.jp_if(NotZero, parse_number_field);
    a.ld(A, ' ');
    a.repeat_while(Zero, |a| a.call(count_mark));
    a.ld(A, '\\');
    a.call(count_mark);
    a.scf();
    a.ret_if(Zero);
    a.ccf();
    a.ret();
}

/// Takes character A if it is at HL, and gives Z if so.
fn take_mark(a: &mut Asm) {
    a.takes(A | HL).returns(HL | Zero).cp([HL]);
    a.ret_if(NotZero);
    a.inc(HL);
    a.ret();
}

/// Likewise, and counts it in B.
fn count_mark(a: &mut Asm) {
    a.takes(A | B | HL).returns(B | HL | Zero).call(take_mark);
    a.ret_if(NotZero);
    a.inc(B);
    a.cp(A);
    a.ret();
}

/// Likewise, for two of them.
fn count_pair(a: &mut Asm) {
    a.takes(A | B | HL).returns(B | HL | Zero).inc(HL);
    a.cp([HL]);
    a.dec(HL);
    a.call_if(Zero, count_mark);
    a.ret_if(NotZero);
    a.jp(count_mark);
}

/// Gives the character at HL, and Z if it is a currency sign.
fn currency(a: &mut Asm) {
    a.takes(HL).returns(A | Zero).ld(A, [HL]);
    a.cp('$');
    a.ret_if(Zero);
    a.cp(POUND);
    a.ret();
}

fn parse_number_field(a: &mut Asm) {
    a.takes(BC | DE | HL).returns(BC | DE | HL | Carry).clobbers(A).set(style::FIELD, D);
    a.ld(A, '+');
    a.call(count_mark);
    a.when(Zero, |a| a.set(style::PLUS, D));
    a.ld(A, '*');
    a.call(count_pair);
    a.block(|a, begun| {
        a.when(Zero, |a| {
            a.set(style::STARS, D);
            a.call(currency);
            a.jump_if(NotZero, begun);
            a.call(count_mark);
        })
        .otherwise(|a| {
            a.call(currency);
            a.call_if(Zero, count_pair);
        });
        a.when(Zero, |a| {
            a.ld(E, A);
            a.jump(begun);
        });
        // With none of those, it begins with `#` or `.#`.
        a.saving(HL, |a| {
            a.ld(A, '.');
            a.call(take_mark);
            a.ld(A, [HL]);
        });
        a.xor('#');
        a.ret_if(NotZero);
    });
    a.repeat_while(Zero, |a| {
        a.ld(A, ',');
        a.call(count_mark);
        a.when(Zero, |a| a.set(style::COMMAS, D)).otherwise(|a| {
            a.ld(A, '#');
            a.call(count_mark);
        });
    });
    a.ld(C, B);
    a.ld(A, '.');
    a.repeat_while(Zero, |a| {
        a.call(count_mark);
        a.ld(A, '#');
    });
    a.ld(A, B);
    below(a, MOST_PLACES + 1);
    a.sub(C);
    a.ld(B, C);
    a.ld(C, A);
    a.push(HL);
    a.ld(A, '^');
    a.saving(BC, |a| {
        a.call(count_pair);
        a.call_if(Zero, count_pair);
    });
    a.when(Zero, |a| {
        a.set(style::EXPONENT, D);
        a.ex([SP], HL);
    });
    a.pop(HL);
    a.bit(style::PLUS, D);
    a.when(Zero, |a| {
        a.ld(A, '+');
        a.call(take_mark);
        a.when(Zero, |a| a.set(style::PLUS, D)).otherwise(|a| {
            a.ld(A, '-');
            a.call(take_mark);
        });
        a.when(Zero, |a| a.set(style::SIGN_AFTER, D));
    });
    a.scf();
    a.ret();
}
