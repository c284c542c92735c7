//! Looking things up in tables.

use cpc464_asm::prelude::*;

/// In place: HL becomes the address of byte A of `table`, which lies within a page. It changes A.
#[track_caller]
pub(crate) fn point_at(a: &mut Asm, table: impl Value + Copy) {
    a.add(A, low(table));
    a.ld(L, A);
    a.ld(H, high(table));
}

/// In place: HL becomes the word that is A bytes into `table`, which lies within a page. It changes
/// A.
#[track_caller]
pub(crate) fn word_at_offset(a: &mut Asm, table: impl Value + Copy) {
    point_at(a, table);
    a.ld(A, [HL]);
    a.inc(L);
    a.ld(H, [HL]);
    a.ld(L, A);
}

/// In place: HL becomes word A of `table`, which may lie anywhere. It changes A.
#[track_caller]
pub(crate) fn word_from(a: &mut Asm, table: impl Value) {
    a.ld(HL, table);
    a.call(word_at);
}

/// Returns in HL word A, from 0 to 127, of the table at HL.
pub(crate) fn word_at(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.add(A, A);
    a.add(A, L);
    a.ld(L, A);
    a.when(Carry, |a| a.inc(H));
    a.load_pair(HL, [HL]);
    a.ret();
}

/// Returns in HL text A of those at HL, each of which ends in a 0.
pub(crate) fn text_at(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.sub(1);
        a.ret_if(Carry);
        a.saving(AF, |a| {
            a.repeat_until(Zero, |a| {
                a.ld(A, [HL]);
                a.inc(HL);
                a.or(A);
            });
        });
    });
}
