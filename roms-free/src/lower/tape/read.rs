//! Reading a record. Its speed is learnt from its leader, and each bit is timed over both of its
//! pulses, so that neither the polarity nor the symmetry of the signal matters.
//!
//! C holds the last level in its top bit, E counts time in turns of the polling loop, and D is the
//! time of a leader's bit or, after it, the time that divides a zero from a one.

use super::*;
use crate::lower::kernel::paging::read_ram;

/// The turns of the polling loop that pass between timing one bit and starting on the next.
const OVERHEAD: u8 = 5;
/// What the CRC comes to once it has taken in its own inverse.
const GOOD_CRC: u16 = 0x1D0F;

ram! {
    /// Whether the record is compared with memory, not read into it.
    static CHECKING: bool;
    static SEGMENT_LEFT: u8;
}

pub fn cas_check(a: &mut Asm) {
    a.implements(CAS_CHECK);
    a.ld(B, true);
    a.jp(transfer);
}

pub fn cas_read(a: &mut Asm) {
    a.implements(CAS_READ);
    a.ld(B, false);
    a.fall_into(transfer);
}

fn transfer(a: &mut Asm) {
    a.takes(A | B | DE | HL).returns(Carry).may_return(A).clobbers(BC | DE | HL | IX);
    a.saving(AF, |a| {
        a.ld(A, B);
        a.ld([CHECKING], A);
    });
    a.call(begin_record);
    a.ld(C, 0);
    a.call(find_record);
    a.call_if(Carry, read_segments);
    a.jp(end_record);
}

/// Adds the time until the level changes to E. Gives Z if E overflows first.
fn time_pulse(a: &mut Asm) {
    a.takes(C | E).returns(C | E | Zero).clobbers(A);
    a.repeat_while(Plus, |a| {
        a.inc(E);
        a.ret_if(Zero);
        a.ld(A, high(PPI_B));
        a.in_(A, [0xFF]);
        a.xor(C);
    });
    a.ld(A, C);
    a.cpl();
    a.ld(C, A);
    a.ret();
}

fn time_bit(a: &mut Asm) {
    a.ld(E, OVERHEAD);
    a.call(time_pulse);
    a.call_if(NotZero, time_pulse);
}

/// Puts three quarters of D in A.
fn three_quarters(a: &mut Asm) {
    a.ld(A, D);
    a.srl(A);
    a.add(A, D);
    a.rra();
}

/// Listens until a leader ends in the wanted sync byte. Gives no carry if Esc comes first.
fn find_record(a: &mut Asm) {
    a.takes(C).returns(Carry | A | C).may_return(D).clobbers(B | E | HL);
    a.ld(E, 0);
    a.repeat(|a, search| {
        // A leader is 256 bits or more, each within a quarter of their running mean.
        a.ld(D, E);
        a.times(B, 256, |a| {
            return_on_escape(a);
            time_bit(a);
            a.jump_if(Zero, search.again);
            a.ld(A, E);
            a.sub(D);
            a.when(Carry, |a| a.neg());
            for _ in 0..2 {
                a.add(A, A);
                a.jump_if(Carry, search.again);
            }
            a.cp(D);
            a.jump_if(NoCarry, search.again);
            a.ld(A, D);
            a.add(A, E);
            a.rra();
            a.ld(D, A);
        });
        // It ends with a zero bit, whose pulses are half as long.
        three_quarters(a);
        a.ld(D, A);
        a.repeat_while(NoCarry, |a| {
            return_on_escape(a);
            a.ld(L, E);
            a.ld(E, OVERHEAD / 2);
            a.call(time_pulse);
            a.jump_if(Zero, search.again);
            a.ld(A, E);
            a.cp(D);
            a.jump_if(NoCarry, search.again);
            a.add(A, A);
            a.when(Carry, |a| a.ld(A, D));
            a.cp(D);
        });
        // On some tapes the first of them is nearly as long as the leader's, so this was the second.
        a.ld(A, D);
        for _ in 0..3 {
            a.srl(A);
        }
        a.add(A, E);
        a.add(A, L);
        a.when(Carry, |a| a.ld(A, D));
        a.cp(D);
        a.call_if(NoCarry, time_pulse);
        a.ld(HL, 0);
        a.call(read_byte);
        a.jump_if(NoCarry, search.again);
        a.ld(A, [SYNC]);
        a.cp(B);
        a.scf();
        a.ret_if(Zero);
    });
}

/// Reads a byte into B and into the CRC in HL. Gives no carry and [`LONG_BIT`] if the signal stops.
fn read_byte(a: &mut Asm) {
    a.takes(C | D | HL).returns(BC | E | HL | Carry).may_return(A);
    // The 1 comes out of the top when the byte is full.
    a.ld(B, 1);
    a.repeat_until(Carry, |a| {
        time_bit(a);
        a.when(Zero, |a| {
            a.ld(A, LONG_BIT);
            a.or(A);
            a.ret();
        });
        a.ld(A, D);
        a.cp(E);
        a.sbc(A, A);
        a.rl(B);
        a.saving(AF, shift_crc);
    });
    a.ret();
}

fn read_segments(a: &mut Asm) {
    a.takes(C | D | IX).returns(Carry).may_return(A).clobbers(BC | E | HL | IX);
    a.forever(|a| {
        a.ld(HL, 0xFFFF);
        a.xor(A);
        a.repeat_until(Zero, |a| {
            a.ld([SEGMENT_LEFT], A);
            a.call(read_byte);
            a.ret_if(NoCarry);
            count_byte(a);
            a.when(NotZero, |a| {
                a.ld(A, [CHECKING]);
                a.or(A);
                a.when(Zero, |a| a.ld([IX + 0], B)).otherwise(|a| {
                    a.saving(HL, |a| {
                        a.copy_pair(HL, IX);
                        a.call(read_ram);
                    });
                    a.xor(B);
                    a.ld(A, DIFFERENT);
                    a.ret_if(NotZero);
                });
                a.inc(IX);
            });
            a.ld(A, [SEGMENT_LEFT]);
            a.dec(A);
        });
        for _ in 0..2 {
            a.call(read_byte);
            a.ret_if(NoCarry);
        }
        a.ld(A, H);
        a.xor(high(GOOD_CRC));
        a.ld(H, A);
        a.ld(A, L);
        a.xor(low(GOOD_CRC));
        a.or(H);
        a.ld(A, BAD_CRC);
        a.ret_if(NotZero);
        a.ld(HL, [REMAINING]);
        a.test_pair(HL);
        a.scf();
        a.ret_if(Zero);
        return_on_escape(a);
    });
}
