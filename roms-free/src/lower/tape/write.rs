//! Writing a record.
//!
//! Each pulse is waited out before the edge that ends it, less the time that the code has already
//! spent since the last edge. That time is in E, in the 4 µs turns of the waiting loop.

use super::*;
use crate::lower::kernel::paging::read_ram;

const LEADER_BYTES: u16 = 256;
const TRAILER_BYTES: u8 = 4;
/// Commands that clear and set the bit of port C that goes to the tape.
const LEVELS: [u8; 2] = [0x0A, 0x0B];

/// Turns spent between the edges of one bit, between bits, between bytes, and in fetching a byte.
const WITHIN_BIT: u8 = 4;
const BETWEEN_BITS: u8 = 12;
const BETWEEN_BYTES: u8 = 17;
const FETCHING: u8 = 32;

ram! {
    /// The turns in one pulse of a zero bit.
    static ZERO_PULSE: u8;
}

/// Precompensation, which makes up for the tape's blurring at speed, is not applied.
pub fn cas_set_speed(a: &mut Asm) {
    a.implements(CAS_SET_SPEED);
    a.inc(HL);
    for _ in 0..2 {
        a.srl(H);
        a.rr(L);
    }
    a.ld(A, L);
    a.ld([ZERO_PULSE], A);
    a.ret();
}

pub fn cas_write(a: &mut Asm) {
    a.implements(CAS_WRITE);
    a.ld(B, A);
    a.call(cas_start_motor);
    a.saving(AF, |a| {
        a.ld(A, B);
        a.call(begin_record);
    });
    a.ld([PORT_BEFORE], A);
    a.call(write_record);
    a.jp(end_record);
}

fn write_record(a: &mut Asm) {
    a.takes(IX).returns(Carry).may_return(A).clobbers(BC | DE | HL | IX);
    a.ld(HL, 0);
    a.times(C, LEADER_BYTES, |a| {
        return_on_escape(a);
        a.ld(A, 0xFF);
        write_at_once(a);
    });
    a.or(A);
    a.ld(E, BETWEEN_BITS);
    a.call(write_bit);
    a.ld(A, [SYNC]);
    write_at_once(a);
    a.repeat_until(Zero, |a| {
        a.ld(HL, 0xFFFF);
        a.times(C, 256, |a| {
            count_byte(a);
            a.when(NotZero, |a| {
                a.saving(HL, |a| {
                    a.copy_pair(HL, IX);
                    a.call(read_ram);
                });
                a.inc(IX);
                a.ld(E, FETCHING);
            })
            .otherwise(|a| a.ld(E, BETWEEN_BYTES + 3));
            a.call(write_byte);
        });
        a.ld(C, L);
        for half in [Reg8::H, Reg8::C] {
            a.ld(A, half);
            a.cpl();
            write_at_once(a);
        }
        return_on_escape(a);
        a.ld(HL, [REMAINING]);
        a.test_pair(HL);
    });
    a.times(C, TRAILER_BYTES, |a| {
        a.ld(A, 0xFF);
        write_at_once(a);
    });
    a.scf();
    a.ret();
}

/// Writes a byte that took no time to fetch.
fn write_at_once(a: &mut Asm) {
    a.ld(E, BETWEEN_BYTES);
    a.call(write_byte);
}

/// Writes A, and takes it into the CRC in HL.
fn write_byte(a: &mut Asm) {
    a.takes(A | E | HL).returns(HL).clobbers(A | B | DE);
    a.ld(D, A);
    a.times(B, 8, |a| {
        a.ld(A, D);
        shift_crc(a);
        a.sla(D);
        a.call(write_bit);
        a.ld(E, BETWEEN_BITS);
    });
    a.ret();
}

/// Writes the carry.
fn write_bit(a: &mut Asm) {
    a.takes(Carry | E).clobbers(A | E);
    a.saving(BC, |a| {
        a.ld(A, [ZERO_PULSE]);
        a.when(Carry, |a| a.add(A, A));
        a.ld(C, A);
        for level in LEVELS {
            a.ld(A, C);
            a.sub(E);
            a.when(Carry, |a| a.xor(A));
            a.ld(B, A);
            a.inc(B);
            a.count_down(B, |_| {});
            a.ld(B, high(PPI_CONTROL));
            a.ld(A, level);
            a.out([C], A);
            a.ld(E, WITHIN_BIT);
        }
    });
    a.ret();
}
