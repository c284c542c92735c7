//! Reading tokens, and the arguments of statements.

use super::expression::expression;
use super::prelude::*;

interface! {
    /// A statement, a function, or any other part of the grammar.
    pub const PARSER { clobbers: A | BC | DE | HL | IX | IY }
}

ram! {
    /// The address of the next token, which is never a space.
    pub static NEXT: u16;
}

/// Gives the next token without taking it, and carry if the statement ends there.
pub fn peek(a: &mut Asm) {
    a.returns(A | Carry);
    a.saving(HL, |a| {
        a.ld(HL, [NEXT]);
        a.ld(A, [HL]);
    });
    a.cp(COLON + 1);
    a.ret();
}

/// Takes a token of one byte, and then does as [`peek`].
pub fn advance(a: &mut Asm) {
    a.returns(A | Carry);
    a.saving(HL, |a| {
        a.ld(HL, [NEXT]);
        a.call(read_after);
    });
    a.ret();
}

/// Goes on reading from HL, and then does as [`peek`].
pub fn read_from(a: &mut Asm) {
    a.takes(HL).returns(A | HL | Carry).dec(HL);
    a.fall_into(read_after);
}

/// As [`read_from`], from the byte after HL.
pub fn read_after(a: &mut Asm) {
    a.takes(HL).returns(A | HL | Carry);
    a.repeat_while(Zero, |a| {
        a.inc(HL);
        a.ld(A, [HL]);
        a.cp(' ');
    });
    a.ld([NEXT], HL);
    a.cp(COLON + 1);
    a.ret();
}

/// Takes this token if it is next, and gives Z if so. Gives the token that is then next in A.
#[track_caller]
pub fn accept(a: &mut Asm, token: impl Value) {
    a.call(accept_token);
    a.db(token);
}

fn accept_token(a: &mut Asm) {
    a.returns(A | Zero).takes_inline_data();
    compare_inline(a);
    a.ret_if(NotZero);
    a.fall_into(accepted);
}

fn accepted(a: &mut Asm) {
    a.returns(A | Zero).call(advance);
    a.cp(A);
    a.ret();
}

/// Compares the next token with the byte that follows the call.
fn compare_inline(a: &mut Asm) {
    a.call(peek);
    a.ex([SP], HL);
    a.cp([HL]);
    a.inc(HL);
    a.ex([SP], HL);
}

/// Takes this token, which must be next. Changes A.
#[track_caller]
pub fn expect(a: &mut Asm, token: impl Value) {
    a.call(expect_token);
    a.db(token);
}

fn expect_token(a: &mut Asm) {
    a.clobbers(A).takes_inline_data();
    compare_inline(a);
    a.fall_into(advance_if_expected);
}

/// Takes the next token if Z is set, and otherwise stops at it.
pub fn advance_if_expected(a: &mut Asm) {
    a.takes(Zero).clobbers(A);
    a.jp_if(Zero, advance);
    a.jp(Fault::Syntax);
}

/// [`accept`] for a comma.
pub fn comma(a: &mut Asm) {
    a.returns(A | Zero).call(peek);
    a.cp(',');
    a.ret_if(NotZero);
    a.jp(accepted);
}

pub fn expect_comma(a: &mut Asm) {
    a.clobbers(A).call(peek);
    a.cp(',');
    a.jp(advance_if_expected);
}

pub fn close_bracket(a: &mut Asm) {
    a.clobbers(A).call(peek);
    a.cp(')');
    a.jp(advance_if_expected);
}

pub fn expect_equals(a: &mut Asm) {
    a.clobbers(A).call(peek);
    a.cp(token("="));
    a.jp(advance_if_expected);
}

/// Stops unless the statement ends here.
pub fn expect_end(a: &mut Asm) {
    a.clobbers(A).call(peek);
    a.ret_if(Carry);
    a.jp(Fault::Syntax);
}

