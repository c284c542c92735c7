//! Texts that each end in a 0.

use crate::prelude::*;

/// Copies the text at HL to DE. It leaves DE at the copy's 0, where another text can be added.
pub fn copy(a: &mut Asm) {
    a.takes(DE | HL).returns(DE).clobbers(A | HL);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.ld([DE], A);
        a.or(A);
        a.ret_if(Zero);
        a.inc(HL);
        a.inc(DE);
    });
}
