//! The operators and functions of strings.

use super::expression::expression;
use super::memory::new_string;
use super::number::format::format;
use super::number::parse::parse_signed;
use super::number::real::to_word;
use super::prelude::*;

/// The left operand's C characters at DE, and the right's B at HL.
fn both_strings(a: &mut Asm) {
    a.returns(BC | DE | HL).clobbers(A);
    a.ld(A, [LEFT + Typed::TYPE]);
    a.cp(STRING);
    a.jp_if(NotZero, Fault::TypeMismatch);
    a.ld(BC, [LEFT]);
    a.ld(DE, [LEFT + 1]);
    a.jp(to_string);
}

/// Copies B characters from HL to DE, and moves past them.
fn copy_characters(a: &mut Asm) {
    a.takes(B | DE | HL).returns(DE).clobbers(BC | HL);
    a.ld(C, B);
    a.ld(B, 0);
    a.inc(C);
    a.dec(C);
    a.ret_if(Zero);
    a.ldir();
    a.ret();
}

/// Makes the value a copy of the B characters at HL.
fn set_copy(a: &mut Asm) {
    a.takes(B | HL).clobbers(A | BC | DE | HL);
    a.call(new_string);
    a.jp(copy_characters);
}

pub fn join(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(both_strings);
    a.saving(BC | HL, |a| {
        a.ex(DE, HL);
        a.ld(A, B);
        a.add(A, C);
        a.jp_if(Carry, Fault::StringTooLong);
        a.ld(B, A);
        a.call(new_string);
        a.ld(B, C);
        a.call(copy_characters);
    });
    a.jp(copy_characters);
}

/// Compares the left operand with the right, as `cp` would.
pub fn compare_strings(a: &mut Asm) {
    a.returns(Carry | Zero).clobbers(A | BC | DE | HL);
    a.call(both_strings);
    a.forever(|a| {
        for length in [Reg8::B, Reg8::C] {
            a.inc(length);
            a.dec(length);
            a.when(Zero, |a| {
                a.ld(A, C);
                a.cp(B);
                a.ret();
            });
        }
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
    parser(a).call(to_string);
    a.ld(A, B);
    a.jp(set_unsigned_byte);
}

pub fn asc(a: &mut Asm) {
    parser(a).call(to_string);
    a.inc(B);
    a.dec(B);
    a.jp_if(Zero, Fault::ImproperArgument);
    a.ld(A, [HL]);
    a.jp(set_unsigned_byte);
}

/// The value as a number from 0 to 255.
pub fn value_to_byte(a: &mut Asm) {
    a.returns(A).clobbers(BC | DE | HL);
    a.call(to_word);
    a.jp(to_byte);
}

pub fn chr_string(a: &mut Asm) {
    parser(a).call(value_to_byte);
    a.ld(B, 1);
    a.jp(set_run);
}

pub fn space_string(a: &mut Asm) {
    parser(a).call(value_to_byte);
    a.ld(B, A);
    a.ld(A, ' ');
    a.jp(set_run);
}

pub fn inkey_string(a: &mut Asm) {
    parser(a).call(KM_READ_CHAR);
    a.ld(B, 0);
    a.rl(B);
    a.jp(set_run);
}

/// `STRING$(count, character)`
pub fn repeat_string(a: &mut Asm) {
    expect(parser(a), '(');
    a.call(byte);
    a.push(AF);
    expect(a, ',');
    a.call(expression);
    a.call(close_bracket);
    is_of_type(a, STRING);
    a.call_if(Zero, asc);
    a.call(value_to_byte);
    a.pop(BC);
    a.fall_into(set_run);
}

/// Makes the value B of character A.
fn set_run(a: &mut Asm) {
    a.takes(A | B).clobbers(A | B | DE);
    a.saving(AF, |a| a.call(new_string));
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld([DE], A);
        a.inc(DE);
    });
}

fn map_characters(a: &mut Asm, change: impl FnOnce(&mut Asm)) {
    parser(a).call(to_string);
    a.call(new_string);
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld(A, [HL]);
        change(a);
        a.ld([DE], A);
        a.inc(DE);
        a.inc(HL);
    });
}

pub fn upper_string(a: &mut Asm) {
    map_characters(a, |a| a.call(upper_case));
}

pub fn lower_string(a: &mut Asm) {
    map_characters(a, |a| {
        a.call(is_letter);
        a.when(Carry, |a| a.add(A, b'a' - b'A'));
    });
}

pub fn str_string(a: &mut Asm) {
    parser(a).call(format);
    a.jp(set_copy);
}

pub fn val(a: &mut Asm) {
    parser(a).call(to_string);
    a.fall_into(parse_string);
}

/// Makes the value the number that begins the B characters at HL, and gives Z if it is all of them.
pub fn parse_string(a: &mut Asm) {
    a.takes(B | HL).returns(Zero).clobbers(A | BC | DE | HL | IX);
    a.saving(IY, |a| {
        a.saving(BC, |a| {
            a.inc(B);
            a.jp_if(Zero, Fault::StringTooLong);
            a.call(new_string);
        });
        a.copy_pair(IY, DE);
        a.call(copy_without_spaces);
        a.xor(A);
        a.ld([DE], A);
        a.call(parse_signed);
        a.call(peek);
        a.or(A);
    });
    a.ret();
}

/// As [`copy_characters`], but leaves out spaces, which do not end a number.
fn copy_without_spaces(a: &mut Asm) {
    a.takes(B | DE | HL).returns(DE).clobbers(A | B | HL);
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld(A, [HL]);
        a.inc(HL);
        a.ld([DE], A);
        a.cp(' ');
        a.when(NotZero, |a| a.inc(DE));
    });
}

