//! Expressions, by precedence climbing.

use super::fault::{ERROR_PLACE, KEYWORD, lacks_token, line_number};
use super::keywords::{FIRST_BARE, function_routines};
use super::number::arithmetic::*;
use super::number::maths::power;
use super::number::real::{self, set_unsigned, to_integer, to_word};
use super::prelude::*;
use super::run::Place;
use super::strings::{compare_strings, join};
use super::variables::{recall, variable};

/// How tightly the two prefix operators bind.
const NOT: u8 = 4;
const MINUS: u8 = 10;
/// The high byte of the lowest address that the stack may reach.
const STACK_LIMIT: u8 = 0xBF;

/// The outcomes of a comparison.
pub const LESS: u8 = 1;
pub const EQUAL: u8 = 2;
pub const GREATER: u8 = 4;

interface! {
    /// Combines [`LEFT`] with [`VALUE`].
    const OPERATOR { clobbers: A | BC | DE | HL | IX }
}

/// For each operator from `>` on: how tightly it binds, and its routine.
fn operators(a: &mut Asm) {
    let comparison = |outcomes: u8| {
        generated(format!("is_{outcomes}"), move |a| {
            a.implements(OPERATOR).call(compare_values);
            a.and(outcomes);
            a.neg();
            a.jp(set_truth);
        })
    };
    let comparisons = [GREATER, EQUAL, GREATER | EQUAL, LESS, LESS | GREATER, LESS | EQUAL];
    let others: [(u8, &dyn Routine); 10] = [
        (6, &add),
        (6, &subtract),
        (9, &multiply_reals),
        (9, &divide_reals),
        (11, &power),
        (8, &quotient),
        (3, &and),
        (7, &remainder),
        (2, &or),
        (1, &xor),
    ];
    let others = others.map(|(precedence, routine)| (precedence, routine.item()));
    for (precedence, routine) in
        comparisons.map(|one| (5, comparison(one))).into_iter().chain(others)
    {
        a.db(precedence);
        a.dw(OPERATOR.pointer(routine));
    }
}

pub fn expression(a: &mut Asm) {
    parser(a).ld(B, 0);
    a.fall_into(tighter_than);
}

/// Evaluates as far as the operators bind more tightly than B.
fn tighter_than(a: &mut Asm) {
    parser(a).takes(B);
    a.ld(HL, 0);
    a.add(HL, SP);
    a.ld(A, H);
    a.cp(STACK_LIMIT);
    a.jp_if(Carry, Fault::MemoryFull);
    a.saving(BC, |a| a.call(operand));
    a.forever(|a| {
        a.call(peek);
        a.sub(token(">"));
        a.cp(token("NOT") - token(">"));
        a.ret_if(NoCarry);
        a.ld(C, A);
        a.add(A, A);
        a.add(A, C);
        a.ld(HL, operators);
        a.call(index);
        a.ld(A, B);
        a.cp([HL]);
        a.ret_if(NoCarry);
        a.inc(IY);
        a.saving(BC, |a| {
            a.ld(B, [HL]);
            a.inc(HL);
            a.load_pair(HL, [HL]);
            a.saving(HL, |a| with_right(a, |a| a.call(tighter_than)));
            a.call_indirect(HL, OPERATOR);
        });
    });
}

fn operand(a: &mut Asm) {
    parser(a).call(peek);
    a.cp(DIGIT_0);
    a.when(Carry, |a| {
        a.call(variable);
        a.jp(recall);
    });
    a.inc(IY);
    a.cp(' ');
    a.jp_if(Carry, constant);
    let starts: [(u8, &dyn Routine); 8] = [
        (FUNCTION, &function),
        (b'"', &literal),
        (b'(', &bracketed),
        (token("-"), &minus),
        (token("+"), &operand),
        (token("NOT"), &not),
        (b'@', &address),
        (token("ERL"), &error_line),
    ];
    for (start, routine) in starts {
        a.cp(start);
        a.jp_if(Zero, routine);
    }
    a.cp(token("MID$"));
    a.jp_if(Zero, super::strings::mid_string);
    a.cp(token("FN"));
    a.jp_if(Zero, lacks_token);
    a.jp(Fault::Syntax);
}

fn constant(a: &mut Asm) {
    parser(a).takes(A);
    a.cp(BYTE);
    a.when(Carry, |a| {
        a.sub(DIGIT_0);
        a.jp(set_unsigned_byte);
    });
    a.when(Zero, |a| {
        take(a, A);
        a.jp(set_unsigned_byte);
    });
    a.cp(REAL_NUMBER);
    a.when(NotZero, |a| {
        take(a, L);
        take(a, H);
        a.jp(set_integer);
    });
    a.copy_pair(HL, IY);
    a.ld(BC, REAL);
    a.add(IY, BC);
    a.jp(recall);
}

fn literal(a: &mut Asm) {
    parser(a).call(quoted);
    a.jp(set_string);
}

fn bracketed(a: &mut Asm) {
    parser(a).call(expression);
    a.jp(close_bracket);
}

fn minus(a: &mut Asm) {
    parser(a).ld(B, MINUS);
    a.call(tighter_than);
    a.jp(real::change_sign);
}

