//! The operators and functions of strings.

use super::numbers::second_argument;
use crate::basic::data::strings::*;
use crate::basic::data::variables::variable;
use crate::basic::expression::expression;
use crate::basic::prelude::*;
use crate::basic::statements::{copy_template, parse_field};
use crate::basic::text::decimal::style;
use crate::basic::text::numbers::*;
use crate::basic::text::scan::{is_letter, skip_spaces};

/// Points to the left operand's descriptor, if it is a string.
fn left_descriptor(a: &mut Asm) {
    a.returns(HL).clobbers(A).ld(HL, [LEFT]);
    a.ld(A, [LEFT + Typed::TYPE]);
    a.cp(STRING);
    a.ret_if(Zero);
    a.jp(Fault::TypeMismatch);
}

/// Has done with both operands. Gives the left's B characters at HL, and the right's C at DE.
fn take_both(a: &mut Asm) {
    a.returns(BC | DE | HL).clobbers(A).call(take_string);
    a.ld(C, B);
    a.ex(DE, HL);
    a.call(left_descriptor);
    a.jp(release);
}

pub fn join(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).call(descriptor);
    a.call(left_descriptor);
    a.ld(A, [HL]);
    a.add(A, B);
    a.jp_if(Carry, Fault::StringTooLong);
    a.ld(B, A);
    a.call(allocate_text);
    a.saving(BC | DE, |a| {
        a.push(DE);
        a.call(take_both);
        a.ex(DE, HL);
        a.ex([SP], HL);
        a.ex(DE, HL);
        a.saving(BC, |a| a.call(copy_characters));
        a.pop(HL);
        a.ld(B, C);
        a.call(copy_characters);
    });
    a.jp(set_text);
}

/// Compares the left operand with the right, as `cp` would.
pub fn compare_strings(a: &mut Asm) {
    a.returns(Carry | Zero).clobbers(A | BC | DE | HL).call(take_both);
    a.ex(DE, HL);
    a.forever(|a| {
        a.ld(A, B);
        a.or(A);
        a.when(NotZero, |a| {
            a.inc(C);
            a.dec(C);
        });
        a.when(Zero, |a| {
            a.cp(C);
            a.ret();
        });
        a.ld(A, [DE]);
        a.cp([HL]);
        a.ret_if(NotZero);
        a.inc(DE);
        a.inc(HL);
        a.dec(B);
        a.dec(C);
    });
}

pub fn len(a: &mut Asm) {
    parser(a).call(take_string);
    a.ld(A, B);
    a.jp(set_unsigned_byte);
}

pub fn asc(a: &mut Asm) {
    parser(a).call(take_string);
    a.ld(A, B);
    a.call(check_not_zero);
    a.ld(A, [HL]);
    a.jp(set_unsigned_byte);
}

pub fn chr_string(a: &mut Asm) {
    parser(a).call(to_byte);
    a.scf();
    a.fall_into(set_character);
}

/// Makes the value character A if carry is set, and otherwise an empty string.
pub fn set_character(a: &mut Asm) {
    a.takes(A | Carry).clobbers(A | BC | DE).ld(B, 0);
    a.rl(B);
    a.jp(set_run);
}

pub fn space_string(a: &mut Asm) {
    parser(a).call(to_byte);
    a.ld(B, A);
    a.ld(A, ' ');
    a.jp(set_run);
}

/// `STRING$(count,character)`
pub fn repeat_string(a: &mut Asm) {
    parser(a).call(byte);
    a.push(AF);
    a.call(expect_comma);
    a.call(expression);
    a.call(value_type);
    a.call_if(Zero, asc);
    a.call(to_byte);
    a.pop(BC);
    a.fall_into(set_run);
}

/// Makes the value B of character A.
fn set_run(a: &mut Asm) {
    a.takes(A | B).clobbers(A | B | DE).saving(AF, |a| a.call(new_string));
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld([DE], A);
        a.inc(DE);
    });
}

