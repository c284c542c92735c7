//! Reading the tokens at IY.

use super::expression::expression;
use super::number::real::{to_integer, to_word};
use super::prelude::*;

interface! {
    /// A statement, a function, or any other part of the grammar.
    pub const PARSER { takes: IY, returns: IY, clobbers: A | BC | DE | HL | IX }
}

/// Declares a routine that reads text and may change any register, as an expression may.
pub fn parser(a: &mut Asm) -> &mut Asm {
    a.takes(IY).returns(IY).clobbers(PARSER.contract.clobbers)
}

/// Skips spaces, and gives the next token without taking it, and carry if the statement ends there.
pub fn peek(a: &mut Asm) {
    a.takes(IY).returns(A | IY | Carry);
    a.dec(IY);
    a.repeat_while(Zero, |a| {
        a.inc(IY);
        a.ld(A, [IY + 0]);
        a.cp(' ');
    });
    a.cp(COLON + 1);
    a.ret();
}

/// Takes the next byte, even a space.
#[track_caller]
pub fn take(a: &mut Asm, register: impl Into<Reg8>) {
    a.ld(register.into(), [IY + 0]);
    a.inc(IY);
}

/// Takes this token if it is next, and gives Z if so. Changes A.
#[track_caller]
pub fn accept(a: &mut Asm, token: impl Value) {
    a.ld(A, token);
    a.call(accept_token);
}

fn accept_token(a: &mut Asm) {
    a.takes(A | IY).returns(IY | Zero).clobbers(A);
    a.saving(BC, |a| {
        a.ld(B, A);
        a.call(peek);
        a.cp(B);
    });
    a.ret_if(NotZero);
    a.inc(IY);
    a.ret();
}

/// Takes this token, which must be next. Changes A.
#[track_caller]
pub fn expect(a: &mut Asm, token: impl Value) {
    a.ld(A, token);
    a.call(expect_token);
}

fn expect_token(a: &mut Asm) {
    a.takes(A | IY).returns(IY).clobbers(A);
    a.call(accept_token);
    a.ret_if(Zero);
    a.jp(Fault::Syntax);
}

/// Takes a comma if it is next, and gives Z if so.
pub fn comma(a: &mut Asm) {
    a.takes(IY).returns(IY | Zero).clobbers(A);
    a.ld(A, ',');
    a.jp(accept_token);
}

pub fn close_bracket(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A);
    a.ld(A, ')');
    a.jp(expect_token);
}

/// Evaluates an expression, keeping BC and DE, and turns it into HL.
fn argument(a: &mut Asm, convert: impl Value) {
    a.takes(IY).returns(IY | HL).clobbers(A | IX);
    a.saving(BC | DE, |a| {
        a.call(expression);
        a.call(convert);
    });
    a.ret();
}

/// A number from -32768 to 65535.
pub fn word(a: &mut Asm) {
    argument(a, to_word);
}

pub fn integer(a: &mut Asm) {
    argument(a, to_integer);
}

/// [`word`] after a comma.
pub fn next_word(a: &mut Asm) {
    a.takes(IY).returns(IY | HL).clobbers(A | IX);
    expect(a, ',');
    a.jp(word);
}

/// [`byte`] after a comma.
pub fn next_byte(a: &mut Asm) {
    a.takes(IY).returns(IY | A).clobbers(IX);
    expect(a, ',');
    a.fall_into(byte);
}

/// A number from 0 to 255. It keeps BC, DE and HL.
pub fn byte(a: &mut Asm) {
    a.takes(IY).returns(IY | A).clobbers(IX);
    a.saving(HL, |a| {
        a.call(word);
        a.call(to_byte);
    });
    a.ret();
}

/// Gives HL in A, if it fits.
pub fn to_byte(a: &mut Asm) {
    a.takes(HL).returns(A);
    a.ld(A, H);
    a.or(A);
    a.ld(A, L);
    a.ret_if(Zero);
    a.jp(Fault::ImproperArgument);
}

/// Checks that A is less than `limit`.
#[track_caller]
pub fn below(a: &mut Asm, limit: u8) {
    a.cp(limit);
    a.jp_if(NoCarry, Fault::ImproperArgument);
}

