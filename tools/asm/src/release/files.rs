//! Reading a release's parts as tape files, through the firmware.

use super::Part;
use super::loader::BUFFER;
use crate::cpc::firmware::{CAS_IN_CLOSE, CAS_IN_DIRECT, CAS_IN_OPEN, CAS_NOISY};
use crate::prelude::*;

/// In place: reads `part`, and sets Carry if it arrived whole.
pub(super) fn read_part(a: &mut Asm, part: &Part) {
    let name = part.file_name.clone();
    a.ld(B, name.len());
    a.ld(HL, generated(format!("name_of_{name}"), move |a| a.bytes(&name)));
    a.call(read_file);
}

/// Reads the file whose name is the B characters at HL, to the address in its header.
fn read_file(a: &mut Asm) {
    a.takes(B | HL).returns(Carry).clobbers(A | BC | DE | HL | IX);
    // "Press PLAY" and the block messages would spoil the picture.
    a.ld(A, 0xFF);
    a.call(CAS_NOISY);
    a.ld(DE, BUFFER);
    a.call(CAS_IN_OPEN);
    a.ret_if(NoCarry);
    a.ex(DE, HL);
    a.call(CAS_IN_DIRECT);
    a.ret_if(NoCarry);
    a.jp(CAS_IN_CLOSE);
}