/// Takes a comma if there is one, and gives NZ if an argument follows. A second comma leaves one out.
pub fn next_is_given(a: &mut Asm) {
    a.returns(Zero).clobbers(A).call(comma);
    a.when(NotZero, |a| a.ld(A, ','));
    a.cp(',');
    a.ret();
}

/// Evaluates an expression, and turns it into HL.
fn converted(a: &mut Asm, convert: impl Value) {
    argument(a).returns(HL);
    a.saving(BC | DE, |a| {
        a.call(expression);
        a.call(convert);
    });
    a.ret();
}

/// [`word`] after a comma.
pub fn next_word(a: &mut Asm) {
    argument(a).returns(HL).call(expect_comma);
    a.fall_into(word);
}

/// A number from -32768 to 65535.
pub fn word(a: &mut Asm) {
    converted(a, to_word);
}

/// [`integer`] after a comma.
pub fn next_integer(a: &mut Asm) {
    argument(a).returns(HL).call(expect_comma);
    a.fall_into(integer);
}

pub fn integer(a: &mut Asm) {
    converted(a, to_integer);
}

/// A number from 0 to 32767.
pub fn natural(a: &mut Asm) {
    argument(a).returns(HL).call(integer);
    a.bit(7, H);
    a.ret_if(Zero);
    a.jp(Fault::ImproperArgument);
}

/// [`byte`] after a comma.
pub fn next_byte(a: &mut Asm) {
    argument(a).returns(A).call(expect_comma);
    a.fall_into(byte);
}

/// A number from 0 to 255.
pub fn byte(a: &mut Asm) {
    argument(a).returns(A);
    a.saving(BC | DE | HL, |a| {
        a.call(expression);
        a.call(to_byte);
    });
    a.ret();
}

/// A [`byte`] after a comma, or zero if there is no comma.
pub fn optional_byte(a: &mut Asm) {
    argument(a).returns(A).call(comma);
    a.jp_if(Zero, byte);
    a.xor(A);
    a.ret();
}

/// [`count`] after a comma.
pub fn next_count(a: &mut Asm) {
    argument(a).returns(A).call(expect_comma);
    a.fall_into(count);
}

/// A number from 1 to 255.
pub fn count(a: &mut Asm) {
    argument(a).returns(A).call(byte);
    a.fall_into(check_not_zero);
}

pub fn check_not_zero(a: &mut Asm) {
    a.takes(A).or(A);
    a.ret_if(NotZero);
    a.jp(Fault::ImproperArgument);
}

/// Takes a [`byte`] that is less than `limit`.
#[track_caller]
pub fn byte_below(a: &mut Asm, limit: impl Value) {
    a.call(limited_byte);
    a.db(limit);
}

fn limited_byte(a: &mut Asm) {
    argument(a).returns(A).takes_inline_data().call(byte);
    a.ex([SP], HL);
    a.cp([HL]);
    a.inc(HL);
    a.ex([SP], HL);
    a.fall_into(check_carry);
}

/// Stops at an improper argument unless carry is set.
pub fn check_carry(a: &mut Asm) {
    a.takes(Carry).ret_if(Carry);
    a.jp(Fault::ImproperArgument);
}

/// Checks that A is less than `limit`.
#[track_caller]
pub fn below(a: &mut Asm, limit: impl Value) {
    a.cp(limit);
    a.call(check_carry);
}

/// A string expression: B characters at HL, which last until another string is made.
pub fn string(a: &mut Asm) {
    parser(a).returns(B | HL).call(expression);
    a.jp(super::data::strings::take_string);
}

/// Jumps to routine A, which is less than 128, of `table`.
pub fn dispatch(a: &mut Asm, table: impl Value) {
    cpc464_asm::cpc::table::word_from(a, table);
    a.jp_indirect(HL, PARSER);
}

/// Jumps to the routine that goes with A, if there is one.
#[track_caller]
pub fn branch(a: &mut Asm, cases: &[(u8, &dyn Routine)]) {
    for &(token, routine) in cases {
        a.cp(token);
        a.jp_if(Zero, routine);
    }
}
