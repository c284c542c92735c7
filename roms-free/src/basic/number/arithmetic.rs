//! Adding, comparing, multiplying and dividing reals. The operands are [`LEFT`] and [`VALUE`].

use super::real::*;
use crate::basic::prelude::*;

/// Makes both operands reals, and gives the left exponent in B and the right in C.
fn both_real(a: &mut Asm) {
    a.returns(BC).clobbers(A | DE | HL);
    a.call(to_real);
    a.ld(A, [LEFT + Typed::TYPE]);
    a.cp(REAL);
    a.when(NotZero, |a| {
        a.call(swap_operands);
        a.call(to_real);
        a.call(swap_operands);
    });
    a.ld(BC, [VALUE + EXPONENT]);
    a.ld(A, [LEFT + EXPONENT]);
    a.ld(B, A);
    a.ret();
}

/// Adds the value's fraction to DE and HL, or subtracts it.
fn combine(a: &mut Asm, adding: bool) {
    a.takes(DE | HL).returns(DE | HL | Carry);
    a.saving(BC, |a| {
        a.ld(BC, [VALUE]);
        if adding {
            a.add(HL, BC)
        } else {
            a.subtract(BC)
        }
        a.ex(DE, HL);
        a.ld(BC, [VALUE + 2]);
        a.set(7, B);
        if adding {
            a.adc(HL, BC)
        } else {
            a.sbc(HL, BC)
        }
        a.ex(DE, HL);
    });
    a.ret();
}

fn add_fraction(a: &mut Asm) {
    combine(a, true);
}

fn subtract_fraction(a: &mut Asm) {
    combine(a, false);
}

/// Gives the operands' signs, combined, in C and in the sign flag. Keeps A.
fn combine_signs(a: &mut Asm) {
    a.returns(C | Minus);
    a.saving(HL, |a| {
        a.ld(C, A);
        a.ld(A, [LEFT + SIGN_BYTE]);
        a.ld(HL, VALUE + SIGN_BYTE);
        a.xor([HL]);
        a.ld(L, A);
        a.ld(A, C);
        a.ld(C, L);
    });
    a.ret();
}

pub fn add_reals(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    // The operand with the lesser exponent is brought into line with the other.
    a.repeat(|a, order| {
        a.call(both_real);
        a.ld(A, C);
        a.sub(B);
        a.jump_if(NoCarry, order.done);
        a.call(swap_operands);
    });
    a.inc(B);
    a.dec(B);
    a.ret_if(Zero);
    a.ld(B, A);
    load_fraction(a, LEFT);
    a.call(align);
    a.call(combine_signs);
    a.ld(BC, [VALUE + SIGN_BYTE]);
    a.when(Plus, |a| {
        a.call(add_fraction);
        a.jp_if(NoCarry, pack);
        shift_right(a);
        a.inc(B);
        a.jp_if(NotZero, pack);
        a.jp(Fault::Overflow);
    });
    a.call(subtract_fraction);
    a.when(NoCarry, |a| {
        a.ld(BC, [LEFT + SIGN_BYTE]);
        a.jp(pack);
    });
    a.saving(BC, |a| {
        a.ld(B, A);
        for part in [Reg8::B, Reg8::L, Reg8::H, Reg8::E, Reg8::D] {
            a.ld(A, 0);
            if part == Reg8::B {
                a.sub(part)
            } else {
                a.sbc(A, part)
            }
            a.ld(part, A);
        }
        a.ld(A, B);
    });
    a.jp(pack);
}

/// Compares the left operand with the right, as `cp` would.
pub fn compare_reals(a: &mut Asm) {
    a.returns(Carry | Zero).clobbers(A | BC | DE | HL);
    a.call(both_real);
    a.test_pair(BC);
    a.ret_if(Zero);
    // Zero counts as positive, whatever its sign bit says.
    for (sign, exponent, operand) in [(Reg8::D, Reg8::B, LEFT), (Reg8::E, Reg8::C, VALUE)] {
        a.ld(A, exponent);
        a.or(A);
        a.when(NotZero, |a| a.ld(A, [operand + SIGN_BYTE]));
        a.and(0x80);
        a.ld(sign, A);
    }
    a.cp(D);
    a.ret_if(NotZero);
    a.or(A);
    a.ld(DE, LEFT + EXPONENT);
    a.ld(HL, VALUE + EXPONENT);
    a.when(NotZero, |a| a.ex(DE, HL));
    a.times(B, REAL, |a| {
        a.ld(A, [DE]);
        a.cp([HL]);
        a.ret_if(NotZero);
        a.dec(DE);
        a.dec(HL);
    });
    a.ret();
}

