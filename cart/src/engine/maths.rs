//! Multiplying, dividing and rolling dice.

use cpc464_asm::cpc::random;
use cpc464_asm::prelude::*;

ram! {
    /// The state of play's random numbers. The levels have their own.
    pub static DICE: u32;
}

/// Gives H × E in HL.
pub(crate) fn multiply(a: &mut Asm) {
    a.takes(H | E).returns(HL).clobbers(B | D);
    a.ld(D, 0);
    a.ld(L, D);
    a.times(B, 8, |a| {
        a.add(HL, HL);
        a.when(Carry, |a| a.add(HL, DE));
    });
    a.ret();
}

/// Divides HL by C, rounding down.
pub(crate) fn divide(a: &mut Asm) {
    a.takes(HL | C).returns(HL).clobbers(A | B);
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

/// Gives a random byte in A.
pub(crate) fn roll(a: &mut Asm) {
    a.returns(A);
    a.saving(BC | DE | HL, |a| {
        a.ld(HL, DICE);
        a.call(random::wide);
    });
    a.ret();
}

/// Gives a random number below A.
pub(crate) fn roll_below(a: &mut Asm) {
    a.takes(A).returns(A);
    a.saving(BC | DE | HL, |a| {
        a.ld(H, A);
        a.call(roll);
        a.ld(E, A);
        a.call(multiply);
        a.ld(A, H);
    });
    a.ret();
}

/// In place: brings A down to `most` if it is more.
pub(crate) fn at_most(a: &mut Asm, most: u8) {
    a.cp(most);
    a.when(NoCarry, |a| a.ld(A, most));
}

/// In place: multiplies A by `factor`, a power of two.
#[track_caller]
pub(crate) fn scale(a: &mut Asm, factor: impl Into<usize>) {
    for _ in 0..exponent(factor.into()) {
        a.add(A, A);
    }
}

/// In place: multiplies HL by `factor`, a power of two.
#[track_caller]
pub(crate) fn scale_hl(a: &mut Asm, factor: impl Into<usize>) {
    for _ in 0..exponent(factor.into()) {
        a.add(HL, HL);
    }
}

/// In place: divides A by `divisor`, a power of two. The remainder comes round into the top bits.
#[track_caller]
pub(crate) fn rotate_down(a: &mut Asm, divisor: impl Into<usize>) {
    for _ in 0..exponent(divisor.into()) {
        a.rrca();
    }
}

/// In place: swaps the two halves of A.
#[track_caller]
pub(crate) fn swap_nibbles(a: &mut Asm) {
    rotate_down(a, 16u8);
}

#[track_caller]
fn exponent(power: usize) -> u32 {
    assert!(power.is_power_of_two(), "{power} is not a power of two");
    power.ilog2()
}
