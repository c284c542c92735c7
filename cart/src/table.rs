//! Looking things up in tables.

use cpc464_asm::prelude::*;

/// Returns in HL word A, from 0 to 127, of the table at HL.
pub fn word_at(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.add(A, A);
    a.add(A, L);
    a.ld(L, A);
    a.when(Carry, |a| a.inc(H));
    a.ld(A, [HL]);
    a.inc(HL);
    a.ld(H, [HL]);
    a.ld(L, A);
    a.ret();
}

/// Returns in HL text A of those at HL, each of which ends in a 0.
pub fn text_at(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.sub(1);
        a.ret_if(Carry);
        a.push(AF);
        a.repeat_until(Zero, |a| {
            a.ld(A, [HL]);
            a.inc(HL);
            a.or(A);
        });
        a.pop(AF);
    });
}
