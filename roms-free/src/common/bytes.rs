//! Arithmetic, and moving bytes and bits.

use cpc464_asm::cpc::firmware::{KL_LDDR, KL_LDIR};
use cpc464_asm::prelude::*;

use super::Idioms;

/// Compares HL with DE, as `cp` would.
pub fn compare(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry | Zero);
    a.saving(HL, |a| a.subtract(DE));
    a.ret();
}

/// Adds A to HL.
pub fn index(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.add(A, L);
    a.ld(L, A);
    a.ret_if(NoCarry);
    a.inc(H);
    a.ret();
}

/// The address of field A of the record at IX.
pub fn field(a: &mut Asm) {
    a.takes(A | IX).returns(HL).clobbers(A);
    a.copy_pair(HL, IX);
    a.jp(index);
}

/// Sets the B bytes at HL to zero, and moves past them.
pub fn zero(a: &mut Asm) {
    a.takes(B | HL).returns(HL).clobbers(B);
    a.count_down(B, |a| {
        a.ld([HL], 0);
        a.inc(HL);
    });
    a.ret();
}

/// Moves BC bytes of RAM from HL to DE. They may overlap, lie under a ROM, or be none.
pub fn move_bytes(a: &mut Asm) {
    a.takes(BC | DE | HL).clobbers(A | BC | DE | HL);
    a.test_pair(BC);
    a.ret_if(Zero);
    a.call(compare);
    a.jp_if(NoCarry, KL_LDIR);
    a.add(HL, BC);
    a.dec(HL);
    a.ex(DE, HL);
    a.add(HL, BC);
    a.dec(HL);
    a.ex(DE, HL);
    a.jp(KL_LDDR);
}

/// Gives the bits of mask C at HL the values that they have in A.
pub fn merge_bits(a: &mut Asm) {
    a.takes(A | C | HL).clobbers(A);
    a.xor([HL]);
    a.and(C);
    a.xor([HL]);
    a.ld([HL], A);
    a.ret();
}

/// Exchanges the B bytes at HL with those at DE.
pub fn swap_bytes(a: &mut Asm) {
    a.takes(B | DE | HL).clobbers(A | BC | DE | HL);
    a.count_down(B, |a| {
        a.ld(C, [HL]);
        a.ld(A, [DE]);
        a.ld([HL], A);
        a.ld(A, C);
        a.ld([DE], A);
        a.inc(HL);
        a.inc(DE);
    });
    a.ret();
}

/// The byte of the map at HL that has bit A, and that bit's mask.
pub fn bit_in_map(a: &mut Asm) {
    a.takes(A | HL).returns(A | HL);
    a.saving(BC, |a| {
        a.ld(B, A);
        for _ in 0..3 {
            a.srl(A);
        }
        a.call(index);
        a.ld(A, B);
        a.and(7);
        a.ld(B, A);
        a.inc(B);
        a.ld(A, 0x80);
        a.count_down(B, |a| a.rlca());
    });
    a.ret();
}

/// Makes HL its magnitude.
pub fn magnitude(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.bit(7, H);
    a.ret_if(Zero);
    a.fall_into(negate);
}

/// Negates HL.
pub fn negate(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.xor(A);
    a.sub(L);
    a.ld(L, A);
    a.sbc(A, A);
    a.sub(H);
    a.ld(H, A);
    a.ret();
}

/// Compares signed HL with DE, and gives the outcome as [`order`] does.
pub fn compare_signed(a: &mut Asm) {
    a.takes(DE | HL).returns(A | Carry | Zero);
    a.ld(A, H);
    a.xor(D);
    a.ld(A, D);
    a.when(Minus, |a| a.cp(H)).otherwise(|a| a.call(compare));
    a.fall_into(order);
}

/// Turns the flags of a comparison into -1, 0 or 1, and keeps them.
pub fn order(a: &mut Asm) {
    a.takes(Carry | Zero).returns(A | Carry | Zero);
    a.ld(A, 0);
    a.ret_if(Zero);
    a.fall_into(order_by_carry);
}

/// As [`order`], for things that differ.
pub fn order_by_carry(a: &mut Asm) {
    a.takes(Carry).returns(A | Carry | Zero);
    a.sbc(A, A);
    a.ret_if(Carry);
    a.inc(A);
    a.ret();
}
