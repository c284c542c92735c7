//! Random numbers. The rule and its constants were fitted to the numbers that a 464 gives, so that
//! a program with a fixed seed plays alike.

use super::real::*;
use crate::lower::prelude::*;

/// Both the low word's multiplier and its increment, and the high word's increment.
const LOW: u16 = 0x8965;
const HIGH: u16 = 0x6C07;

ram! {
    static SEED: u32;
}

pub fn random_reset(a: &mut Asm) {
    a.implements(RANDOM_RESET);
    for (offset, word) in [(0, HIGH), (2, LOW)] {
        a.ld(HL, word);
        a.ld([SEED + offset], HL);
    }
    a.ret();
}

pub fn random_seed(a: &mut Asm) {
    a.implements(RANDOM_SEED).call(real_sign);
    a.ex(DE, HL);
    a.saving(AF, |a| a.call(random_reset));
    a.ret_if(Zero);
    a.ld(HL, SEED);
    a.times(B, SEED.size(), |a| {
        a.ld(A, [DE]);
        a.xor([HL]);
        a.ld([HL], A);
        a.inc(DE);
        a.inc(HL);
    });
    a.ret();
}

/// Gives BC times DE, plus HL, with the high word in HL and the low in DE.
fn multiply_and_add(a: &mut Asm) {
    a.takes(BC | DE | HL).returns(DE | HL).clobbers(A);
    a.times(A, 16, |a| {
        a.or(A);
        a.bit(0, E);
        a.when(NotZero, |a| a.add(HL, BC));
        for part in [Reg8::H, Reg8::L, Reg8::D, Reg8::E] {
            a.rr(part);
        }
    });
    a.ret();
}

pub fn random_next(a: &mut Asm) {
    a.implements(RANDOM_NEXT);
    a.saving(HL, |a| {
        a.ld(BC, LOW);
        a.copy_pair(HL, BC);
        a.ld(DE, [SEED]);
        a.call(multiply_and_add);
        a.ld([SEED], DE);
        a.ld(DE, HIGH);
        a.add(HL, DE);
        a.ld(BC, LOW + HIGH);
        a.ld(DE, [SEED + 2]);
        a.call(multiply_and_add);
        a.ld([SEED + 2], DE);
    });
    a.fall_into(random_last);
}

pub fn random_last(a: &mut Asm) {
    a.implements(RANDOM_LAST);
    a.copy_pair(IX, HL);
    a.ld(HL, [SEED]);
    a.ld(DE, [SEED + 2]);
    a.ld(IY, BIAS);
    a.xor(A);
    a.jp(pack_exact);
}
