//! The scientist.

use cpc464_asm::prelude::*;

ram! {
    /// The potions carried, 0 to 3.
    pub static POTIONS: u8;
    /// A bit for each key found on this level.
    pub static KEYS: u8;
    /// The cell that the hero stands on or is stepping to: x, then y.
    pub static CELL: u16;
}

/// Gives the hero's cell: y in D, x in E.
pub fn cell(a: &mut Asm) {
    a.returns(DE);
    a.ld(DE, [CELL]);
    a.ret();
}
