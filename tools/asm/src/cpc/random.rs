//! Two linear congruential generators. Any state is a good seed for either.

use super::maths::multiply;
use crate::prelude::*;

ram! {
    /// The state of [`byte`].
    pub static BYTE_STATE: u8;
    /// The state of [`roll`].
    pub static DICE: u32;
}

/// Gives in A the next of `x = 5x + 1 mod 256`.
///
/// It repeats after 256 calls and its low bits much sooner, so it is for cosmetic choices.
pub fn byte(a: &mut Asm) {
    a.returns(A).clobbers(B).budget_us(20);
    a.ld(A, [BYTE_STATE]);
    a.ld(B, A);
    a.add(A, A);
    a.add(A, A);
    a.add(A, B);
    a.inc(A);
    a.ld([BYTE_STATE], A);
    a.ret();
}

/// Steps the four bytes at HL, low byte first, by `x = 261x + 1 mod 2³²`, and gives the top byte in
/// A and the next in C. Each use of chance can so have a state of its own.
///
/// The multiplier is cheap, being 256 + 5, and its fourth power is close to the modulus, which
/// spreads short runs of results evenly. States that differ only in their low bytes need four
/// steps to part.
pub fn wide(a: &mut Asm) {
    a.takes(HL).returns(A | C).clobbers(B | DE | HL).budget_us(90);
    for byte in [Reg8::C, Reg8::B, Reg8::E] {
        a.ld(byte, [HL]);
        a.inc(HL);
    }
    a.ld(D, [HL]);
    a.push(HL);
    a.push(DE);
    a.ld(A, E);
    // DE:HL = 4x + 1
    a.ld(H, B);
    a.ld(L, C);
    for _ in 0..2 {
        a.add(HL, HL);
        a.rl(E);
        a.rl(D);
    }
    a.inc(L);
    // HL:DE = 5x + 1
    a.add(HL, BC);
    a.ex([SP], HL);
    a.adc(HL, DE);
    a.pop(DE);
    // 256x is the three bytes A, B, C, a place higher.
    a.add(A, H);
    a.ld(H, A);
    a.ld(A, D);
    a.add(A, C);
    a.ld(D, A);
    a.ld(A, L);
    a.adc(A, B);
    a.ld(C, A);
    a.ld(A, H);
    a.adc(A, 0);
    a.pop(HL);
    for byte in [Reg8::A, Reg8::C, Reg8::D] {
        a.ld([HL], byte);
        a.dec(HL);
    }
    a.ld([HL], E);
    a.ret();
}

/// Gives a random byte in A, by stepping [`DICE`] with [`wide`].
pub fn roll(a: &mut Asm) {
    a.returns(A);
    a.saving(BC | DE | HL, |a| {
        a.ld(HL, DICE);
        a.call(wide);
    });
    a.ret();
}

/// Gives a random number below A, from [`roll`].
pub fn roll_below(a: &mut Asm) {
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
