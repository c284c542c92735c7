//! Storing, converting and comparing reals.
//!
//! A real is worked on with its fraction in DE and HL, eight more bits in A, its sign at the top of
//! C, its exponent in IY and its address in IX.

use crate::lower::prelude::*;

pub type Real = [u8; REAL_SIZE as usize];
pub(super) const REAL_SIZE: u16 = 5;
/// The exponent at which a fraction is a 32-bit integer.
const WHOLE: u8 = BIAS + 32;

/// Declares a routine that ends as the entries for reals do.
pub(super) fn outcome(a: &mut Asm) -> &mut Asm {
    a.returns(REAL_ADD.interface.contract.returns).clobbers(REAL_ADD.interface.contract.clobbers)
}

pub fn real_copy(a: &mut Asm) {
    a.implements(REAL_COPY);
    a.saving(BC | DE | HL, |a| {
        a.ex(DE, HL);
        a.ld(BC, REAL_SIZE);
        a.ldir();
    });
    a.scf();
    a.ret();
}

/// Gives the fraction and sign of the real at IX.
pub(super) fn load_fraction(a: &mut Asm) {
    a.takes(IX).returns(C | DE | HL);
    a.call(load_long);
    a.ld(C, D);
    a.set(7, D);
    a.ret();
}

pub(super) fn load_long(a: &mut Asm) {
    a.takes(IX).returns(DE | HL);
    a.load_pair(HL, [IX + 0]);
    a.load_pair(DE, [IX + 2]);
    a.ret();
}

/// Stores DE and HL at IX, and gives that address and carry.
pub(super) fn store_long(a: &mut Asm) {
    a.takes(DE | HL | IX).returns(HL | Carry);
    a.store_pair([IX + 0], HL);
    a.store_pair([IX + 2], DE);
    a.copy_pair(HL, IX);
    a.scf();
    a.ret();
}

pub fn real_from_integer(a: &mut Asm) {
    a.implements(REAL_FROM_INTEGER);
    a.copy_pair(IX, DE);
    // Most of the normalising is quicker done here.
    a.ld(IY, 0);
    a.ld(C, A);
    a.ld(A, WHOLE - 16);
    a.inc(H);
    a.dec(H);
    a.when(Zero, |a| {
        a.ld(H, L);
        a.ld(L, 0);
        a.sub(8);
    });
    a.repeat(|a, shifts| {
        a.inc(H);
        a.dec(H);
        a.jump_if(Zero, shifts.done);
        a.jump_if(Minus, shifts.done);
        a.add(HL, HL);
        a.dec(A);
    });
    a.ld(IYL, A);
    a.ld(A, C);
    a.ex(DE, HL);
    a.ld(HL, 0);
    a.fall_into(pack_exact);
}

/// As [`pack`], with the sign in A and no bits beyond the fraction.
pub(super) fn pack_exact(a: &mut Asm) {
    outcome(a).takes(A | DE | HL | IX | IY);
    a.ld(C, A);
    a.xor(A);
    a.fall_into(pack);
}

/// Normalises, rounds and stores a real.
pub(super) fn pack(a: &mut Asm) {
    outcome(a).takes(A | C | DE | HL | IX | IY);
    a.ld(B, A);
    for part in [Reg8::D, Reg8::E, Reg8::H, Reg8::L] {
        a.or(part);
    }
    a.jp_if(Zero, give_zero);
    a.ld(A, B);
    a.repeat(|a, shifts| {
        a.bit(7, D);
        a.jump_if(NotZero, shifts.done);
        a.inc(D);
        a.dec(D);
        a.when(Zero, |a| {
            for [to, from] in [Reg8::D, Reg8::E, Reg8::H, Reg8::L, Reg8::A].array_windows() {
                a.ld(*to, *from);
            }
            a.xor(A);
            a.saving(BC, |a| {
                a.ld(BC, -8);
                a.add(IY, BC);
            });
            a.jump(shifts.again);
        });
        a.add(A, A);
        shift_left(a);
        a.dec(IY);
    });
    a.add(A, A);
    a.when(Carry, |a| {
        a.call(increment);
        a.when(Zero, |a| a.inc(IY));
    });
    a.sla(D);
    a.ld(A, C);
    a.rla();
    a.rr(D);
    a.call(store_long);
    a.copy_pair(DE, IY);
    a.ld([IX + EXPONENT], E);
    a.dec(DE);
    a.bit(7, D);
    a.jp_if(NotZero, give_zero);
    a.inc(DE);
    a.ld(A, D);
    a.cp(1);
    a.ret_if(Carry);
    a.fall_into(give_largest);
}

