//! A run: one life, from the first cave down.

use cpc464_asm::prelude::*;

use crate::engine::interrupt::FRAME;
use crate::engine::maths::{DICE, roll};
use crate::engine::screen;
use crate::level;
use crate::rules::news;
use crate::rules::{flask, hero};

ram! {
    /// The seed of this run, 1 to 65,535.
    pub static SEED: u16;
    /// The level, from 1. It stops at 255.
    pub static DEPTH: u8;
    /// Points so far. They stop at 65,535.
    pub static SCORE: u16;
    /// Enemies killed. They stop at 255.
    pub static KILLS: u8;
    /// The species that ended the run, or 0 if the player gave up.
    pub static KILLER: u8;
    /// Whether the player has been told how to fight.
    pub static HAS_MET_ENEMY: bool;
    /// Whether entering the play screen starts the next level, or goes back to this one.
    pub static DESCENDING: bool;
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
    a.repeat(|a, choosing| {
        a.test_pair(HL);
        a.jump_if(NotZero, choosing.done);
        a.call(random_seed);
    });
    a.ld([SEED], HL);
    a.ld([DICE], HL);
    a.ld([DICE + 2], HL);
    a.ld(A, 1);
    a.call(level::begin_level);
    a.ld(HL, 0);
    a.ld([SCORE], HL);
    a.xor(A);
    for count in [DEPTH, KILLS, KILLER] {
        a.ld([count], A);
    }
    a.ld([HAS_MET_ENEMY], A);
    a.inc(A);
    a.ld([DESCENDING], A);
    a.call(flask::shuffle);
    a.jp(hero::begin_run);
}

/// Gives in HL a number that depends on the dice, and on the frame in which the player asked. It
/// must not depend on anything finer, or no recording would outlive a change to the code.
fn random_seed(a: &mut Asm) {
    a.returns(HL).clobbers(A);
    a.ld(A, [FRAME]);
    a.ld(L, A);
    a.call(roll);
    a.add(A, L);
    a.ld(L, A);
    a.call(roll);
    a.ld(H, A);
    a.ret();
}

/// Adds A to the score.
pub(crate) fn award(a: &mut Asm) {
    a.takes(A).clobbers(A | HL);
    a.ld(HL, SCORE);
    a.add(A, [HL]);
    a.ld([HL], A);
    a.when(Carry, |a| {
        a.inc(HL);
        a.inc([HL]);
        a.when(Zero, |a| {
            a.ld(HL, u16::MAX);
            a.ld([SCORE], HL);
        });
    });
    news::mark(a, news::SCORE);
    a.ret();
}

/// Goes on to the next level when this frame's work is done.
pub fn descend(a: &mut Asm) {
    a.clobbers(A);
    a.ld(A, true);
    a.ld([DESCENDING], A);
    a.ld(A, screen::PLAY);
    a.jp(screen::go);
}
