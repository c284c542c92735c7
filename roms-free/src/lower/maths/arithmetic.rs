//! Adding, multiplying and dividing reals.

use super::real::*;
use crate::lower::prelude::*;

/// The highest power of ten that a real holds exactly.
const EXACT_POWERS: u8 = 13;

ram! {
    /// The fraction that is added or subtracted.
    static RIGHT: u32;
    static QUOTIENT: Real;
}

/// Points IX to the first operand, and copies the second's fraction to [`RIGHT`]. Gives its exponent
/// in A, and the operands' signs, combined, in C.
fn take_operands(a: &mut Asm) {
    a.takes(DE | HL).returns(A | C | IX).clobbers(B | DE | HL);
    a.copy_pair(IX, HL);
    a.ex(DE, HL);
    a.ld(DE, RIGHT);
    for _ in 0..SIGN_BYTE {
        a.ldi();
    }
    a.ld(A, [HL]);
    a.or(0x80);
    a.ld([DE], A);
    a.ld(A, [HL]);
    a.xor([IX + SIGN_BYTE]);
    a.ld(C, A);
    a.inc(HL);
    a.ld(A, [HL]);
    a.ret();
}

/// Adds [`RIGHT`] to DE and HL. Changes BC.
fn add_fraction(a: &mut Asm) {
    a.ld(BC, [RIGHT]);
    a.add(HL, BC);
    a.ex(DE, HL);
    a.ld(BC, [RIGHT + 2]);
    a.adc(HL, BC);
    a.ex(DE, HL);
}

/// Subtracts it likewise.
fn subtract_fraction(a: &mut Asm) {
    a.ld(BC, [RIGHT]);
    a.subtract_pair(BC);
    a.ex(DE, HL);
    a.ld(BC, [RIGHT + 2]);
    a.sbc(HL, BC);
    a.ex(DE, HL);
}

pub fn real_subtract_from(a: &mut Asm) {
    a.implements(REAL_SUBTRACT_FROM).call(real_negate);
    a.jp(real_add);
}

pub fn real_subtract(a: &mut Asm) {
    a.implements(REAL_SUBTRACT).call(real_subtract_from);
    a.saving(AF, |a| a.call(real_negate));
    a.ret();
}

pub fn real_add(a: &mut Asm) {
    a.implements(REAL_ADD);
    a.push(HL);
    // The operand with the lesser exponent goes first, and is brought into line with the other.
    a.copy_pair(IX, HL);
    a.copy_pair(IY, DE);
    a.ld(A, [IY + EXPONENT]);
    a.cp([IX + EXPONENT]);
    a.when(Carry, |a| a.ex(DE, HL));
    a.call(take_operands);
    a.ld(IY, 0);
    a.ld(IYL, A);
    a.saving(BC, |a| a.call(align));
    // C becomes the sign of the second.
    a.ld(B, A);
    a.ld(A, C);
    a.xor([IX + SIGN_BYTE]);
    a.pop(IX);
    a.bit(7, C);
    a.ld(C, A);
    a.ld(A, B);
    a.when(Zero, |a| {
        a.saving(BC, add_fraction);
        a.jp_if(NoCarry, pack);
        shift_right(a);
        a.inc(IY);
        a.jp(pack);
    });
    a.saving(BC, subtract_fraction);
    a.when(NoCarry, |a| {
        a.ld(B, A);
        a.ld(A, C);
        a.cpl();
        a.ld(C, A);
        a.ld(A, B);
        a.jp(pack);
    });
    a.neg();
    a.ld(B, A);
    for part in [Reg8::L, Reg8::H, Reg8::E, Reg8::D] {
        a.ld(A, 0);
        a.sbc(A, part);
        a.ld(part, A);
    }
    a.ld(A, B);
    a.jp(pack);
}

/// Gives the first operand's exponent plus DE in IY, and Z if that operand is zero.
fn add_exponent(a: &mut Asm) {
    a.takes(DE | IX).returns(IY | Zero).clobbers(A);
    a.ld(A, [IX + EXPONENT]);
    a.ld(IY, 0);
    a.ld(IYL, A);
    a.add(IY, DE);
    a.or(A);
    a.ret();
}

