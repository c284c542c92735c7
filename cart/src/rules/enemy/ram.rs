//! The ram gets in line with the hero, paws the ground and charges. A wall dazes it.

use cpc464_asm::prelude::*;

use super::melee::faces_hero;
use super::pursuit::{approach, try_step};
use super::senses::MEMORY;
use super::{BEHAVIOUR, recover, wind_up, wounds};
use crate::engine::ambience;
use crate::engine::sound::{self, effect};
use crate::rules::actor::{self, Actor, action, lasting};
use crate::rules::{combat, fire, hero, sight};

/// The ticks that a cell of its charge takes.
const CHARGE_TICKS: u16 = 2;
/// Those for which a wall dazes it.
pub const DAZE_TICKS: u16 = 43;
/// What it does to a foe in its way.
pub const TRAMPLE_DAMAGE: u8 = 16;

/// Charges a hero whom it senses in line. Otherwise it closes the shorter axis first.
pub(super) fn line_up(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.call(sight::size_up);
    a.inc(C);
    a.dec(C);
    a.when(Zero, |a| {
        a.ld(A, [IX + Actor::ALERT]);
        a.cp(MEMORY);
        a.jp_if(Zero, wind_up);
        a.ld(L, H);
    });
    a.ld(A, L);
    a.call(try_step);
    a.ret_if(Carry);
    a.ld(HL, [hero::CELL]);
    a.jp(approach);
}

/// The foe at IX gallops a cell further, or hits what is there.
pub(super) fn charge(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.call(faces_hero);
    a.when(Zero, |a| {
        a.call(recover);
        a.jp(combat::strike_hero);
    });
    a.call(actor::at);
    a.when(Zero, |a| {
        a.saving(IX, |a| {
            a.copy_pair(IX, HL);
            a.ld(A, TRAMPLE_DAMAGE);
            a.call(wounds::hurt);
        });
        a.jp(recover);
    });
    a.call(fire::kindle);
    a.ld(A, [IX + Actor::FACING]);
    a.call(try_step);
    a.when(Carry, |a| {
        a.ld(A, lasting(CHARGE_TICKS));
        actor::start(a, action::CHARGE);
    });
    a.call(ambience::shake);
    a.ld(A, effect::CRASH);
    a.call(sound::play_effect);
    a.ld(A, lasting(DAZE_TICKS));
    actor::start(a, action::STUN);
}
