//! The enemies. Each picks a strategy and then an action whenever its last action ends.
//!
//! An enemy has a tick every other frame, half of them on each, and one a frame looks and listens
//! for the hero. That spreads the work evenly.

pub mod bat;
mod pursuit;
pub mod roster;
pub mod skeleton;
pub mod slime;
pub mod slinger;

use cpc464_asm::prelude::*;

use crate::engine::maths::{rotate_down, scale};
use crate::engine::sound::{self, effect};
use crate::engine::table::word_from;
use crate::engine::{grid, message};
use crate::rules::actor::{self, ACTORS, Actor, action, lasting, load_cell, species};
use crate::rules::sight;
use crate::rules::{combat, hero, run};

/// What an enemy is trying to do.
pub mod strategy {
    /// Walk its round, hang or look about, by its kind.
    pub const PATROL: u8 = 0;
    /// Go for the hero.
    pub const ENGAGE: u8 = 1;
    /// Get away.
    pub const FLEE: u8 = 2;
}

/// So many enemies may decide in a frame. Others that are due wait for their next tick, which soon
/// puts them out of step for good.
const DECISIONS_A_FRAME: u8 = 2;
const WIND_UP_TICKS: u16 = 4;
const STAND_TICKS: u16 = 3;
const DYING_TICKS: u16 = 6;
/// A tick counts this down before it shows the enemy, so a wound is white for one tick fewer.
const FLASH_TICKS: u8 = 3;
/// The points for a kill are its full health and this.
const BOUNTY: u8 = 5;

ram! {
    /// Counts the frames of play.
    pub static CLOCK: u8;
    static DECISIONS_LEFT: u8;
}

interface! {
    /// Something that the enemy at IX does, in the way of its species.
    pub(crate) const BEHAVIOUR { takes: IX, clobbers: A | BC | DE | HL | IY }
}

/// The columns of `behaviours`.
const PERCEIVE: u8 = 0;
const DECIDE: u8 = 1;
const ATTACK: u8 = 2;
const REACT: u8 = 3;
const COLUMNS: u8 = 4;

/// How each species looks for the hero, chooses an action, ends a wind-up and takes a hit.
fn behaviours(a: &mut Asm) {
    a.same_page();
    a.pointers(BEHAVIOUR, &[&skeleton::perceive, &skeleton::decide, &strike, &notice]);
    a.pointers(BEHAVIOUR, &[&bat::perceive, &bat::decide, &strike, &bat::take_fright]);
    a.pointers(BEHAVIOUR, &[&slinger::perceive, &slinger::decide, &slinger::throw, &slinger::turn]);
}

/// The enemy at IX does what column C of `behaviours` says.
fn behave(a: &mut Asm) {
    a.takes(C | IX).clobbers(A | BC | DE | HL | IY);
    a.ld(A, [IX + Actor::SPECIES]);
    a.sub(species::SKELETON);
    scale(a, COLUMNS);
    a.add(A, C);
    word_from(a, behaviours);
    a.jp_indirect(HL, BEHAVIOUR);
}

/// Runs a frame of the enemies and their slime.
pub(crate) fn update(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, DECISIONS_A_FRAME);
    a.ld([DECISIONS_LEFT], A);
    a.ld(HL, CLOCK);
    a.inc([HL]);
    a.ld(A, [HL]);
    // The clock picks the slot that perceives, and whether the odd or the even slots have a tick.
    rotate_down(a, actor::SLOTS);
    a.and(u16::from(actor::ENEMIES) * Actor::SIZE);
    a.ld(IXH, high(ACTORS));
    a.ld(IXL, A);
    a.call_if(NotZero, perceive);
    a.ld(A, IXL);
    a.and(Actor::SIZE);
    a.when(Zero, |a| a.ld(A, 2 * Actor::SIZE));
    a.repeat_until(Carry, |a| {
        a.ld(IXL, A);
        a.ld(A, [IX + Actor::ACTION]);
        a.or(A);
        a.call_if(NotZero, tick);
        a.ld(A, IXL);
        a.add(A, 2 * Actor::SIZE);
    });
    a.jp(slime::update);
}