fn not(a: &mut Asm) {
    parser(a).ld(B, NOT);
    a.call(tighter_than);
    a.call(to_word);
    a.call(negate);
    a.dec(HL);
    a.jp(set_integer);
}

fn address(a: &mut Asm) {
    parser(a).call(variable);
    a.jp(set_unsigned);
}

fn error_line(a: &mut Asm) {
    parser(a).ld(HL, [ERROR_PLACE + Place::LINE]);
    a.call(line_number);
    a.jp(set_unsigned);
}

fn function(a: &mut Asm) {
    take(parser(a), D);
    a.ld(E, FUNCTION);
    a.ld(A, D);
    a.cp(FIRST_BARE);
    a.when(Carry, |a| {
        expect(a, '(');
        a.saving(DE, |a| a.call(bracketed));
    });
    a.ld([KEYWORD], DE);
    a.ld(A, D);
    a.ld(HL, function_routines);
    a.jp(dispatch);
}

/// Gives Z, the left operand in HL and the right in DE if both are integers.
fn both_integers(a: &mut Asm) {
    a.returns(DE | HL | Zero).clobbers(A);
    a.ld(HL, [LEFT]);
    a.ld(DE, [VALUE]);
    is_of_type(a, INTEGER);
    a.ret_if(NotZero);
    a.ld(A, [LEFT + Typed::TYPE]);
    a.cp(INTEGER);
    a.ret();
}

/// A sum that overflows an integer is done again as a real.
pub fn add(a: &mut Asm) {
    is_of_type(a.implements(OPERATOR), STRING);
    a.jp_if(Zero, join);
    a.call(both_integers);
    a.jp_if(NotZero, add_reals);
    a.or(A);
    a.adc(HL, DE);
    a.jp_if(ParityOdd, set_integer);
    a.jp(add_reals);
}

pub fn subtract(a: &mut Asm) {
    a.implements(OPERATOR).call(real::change_sign);
    a.jp(add);
}

/// Gives [`LESS`], [`EQUAL`] or [`GREATER`].
pub fn compare_values(a: &mut Asm) {
    a.returns(A).clobbers(BC | DE | HL | IX);
    is_of_type(a, STRING);
    a.when(Zero, |a| a.call(compare_strings)).otherwise(|a| a.call(compare_numbers));
    a.ld(A, EQUAL);
    a.ret_if(Zero);
    a.ld(A, LESS);
    a.ret_if(Carry);
    a.ld(A, GREATER);
    a.ret();
}

fn compare_numbers(a: &mut Asm) {
    a.returns(Carry | Zero).clobbers(A | BC | DE | HL);
    a.call(both_integers);
    a.jp_if(NotZero, compare_reals);
    for high_byte in [Reg8::H, Reg8::D] {
        a.ld(A, high_byte);
        a.xor(0x80);
        a.ld(high_byte, A);
    }
    a.jp(compare);
}

/// Gives the left operand in HL and the right in DE, each as `convert` makes it.
fn convert_operands(a: &mut Asm, convert: impl Value + Copy) {
    a.returns(DE | HL).clobbers(A | BC);
    a.call(convert);
    a.push(HL);
    a.call(swap_operands);
    a.call(convert);
    a.pop(DE);
    a.ret();
}

fn words(a: &mut Asm) {
    convert_operands(a, to_word);
}

fn integers(a: &mut Asm) {
    convert_operands(a, to_integer);
}

fn bitwise(a: &mut Asm, combine: fn(&mut Asm, Reg8)) {
    a.implements(OPERATOR).call(words);
    for (left, right) in [(Reg8::H, Reg8::D), (Reg8::L, Reg8::E)] {
        a.ld(A, left);
        combine(a, right);
        a.ld(left, A);
    }
    a.jp(set_integer);
}

fn and(a: &mut Asm) {
    bitwise(a, Asm::and);
}

fn or(a: &mut Asm) {
    bitwise(a, Asm::or);
}

fn xor(a: &mut Asm) {
    bitwise(a, Asm::xor);
}

/// Divides the operands' magnitudes, and gives their high bytes, for their signs, in B and C.
fn divide_words(a: &mut Asm) {
    a.returns(BC | DE | HL).clobbers(A);
    a.call(integers);
    a.test_pair(DE);
    a.jp_if(Zero, Fault::DivisionByZero);
    a.ld(B, H);
    a.ld(C, D);
    for _ in 0..2 {
        a.bit(7, H);
        a.call_if(NotZero, negate);
        a.ex(DE, HL);
    }
    a.saving(BC, |a| a.call(divide));
    a.ret();
}

fn quotient(a: &mut Asm) {
    a.implements(OPERATOR).call(divide_words);
    a.ld(A, B);
    a.xor(C);
    a.jp_if(Plus, set_unsigned);
    a.call(negate);
    a.jp(set_integer);
}

fn remainder(a: &mut Asm) {
    a.implements(OPERATOR).call(divide_words);
    a.ex(DE, HL);
    a.bit(7, B);
    a.call_if(NotZero, negate);
    a.jp(set_integer);
}
