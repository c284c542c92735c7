//! The generator's own random numbers, which nothing that happens in play can disturb.

use cpc464_asm::cpc::random;
use cpc464_asm::prelude::*;

/// The rolls that it takes for seeds that are close to give unrelated numbers.
const WARM_UP: u8 = 6;

ram! {
    static LEVEL_DICE: u32;
}

/// What a rolled byte is below, so many times in a hundred.
pub(super) const fn percent(chance: u16) -> u8 {
    ((chance * 256 + 50) / 100) as u8
}

/// Sets the dice for depth A of the run whose seed is HL.
pub(super) fn seed(a: &mut Asm) {
    a.takes(A | HL).clobbers(A | B | HL);
    a.ld([LEVEL_DICE], A);
    a.ld([LEVEL_DICE + 1], HL);
    a.ld([LEVEL_DICE + 3], A);
    a.times(B, WARM_UP, |a| a.call(roll));
    a.ret();
}

/// Two random bytes.
pub(super) fn roll(a: &mut Asm) {
    a.returns(A | L).clobbers(H);
    a.saving(BC | DE, |a| {
        a.ld(HL, LEVEL_DICE);
        a.call(random::wide);
        a.ld(L, C);
    });
    a.ret();
}

/// The address of a third byte of the last roll. It is less random than the other two, and serves
/// where it has little weight.
pub(super) fn spare_byte() -> Expr {
    LEVEL_DICE + 1
}

/// A random number below A, which is small and not 0.
pub(super) fn below(a: &mut Asm) {
    a.takes(A).returns(A).clobbers(HL);
    a.saving(BC, |a| {
        a.ld(B, A);
        a.call(roll);
        a.ld(C, A);
        a.xor(A);
        a.ld(H, A);
        a.count_down(B, |a| {
            a.add(A, C);
            a.when(Carry, |a| a.inc(H));
        });
        a.ld(A, H);
    });
    a.ret();
}