/// Takes the exponent in HL, which may be out of range, into B. If it is too small, the routine
/// returns with a value of zero.
fn check_exponent(a: &mut Asm, name: &str, operator: &'static dyn Routine) {
    a.bit(7, H);
    a.jp_if(NotZero, set_zero);
    a.inc(H);
    a.dec(H);
    a.jp_if(NotZero, near_limit(name, operator));
    a.ld(B, L);
    a.inc(B);
    a.dec(B);
    a.jp_if(Zero, set_zero);
}

/// A result whose exponent, in HL, is one too large may still fit once it is normalised. So this
/// routine halves the left operand, and doubles what `operator` then gives.
fn near_limit(name: &str, operator: &'static dyn Routine) -> Item {
    generated(format!("{name}_near_limit"), move |a| {
        a.takes(HL).clobbers(A | BC | DE | HL | IX);
        a.dec(H);
        a.test_pair(HL);
        a.jp_if(NotZero, Fault::Overflow);
        a.ld(HL, LEFT + EXPONENT);
        a.dec([HL]);
        a.call(operator);
        a.ld(HL, VALUE + EXPONENT);
        a.inc([HL]);
        a.ret_if(NotZero);
        a.jp(Fault::Overflow);
    })
}

pub fn multiply_reals(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.call(both_real);
    a.ld(HL, -i16::from(BIAS));
    for exponent in [Reg8::B, Reg8::C] {
        a.ld(A, exponent);
        a.or(A);
        a.jp_if(Zero, set_zero);
        a.call(index);
    }
    check_exponent(a, "multiply", &multiply_reals);
    a.call(combine_signs);
    a.ld(IX, LEFT);
    a.set(7, [IX + SIGN_BYTE]);
    a.ld(HL, 0);
    a.copy_pair(DE, HL);
    a.xor(A);
    a.saving(BC, |a| {
        for byte in 0..4 {
            a.ld(C, [IX + byte]);
            a.call(multiply_by_byte);
        }
    });
    a.jp(pack);
}

fn multiply_by_byte(a: &mut Asm) {
    a.takes(A | C | DE | HL).returns(A | DE | HL).clobbers(BC);
    a.times(B, 8, |a| {
        a.srl(C);
        a.call_if(Carry, add_fraction);
        shift_right(a);
    });
    a.ret();
}

pub fn divide_reals(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.call(both_real);
    a.ld(A, C);
    a.or(A);
    a.jp_if(Zero, Fault::DivisionByZero);
    a.ld(A, B);
    a.or(A);
    a.jp_if(Zero, set_zero);
    a.ld(HL, u16::from(BIAS) + 1);
    a.call(index);
    a.ld(B, 0);
    a.subtract(BC);
    check_exponent(a, "divide", &divide_reals);
    a.call(combine_signs);
    a.saving(BC, |a| {
        // The remainder has a top byte in A, and the quotient takes the left operand's place.
        load_fraction(a, LEFT);
        a.xor(A);
        a.ld(IX, LEFT);
        for byte in (0..5).rev() {
            a.call(divide_for_byte);
            a.ld([IX + byte], C);
        }
    });
    a.ld(A, [LEFT]);
    a.ld(HL, [LEFT + 1]);
    a.ld(DE, [LEFT + 3]);
    a.jp(pack);
}

fn divide_for_byte(a: &mut Asm) {
    a.takes(A | DE | HL).returns(A | C | DE | HL).clobbers(B);
    a.ld(C, 0);
    a.times(B, 8, |a| {
        a.call(subtract_fraction);
        a.sbc(A, 0);
        a.when(Carry, |a| {
            a.call(add_fraction);
            a.adc(A, 0);
        });
        a.ccf();
        a.rl(C);
        shift_left(a);
        a.rla();
    });
    a.ret();
}
