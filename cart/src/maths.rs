//! Multiplying, dividing and rolling dice.

use cpc464_asm::cpc::random;
use cpc464_asm::prelude::*;

ram! {
    /// The state of play's random numbers. The levels have their own.
    pub static DICE: u32;
}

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

/// Divides HL by C, rounding down.
pub fn divide(a: &mut Asm) {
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
pub fn roll(a: &mut Asm) {
    a.returns(A);
    a.push(BC);
    a.push(DE);
    a.push(HL);
    a.ld(HL, DICE);
    a.call(random::wide);
    a.pop(HL);
    a.pop(DE);
    a.pop(BC);
    a.ret();
}

/// Gives a random number below A.
pub fn roll_below(a: &mut Asm) {
    a.takes(A).returns(A);
    a.push(BC);
    a.push(DE);
    a.push(HL);
    a.ld(H, A);
    a.call(roll);
    a.ld(E, A);
    a.call(multiply);
    a.ld(A, H);
    a.pop(HL);
    a.pop(DE);
    a.pop(BC);
    a.ret();
}

/// Expands to a change of A, which is not above `most` afterwards.
pub(crate) fn at_most(a: &mut Asm, most: u8) {
    a.cp(most);
    a.when(NoCarry, |a| a.ld(A, most));
}

/// Expands to a look-up: HL becomes word A of `table`.
pub(crate) fn word_from(a: &mut Asm, table: impl Value) {
    a.ld(HL, table);
    a.call(crate::table::word_at);
}
