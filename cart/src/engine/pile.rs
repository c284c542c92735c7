//! Short lists of cells that are waiting to be redrawn. The last to be added is the first taken.

use cpc464_asm::prelude::*;

const CAPACITY: usize = 8;

record! {
    /// A list, which must lie within a page. Zeroing `BYTES` empties it.
    pub struct Pile { BYTES: u8, CELLS: [u16; CAPACITY] }
}

/// Adds DE to the pile at HL, unless it is full.
pub(crate) fn add(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | HL);
    a.ld(A, [HL]);
    a.cp(2 * CAPACITY);
    a.ret_if(NoCarry);
    a.add(A, 2);
    a.ld([HL], A);
    a.add(A, L);
    a.ld(L, A);
    a.ld([HL], D);
    a.dec(L);
    a.ld([HL], E);
    a.ret();
}

/// Takes a cell from the pile at HL into DE, or sets zero if it is empty.
pub(crate) fn take(a: &mut Asm) {
    a.takes(HL).returns(Zero).may_return(DE).clobbers(A | HL);
    a.ld(A, [HL]);
    a.or(A);
    a.ret_if(Zero);
    a.dec([HL]);
    a.dec([HL]);
    a.add(A, L);
    a.ld(L, A);
    a.ld(D, [HL]);
    a.dec(L);
    a.ld(E, [HL]);
    a.ret();
}
