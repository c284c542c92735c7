//! The slinger is rooted to its spot. It looks each way in turn, and throws slime at what it sees.

use cpc464_asm::prelude::*;

use super::{BEHAVIOUR, engage, look, notice, slime, stand, strategy, wind_up};
use crate::engine::grid;
use crate::engine::sound::effect;
use crate::rules::actor::{self, Actor, action, lasting, load_cell};
use crate::rules::sight;

/// How far it sees, in cells.
pub const SIGHT: u8 = 8;
/// It looks one way for this many glances, deciding after each whether to attack.
const GLANCES: u8 = 4;
const GLANCE_TICKS: u16 = 8;

/// Sees within the quarter turn that it faces.
pub(super) fn perceive(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    load_cell(a);
    a.call(sight::range_to_hero);
    a.cp(SIGHT + 1);
    a.ret_if(NoCarry);
    a.ld(A, [IX + Actor::FACING]);
    a.cp(H);
    a.jp_if(Zero, look);
    a.cp(L);
    a.ret_if(NotZero);
    a.ld(A, B);
    a.cp(C);
    a.jp_if(Zero, look);
    a.ret();
}

/// Throws at a hero whom it sees, or else takes another glance. Its parity counts them.
pub(super) fn decide(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.bit(0, [IX + Actor::PERCEIVES]);
    a.when(NotZero, |a| {
        a.ld(A, effect::ALERT);
        a.call(engage);
        a.call(turn);
        a.call(slime::find_free);
        a.jp_if(NoCarry, stand);
        a.ld(A, [IX + Actor::FACING]);
        a.jp(wind_up);
    });
    a.ld([IX + Actor::STRATEGY], strategy::PATROL);
    a.inc([IX + Actor::PARITY]);
    a.ld(A, [IX + Actor::PARITY]);
    a.and(GLANCES - 1);
    a.when(Zero, |a| {
        a.ld(A, [IX + Actor::FACING]);
        a.inc(A);
        a.and(grid::WAYS - 1);
        a.ld([IX + Actor::FACING], A);
    });
    a.ld(A, lasting(GLANCE_TICKS));
    actor::start(a, action::STAND);
}

/// Turns to the hero, as it does when it is hit.
pub(super) fn turn(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    load_cell(a);
    a.call(sight::range_to_hero);
    a.ld([IX + Actor::FACING], H);
    a.ld([IX + Actor::PARITY], 0);
    a.jp(notice);
}

pub(super) fn throw(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.call(slime::find_free);
    a.jp_if(Carry, slime::launch);
    a.ret();
}
