//! Making tables, and looking things up in them.

use std::f64::consts::TAU;

use crate::prelude::*;

/// A table called `name`, within a page, whose byte number `n` is `value(n)`. The build fails if
/// one does not fit in a byte, signed or not.
pub fn of(name: &str, length: u16, value: impl Fn(u16) -> i32 + 'static) -> Item {
    generated(name, move |a| {
        a.same_page();
        (0..length).for_each(|n| a.db(value(n)));
    })
}

/// A table called `name` of one turn of a sine wave, as so many signed bytes.
pub fn sine(name: &str, length: u16, amplitude: i8) -> Item {
    let wave = move |n| (TAU * f64::from(n) / f64::from(length)).sin() * f64::from(amplitude);
    of(name, length, move |n| wave(n).round() as i32)
}

/// In place: HL becomes the address of byte A of `table`, which lies within a page. It changes A.
#[track_caller]
pub fn point_at(a: &mut Asm, table: impl Value) {
    let table = table.expr();
    a.add(A, low(&table));
    a.ld(L, A);
    a.ld(H, high(table));
}

/// In place: HL becomes the word that is A bytes into `table`, which lies within a page. It changes
/// A.
#[track_caller]
pub fn word_at_offset(a: &mut Asm, table: impl Value) {
    point_at(a, table);
    a.ld(A, [HL]);
    a.inc(L);
    a.ld(H, [HL]);
    a.ld(L, A);
}

/// In place: HL becomes word A of `table`, which may lie anywhere. It changes A.
#[track_caller]
pub fn word_from(a: &mut Asm, table: impl Value) {
    a.ld(HL, table);
    a.call(word_at);
}

/// Returns in HL word A, from 0 to 127, of the table at HL.
pub fn word_at(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.add(A, A);
    a.add(A, L);
    a.ld(L, A);
    a.when(Carry, |a| a.inc(H));
    a.load_pair(HL, [HL]);
    a.ret();
}

/// Returns in HL text A of those at HL, each of which ends in a 0.
pub fn text_at(a: &mut Asm) {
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