/// The enemy at IX, if there is one, tries to see or hear the hero. Nobody notices the dead.
fn perceive(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.ld(A, [IX + Actor::ACTION]);
    a.or(A);
    a.ret_if(Zero);
    a.ld([IX + Actor::PERCEIVES], false);
    a.ld(A, [hero::field(Actor::HEALTH)]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(C, PERCEIVE);
    a.jp(behave);
}

/// The enemy at IX knows where the hero is.
fn notice(a: &mut Asm) {
    a.takes(IX);
    a.ld([IX + Actor::PERCEIVES], true);
    a.ret();
}

/// The enemy at IX notices a hero who has lately made a noise and is within B cells, and then sets
/// carry. It gives the distance in C.
fn listen(a: &mut Asm) {
    a.takes(B | IX).returns(Carry | C).clobbers(A | B | DE | HL);
    a.saving(BC, |a| {
        load_cell(a);
        a.call(sight::range_to_hero);
    });
    a.ld(C, A);
    a.ld(A, [hero::NOISE]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(A, B);
    a.cp(C);
    a.ccf();
    a.ret_if(NoCarry);
    a.call(notice);
    a.scf();
    a.ret();
}

/// The enemy at IX notices a hero whom no wall hides.
fn look(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL);
    load_cell(a);
    a.call(sight::clear_line_to_hero);
    a.jp_if(Carry, notice);
    a.ret();
}

/// Gives the enemy at IX a tick, and shows it.
fn tick(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.call(actor::advance);
    a.call_if(Carry, next_action);
    a.jp(actor::show);
}

/// The action of the enemy at IX has ended, so it begins another.
fn next_action(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.ld(A, [IX + Actor::ACTION]);
    a.cp(action::DIE);
    a.jp_if(Zero, roster::bury);
    a.cp(action::WIND_UP);
    a.when(Zero, |a| {
        a.ld(A, [IX + Actor::FURY]);
        a.ld(B, action::STRIKE);
        a.call(actor::begin);
        a.ld(C, ATTACK);
        a.jp(behave);
    });
    a.ld(HL, DECISIONS_LEFT);
    a.dec([HL]);
    a.ld(C, DECIDE);
    a.jp_if(Plus, behave);
    a.call(stand);
    a.dec([IX + Actor::PROGRESS]);
    a.ret();
}

/// The enemy at IX waits a moment.
fn stand(a: &mut Asm) {
    a.takes(IX).clobbers(A | B);
    a.ld(A, lasting(STAND_TICKS));
    actor::start(a, action::STAND);
}

/// The enemy at IX faces direction A and draws back to attack. Sets carry.
fn wind_up(a: &mut Asm) {
    a.takes(A | IX).returns(Carry).clobbers(A | B);
    a.ld([IX + Actor::FACING], A);
    a.ld(A, lasting(WIND_UP_TICKS));
    actor::start(a, action::WIND_UP);
}

/// The enemy at IX hits the hero, if the hero is still in front of it.
fn strike(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    load_cell(a);
    a.ld(A, [IX + Actor::FACING]);
    a.call(grid::step);
    a.ld(HL, [hero::CELL]);
    a.subtract_pair(DE);
    a.jp_if(Zero, combat::strike_hero);
    a.ret();
}

/// The enemy at IX engages, with the effect in A if it was not doing so already.
fn engage(a: &mut Asm) {
    a.takes(A | IX).clobbers(A | B | HL);
    a.ld(B, A);
    a.ld(A, [IX + Actor::STRATEGY]);
    a.ld([IX + Actor::STRATEGY], strategy::ENGAGE);
    a.cp(strategy::ENGAGE);
    a.ret_if(Zero);
    a.ld(A, B);
    a.call(sound::play_effect);
    a.ld(HL, run::HAS_MET_ENEMY);
    a.ld(A, [HL]);
    a.ld([HL], true);
    a.or(A);
    a.ld(HL, message::text("Walk into an enemy to strike it"));
    a.jp_if(Zero, message::show);
    a.ret();
}

/// The enemy at IX takes A points of damage.
pub(crate) fn wound(a: &mut Asm) {
    a.takes(A | IX).clobbers(A | BC | DE | HL | IY);
    a.ld(B, A);
    a.ld(A, [IX + Actor::HEALTH]);
    a.sub(B);
    a.when(Carry, |a| a.xor(A));
    a.ld([IX + Actor::HEALTH], A);
    a.ld([IX + Actor::FLASH], FLASH_TICKS);
    a.ld(C, REACT);
    a.jp_if(NotZero, behave);
    a.ld([IX + Actor::FLASH], A);
    a.ld(HL, run::KILLS);
    a.inc([HL]);
    a.when(Zero, |a| a.dec([HL]));
    a.ld(A, [IX + Actor::FULL_HEALTH]);
    a.add(A, BOUNTY);
    a.call(run::award);
    a.ld(A, effect::KILL);
    a.call(sound::play_effect);
    a.ld(A, lasting(DYING_TICKS));
    actor::start(a, action::DIE);
}