pub fn upper_string(a: &mut Asm) {
    parser(a).ld(C, 0);
    a.jp(change_case);
}

pub fn lower_string(a: &mut Asm) {
    parser(a).ld(C, b'a' - b'A');
    a.fall_into(change_case);
}

/// Makes each letter a capital plus C.
fn change_case(a: &mut Asm) {
    parser(a).takes(C).saving(BC, |a| a.call(own_string));
    a.call(descriptor);
    a.call(text_of);
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld(A, [HL]);
        a.call(is_letter);
        a.when(Carry, |a| a.add(A, C));
        a.ld([HL], A);
        a.inc(HL);
    });
}

pub fn str_string(a: &mut Asm) {
    parser(a).call(format_briefly);
    a.jp(set_copy);
}

/// `DEC$(number,template)`
pub fn dec_string(a: &mut Asm) {
    parser(a).call(expression);
    a.call(expect_comma);
    a.call(second_argument);
    a.call(copy_template);
    a.call(parse_field);
    a.call(check_carry);
    a.ld(A, [HL]);
    a.cp(1);
    a.call(check_carry);
    a.bit(style::FIELD, D);
    a.jp_if(Zero, Fault::ImproperArgument);
    a.saving(DE, |a| a.call(swap_operands));
    a.call(format);
    a.jp(set_copy);
}

/// Text that begins as no number does is zero.
pub fn val(a: &mut Asm) {
    // It is read from a copy, which ends in a zero.
    parser(a).call(descriptor);
    a.inc(B);
    a.when(Zero, |a| a.dec(B));
    a.ld(C, 0);
    a.call(substring);
    a.ex(DE, HL);
    a.dec(HL);
    a.ld([HL], 0);
    a.call(take_string);
    a.fall_into(parse_text);
}

/// As `VAL`, for the text at HL.
pub fn parse_text(a: &mut Asm) {
    fn starts(a: &mut Asm) {
        a.bytes("+-.&");
    }
    parser(a).takes(HL).call(skip_spaces);
    a.saving(AF, |a| {
        a.call(parse_signed);
        a.ld(B, 0);
        a.rl(B);
    });
    a.dec(B);
    a.ret_if(Zero);
    a.ld(HL, starts);
    a.ld(BC, bytes_in(starts));
    a.cpir();
    a.jp_if(Zero, Fault::TypeMismatch);
    a.xor(A);
    a.jp(set_unsigned_byte);
}

/// Evaluates a string, and gives its descriptor in HL and its length in B.
fn string_argument(a: &mut Asm) {
    parser(a).returns(B | HL).call(expression);
    a.jp(descriptor);
}

pub fn left_string(a: &mut Asm) {
    parser(a).call(string_argument);
    a.ld(C, 0);
    a.call(next_byte);
    a.fall_into(part);
}

/// Makes the value at most A characters of the string whose descriptor is at HL, after its first C.
fn part(a: &mut Asm) {
    parser(a).takes(A | C | HL).call(limit_part);
    a.ld([VALUE], HL);
    a.set_byte(VALUE + Typed::TYPE, STRING);
    a.jp(substring);
}

/// Gives A in B, or fewer if the string whose descriptor is at HL has fewer after its first C.
fn limit_part(a: &mut Asm) {
    a.takes(A | C | HL).returns(B).clobbers(A).ld(B, A);
    a.ld(A, [HL]);
    a.sub(C);
    a.when(Carry, |a| a.xor(A));
    a.cp(B);
    a.ret_if(NoCarry);
    a.ld(B, A);
    a.ret();
}

pub fn right_string(a: &mut Asm) {
    parser(a).call(string_argument);
    a.call(next_byte);
    a.ld(C, A);
    a.ld(A, B);
    a.sub(C);
    a.when(Carry, |a| a.xor(A));
    a.ld(C, A);
    a.ld(A, B);
    a.jp(part);
}

