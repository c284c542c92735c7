//! Expressions, by precedence climbing.

use super::data::functions::call_function;
use super::data::strings::{detach, set_text};
use super::data::variables::{recall, value_address};
use super::functions::{error_line, mid_string};
use super::keywords::function_routines;
use super::operators::{MINUS, NOT, operators};
use super::prelude::*;
use super::program::referred_number;
use super::text::scan::quoted;

/// The lowest address that the stack may reach, with room below it for the firmware.
const STACK_LIMIT: u16 = 0xBED0;

pub fn expression(a: &mut Asm) {
    parser(a).ld(B, 0);
    a.fall_into(tighter_than);
}

/// Evaluates as far as the operators bind more tightly than B.
fn tighter_than(a: &mut Asm) {
    parser(a).takes(B);
    a.ld(HL, STACK_LIMIT.wrapping_neg());
    a.add(HL, SP);
    a.jp_if(NoCarry, Fault::MemoryFull);
    a.saving(BC, |a| a.call(operand));
    a.forever(|a| {
        a.ld(HL, [NEXT]);
        a.ld(A, [HL]);
        a.sub(token(">"));
        a.cp(token("NOT") - token(">"));
        a.ret_if(NoCarry);
        a.ld(C, A);
        a.call(operator_entry);
        a.ld(A, B);
        a.cp([HL]);
        a.ret_if(NoCarry);
        a.saving(BC, |a| {
            a.ld(B, [HL]);
            a.call(advance);
            with_right(a, |a| a.call(tighter_than));
        });
        a.saving(BC, |a| {
            a.call(operator_entry);
            a.inc(HL);
            a.load_pair(HL, [HL]);
            a.call_indirect(HL, super::operators::OPERATOR);
        });
    });
}

fn operator_entry(a: &mut Asm) {
    a.takes(C).returns(HL).clobbers(A).ld(A, C);
    a.add(A, A);
    a.add(A, C);
    a.ld(HL, operators);
    a.jp(index);
}

fn operand(a: &mut Asm) {
    parser(a).ld(HL, [NEXT]);
    a.ld(A, [HL]);
    a.cp(DIGIT_0);
    a.when(Carry, |a| {
        a.cp(COLON + 1);
        a.jp_if(Carry, Fault::OperandMissing);
        a.call(value_address);
        a.jp(recall);
    });
    a.cp(' ');
    a.jp_if(Carry, constant);
    branch(a, &[(FUNCTION, &function), (b'"', &literal)]);
    a.ld(B, A);
    a.call(read_after);
    a.ld(A, B);
    branch(
        a,
        &[
            (b'(', &bracketed),
            (token("-"), &minus),
            (token("+"), &operand),
            (token("NOT"), &not),
            (token("FN"), &call_function),
            (b'@', &address),
            (token("ERL"), &error_line),
        ],
    );
    a.cp(token("MID$"));
    a.jp_if(NotZero, Fault::Syntax);
    expect(a, '(');
    a.call(mid_string);
    a.jp(close_bracket);
}

/// Takes the number whose token A is at HL.
pub fn constant(a: &mut Asm) {
    parser(a).takes(A | HL).cp(REAL_NUMBER);
    a.when(Zero, |a| {
        a.inc(HL);
        a.ld(C, REAL);
        a.call(recall);
        a.jp(read_from);
    });
    a.sub(DIGIT_0);
    a.ld(E, A);
    a.ld(D, 0);
    a.cp(BYTE - DIGIT_0);
    a.when(NoCarry, |a| {
        a.when(Zero, |a| {
            a.inc(HL);
            a.ld(E, [HL]);
        })
        .otherwise(|a| {
            a.cp(LINE_ADDRESS - DIGIT_0);
            a.saving(AF, |a| a.call(referred_number));
            a.when(NoCarry, |a| {
                a.call(read_after);
                a.ex(DE, HL);
                a.jp(set_unsigned);
            });
        });
    });
    a.call(read_after);
    a.ex(DE, HL);
    a.jp(set_integer);
}

pub fn literal(a: &mut Asm) {
    parser(a).takes(HL).inc(HL);
    a.call(quoted);
    a.call(read_from);
    a.jp(set_text);
}

/// Takes an expression and the bracket that closes it.
pub fn bracketed(a: &mut Asm) {
    parser(a).call(expression);
    a.jp(close_bracket);
}

fn minus(a: &mut Asm) {
    parser(a).ld(B, MINUS);
    a.call(tighter_than);
    a.jp(change_sign);
}

fn not(a: &mut Asm) {
    parser(a).ld(B, NOT);
    a.call(tighter_than);
    a.call(to_integer);
    a.call(negate);
    a.dec(HL);
    a.jp(set_integer);
}

/// `@variable`, which must exist.
fn address(a: &mut Asm) {
    parser(a).call(value_address);
    a.call(check_carry);
    // Machine code may write to a string, which must not change the program.
    a.ld(A, C);
    a.cp(STRING);
    a.saving(HL, |a| a.call_if(Zero, detach));
    a.jp(set_unsigned);
}

/// The three runs of functions have their routines in one table. Those of one argument find it
/// evaluated, and the last run has its brackets taken for it.
fn function(a: &mut Asm) {
    let [(_, unary), (first_bare, bare), (first_complex, _)] = FUNCTIONS;
    parser(a).takes(HL).inc(HL);
    a.ld(B, [HL]);
    a.call(read_after);
    a.ld(A, B);
    a.sub(first_bare);
    a.cp(bare.len());
    a.when(Carry, |a| {
        a.add(A, unary.len());
        a.jp(call_routine);
    });
    expect(a, '(');
    a.ld(A, B);
    a.cp(unary.len());
    a.when(Carry, |a| {
        a.saving(AF, |a| a.call(bracketed));
        a.jp(call_routine);
    });
    a.sub(first_complex);
    a.cp(0x80 - first_complex);
    a.jp_if(NoCarry, Fault::Syntax);
    a.add(A, unary.len() + bare.len());
    a.call(call_routine);
    a.jp(close_bracket);
}

fn call_routine(a: &mut Asm) {
    dispatch(parser(a).takes(A), function_routines);
}
