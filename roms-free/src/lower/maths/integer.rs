//! Integers of 16 bits.

use crate::lower::prelude::*;

pub fn integer_add(a: &mut Asm) {
    a.implements(INTEGER_ADD).or(A);
    a.adc(HL, DE);
    a.scf();
    a.ret_if(ParityOdd);
    a.ccf();
    a.ret();
}

pub fn integer_subtract_from(a: &mut Asm) {
    a.implements(INTEGER_SUBTRACT_FROM).ex(DE, HL);
    a.fall_into(integer_subtract);
}

pub fn integer_subtract(a: &mut Asm) {
    a.implements(INTEGER_SUBTRACT).subtract_pair(DE);
    a.scf();
    a.ret_if(ParityOdd);
    a.ccf();
    a.ret();
}

/// Makes HL and DE magnitudes, and gives the sign of their product in B and that of HL in C.
fn strip_signs(a: &mut Asm) {
    a.takes(DE | HL).returns(BC | DE | HL).clobbers(A);
    a.ld(C, H);
    a.ld(A, H);
    a.xor(D);
    a.ld(B, A);
    a.ex(DE, HL);
    a.call(magnitude);
    a.ex(DE, HL);
    a.jp(magnitude);
}

pub fn integer_multiply(a: &mut Asm) {
    a.implements(INTEGER_MULTIPLY).call(strip_signs);
    a.call(unsigned_multiply);
    a.ccf();
    a.ret_if(NoCarry);
    a.fall_into(integer_apply_sign);
}

pub fn integer_apply_sign(a: &mut Asm) {
    a.implements(INTEGER_APPLY_SIGN);
    a.test_pair(HL);
    a.scf();
    a.ret_if(Zero);
    a.bit(7, B);
    a.call_if(NotZero, negate);
    a.ld(A, H);
    a.xor(B);
    a.add(A, A);
    a.ccf();
    a.ret();
}

pub fn integer_modulo(a: &mut Asm) {
    a.implements(INTEGER_MODULO).call(strip_signs);
    a.call(unsigned_divide);
    a.ret_if(NoCarry);
    a.ex(DE, HL);
    a.ld(B, C);
    a.jp(integer_apply_sign);
}

pub fn integer_divide(a: &mut Asm) {
    a.implements(INTEGER_DIVIDE).call(strip_signs);
    a.call(unsigned_divide);
    a.ret_if(NoCarry);
    a.jp(integer_apply_sign);
}

pub fn unsigned_multiply(a: &mut Asm) {
    a.implements(UNSIGNED_MULTIPLY);
    // One factor must fit a byte.
    a.inc(H);
    a.dec(H);
    a.when(NotZero, |a| a.ex(DE, HL));
    a.ld(A, H);
    a.add(A, 0xFF);
    a.ret_if(Carry);
    a.ld(A, L);
    a.ld(L, H);
    a.forever(|a| {
        a.srl(A);
        a.when(Carry, |a| {
            a.add(HL, DE);
            a.ret_if(Carry);
        });
        a.or(A);
        a.ret_if(Zero);
        a.sla(E);
        a.rl(D);
        a.ret_if(Carry);
    });
}

pub fn unsigned_divide(a: &mut Asm) {
    a.implements(UNSIGNED_DIVIDE);
    a.test_pair(DE);
    a.ret_if(Zero);
    a.saving(BC, |a| a.call(divide_words));
    a.scf();
    a.ret();
}

pub fn integer_compare(a: &mut Asm) {
    a.implements(INTEGER_COMPARE).jp(compare_signed);
}

pub fn integer_negate(a: &mut Asm) {
    a.implements(INTEGER_NEGATE);
    a.saving(DE, |a| {
        a.ld(DE, 0);
        a.call(integer_subtract_from);
    });
    a.ret();
}

pub fn integer_sign(a: &mut Asm) {
    a.implements(INTEGER_SIGN);
    a.test_pair(HL);
    a.ret_if(Zero);
    a.ld(A, H);
    a.add(A, A);
    a.jp(order_by_carry);
}