pub fn real_multiply(a: &mut Asm) {
    a.implements(REAL_MULTIPLY).call(take_operands);
    a.or(A);
    a.jp_if(Zero, give_zero);
    a.sub(BIAS);
    a.ld(E, A);
    a.sbc(A, A);
    a.ld(D, A);
    a.call(add_exponent);
    a.jp_if(Zero, give_zero);
    a.set(7, [IX + SIGN_BYTE]);
    a.ld(HL, 0);
    a.copy_pair(DE, HL);
    a.saving(BC | IX | IY, |a| {
        a.times(IYH, 4, |a| {
            // A byte of the first operand leaves A as the product's lowest bits come into it.
            a.ld(A, [IX + 0]);
            a.inc(IX);
            a.srl(A);
            a.times(IYL, 4, |a| {
                for _ in 0..2 {
                    a.when(Carry, add_fraction);
                    shift_right(a);
                }
            });
        });
    });
    a.jp(pack);
}

pub fn real_divide(a: &mut Asm) {
    a.implements(REAL_DIVIDE).call(take_operands);
    a.or(A);
    a.when(Zero, |a| {
        a.ld(C, [IX + SIGN_BYTE]);
        a.call(give_largest);
        a.xor(A);
        a.ret();
    });
    a.ld(B, A);
    a.ld(A, BIAS + 1);
    a.sub(B);
    a.ld(E, A);
    a.sbc(A, A);
    a.ld(D, A);
    a.call(add_exponent);
    a.jp_if(Zero, give_zero);
    a.saving(BC | IX | IY, |a| {
        a.call(load_fraction);
        a.ld(IX, QUOTIENT + REAL_SIZE);
        a.or(A);
        a.times(IYL, REAL_SIZE - 1, |a| {
            a.ld(A, 8);
            a.call(divide_for_byte);
        });
        // Two more bits are enough to round by.
        a.ld(A, 2);
        a.call(divide_for_byte);
    });
    a.ld(A, [QUOTIENT]);
    a.rrca();
    a.rrca();
    a.ld(HL, [QUOTIENT + 1]);
    a.ld(DE, [QUOTIENT + 3]);
    a.jp(pack);
}

/// Puts the next A bits of the quotient in the byte before IX. The remainder is in DE and HL, with
/// carry above them.
fn divide_for_byte(a: &mut Asm) {
    a.takes(A | Carry | DE | HL | IX).returns(Carry | DE | HL | IX).clobbers(A | BC | IYH);
    a.ld(IYH, A);
    a.ld(B, 0);
    a.count_down(IYH, |a| {
        a.block(|a, known| {
            // The top bytes nearly always tell whether the divisor goes.
            a.when(NoCarry, |a| {
                a.ld(A, [RIGHT + SIGN_BYTE]);
                a.cp(D);
                a.when(Zero, |a| {
                    a.saving(BC | DE | HL, subtract_fraction);
                    a.ccf();
                });
                a.jump_if(NoCarry, known);
            });
            a.ld(A, B);
            subtract_fraction(a);
            a.ld(B, A);
            a.scf();
        });
        a.rl(B);
        a.add(HL, HL);
        a.rl(E);
        a.rl(D);
    });
    a.dec(IX);
    a.ld([IX + 0], B);
    a.ret();
}

fn powers_of_ten(a: &mut Asm) {
    for power in 1..=EXACT_POWERS {
        a.bytes(real_bytes(10_u64.pow(power.into()) as f64));
    }
}

/// Points DE to ten to the power of A, from 1 to [`EXACT_POWERS`].
pub(super) fn power_of_ten(a: &mut Asm) {
    a.takes(A).returns(DE).clobbers(A);
    a.ld(E, A);
    a.add(A, A);
    a.add(A, A);
    a.add(A, E);
    a.saving(HL, |a| {
        a.ld(HL, addr(powers_of_ten) - REAL_SIZE);
        a.call(index);
        a.ex(DE, HL);
    });
    a.ret();
}

pub fn real_scale_by_ten(a: &mut Asm) {
    a.implements(REAL_SCALE_BY_TEN);
    a.ld(C, A);
    a.or(A);
    a.when(Minus, |a| a.neg());
    a.forever(|a| {
        a.ld(B, A);
        a.or(A);
        a.jp_if(Zero, give_success);
        a.sub(EXACT_POWERS);
        a.when(Carry, |a| a.xor(A)).otherwise(|a| a.ld(B, EXACT_POWERS));
        a.ld(D, A);
        a.ld(E, C);
        a.push(DE);
        a.ld(A, B);
        a.call(power_of_ten);
        a.bit(7, C);
        a.when(Zero, |a| a.call(real_multiply)).otherwise(|a| a.call(real_divide));
        a.pop(BC);
        a.ret_if(NoCarry);
        a.ld(A, B);
    });
}