/// A string expression: B characters at HL.
pub fn string(a: &mut Asm) {
    parser(a).returns(B | HL).call(expression);
    a.jp(to_string);
}

/// Gives carry if A is a letter.
pub fn is_letter(a: &mut Asm) {
    a.takes(A).returns(A | Carry);
    a.call(upper_case);
    a.cp('A');
    a.ccf();
    a.ret_if(NoCarry);
    a.cp(b'Z' + 1);
    a.ret();
}

/// Gives carry if A is a digit.
pub fn is_digit(a: &mut Asm) {
    a.takes(A).returns(Carry);
    a.cp('0');
    a.ccf();
    a.ret_if(NoCarry);
    a.cp(b'9' + 1);
    a.ret();
}

/// Skips a name, whose last letter has its top bit set.
pub fn skip_name(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A);
    a.repeat_until(Carry, |a| {
        take(a, A);
        a.add(A, A);
    });
    a.ret();
}

/// Takes the text after an opening quote, and gives its B characters at HL. The end of the line
/// closes it too.
pub fn quoted(a: &mut Asm) {
    a.takes(IY).returns(IY | B | HL).clobbers(A);
    a.copy_pair(HL, IY);
    a.ld(B, 0);
    a.forever(|a| {
        a.ld(A, [IY + 0]);
        a.or(A);
        a.ret_if(Zero);
        a.inc(IY);
        a.cp('"');
        a.ret_if(Zero);
        a.inc(B);
    });
}

pub fn skip_line(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A);
    a.forever(|a| {
        a.ld(A, [IY + 0]);
        a.or(A);
        a.ret_if(Zero);
        a.inc(IY);
    });
}

/// Skips a token, with whatever belongs to it, and gives it. At the end of a line, gives Z and
/// stays there.
pub fn skip_token(a: &mut Asm) {
    a.takes(IY).returns(IY | A | Zero);
    a.call(peek);
    a.or(A);
    a.ret_if(Zero);
    a.inc(IY);
    a.saving(AF | BC | HL, |a| a.call(skip_rest));
    a.ret();
}

/// Skips what belongs to token A. The items of `DATA` are text, in which no byte is a token.
fn skip_rest(a: &mut Asm) {
    a.takes(A | IY).returns(IY).clobbers(A | BC | HL);
    a.cp(token("DATA"));
    a.jp_if(NotZero, skip_operand);
    a.fall_into(skip_data);
}

pub fn skip_data(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A | B | HL);
    a.forever(|a| {
        a.call(peek);
        a.ret_if(Carry);
        a.inc(IY);
        a.cp('"');
        a.call_if(Zero, quoted);
    });
}

/// Skips the text, name or number that follows token A, if it has one.
fn skip_operand(a: &mut Asm) {
    a.takes(A | IY).returns(IY).clobbers(A | BC | HL);
    a.cp('"');
    a.jp_if(Zero, quoted);
    for remark in ["REM", "'"] {
        a.cp(token(remark));
        a.jp_if(Zero, skip_line);
    }
    a.cp(COLON);
    a.ret_if(Zero);
    a.cp(DIGIT_0);
    a.when(Carry, |a| {
        a.inc(IY);
        a.ld(A, BAR);
    });
    a.cp(BAR);
    a.when(Zero, |a| {
        a.inc(IY);
        a.jp(skip_name);
    });
    a.block(|a, known| {
        for (token, length) in [(FUNCTION, 1), (BYTE, 1), (REAL_NUMBER, 5)] {
            a.ld(BC, length);
            a.cp(token);
            a.jump_if(Zero, known);
        }
        a.sub(WORD);
        a.cp(REAL_NUMBER - WORD);
        a.ret_if(NoCarry);
        a.ld(C, 2);
    });
    a.add(IY, BC);
    a.ret();
}

pub fn skip_statement(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A);
    a.forever(|a| {
        a.call(peek);
        a.ret_if(Carry);
        a.call(skip_token);
    });
}

/// Calls routine A of the table at HL.
pub fn dispatch(a: &mut Asm) {
    parser(a).takes(A | HL);
    a.add(A, A);
    a.call(index);
    a.load_pair(HL, [HL]);
    a.jp_indirect(HL, PARSER);
}
