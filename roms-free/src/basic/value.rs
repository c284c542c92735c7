//! The value of an expression.

use super::prelude::*;

/// Types, each numbered by the bytes that a variable of it takes.
pub const INTEGER: u8 = 2;
pub const STRING: u8 = 4;
pub const REAL: u8 = 5;

record! {
    /// An integer is a word, a string a length and an address, and a real is described in
    /// [`super::number::real`].
    pub struct Typed { BYTES: [u8; REAL as usize], TYPE: u8 }
}

ram! {
    pub static VALUE: Typed;
    /// The left operand, while [`VALUE`] is the right.
    pub static LEFT: Typed;
}

/// Pushes the value. Changes HL.
#[track_caller]
pub fn push_value(a: &mut Asm) {
    for offset in [0, 2, 4] {
        a.ld(HL, [VALUE + offset]);
        a.push(HL);
    }
}

/// Pops what [`push_value`] pushed into `operand`. Changes HL.
#[track_caller]
pub fn pop_to(a: &mut Asm, operand: Var<Typed>) {
    for offset in [4, 2, 0] {
        a.pop(HL);
        a.ld([operand + offset], HL);
    }
}

/// Makes the value the left operand of whatever `right` computes.
#[track_caller]
pub fn with_right(a: &mut Asm, right: impl FnOnce(&mut Asm)) {
    push_value(a);
    right(a);
    pop_to(a, LEFT);
}

/// Copies a typed value from HL to DE.
pub fn copy_typed(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(BC);
    a.ld(BC, Typed::SIZE);
    a.ldir();
    a.ret();
}

/// Copies one typed value to another. Changes BC, DE and HL.
#[track_caller]
pub fn copy_value(a: &mut Asm, to: impl Value, from: impl Value) {
    a.ld(HL, from);
    a.ld(DE, to);
    a.call(copy_typed);
}

pub fn swap_operands(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, VALUE);
    a.ld(DE, LEFT);
    a.ld(B, Typed::SIZE);
    a.jp(swap_bytes);
}

/// Compares the value's type with this one. Changes A.
#[track_caller]
pub fn is_of_type(a: &mut Asm, kind: u8) {
    a.ld(A, [VALUE + Typed::TYPE]);
    a.cp(kind);
}

/// Makes the value -1 if carry is set, and otherwise 0.
pub fn set_truth(a: &mut Asm) {
    a.takes(Carry).clobbers(A | HL);
    a.ld(A, 0);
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

/// Makes the value the B characters at HL.
pub fn set_string(a: &mut Asm) {
    a.takes(B | HL).clobbers(A);
    a.ld(A, B);
    a.ld([VALUE], A);
    a.ld([VALUE + 1], HL);
    a.set_byte(VALUE + Typed::TYPE, STRING);
    a.ret();
}

/// Gives the value's B characters at HL, if it is a string.
pub fn to_string(a: &mut Asm) {
    a.returns(B | HL).clobbers(A);
    is_of_type(a, STRING);
    a.jp_if(NotZero, Fault::TypeMismatch);
    a.ld(A, [VALUE]);
    a.ld(B, A);
    a.ld(HL, [VALUE + 1]);
    a.ret();
}

/// Negates HL.
pub fn negate(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.xor(A);
    a.sub(L);
    a.ld(L, A);
    a.sbc(A, A);
    a.sub(H);
    a.ld(H, A);
    a.ret();
}
