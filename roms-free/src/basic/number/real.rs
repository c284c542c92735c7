//! Reals, in Locomotive BASIC's five bytes: a 32-bit fraction, low byte first, whose leading one
//! gives its place to the sign; then the exponent plus 128, or zero for zero.
//!
//! A fraction is worked on in DE and HL, with eight more bits in A.

use crate::basic::prelude::*;

pub(super) const SIGN_BYTE: u16 = 3;
pub(super) const EXPONENT: u16 = 4;
pub(super) const BIAS: u8 = 128;
/// The exponent at which a fraction is a 32-bit integer.
const WHOLE: u8 = BIAS + 32;

/// A table that holds `number`, which is not zero, as a typed value.
pub fn real_constant(number: f64) -> Item {
    // An `f64` has a sign, 11 bits of exponent, and 52 that follow a leading one before the point.
    let bits = number.to_bits();
    let exponent = ((bits >> 52 & 0x7FF) + u64::from(BIAS) - 1022) as u8;
    let fraction = ((bits & ((1 << 52) - 1)) + (1 << 20)) >> 21;
    let signed = fraction as u32 | u32::from(number < 0.0) << 31;
    assert!(fraction >> 31 == 0, "{number} rounds up to a power of two");
    generated(format!("real_{exponent:02X}{signed:08X}"), move |a| {
        a.bytes(signed.to_le_bytes());
        a.bytes([exponent, REAL]);
    })
}

/// Makes the value the left operand, and the typed value at HL the right.
pub fn with_operand(a: &mut Asm) {
    a.takes(HL).clobbers(BC | DE | HL);
    a.saving(HL, |a| copy_value(a, LEFT, VALUE));
    a.ld(DE, VALUE);
    a.jp(copy_typed);
}

/// Applies an operator to the value and the typed value at `right`.
#[track_caller]
pub fn apply(a: &mut Asm, operator: impl Value, right: impl Value) {
    a.ld(HL, right);
    a.call(with_operand);
    a.call(operator);
}

pub(super) fn load_fraction(a: &mut Asm, operand: Var<Typed>) {
    a.ld(HL, [operand]);
    a.ld(DE, [operand + 2]);
    a.set(7, D);
}

/// Makes the value HL, taken as unsigned.
pub fn set_unsigned(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.bit(7, H);
    a.jp_if(Zero, set_integer);
    a.ld(DE, 0);
    a.fall_into(set_long);
}

/// Makes the value the unsigned number in DE and HL.
pub fn set_long(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    a.ld(BC, pair(WHOLE, 0));
    a.xor(A);
    a.fall_into(pack);
}

/// Makes the value of a fraction, exponent B and the sign at the top of C, rounding it.
pub(super) fn pack(a: &mut Asm) {
    a.takes(A | BC | DE | HL).clobbers(A | BC | DE | HL);
    a.repeat(|a, shifts| {
        a.bit(7, D);
        a.jump_if(NotZero, shifts.done);
        a.inc(D);
        a.dec(D);
        a.when(Zero, |a| {
            for (to, from) in
                [(Reg8::D, Reg8::E), (Reg8::E, Reg8::H), (Reg8::H, Reg8::L), (Reg8::L, Reg8::A)]
            {
                a.ld(to, from);
            }
            a.ld(A, B);
            a.sub(8);
            a.jp_if(Carry, set_zero);
            a.ld(B, A);
            a.ld(A, D);
            for part in [Reg8::E, Reg8::H, Reg8::L] {
                a.or(part);
            }
            a.jp_if(Zero, set_zero);
            a.xor(A);
            a.jump(shifts.again);
        });
        a.add(A, A);
        shift_left(a);
        a.dec(B);
        a.jp_if(Zero, set_zero);
    });
    a.add(A, A);
    a.when(Carry, |a| {
        a.call(increment);
        a.when(Zero, |a| {
            a.inc(B);
            a.jp_if(Zero, Fault::Overflow);
        });
    });
    a.sla(D);
    a.sla(C);
    a.rr(D);
    a.ld([VALUE], HL);
    a.ld([VALUE + 2], DE);
    a.ld(C, B);
    a.ld(B, REAL);
    a.ld([VALUE + EXPONENT], BC);
    a.ret();
}

pub(super) fn set_zero(a: &mut Asm) {
    a.clobbers(HL);
    a.ld(HL, 0);
    a.ld([VALUE], HL);
    a.ld([VALUE + 2], HL);
    a.ld(H, REAL);
    a.ld([VALUE + EXPONENT], HL);
    a.ret();
}

/// Adds one to DE and HL, and gives Z if they wrap.
fn increment(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL | Zero);
    for part in [Reg8::L, Reg8::H, Reg8::E] {
        a.inc(part);
        a.ret_if(NotZero);
    }
    a.inc(D);
    a.ret();
}

pub(super) fn shift_left(a: &mut Asm) {
    a.adc(HL, HL);
    a.rl(E);
    a.rl(D);
}

pub(super) fn shift_right(a: &mut Asm) {
    for part in [Reg8::D, Reg8::E, Reg8::H, Reg8::L] {
        a.rr(part);
    }
    a.rra();
}

