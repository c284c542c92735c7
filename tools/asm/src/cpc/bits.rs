//! Arrays of bits. Each routine takes the array in DE and a bit's number in HL; bit 7 of the first
//! byte is number 0, so that an array reads as a mode 2 picture does.

use crate::prelude::*;

/// Sets Zero if the bit is 0.
pub fn get(a: &mut Asm) {
    a.takes(DE | HL).returns(Zero).clobbers(A | BC | HL).budget_us(32);
    find(a);
    a.and([HL]);
    a.ret();
}

/// Makes the bit 1.
pub fn set(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | HL).budget_us(40);
    find(a);
    a.or([HL]);
    a.ld([HL], A);
    a.ret();
}

/// Makes the bit 0.
pub fn clear(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | HL).budget_us(40);
    find(a);
    a.cpl();
    a.and([HL]);
    a.ld([HL], A);
    a.ret();
}

/// The mask of each bit in a byte, &80 first. It lies within one page.
pub fn masks(a: &mut Asm) {
    a.same_page();
    a.bytes([0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01]);
}

/// In place: points HL at the bit's byte, with its mask in A.
fn find(a: &mut Asm) {
    a.ld(C, L);
    a.ld(A, L);
    for _ in 0..3 {
        a.srl(H);
        a.rra();
    }
    a.ld(L, A);
    a.add(HL, DE);
    a.ld(A, C);
    a.and(7);
    a.add(A, low(masks));
    a.ld(C, A);
    a.ld(B, high(masks));
    a.ld(A, [BC]);
}
