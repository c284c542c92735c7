//! Reading a release's parts as files, through the firmware.

use super::Part;
use super::loader::PACKED;
use crate::cpc::firmware::{CAS_IN_CLOSE, CAS_IN_DIRECT, CAS_IN_OPEN, CAS_NOISY, KL_INIT_BACK};
use crate::prelude::*;

/// The disc ROM's slot.
const DISC_ROM: u8 = 7;
/// By convention, points to the number of the current drive.
const DRIVE_POINTER: Addr = Addr(0xBE7D);
/// The RAM that the disc ROM may take its workspace from, as at power-on.
const FREE_RAM: [Addr; 2] = [Addr(0x0040), Addr(0xABFF)];

ram! {
    /// The firmware reads a tape's first block into this.
    static BUFFER: [u8; 2048];
}

/// In place: `RUN"` restarts the firmware without its disc ROM, so this brings that back, on the
/// drive that the loader came from.
pub(super) fn select_disc(a: &mut Asm) {
    a.ld(HL, [DRIVE_POINTER]);
    a.ld(A, [HL]);
    a.push(AF);
    a.ld(C, DISC_ROM);
    a.ld(DE, FREE_RAM[0]);
    a.ld(HL, FREE_RAM[1]);
    a.call(KL_INIT_BACK);
    a.pop(AF);
    a.ld(HL, [DRIVE_POINTER]);
    a.ld([HL], A);
}

/// In place: turns off "Press PLAY" and the block messages, which would spoil the picture.
pub(super) fn hush_tape(a: &mut Asm) {
    a.ld(A, 0xFF);
    a.call(CAS_NOISY);
}

/// In place: reads `part` to [`PACKED`], and sets Carry if it arrived whole.
pub(super) fn read_part(a: &mut Asm, part: &Part) {
    let name = part.file_name.clone();
    a.ld(B, name.len());
    a.ld(HL, generated(format!("name_of_{name}"), move |a| a.bytes(&name)));
    a.call(read_file);
}

/// Reads the file whose name is the B characters at HL.
fn read_file(a: &mut Asm) {
    a.takes(B | HL).returns(Carry).clobbers(A | BC | DE | HL | IX);
    a.ld(DE, BUFFER);
    a.call(CAS_IN_OPEN);
    a.ret_if(NoCarry);
    a.ld(HL, PACKED);
    a.call(CAS_IN_DIRECT);
    a.ret_if(NoCarry);
    a.jp(CAS_IN_CLOSE);
}