/// Takes `(string, count`, and gives B characters at HL and the count in A.
fn string_and_count(a: &mut Asm) {
    expect(parser(a).returns(A | B | HL), '(');
    a.call(string);
    a.jp(next_byte);
}

pub fn left_string(a: &mut Asm) {
    parser(a).call(string_and_count);
    a.fall_into(first_characters);
}

/// Makes the value at most A of the B characters at HL, and takes the closing bracket.
fn first_characters(a: &mut Asm) {
    parser(a).takes(A | B | HL);
    a.cp(B);
    a.when(Carry, |a| a.ld(B, A));
    a.call(set_string);
    a.jp(close_bracket);
}

/// Drops at most A of the B characters at HL from their start.
fn drop_characters(a: &mut Asm) {
    a.takes(A | B | HL).returns(B | HL).clobbers(A);
    a.cp(B);
    a.when(NoCarry, |a| a.ld(A, B));
    a.saving(AF, |a| a.call(index));
    a.neg();
    a.add(A, B);
    a.ld(B, A);
    a.ret();
}

pub fn right_string(a: &mut Asm) {
    parser(a).call(string_and_count);
    a.ld(C, A);
    a.ld(A, B);
    a.sub(C);
    a.call_if(NoCarry, drop_characters);
    a.ld(A, B);
    a.jp(first_characters);
}

pub fn mid_string(a: &mut Asm) {
    parser(a).call(string_and_count);
    a.sub(1);
    a.jp_if(Carry, Fault::ImproperArgument);
    a.call(drop_characters);
    a.call(comma);
    a.ld(A, B);
    a.call_if(Zero, byte);
    a.jp(first_characters);
}

/// `INSTR([start,] text, sought)`
pub fn instr(a: &mut Asm) {
    expect(parser(a), '(');
    a.call(expression);
    is_of_type(a, STRING);
    a.ld(A, 1);
    a.when(NotZero, |a| {
        a.call(value_to_position);
        a.saving(AF, |a| {
            expect(a, ',');
            a.call(expression);
        });
    });
    a.saving(AF, |a| {
        expect(a, ',');
        with_right(a, |a| a.call(expression));
        a.call(close_bracket);
        a.call(both_strings);
    });
    // A is the position to try.
    a.repeat(|a, positions| {
        a.saving(BC | DE | HL, |a| a.call(occurs_within));
        a.jump_if(Zero, positions.done);
        a.inc(A);
        a.jump_if(Zero, positions.done);
    });
    a.jp(set_unsigned_byte);
}

/// The value as a position in a string, from 1 to 255.
fn value_to_position(a: &mut Asm) {
    a.returns(A).clobbers(BC | DE | HL);
    a.call(value_to_byte);
    a.or(A);
    a.ret_if(NotZero);
    a.jp(Fault::ImproperArgument);
}

/// As [`occurs_at`], but not even an empty string occurs past the last character.
fn occurs_within(a: &mut Asm) {
    a.takes(A | BC | DE | HL).returns(A | Zero).clobbers(BC | DE | HL);
    a.cp(C);
    a.jp_if(Carry, occurs_at);
    a.jp_if(Zero, occurs_at);
    a.xor(A);
    a.ret();
}

/// Gives Z if the B characters at HL are at position A of the C at DE. If they would overrun,
/// gives Z and zero in A.
fn occurs_at(a: &mut Asm) {
    a.takes(A | BC | DE | HL).returns(A | Zero).clobbers(BC | DE | HL);
    a.saving(AF, |a| {
        a.dec(A);
        a.ex(DE, HL);
        a.call(index);
    });
    a.saving(DE, |a| {
        a.ld(E, A);
        a.ld(A, C);
        a.sub(B);
        a.when(NoCarry, |a| {
            a.dec(E);
            a.cp(E);
            a.inc(E);
        });
        a.ld(C, E);
    });
    a.when(Carry, |a| {
        a.xor(A);
        a.ret();
    });
    a.inc(B);
    a.repeat(|a, characters| {
        a.dec(B);
        a.jump_if(Zero, characters.done);
        a.ld(A, [DE]);
        a.cp([HL]);
        a.inc(DE);
        a.inc(HL);
        a.jump_if(NotZero, characters.done);
    });
    a.ld(A, C);
    a.ret();
}

pub fn hex_string(a: &mut Asm) {
    parser(a).ld(C, 16);
    a.jp(in_base);
}

pub fn bin_string(a: &mut Asm) {
    parser(a).ld(C, 2);
    a.fall_into(in_base);
}

/// Takes `(number[, least digits])`, and writes it in base C.
fn in_base(a: &mut Asm) {
    const MOST_DIGITS: u8 = 16;
    expect(parser(a).takes(C), '(');
    a.call(word);
    a.call(comma);
    a.ld(A, 0);
    a.call_if(Zero, byte);
    below(a, MOST_DIGITS + 1);
    a.push(AF);
    a.call(close_bracket);
    a.ld(B, MOST_DIGITS);
    a.call(new_string);
    a.copy_pair(IX, DE);
    a.ld(DE, MOST_DIGITS);
    a.add(IX, DE);
    a.ld(B, 0);
    a.repeat_while(Carry, |a| {
        a.ld(E, C);
        a.saving(BC, |a| a.call(divide));
        a.ld(A, E);
        a.call(hex_digit);
        a.dec(IX);
        a.ld([IX + 0], A);
        a.inc(B);
        a.pop(DE);
        a.push(DE);
        a.test_pair(HL);
        a.neg();
        a.when(NoCarry, |a| {
            a.ld(A, B);
            a.cp(D);
        });
        a.ld(D, 0);
    });
    a.pop(DE);
    a.copy_pair(HL, IX);
    a.jp(set_string);
}
