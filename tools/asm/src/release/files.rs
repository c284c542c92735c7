//! Reading a release's parts as files, through the firmware.

use super::loader::BUFFER;
use super::{Part, banks};
use crate::cpc::firmware::{CAS_IN_CLOSE, CAS_IN_DIRECT, CAS_IN_OPEN, CAS_NOISY};
use crate::cpc::ports::MMR;
use crate::prelude::*;

/// In place: reads `part`, and sets Carry if it arrived whole.
pub(super) fn read_part(a: &mut Asm, part: &Part) {
    let name = part.file_name.clone();
    a.ld(B, name.len());
    a.ld(HL, generated(format!("name_of_{name}"), move |a| a.bytes(&name)));
    a.call(open);
    a.when(Carry, |a| {
        a.ld(HL, part.address);
        if let Some(number) = part.bank {
            a.ld(C, MMR | number);
            a.call(banks::read_direct);
        } else {
            a.call(CAS_IN_DIRECT);
        }
    });
    a.call_if(Carry, CAS_IN_CLOSE);
}

/// Opens the file whose name is the B characters at HL.
fn open(a: &mut Asm) {
    a.takes(B | HL).returns(Carry).clobbers(A | BC | DE | HL | IX);
    hush(a);
    a.ld(DE, BUFFER);
    a.jp(CAS_IN_OPEN);
}

/// In place: turns off "Press PLAY" and the block messages, which would spoil the picture.
pub(super) fn hush(a: &mut Asm) {
    a.ld(A, 0xFF);
    a.call(CAS_NOISY);
}