/// The result of an overflow: the largest real, with the sign in C.
pub(super) fn give_largest(a: &mut Asm) {
    outcome(a).takes(C | IX);
    a.ld(HL, 0xFFFF);
    a.ld(E, L);
    a.ld([IX + EXPONENT], L);
    a.ld(A, C);
    a.or(0x7F);
    a.ld(D, A);
    a.call(store_long);
    a.and(1);
    a.ret();
}

pub(super) fn give_zero(a: &mut Asm) {
    outcome(a).takes(IX);
    a.ld(HL, 0);
    a.copy_pair(DE, HL);
    a.ld([IX + EXPONENT], L);
    a.call(store_long);
    a.fall_into(give_success);
}

pub(super) fn give_success(a: &mut Asm) {
    a.returns(Carry | Zero | Minus).clobbers(A);
    a.xor(A);
    a.scf();
    a.ret();
}

pub fn real_from_long(a: &mut Asm) {
    a.implements(REAL_FROM_LONG);
    a.copy_pair(IX, HL);
    a.call(load_long);
    a.ld(IY, WHOLE);
    a.jp(pack_exact);
}

pub fn real_from_five_bytes(a: &mut Asm) {
    a.implements(REAL_FROM_FIVE_BYTES);
    a.copy_pair(IX, HL);
    a.call(load_long);
    a.ld(C, A);
    a.ld(A, [IX - 1]);
    a.ld(IY, WHOLE + 8);
    a.jp(pack);
}

/// Adds one to DE and HL, and gives Z if they wrap.
fn increment(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL | Zero);
    for part in [Reg8::L, Reg8::H, Reg8::E] {
        a.inc(part);
        a.ret_if(NotZero);
    }
    a.inc(D);
    a.ret();
}

pub(super) fn shift_left(a: &mut Asm) {
    a.adc(HL, HL);
    a.rl(E);
    a.rl(D);
}

pub(super) fn shift_right(a: &mut Asm) {
    for part in [Reg8::D, Reg8::E, Reg8::H, Reg8::L] {
        a.rr(part);
    }
    a.rra();
}

/// Gives the fraction and sign of the real at IX, as they would be at exponent A, which is no less
/// than its own. The last bit of A stays set if any one has been lost.
pub(super) fn align(a: &mut Asm) {
    a.takes(A | IX).returns(A | C | DE | HL).clobbers(B);
    a.call(load_fraction);
    a.ld(B, [IX + EXPONENT]);
    a.inc(B);
    a.dec(B);
    a.when(Zero, |a| {
        a.xor(A);
        for part in [Reg8::D, Reg8::E, Reg8::H, Reg8::L] {
            a.ld(part, A);
        }
        a.ret();
    });
    a.sub(B);
    a.saving(BC, |a| {
        a.ld(C, 0);
        a.repeat(|a, bytes| {
            a.ld(B, A);
            a.sub(8);
            a.jump_if(Carry, bytes.done);
            a.inc(C);
            a.dec(C);
            a.ld(C, L);
            a.when(NotZero, |a| a.set(0, C));
            a.ld(L, H);
            a.ld(H, E);
            a.ld(E, D);
            a.ld(D, 0);
        });
        a.ld(A, C);
        a.inc(B);
        a.dec(B);
        a.when(NotZero, |a| {
            a.count_down(B, |a| {
                a.srl(D);
                for part in [Reg8::E, Reg8::H, Reg8::L] {
                    a.rr(part);
                }
                a.rra();
                a.when(Carry, |a| a.or(1));
            });
        });
    });
    a.ret();
}

/// Gives carry, a real's magnitude as an integer in DE and HL, what is left over in A, and its sign
/// in B. Gives no carry, and keeps HL, if it is too large.
pub(super) fn split(a: &mut Asm) {
    a.takes(HL).returns(Carry | HL | IX).may_return(A | B | DE).clobbers(C);
    a.copy_pair(IX, HL);
    a.ld(A, WHOLE);
    a.cp([IX + EXPONENT]);
    a.ccf();
    a.ret_if(NoCarry);
    a.call(align);
    a.ld(B, C);
    a.scf();
    a.ret();
}

