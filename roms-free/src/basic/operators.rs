//! The binary operators.

use super::fault::check_real;
use super::functions::{compare_strings, join};
use super::prelude::*;

/// How tightly the two prefix operators bind.
pub const NOT: u8 = 4;
pub const MINUS: u8 = 10;

interface! {
    /// Combines [`LEFT`] with [`VALUE`]. C counts the operators from `>`.
    pub const OPERATOR { takes: C, clobbers: A | BC | DE | HL | IX | IY }
    const ON_REALS {
        takes: DE | HL, returns: HL | Carry | Zero | Minus, clobbers: A | BC | DE | IX | IY
    }
}

/// For each operator from `>` on: how tightly it binds, and its routine.
pub fn operators(a: &mut Asm) {
    let others: [(u8, &dyn Routine); 10] = [
        (6, &add),
        (6, &subtract),
        (9, &multiply),
        (9, &divide_reals),
        (11, &power),
        (8, &quotient),
        (3, &and),
        (7, &remainder),
        (2, &or),
        (1, &xor),
    ];
    let comparisons: [(u8, &dyn Routine); 6] = [(5, &comparison); 6];
    for (precedence, routine) in comparisons.into_iter().chain(others) {
        a.db(precedence);
        a.dw(OPERATOR.pointer(routine.item()));
    }
}

/// Gives Z, the left operand in HL and the right in DE if both are integers.
fn both_integers(a: &mut Asm) {
    a.returns(DE | HL | Zero).clobbers(A).ld(HL, LEFT + Typed::TYPE);
    a.ld(A, [VALUE + Typed::TYPE]);
    a.or([HL]);
    a.cp(INTEGER);
    a.ld(HL, [LEFT]);
    a.ld(DE, [VALUE]);
    a.ret();
}

/// Makes both operands reals. Points HL to the value, and DE to the other.
fn both_real(a: &mut Asm) {
    parser(a).returns(DE | HL).call(left_to_real);
    a.call(to_real);
    a.ld(DE, LEFT);
    a.ret();
}

/// As [`on_reals`], with the left operand first.
fn on_swapped_reals(a: &mut Asm) {
    parser(a).takes(BC).call(swap_operands);
    a.fall_into(on_reals);
}

/// Applies the entry at BC to the right operand and the left, as reals.
fn on_reals(a: &mut Asm) {
    parser(a).takes(BC).saving(BC, |a| a.call(both_real));
    a.call(ON_REALS.at(JUMP_TO_BC));
    a.jp(check_real);
}

/// A result that overflows an integer is worked out again as a real.
fn arithmetic(a: &mut Asm, on_integers: impl Value, real_entry: impl Value) {
    parser(a).call(both_integers);
    a.when(Zero, |a| {
        a.call(on_integers);
        a.jp_if(Carry, set_integer);
    });
    a.ld(BC, real_entry);
    a.jp(on_reals);
}

fn add(a: &mut Asm) {
    a.call(value_type);
    a.jp_if(Zero, join);
    arithmetic(a, INTEGER_ADD, REAL_ADD);
}

fn subtract(a: &mut Asm) {
    arithmetic(a, INTEGER_SUBTRACT, REAL_SUBTRACT_FROM);
}

fn multiply(a: &mut Asm) {
    arithmetic(a, INTEGER_MULTIPLY, REAL_MULTIPLY);
}

fn divide_reals(a: &mut Asm) {
    parser(a).ld(BC, REAL_DIVIDE);
    a.jp(on_swapped_reals);
}

fn power(a: &mut Asm) {
    parser(a).ld(BC, REAL_POWER);
    a.jp(on_swapped_reals);
}

/// One more than an operator's number has a bit for each outcome that makes it true: from the
/// lowest, greater, equal and less.
fn comparison(a: &mut Asm) {
    a.implements(OPERATOR).call(value_type);
    a.saving(BC, |a| {
        a.when(Zero, |a| a.call(compare_strings)).otherwise(|a| a.call(compare_numbers));
    });
    a.ld(A, 0b010);
    a.when(NotZero, |a| {
        a.ld(A, 0b100);
        a.when(NoCarry, |a| a.ld(A, 0b001));
    });
    a.inc(C);
    a.and(C);
    a.neg();
    a.jp(set_truth);
}

/// Compares the left operand with the right, as `cp` would.
pub fn compare_numbers(a: &mut Asm) {
    parser(a).returns(A | Carry | Zero).call(both_integers);
    a.jp_if(Zero, INTEGER_COMPARE);
    a.call(both_real);
    a.ex(DE, HL);
    a.jp(REAL_COMPARE);
}

/// Gives the left operand in HL and the right in DE.
fn integers(a: &mut Asm) {
    parser(a).returns(DE | HL).call(to_integer);
    a.push(HL);
    a.call(swap_operands);
    a.call(to_integer);
    a.pop(DE);
    a.ret();
}

fn bitwise(a: &mut Asm, combine: fn(&mut Asm, Reg8)) {
    parser(a).call(integers);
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

fn dividend_and_divisor(a: &mut Asm) {
    parser(a).returns(DE | HL).call(integers);
    a.test_pair(DE);
    a.ret_if(NotZero);
    a.jp(Fault::DivisionByZero);
}

/// Only -32768 \ -1 overflows.
fn quotient(a: &mut Asm) {
    parser(a).call(dividend_and_divisor);
    a.call(INTEGER_DIVIDE);
    a.jp_if(Carry, set_integer);
    a.jp(set_unsigned);
}

fn remainder(a: &mut Asm) {
    parser(a).call(dividend_and_divisor);
    a.call(INTEGER_MODULO);
    a.jp(set_integer);
}
