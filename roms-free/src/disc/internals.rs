//! Catching programs that call into the middle of AMSDOS.
//!
//! Its code is in the first half of its ROM. Here that half is filled with the opcode of `call`, so
//! that wherever a program lands it calls &CDCD, and the return address says where that was.

use super::bios::read_sector;
use super::prelude::*;

const FILLED: std::ops::Range<u16> = 0xC100..0xE000;
const TRAP: u16 = u16::from_le_bytes([CALL; 2]);
/// So many loaders call this for the sector command that it has become part of the interface.
const READ_SECTOR_AT: u16 = 0xC666;

pub fn trap(a: &mut Asm) {
    a.at(FILLED.start);
    let mut filled = FILLED.start;
    for (address, routine) in [(READ_SECTOR_AT, read_sector.item()), (TRAP, caught.item())] {
        a.bytes(vec![CALL; (address - filled).into()]);
        a.jp(routine);
        filled = address + JUMP_SIZE;
    }
    a.bytes(vec![CALL; (FILLED.end - filled).into()]);
}

/// The program may have changed anything, so the firmware starts afresh before the report.
fn caught(a: &mut Asm) {
    a.never_returns();
    a.pop(HL);
    a.ld([WORKSPACE_ADDRESS], HL);
    a.call(KL_CURR_SELECTION);
    a.ld(C, A);
    a.ld(HL, report);
    a.jp(MC_START_PROGRAM);
}

fn report(a: &mut Asm) {
    a.never_returns().ld(HL, [WORKSPACE_ADDRESS]);
    stop_at_call(a, "AMSDOS routine");
}