/// Shifts a fraction right B times. Its last bit stays set if any one has been lost.
pub(super) fn align(a: &mut Asm) {
    a.takes(B | DE | HL).returns(A | DE | HL).clobbers(BC);
    a.ld(C, 0);
    a.repeat(|a, bytes| {
        a.ld(A, B);
        a.sub(8);
        a.jump_if(Carry, bytes.done);
        a.ld(B, A);
        a.ld(A, C);
        a.or(A);
        a.ld(C, L);
        a.when(NotZero, |a| a.set(0, C));
        a.ld(L, H);
        a.ld(H, E);
        a.ld(E, D);
        a.ld(D, 0);
    });
    a.ld(A, C);
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.or(A);
        shift_right(a);
        a.when(Carry, |a| a.or(1));
    });
}

pub fn to_real(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    is_of_type(a, STRING);
    a.jp_if(Zero, Fault::TypeMismatch);
    a.ret_if(NoCarry);
    a.ld(HL, [VALUE]);
    a.ld(C, H);
    a.bit(7, H);
    a.call_if(NotZero, negate);
    a.ex(DE, HL);
    a.ld(B, WHOLE - 16);
    a.xor(A);
    a.ld(H, A);
    a.ld(L, A);
    a.jp(pack);
}

/// Gives a real's magnitude as an integer in DE and HL, what is left over in A, and its sign in C.
pub fn split(a: &mut Asm) {
    a.returns(A | C | DE | HL).clobbers(B);
    a.ld(HL, VALUE + EXPONENT);
    a.ld(A, WHOLE);
    a.sub([HL]);
    a.jp_if(Carry, Fault::Overflow);
    a.ld(B, A);
    a.cp(WHOLE);
    load_fraction(a, VALUE);
    a.when(Zero, |a| {
        a.ld(HL, 0);
        a.copy_pair(DE, HL);
    });
    a.call(align);
    a.ld(BC, [VALUE + SIGN_BYTE]);
    a.ret();
}

/// Rounds the value into HL, if it is from -32768 to 65535. Gives carry if it is over 32767.
pub fn to_word(a: &mut Asm) {
    a.returns(HL | Carry).clobbers(A | BC | DE);
    a.ld(HL, [VALUE]);
    is_of_type(a, INTEGER);
    a.ret_if(Zero);
    a.call(to_real);
    a.call(split);
    a.add(A, A);
    a.call_if(Carry, increment);
    a.test_pair(DE);
    a.jp_if(NotZero, Fault::Overflow);
    a.bit(7, C);
    a.when(Zero, |a| {
        a.ld(A, H);
        a.add(A, A);
        a.ret();
    });
    a.test_pair(HL);
    a.ret_if(Zero);
    a.call(negate);
    a.ld(A, H);
    a.or(A);
    a.ret_if(Minus);
    a.jp(Fault::Overflow);
}

pub fn to_integer(a: &mut Asm) {
    a.returns(HL).clobbers(A | BC | DE);
    a.call(to_word);
    a.ret_if(NoCarry);
    a.jp(Fault::Overflow);
}

/// Drops the value's fraction. If B is set, a negative number is rounded down.
pub fn truncate(a: &mut Asm) {
    a.takes(B).clobbers(A | BC | DE | HL);
    is_of_type(a, INTEGER);
    a.ret_if(Zero);
    a.saving(BC, |a| a.call(to_real));
    a.ld(A, [VALUE + EXPONENT]);
    a.cp(WHOLE);
    a.ret_if(NoCarry);
    a.push(BC);
    a.call(split);
    a.ld(B, A);
    a.pop(AF);
    a.and(C);
    a.when(Minus, |a| {
        a.inc(B);
        a.dec(B);
        a.call_if(NotZero, increment);
    });
    a.ld(B, WHOLE);
    a.xor(A);
    a.jp(pack);
}

/// Gives -1, 0 or 1, and Z for 0.
pub fn sign(a: &mut Asm) {
    a.returns(A | Zero).clobbers(HL);
    is_of_type(a, STRING);
    a.jp_if(Zero, Fault::TypeMismatch);
    a.when(Carry, |a| {
        a.ld(HL, [VALUE]);
        a.test_pair(HL);
        a.ret_if(Zero);
        a.ld(A, H);
    })
    .otherwise(|a| {
        a.ld(A, [VALUE + EXPONENT]);
        a.or(A);
        a.ret_if(Zero);
        a.ld(A, [VALUE + SIGN_BYTE]);
    });
    a.add(A, A);
    a.sbc(A, A);
    a.or(1);
    a.ret();
}

pub fn change_sign(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    is_of_type(a, INTEGER);
    a.when(Zero, |a| {
        a.ld(DE, [VALUE]);
        a.ld(HL, 0);
        a.sbc(HL, DE);
        a.jp_if(ParityOdd, set_integer);
    });
    a.call(to_real);
    a.ld(HL, VALUE + SIGN_BYTE);
    a.ld(A, [HL]);
    a.xor(0x80);
    a.ld([HL], A);
    a.ret();
}
