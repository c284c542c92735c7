//! The keyboard and joysticks. A key's bit is 0 while it is down.

use super::bits;
use super::ports::{PORT_A_IN, PORT_A_OUT, PPI_A, PPI_C, PPI_CONTROL, PSG_READ, PSG_SELECT, send};
use super::psg;
use crate::prelude::*;

ram! {
    /// The matrix as [`scan`] last read it, a byte a line.
    pub static KEYS: [u8; Key::LINES] where same_page();
}

/// Reads the whole matrix into [`KEYS`].
pub fn scan(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).budget_us(170);
    a.ld(HL, KEYS);
    read_matrix(a);
}

/// Reads the whole matrix into the ten bytes at HL.
pub fn scan_to(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    read_matrix(a);
}

fn read_matrix(a: &mut Asm) {
    send(a, PPI_A, psg::KEYBOARD);
    a.ld(E, B);
    send(a, PPI_C, PSG_SELECT);
    a.ld(D, B);
    a.xor(A);
    a.out([C], A);
    send(a, PPI_CONTROL, PORT_A_IN);
    a.ld(C, PSG_READ);
    for line in 0..Key::LINES {
        if line > 0 {
            a.inc(C);
        }
        a.ld(B, D);
        a.out([C], C);
        a.ld(B, E);
        a.ini();
    }
    a.ld(B, D);
    a.out([C], A);
    send(a, PPI_CONTROL, PORT_A_OUT);
    a.ret();
}

/// In place: sets Zero if `key` was down at the last [`scan`]. It changes A.
#[track_caller]
pub fn test(a: &mut Asm, key: Key) {
    a.ld(A, [KEYS + key.line()]);
    a.and(key.mask());
}

/// Sets Zero if the key whose [`Key::number`] is in A was down at the last [`scan`].
pub fn is_down(a: &mut Asm) {
    a.takes(A).returns(Zero).clobbers(A | BC | DE | HL);
    // A bit map counts from bit 7, and the matrix from bit 0.
    a.xor(7);
    a.ld(L, A);
    a.ld(H, 0);
    a.ld(DE, KEYS);
    a.jp(bits::get);
}

/// Sets Carry if any key was down at the last [`scan`], with the lowest such [`Key::number`] in A.
pub fn first_down(a: &mut Asm) {
    a.returns(Carry).may_return(A).clobbers(BC | HL);
    a.ld(HL, KEYS);
    a.ld(C, -1);
    a.times(B, Key::LINES, |a| {
        a.ld(A, [HL]);
        a.xor(0xFF);
        a.when(NotZero, |a| {
            a.repeat_until(Carry, |a| {
                a.bound(1..=8);
                a.inc(C);
                a.rrca();
            });
            a.ld(A, C);
            a.ret();
        });
        a.ld(A, C);
        a.add(A, 8);
        a.ld(C, A);
        a.inc(L);
    });
    a.or(A);
    a.ret();
}
