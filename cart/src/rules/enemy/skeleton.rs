//! The skeleton walks a round, sees and hears, and never flees.

use cpc464_asm::prelude::*;

use super::pursuit::{approach, attack_if_near, quarry, try_step};
use super::{BEHAVIOUR, engage, listen, look, stand, strategy};
use crate::engine::maths::roll;
use crate::engine::sound::effect;
use crate::engine::table::word_from;
use crate::engine::{grid, view};
use crate::level;
use crate::rules::actor::{self, Actor, action, lasting, load_cell};
use crate::rules::flask;

/// How far it sees, in cells.
pub const SIGHT: u8 = 8;
/// How far it hears.
pub const HEARING: u8 = 4;
/// How near a flask must lie to tempt it, in steps.
const THIRST: u8 = 6;
const STUMBLE_TICKS: u16 = 6;
/// A step of its round takes this long.
const STROLL_TICKS: u16 = 8;

ram! {
    /// The round of the enemy in each slot.
    static ROUNDS: [level::Patrol; actor::ENEMIES as usize];
}

fn rounds(a: &mut Asm) {
    a.words((0..actor::ENEMIES).map(|slot| ROUNDS.element(slot.into())));
}

pub(super) fn perceive(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.ld(B, HEARING);
    a.call(listen);
    a.ret_if(Carry);
    a.ld(A, C);
    a.cp(SIGHT + 1);
    a.jp_if(Carry, look);
    a.ret();
}

pub(super) fn decide(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.call(flask::skeleton_drinks);
    a.bit(0, [IX + Actor::PERCEIVES]);
    a.jp_if(Zero, patrol);
    a.ld(A, effect::ALERT);
    a.call(engage);
    a.call(attack_if_near);
    a.ret_if(Carry);
    a.call(roll);
    a.cp([IX + Actor::POISE]);
    a.when(NoCarry, |a| {
        a.ld(A, lasting(STUMBLE_TICKS));
        actor::start(a, action::STAND);
    });
    a.call(quarry);
    a.jp(approach);
}

/// Walks its round. One that has just lost the hero starts a new round where it stands, and one
/// that has followed the hero out of the view gives up.
fn patrol(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    load_cell(a);
    a.call(view::locate);
    a.jp_if(NoCarry, actor::remove);
    a.ld(A, [IX + Actor::STRATEGY]);
    a.cp(strategy::PATROL);
    a.when(NotZero, |a| {
        a.call(take_post);
        a.jp(stand);
    });
    a.call(go_for_flask);
    a.when(NoCarry, |a| {
        a.call(find_round);
        a.call(level::patrol_next);
        a.jp_if(NoCarry, stand);
        a.call(try_step);
        a.jp_if(NoCarry, give_way);
    });
    a.ld([IX + Actor::RATE], lasting(STROLL_TICKS));
    a.ret();
}

/// Somebody is in the way, so it goes on to the next goal of its round.
fn give_way(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.call(find_round);
    a.ld(DE, level::Patrol::LENGTH);
    a.add(HL, DE);
    a.ld([HL], 0);
    a.jp(stand);
}

/// The skeleton at IX patrols around the cell where it stands.
pub(super) fn take_post(a: &mut Asm) {
    a.implements(BEHAVIOUR);
    a.ld([IX + Actor::STRATEGY], strategy::PATROL);
    a.call(find_round);
    a.jp(level::patrol_begin);
}

/// Gives the round of the skeleton at IX in HL, and its cell in DE.
fn find_round(a: &mut Asm) {
    a.takes(IX).returns(DE | HL).clobbers(A);
    a.ld(A, IXL);
    (Actor::SIZE.ilog2()..8).for_each(|_| a.rlca());
    a.dec(A);
    word_from(a, rounds);
    load_cell(a);
    a.ret();
}

/// Begins a step straight towards a flask that lies near, and then sets carry.
fn go_for_flask(a: &mut Asm) {
    a.takes(IX).returns(Carry).clobbers(A | BC | DE | HL);
    a.ld(HL, [flask::IN_VIEW]);
    a.test_pair(HL);
    a.ret_if(Zero);
    load_cell(a);
    a.call(grid::bearing);
    a.ld(A, B);
    a.add(A, C);
    a.cp(THIRST + 1);
    a.ret_if(NoCarry);
    a.ld(A, B);
    a.cp(C);
    a.call_if(Carry, grid::swap_axes);
    a.ld(A, H);
    a.call(try_step);
    a.ret_if(Carry);
    a.ld(A, C);
    a.or(A);
    a.ret_if(Zero);
    a.ld(A, L);
    a.jp(try_step);
}
