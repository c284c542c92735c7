//! A run: one life, from the first cave down.

use cpc464_asm::prelude::*;

ram! {
    /// The seed of this run, 1 to 65,535.
    pub static SEED: u16;
    /// The level, from 1.
    pub static DEPTH: u8;
    /// Points so far. They stop at 65,535.
    pub static SCORE: u16;
    /// Enemies killed. They stop at 255.
    pub static KILLS: u8;
    /// The species that ended the run, or 0 if the player gave up.
    pub static KILLER: u8;
}

patch! {
    /// The seed of the next run, or 0 for a random one. It is part of the image, so it can be set
    /// at any time once the game is in memory.
    pub static SEED_CHOICE: u16;
}

/// Starts a run. The play screen is entered next.
pub fn begin(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(HL, SEED_CHOICE.operand(0));
    a.ld([SEED], HL);
    a.ret();
}
