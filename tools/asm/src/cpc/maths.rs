//! Multiplying and dividing. All numbers are unsigned.

use crate::prelude::*;

/// Gives H × E in HL.
pub fn multiply(a: &mut Asm) {
    a.takes(H | E).returns(HL).clobbers(B | D);
    a.ld(D, 0);
    a.ld(L, D);
    a.times(B, 8, |a| {
        a.add(HL, HL);
        a.when(Carry, |a| a.add(HL, DE));
    });
    a.ret();
}

/// Gives the low word of A × DE in HL.
pub fn multiply_word(a: &mut Asm) {
    a.takes(A | DE).returns(HL).clobbers(A | B);
    a.ld(HL, 0);
    a.times(B, 8, |a| {
        a.add(HL, HL);
        a.add(A, A);
        a.when(Carry, |a| a.add(HL, DE));
    });
    a.ret();
}

/// Divides HL by C, rounding down, and gives the remainder in A.
pub fn divide(a: &mut Asm) {
    a.takes(HL | C).returns(A | HL).clobbers(B);
    a.xor(A);
    a.times(B, 16, |a| {
        a.add(HL, HL);
        a.rla();
        a.block(|a, too_small| {
            let fits = a.label("fits");
            a.jump_if(Carry, fits);
            a.cp(C);
            a.jump_if(Carry, too_small);
            a.place(fits);
            a.sub(C);
            a.inc(L);
        });
    });
    a.ret();
}

/// Divides HL by DE, rounding down, and gives the remainder in DE.
pub fn divide_words(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | BC);
    a.ld(A, H);
    a.ld(C, L);
    a.ld(HL, 0);
    a.times(B, 16, |a| {
        a.sla(C);
        a.rla();
        // The remainder is no more than the bits that have been shifted in, so no carry is left.
        a.adc(HL, HL);
        a.sbc(HL, DE);
        a.when(Carry, |a| a.add(HL, DE)).otherwise(|a| a.inc(C));
    });
    a.ex(DE, HL);
    a.ld(H, A);
    a.ld(L, C);
    a.ret();
}

/// In place: brings A down to `most` if it is more.
pub fn at_most(a: &mut Asm, most: u8) {
    a.cp(most);
    a.when(NoCarry, |a| a.ld(A, most));
}

/// In place: multiplies A by `factor`, a power of two.
#[track_caller]
pub fn scale(a: &mut Asm, factor: impl Into<usize>) {
    for _ in 0..exponent(factor.into()) {
        a.add(A, A);
    }
}

/// In place: multiplies HL by `factor`, a power of two.
#[track_caller]
pub fn scale_hl(a: &mut Asm, factor: impl Into<usize>) {
    for _ in 0..exponent(factor.into()) {
        a.add(HL, HL);
    }
}

/// In place: divides A by `divisor`, a power of two. The remainder comes round into the top bits.
#[track_caller]
pub fn rotate_down(a: &mut Asm, divisor: impl Into<usize>) {
    for _ in 0..exponent(divisor.into()) {
        a.rrca();
    }
}

/// In place: swaps the two halves of A.
#[track_caller]
pub fn swap_nibbles(a: &mut Asm) {
    rotate_down(a, 16u8);
}

#[track_caller]
fn exponent(power: usize) -> u32 {
    assert!(power.is_power_of_two(), "{power} is not a power of two");
    power.ilog2()
}
