//! The value of an expression, and its conversions.

use super::fault::check_real;
use super::prelude::*;

/// Types, each numbered by the bytes that a variable of it takes.
pub const INTEGER: u8 = 2;
pub const STRING: u8 = 3;
pub const REAL: u8 = 5;

record! {
    /// An integer, a real, or the address of a string's descriptor.
    pub struct Typed { BYTES: [u8; REAL as usize], TYPE: u8 }
}

ram! {
    pub static VALUE: Typed;
    /// The left operand, while [`VALUE`] is the right.
    pub static LEFT: Typed;
}

/// Makes the value the left operand of whatever `right` computes. Changes HL.
#[track_caller]
pub fn with_right(a: &mut Asm, right: impl FnOnce(&mut Asm)) {
    for offset in [0, 2, 4] {
        a.ld(HL, [VALUE + offset]);
        a.push(HL);
    }
    right(a);
    for offset in [4, 2, 0] {
        a.pop(HL);
        a.ld([LEFT + offset], HL);
    }
}

pub fn swap_operands(a: &mut Asm) {
    a.clobbers(DE | HL).keeps(F);
    for offset in [0, 2, 4] {
        a.ld(HL, [VALUE + offset]);
        a.ld(DE, [LEFT + offset]);
        a.ld([LEFT + offset], HL);
        a.ld([VALUE + offset], DE);
    }
    a.ret();
}

/// Gives the value's type, with carry for an integer and Z for a string.
pub fn value_type(a: &mut Asm) {
    a.returns(A | Carry | Zero).ld(A, [VALUE + Typed::TYPE]);
    a.cp(STRING);
    a.ret();
}

/// Gives the first word of a number, and carry if it is an integer.
pub fn number_type(a: &mut Asm) {
    a.returns(HL | Carry).clobbers(A).ld(HL, [VALUE]);
    a.ld(A, [VALUE + Typed::TYPE]);
    a.cp(STRING);
    a.ret_if(NotZero);
    a.jp(Fault::TypeMismatch);
}

/// Makes the value -1 if carry is set, and otherwise 0.
pub fn set_truth(a: &mut Asm) {
    a.takes(Carry).clobbers(A | HL).assume_set(A);
    a.sbc(A, A);
    a.fall_into(set_signed_byte);
}

pub fn set_signed_byte(a: &mut Asm) {
    a.takes(A).clobbers(A | HL);
    a.ld(L, A);
    a.add(A, A);
    a.sbc(A, A);
    a.ld(H, A);
    a.jp(set_integer);
}

pub fn set_unsigned_byte(a: &mut Asm) {
    a.takes(A).clobbers(A | HL);
    a.ld(L, A);
    a.ld(H, 0);
    a.fall_into(set_integer);
}

pub fn set_integer(a: &mut Asm) {
    a.takes(HL).clobbers(A).keeps(F);
    a.ld([VALUE], HL);
    a.set_byte(VALUE + Typed::TYPE, INTEGER);
    a.ret();
}

/// Makes the value HL, taken as unsigned.
pub fn set_unsigned(a: &mut Asm) {
    parser(a).takes(HL).bit(7, H);
    a.jp_if(Zero, set_integer);
    a.xor(A);
    a.ld(DE, VALUE);
    a.call(REAL_FROM_INTEGER);
    a.fall_into(new_real);
}

/// Marks the value as a real, and points to it.
pub fn new_real(a: &mut Asm) {
    a.returns(HL).keeps(F).ld(HL, VALUE + Typed::TYPE);
    a.ld([HL], REAL);
    a.ld(HL, VALUE);
    a.ret();
}

/// Makes the left operand a real, and points to it.
pub fn left_to_real(a: &mut Asm) {
    parser(a).returns(HL).ld(HL, LEFT);
    a.ld(A, [LEFT + Typed::TYPE]);
    a.cp(REAL);
    a.ret_if(Zero);
    a.jp(make_real);
}

/// Makes the value a real, and points to it.
pub fn to_real(a: &mut Asm) {
    parser(a).returns(HL).ld(HL, VALUE);
    a.ld(A, [VALUE + Typed::TYPE]);
    a.cp(REAL);
    a.ret_if(Zero);
    a.fall_into(make_real);
}

/// Makes the operand at HL, whose type A is another, a real.
fn make_real(a: &mut Asm) {
    parser(a).takes(A | HL).returns(HL).cp(INTEGER);
    a.jp_if(NotZero, Fault::TypeMismatch);
    a.ex(DE, HL);
    a.ld(HL, Typed::TYPE);
    a.add(HL, DE);
    a.ld([HL], REAL);
    a.copy_pair(HL, DE);
    a.load_pair(HL, [HL]);
    a.ld(B, H);
    a.call(magnitude);
    a.ld(A, B);
    a.jp(REAL_FROM_INTEGER);
}

/// Rounds the value into HL, if it is from -32768 to 65535.
pub fn to_word(a: &mut Asm) {
    parser(a).returns(HL).call(number_type);
    a.ret_if(Carry);
    a.call(round_to_magnitude);
    a.bit(7, B);
    a.ret_if(Zero);
    a.jp(apply_sign);
}

fn round_to_magnitude(a: &mut Asm) {
    parser(a).returns(B | HL).ld(HL, VALUE);
    a.call(REAL_TO_INTEGER);
    a.ld(B, A);
    a.ret_if(Carry);
    a.jp(Fault::Overflow);
}

/// Rounds the value into HL.
pub fn to_integer(a: &mut Asm) {
    parser(a).returns(HL).call(number_type);
    a.ret_if(Carry);
    a.call(round_to_magnitude);
    a.fall_into(apply_sign);
}

fn apply_sign(a: &mut Asm) {
    a.takes(B | HL).returns(HL).clobbers(A).call(INTEGER_APPLY_SIGN);
    a.ret_if(Carry);
    a.jp(Fault::Overflow);
}

/// Rounds the value into A, if it is from 0 to 255.
pub fn to_byte(a: &mut Asm) {
    parser(a).returns(A).call(to_integer);
    a.ld(A, H);
    a.or(A);
    a.ld(A, L);
    a.ret_if(Zero);
    a.jp(Fault::ImproperArgument);
}

/// Gives the value's sign as -1, 0 or 1, with carry and Z to match.
pub fn sign(a: &mut Asm) {
    a.returns(A | Carry | Zero).clobbers(HL | IX).call(number_type);
    a.when(Carry, |a| {
        a.test_pair(HL);
        a.ret_if(Zero);
        a.sla(H);
        a.jp(order_by_carry);
    });
    a.ld(HL, VALUE);
    a.jp(REAL_SIGN);
}

pub fn change_sign(a: &mut Asm) {
    parser(a).call(number_type);
    a.when(Carry, |a| {
        a.call(INTEGER_NEGATE);
        a.jp_if(Carry, set_integer);
    });
    a.call(to_real);
    a.jp(REAL_NEGATE);
}

/// Multiplies the value, which is a real, by ten to the power of A.
pub fn scale_by_ten(a: &mut Asm) {
    parser(a).takes(A).ld(HL, VALUE);
    a.call(REAL_SCALE_BY_TEN);
    a.jp(check_real);
}