/// Takes `,start[,length]`, and gives the characters to pass in C and the length in A.
fn start_and_length(a: &mut Asm) {
    argument(a).returns(A | C).call(next_count);
    a.dec(A);
    a.ld(C, A);
    a.call(comma);
    a.jp_if(Zero, byte);
    a.ld(A, u8::MAX);
    a.ret();
}

pub fn mid_string(a: &mut Asm) {
    parser(a).call(string_argument);
    a.call(start_and_length);
    a.jp(part);
}

/// `MID$(variable,start[,length])=string`
pub fn replace_middle(a: &mut Asm) {
    expect(parser(a), '(');
    a.call(variable);
    a.ld(A, C);
    a.cp(STRING);
    a.jp_if(NotZero, Fault::TypeMismatch);
    a.saving(HL, |a| a.call(detach));
    a.call(start_and_length);
    a.call(limit_part);
    a.saving(BC | HL, |a| {
        a.call(close_bracket);
        a.call(expect_equals);
        a.call(string);
        a.ld(A, B);
        a.ex(DE, HL);
    });
    a.cp(B);
    a.when(Carry, |a| a.ld(B, A));
    a.saving(BC, |a| {
        a.call(text_of);
        a.ld(B, 0);
        a.add(HL, BC);
    });
    a.ex(DE, HL);
    a.jp(copy_characters);
}

/// `INSTR([start,]text,sought)`
pub fn instr(a: &mut Asm) {
    parser(a).call(expression);
    a.call(value_type);
    a.ld(A, 1);
    a.when(NotZero, |a| {
        a.call(to_byte);
        a.call(check_not_zero);
        a.saving(AF, |a| {
            a.call(expect_comma);
            a.call(expression);
        });
    });
    a.saving(AF, |a| {
        a.call(expect_comma);
        a.call(second_argument);
        a.call(take_both);
    });
    a.call(search);
    a.jp(set_unsigned_byte);
}

/// The first position from A on at which the B characters at HL have the C at DE, or zero.
fn search(a: &mut Asm) {
    a.takes(A | BC | DE | HL).returns(A).clobbers(BC | DE | HL);
    a.ld([LEFT], A);
    a.dec(A);
    a.saving(AF, |a| a.call(index));
    // B becomes the characters that are left.
    a.neg();
    a.add(A, B);
    a.when(NoCarry, |a| {
        a.cp(B);
        a.when(NotZero, |a| a.xor(A));
    });
    a.ld(B, A);
    a.or(A);
    a.ret_if(Zero);
    a.block(|a, absent| {
        a.count_down(B, |a| {
            a.ld(A, B);
            a.cp(C);
            a.jump_if(Carry, absent);
            a.saving(BC | DE | HL, |a| a.call(begins_with));
            a.ld(A, [LEFT]);
            a.ret_if(Zero);
            a.inc(A);
            a.ld([LEFT], A);
            a.inc(HL);
        });
    });
    a.xor(A);
    a.ret();
}

/// Gives Z if the C characters at DE are also at HL.
fn begins_with(a: &mut Asm) {
    a.takes(C | DE | HL).returns(Zero).clobbers(A | C | DE | HL).inc(C);
    a.repeat_while(Zero, |a| {
        a.dec(C);
        a.ret_if(Zero);
        a.ld(A, [DE]);
        a.cp([HL]);
        a.inc(DE);
        a.inc(HL);
    });
    a.ret();
}

pub fn hex_string(a: &mut Asm) {
    parser(a).ld(C, 4);
    a.jp(in_bits);
}

pub fn bin_string(a: &mut Asm) {
    parser(a).ld(C, 1);
    a.fall_into(in_bits);
}

/// Takes `number[,least digits]`, and writes it with C bits to a digit.
fn in_bits(a: &mut Asm) {
    parser(a).takes(C).call(word);
    a.call(optional_byte);
    below(a, MOST_DIGITS + 1);
    a.call(format_bits);
    a.jp(set_copy);
}
