//! Reading into the extra banks of a 128K machine.
//!
//! The loader of a disc may itself lie where a bank is paged in, so whatever runs meanwhile is kept
//! with the unpacker.

use super::loader::UNPACKER;
use crate::cpc::firmware::CAS_IN_DIRECT;
use crate::cpc::ports::{GATE_ARRAY, MMR, send};
use crate::prelude::*;

const WINDOW: u16 = 0x4000;

/// In place: pages in the bank of this number, or main memory for 0. It changes BC.
pub(super) fn page(a: &mut Asm, number: u8) {
    send(a, GATE_ARRAY, MMR | number);
}

/// Sets Zero if the machine has only 64K.
pub(super) fn lacks_banks(a: &mut Asm) {
    a.region(UNPACKER).returns(Zero).clobbers(A | BC | HL);
    a.ld(HL, WINDOW);
    a.ld(A, [HL]);
    a.cpl();
    page(a, 4);
    a.ld([HL], A);
    page(a, 0);
    a.cp([HL]);
    a.cpl();
    a.ld([HL], A);
    a.ret();
}

/// Reads the open file to HL, in the bank that C selects. Sets Carry if it arrived whole.
pub(super) fn read_direct(a: &mut Asm) {
    a.region(UNPACKER).takes(C | HL).returns(Carry).clobbers(A | BC | DE | HL | IX);
    a.ld(B, high(GATE_ARRAY));
    a.out([C], C);
    a.call(CAS_IN_DIRECT);
    page(a, 0);
    a.ret();
}
