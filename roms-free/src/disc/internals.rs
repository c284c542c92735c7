//! Programs that call into the middle of AMSDOS.
//!
//! Its code is in the first half of its ROM. Here that half is filled with the opcode of `call`, so
//! that wherever a program lands it calls &CDCD, and the return address says where that was. The
//! places that loaders commonly call have a jump to a routine with the same effect.

use super::bios::*;
use super::controller::*;
use super::prelude::*;
use super::retry::operate;

const FILLED: std::ops::Range<u16> = 0xC100..0xE000;
const TRAP: u16 = u16::from_le_bytes([CALL; 2]);

/// Where the jumps that a boot sector is given lead: the sector commands, then [`enter_firmware`].
pub const BOOT_TARGETS: [u16; 10] =
    [0xCA72, 0xC60D, 0xC581, 0xC666, 0xC64E, 0xC652, 0xC763, 0xC630, 0xC603, 0xC168];

const OTHERS: [(u16, &dyn Routine); 8] = [
    (0xC56C, &detect_format),
    (0xC766, &move_track),
    (0xC91C, &receive_result),
    (0xC947, &discard_interrupts),
    (0xC95C, &send),
    (0xC976, &start_motor),
    (0xCA63, &point_into_format),
    (TRAP, &caught),
];

ram! {
    static KEPT_HL: u16;
}

pub fn trap(a: &mut Asm) {
    let commands = COMMANDS.into_iter().chain([&enter_firmware as &dyn Routine]);
    let mut jumps: Vec<_> = BOOT_TARGETS.into_iter().zip(commands).chain(OTHERS).collect();
    jumps.sort_by_key(|&(address, _)| address);
    a.at(FILLED.start);
    let mut filled = FILLED.start;
    for (address, routine) in jumps {
        a.bytes(vec![CALL; (address - filled).into()]);
        a.jp(routine);
        filled = address + JUMP_SIZE;
    }
    a.bytes(vec![CALL; (FILLED.end - filled).into()]);
}

/// Calls the routine whose address follows the call.
fn enter_firmware(a: &mut Asm) {
    a.unchecked("changes a return address");
    a.ld([KEPT_HL], HL);
    a.pop(HL);
    a.push(DE);
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.ex([SP], HL);
    a.push(DE);
    a.ex(DE, HL);
    a.ld(HL, [KEPT_HL]);
    a.ret();
}

/// Gives drive E the format of the track that its head is on.
fn detect_format(a: &mut Asm) {
    a.takes(E).returns(A | Carry);
    with_workspace(a, |a| {
        a.saving(BC | DE | HL, |a| {
            a.ld(A, [HEAD + 1]);
            a.ld(D, A);
            a.ld(A, READ_ID);
            a.assume_set(C | HL);
            a.call(operate);
            a.saving(AF, |a| {
                a.ld(A, [RESULTS + Results::SECTOR]);
                a.call_if(Carry, select_format);
            });
        });
    });
}

/// Reads the controller's results, and gives carry if the command ended normally.
fn receive_result(a: &mut Asm) {
    const HOW_IT_ENDED: u8 = 0xC0;
    a.returns(A | Carry | Zero).call(receive);
    a.and(HOW_IT_ENDED);
    a.ret_if(NotZero);
    a.scf();
    a.ret();
}

fn start_motor(a: &mut Asm) {
    a.saving(AF | DE, |a| {
        a.ld(E, 0);
        a.call(spin_up);
    });
    a.ret();
}

/// The address of byte A of drive E's format.
fn point_into_format(a: &mut Asm) {
    a.takes(A | E).returns(HL);
    with_workspace(a, |a| {
        a.copy_pair(HL, IX);
        a.saving(AF, |a| a.call(index));
    });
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
