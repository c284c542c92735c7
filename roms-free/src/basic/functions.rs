//! The functions that ask about the machine, and `MIN` and `MAX`.

use super::expression::{GREATER, LESS, compare_values, expression};
use super::fault::ERROR_NUMBER;
use super::memory::{HIMEM, STRINGS_TOP, VARIABLES_END};
use super::number::real::{set_long, set_unsigned, to_word};
use super::prelude::*;
use super::statements::{cursor, point};
use super::strings::value_to_byte;

pub fn peek_byte(a: &mut Asm) {
    parser(a).call(to_word);
    a.rst(RAM_LAM);
    a.jp(set_unsigned_byte);
}

pub fn inp(a: &mut Asm) {
    parser(a).call(to_word);
    a.copy_pair(BC, HL);
    a.in_(A, [C]);
    a.jp(set_unsigned_byte);
}

/// -1 if the key is up, and otherwise the state of Shift and Control.
pub fn inkey(a: &mut Asm) {
    parser(a).call(value_to_byte);
    below(a, Key::ALL.len() as u8);
    a.call(KM_TEST_KEY);
    a.ld(A, C);
    a.jp_if(NotZero, set_unsigned_byte);
    a.scf();
    a.jp(set_truth);
}

pub fn joy(a: &mut Asm) {
    parser(a).call(value_to_byte);
    below(a, 2);
    a.ld(C, A);
    a.call(KM_GET_JOYSTICK);
    a.dec(C);
    a.when(Zero, |a| a.ld(A, L));
    a.jp(set_unsigned_byte);
}

pub fn sq(a: &mut Asm) {
    parser(a).call(value_to_byte);
    a.call(SOUND_CHECK);
    a.jp(set_unsigned_byte);
}

pub fn fre(a: &mut Asm) {
    parser(a).ld(HL, [STRINGS_TOP]);
    a.ld(DE, [VARIABLES_END]);
    a.subtract(DE);
    a.jp(set_unsigned);
}

pub fn himem(a: &mut Asm) {
    parser(a).ld(HL, [HIMEM]);
    a.jp(set_unsigned);
}

pub fn err(a: &mut Asm) {
    parser(a).ld(A, [ERROR_NUMBER]);
    a.jp(set_unsigned_byte);
}

pub fn time(a: &mut Asm) {
    parser(a).call(KL_TIME_PLEASE);
    a.jp(set_long);
}

pub fn xpos(a: &mut Asm) {
    parser(a).call(GRA_ASK_CURSOR);
    a.ex(DE, HL);
    a.jp(set_integer);
}

pub fn ypos(a: &mut Asm) {
    parser(a).call(GRA_ASK_CURSOR);
    a.jp(set_integer);
}

fn test_point(a: &mut Asm, entry: impl Value) {
    expect(parser(a), '(');
    a.call(point);
    a.call(entry);
    a.call(set_unsigned_byte);
    a.jp(close_bracket);
}

pub fn test(a: &mut Asm) {
    test_point(a, GRA_TEST_ABSOLUTE);
}

pub fn testr(a: &mut Asm) {
    test_point(a, GRA_TEST_RELATIVE);
}

/// Takes `(#stream)`, and makes the value this half of its cursor.
fn cursor_part(a: &mut Asm, part: Reg8) {
    expect(parser(a), '(');
    expect(a, '#');
    a.call(byte);
    below(a, 8);
    a.call(TXT_STR_SELECT);
    a.saving(AF, |a| {
        a.call(cursor);
        a.ld(A, part);
        a.call(set_unsigned_byte);
    });
    a.call(TXT_STR_SELECT);
    a.jp(close_bracket);
}

pub fn pos(a: &mut Asm) {
    cursor_part(a, Reg8::H);
}

pub fn vpos(a: &mut Asm) {
    cursor_part(a, Reg8::L);
}

pub fn max(a: &mut Asm) {
    parser(a).ld(C, GREATER);
    a.jp(extreme);
}

pub fn min(a: &mut Asm) {
    parser(a).ld(C, LESS);
    a.fall_into(extreme);
}

/// Keeps the argument that compares with each other as C says.
fn extreme(a: &mut Asm) {
    expect(parser(a).takes(C), '(');
    a.saving(BC, |a| a.call(expression));
    a.forever(|a| {
        a.call(comma);
        a.jp_if(NotZero, close_bracket);
        a.saving(BC, |a| {
            with_right(a, |a| a.call(expression));
            for _ in 0..2 {
                push_value(a);
                a.call(swap_operands);
            }
            a.call(compare_values);
            pop_to(a, LEFT);
            pop_to(a, VALUE);
        });
        a.cp(C);
        a.saving(BC, |a| a.call_if(Zero, swap_operands));
    });
}