pub fn real_to_integer(a: &mut Asm) {
    a.implements(REAL_TO_INTEGER).copy_pair(IX, HL);
    // From a half to 32767, the top half of the fraction is enough.
    a.ld(A, WHOLE - 17);
    a.sub([IX + EXPONENT]);
    a.cp(16);
    a.when(Carry, |a| {
        a.load_pair(HL, [IX + 2]);
        a.ld(C, H);
        a.set(7, H);
        a.cp(8);
        a.when(NoCarry, |a| {
            a.ld(L, H);
            a.ld(H, 0);
            a.and(7);
        });
        a.inc(A);
        a.ld(B, A);
        a.count_down(B, |a| {
            a.srl(H);
            a.rr(L);
        });
        a.when(Carry, |a| a.inc(HL));
        a.ld(A, C);
        a.scf();
        a.ret();
    });
    a.call(split);
    a.ret_if(NoCarry);
    a.add(A, A);
    a.call_if(Carry, increment);
    a.test_pair(DE);
    a.cp(1);
    a.ld(A, B);
    a.ret();
}

pub fn real_round(a: &mut Asm) {
    a.implements(REAL_ROUND).call(split);
    a.ret_if(NoCarry);
    a.add(A, A);
    a.call_if(Carry, increment);
    a.jp(store_long);
}

pub fn real_fix(a: &mut Asm) {
    a.implements(REAL_FIX).call(split);
    a.ret_if(NoCarry);
    a.jp(store_long);
}

pub fn real_floor(a: &mut Asm) {
    a.implements(REAL_FLOOR).call(split);
    a.ret_if(NoCarry);
    a.neg();
    a.sbc(A, A);
    a.and(B);
    a.call_if(Minus, increment);
    a.jp(store_long);
}

pub fn real_sign(a: &mut Asm) {
    a.implements(REAL_SIGN);
    a.copy_pair(IX, HL);
    a.ld(A, [IX + EXPONENT]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(A, [IX + SIGN_BYTE]);
    a.add(A, A);
    a.jp(order_by_carry);
}

pub fn real_negate(a: &mut Asm) {
    a.implements(REAL_NEGATE);
    a.copy_pair(IX, HL);
    a.ld(A, [IX + SIGN_BYTE]);
    a.xor(0x80);
    a.ld([IX + SIGN_BYTE], A);
    a.ret();
}

pub fn real_compare(a: &mut Asm) {
    a.implements(REAL_COMPARE);
    a.ex(DE, HL);
    a.call(real_sign);
    a.ex(DE, HL);
    a.inc(A);
    a.ld(B, A);
    a.call(real_sign);
    a.inc(A);
    a.cp(B);
    a.jp_if(NotZero, order_by_carry);
    a.dec(A);
    a.ret_if(Zero);
    a.saving(DE | HL, |a| {
        a.when(Plus, |a| a.ex(DE, HL));
        a.ld(BC, REAL_SIZE);
        for _ in 0..2 {
            a.ex(DE, HL);
            a.add(HL, BC);
        }
        a.block(|a, known| {
            a.count_down(C, |a| {
                a.dec(DE);
                a.dec(HL);
                a.ld(A, [DE]);
                a.cp([HL]);
                a.jump_if(NotZero, known);
            });
        });
    });
    a.jp(order);
}

pub fn real_scale_by_two(a: &mut Asm) {
    a.implements(REAL_SCALE_BY_TWO);
    a.ld(E, A);
    a.add(A, A);
    a.sbc(A, A);
    a.ld(D, A);
    a.fall_into(scale_by_two);
}

/// Adds DE to the exponent.
pub(super) fn scale_by_two(a: &mut Asm) {
    outcome(a).takes(DE | HL).call(real_sign);
    a.jp_if(Zero, give_success);
    a.copy_pair(IX, HL);
    a.ld(L, [IX + EXPONENT]);
    a.ld(H, 0);
    a.add(HL, DE);
    a.copy_pair(IY, HL);
    a.call(load_fraction);
    a.xor(A);
    a.jp(pack);
}
