//! The scientist, who does what the player says.
//!
//! A press is queued until the hero is free to act on it, so quick taps all count. With no press
//! waiting, the latest direction that is held goes first, and any other if a wall is in its way.

use cpc464_asm::prelude::*;

use crate::engine::art::tile;
use crate::engine::sound::{self, effect, tune};
use crate::engine::table::point_at;
use crate::engine::view::slide;
use crate::engine::{grid, input, screen, view};
use crate::level;
use crate::rules::actor::{self, ACTORS, Actor, action, lasting, load_cell};
use crate::rules::enemy::{self, strategy};
use crate::rules::{combat, items};

/// Health at the start of a run, and at most.
pub const FULL_HEALTH: u8 = 80;
/// The range of damage at the start of a run.
pub const DAMAGE: [u8; 2] = [4, 8];
/// The chance of double damage, in 256ths.
pub const CRITICAL: u8 = 32;
/// The rate of a step with no potion, one, two and three. 32 is a pixel a frame.
pub const PACES: [u8; 4] = [32, 30, 28, 26];
/// A blow takes at most this many frames.
pub const STRIKE_FRAMES: u16 = 14;
/// Enemies can hear a step or a blow for this many frames.
pub const NOISE_FRAMES: u8 = 30;
/// This many presses can wait.
pub const QUEUE_LENGTH: u8 = 4;

/// The progress that makes a pixel.
const PIXEL: u8 = 32;
const DYING_FRAMES: u16 = 20;
const LYING_FRAMES: u16 = 64;

ram! {
    /// The potions carried, 0 to 3.
    pub static POTIONS: u8;
    /// A bit for each key found on this level.
    pub static KEYS: u8;
    /// For how many more frames enemies can hear the hero.
    pub static NOISE: u8;
    /// The directions that have been pressed and not yet acted on, oldest first.
    static QUEUE: [u8; QUEUE_LENGTH as usize] where same_page();
    static QUEUED: u8;
    /// The direction that was pressed last.
    static LATEST: u8;
    /// Whether the wall ahead has been bumped already.
    static BUMPED: bool;
}

/// The hero's cell, which is where the actors begin: x, then y.
pub static CELL: Var<[Actor; actor::SLOTS as usize]> = ACTORS;

/// The address of one of the hero's [`Actor`] fields.
pub(crate) fn field(offset: u16) -> Expr {
    ACTORS + offset
}

/// Gives the hero's cell in DE.
pub(crate) fn cell(a: &mut Asm) {
    a.returns(DE);
    a.ld(DE, [CELL]);
    a.ret();
}

/// Makes the hero new.
pub(crate) fn begin_run(a: &mut Asm) {
    a.clobbers(BC | DE | HL);
    a.copy_bytes(field(Actor::HEALTH), newborn, bytes_in(newborn));
    a.ret();
}

/// The fields from `HEALTH` to `CRITICAL`.
fn newborn(a: &mut Asm) {
    a.bytes([FULL_HEALTH, FULL_HEALTH, 0, DAMAGE[0], DAMAGE[1] - DAMAGE[0], CRITICAL]);
}

/// Stands the hero on cell DE, with empty hands.
pub(crate) fn begin_level(a: &mut Asm) {
    a.takes(DE).clobbers(A | B | IX);
    a.ld(IX, ACTORS);
    a.ld([CELL], DE);
    a.ld([IX + Actor::FACING], input::DOWN);
    a.xor(A);
    for variable in [POTIONS, KEYS, NOISE, QUEUED] {
        a.ld([variable], A);
    }
    a.ld([IX + Actor::FLASH], A);
    actor::start(a, action::STAND);
}

/// Queues the directions that were pressed this frame.
pub(crate) fn queue_presses(a: &mut Asm) {
    a.clobbers(A | BC | HL);
    input::pressed(a, input::DIRECTIONS);
    a.ret_if(Zero);
    a.ld(B, A);
    a.ld(C, 0);
    a.repeat_until(Zero, |a| {
        a.srl(B);
        a.call_if(Carry, queue);
        a.inc(C);
        a.ld(A, B);
        a.or(A);
    });
    a.ret();
}

/// Queues direction C. Only one press that repeats a blow may wait, or the hero would walk on after
/// the kill.
fn queue(a: &mut Asm) {
    a.takes(C).clobbers(A | HL);
    a.ld(HL, LATEST);
    a.ld(A, [HL]);
    a.ld([HL], C);
    a.ld(HL, QUEUED);
    a.sub(C);
    a.when(Zero, |a| {
        a.ld(A, [field(Actor::ACTION)]);
        a.sub(action::STRIKE);
        a.when(Zero, |a| {
            a.or([HL]);
            a.ret_if(NotZero);
        });
    });
    a.ld(A, [HL]);
    a.cp(QUEUE_LENGTH);
    a.ret_if(NoCarry);
    a.inc([HL]);
    point_at(a, QUEUE);
    a.ld([HL], C);
    a.ret();
}

/// Runs a frame of the hero.
pub(crate) fn update(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(IX, ACTORS);
    a.ld(A, [IX + Actor::HEALTH]);
    a.or(A);
    a.jp_if(Zero, die);
    a.ld(HL, NOISE);
    a.ld(A, [HL]);
    a.or(A);
    a.when(NotZero, |a| a.dec([HL]));
    a.call(actor::advance);
    a.ld(A, [IX + Actor::ACTION]);
    a.ld(C, [IX + Actor::PROGRESS]);
    a.when(NoCarry, |a| {
        a.cp(action::STAND);
        a.jp_if(NotZero, actor::show);
        a.ld(C, PIXEL);
    });
    a.saving(BC, |a| {
        a.cp(action::MOVE);
        a.call_if(Zero, items::arrive);
        a.ld(IX, ACTORS);
        a.xor(A);
        a.ld(B, action::STAND);
        a.call(actor::begin);
        a.call(obey);
    });
    a.ld(IX, ACTORS);
    a.ld(A, [slide::STAGE]);
    a.or(A);
    a.ret_if(NotZero);
    // A step goes on from where the last one overran, and a first step moves at once.
    a.ld([IX + Actor::PROGRESS], C);
    a.jp(actor::show);
}

/// Acts on the oldest press, or else on what is held.
fn obey(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(HL, QUEUED);
    a.xor(A);
    a.cp([HL]);
    a.when(NotZero, |a| {
        a.ld([BUMPED], A);
        a.dec([HL]);
        a.ld(DE, QUEUE);
        a.ld(A, [DE]);
        a.ld(HL, QUEUE + 1);
        a.ld(BC, QUEUE_LENGTH - 1);
        a.ldir();
        a.ld([IX + Actor::FACING], A);
        a.call(try_direction);
        a.ret_if(Carry);
    });
    a.ld(A, [LATEST]);
    a.ld(C, A);
    a.times(B, grid::WAYS, |a| {
        a.ld(HL, direction_masks);
        a.ld(A, C);
        a.add(A, L);
        a.ld(L, A);
        a.ld(A, [input::HELD]);
        a.and([HL]);
        a.when(NotZero, |a| {
            a.saving(BC, |a| {
                a.ld(A, C);
                a.call(try_direction);
            });
            a.ret_if(Carry);
        });
        a.ld(A, C);
        a.inc(A);
        a.and(grid::WAYS - 1);
        a.ld(C, A);
    });
    a.ret();
}

fn direction_masks(a: &mut Asm) {
    a.same_page().bytes([1, 2, 4, 8]);
}

/// Attacks or steps in direction A, and then sets carry; or bumps into a wall.
fn try_direction(a: &mut Asm) {
    a.takes(A | IX).returns(Carry).clobbers(A | BC | DE | HL | IY);
    a.ld(C, A);
    load_cell(a);
    a.call(grid::step);
    a.call(find_target);
    a.when(NoCarry, |a| {
        a.call(level::is_wall);
        a.jp_if(NotZero, bump);
        a.call(set_off);
        a.jp(step);
    });
    a.call(set_off);
    a.fall_into(strike);
}

/// Strikes the enemy at IY. Sets carry.
fn strike(a: &mut Asm) {
    a.takes(IX | IY).returns(Carry).clobbers(A | BC | DE | HL | IY);
    a.call(combat::roll_damage);
    a.ld(C, A);
    a.ld(A, effect::HIT);
    a.when(Carry, |a| a.ld(A, effect::CRITICAL));
    a.call(sound::play_effect);
    a.saving(IX, |a| {
        a.copy_pair(IX, IY);
        a.ld(A, C);
        a.call(enemy::wound);
    });
    a.ld(A, lasting(STRIKE_FRAMES));
    actor::start(a, action::STRIKE);
}

/// Turns in direction C, noisily.
fn set_off(a: &mut Asm) {
    a.takes(C | IX).clobbers(A);
    a.ld([IX + Actor::FACING], C);
    a.ld(A, NOISE_FRAMES);
    a.ld([NOISE], A);
    a.xor(A);
    a.ld([BUMPED], A);
    a.ret();
}

/// Gives in IY an enemy on cell DE that can be hit, and then sets carry. A bat is safe in a wall,
/// unless it is attacking from there.
fn find_target(a: &mut Asm) {
    a.takes(DE).returns(Carry).may_return(IY).clobbers(A | HL);
    a.block(|a, none| {
        a.call(actor::at);
        a.jump_if(NotZero, none);
        a.copy_pair(IY, HL);
        a.ld(A, [IY + Actor::HEALTH]);
        a.or(A);
        a.ret_if(Zero);
        a.ld(A, [IY + Actor::STRATEGY]);
        a.cp(strategy::ENGAGE);
        a.call_if(NotZero, level::is_wall);
        a.scf();
        a.ret_if(Zero);
    });
    a.xor(A);
    a.ret();
}

/// Tries the wall at DE, once however long the hero pushes. Clears carry.
fn bump(a: &mut Asm) {
    a.takes(DE).returns(Carry).clobbers(A | BC | DE | HL | IY);
    a.ld(HL, BUMPED);
    a.ld(A, [HL]);
    a.ld([HL], true);
    a.or(A);
    a.call_if(Zero, items::try_wall);
    a.xor(A);
    a.ret();
}

/// Begins a step to cell DE, which over the view's edge is a slide. Sets carry.
fn step(a: &mut Asm) {
    a.takes(DE | IX).returns(Carry).clobbers(A | B | DE | HL | IY);
    a.ld(A, [POTIONS]);
    point_at(a, paces);
    a.ld(A, [HL]);
    a.ld([IX + Actor::PACE], A);
    a.ld(A, effect::STEP);
    a.call(sound::play_effect);
    a.call(actor::begin_move);
    a.call(view::locate);
    a.ret_if(Carry);
    // The step ends with the first frame after the slide.
    a.dec([IX + Actor::PROGRESS]);
    a.call(enemy::slime::clear);
    a.ld(A, [IX + Actor::FACING]);
    a.call(slide::begin);
    a.scf();
    a.ret();
}

fn paces(a: &mut Asm) {
    a.same_page().bytes(PACES);
}

/// Runs a frame of the hero's death: a spark, a corpse, a silence, and then the game is over.
fn die(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.ld(A, [IX + Actor::ACTION]);
    a.or(A);
    a.when(Zero, |a| {
        a.call(actor::advance);
        a.ret_if(NoCarry);
        a.ld(A, screen::GAME_OVER);
        a.jp(screen::go);
    });
    a.cp(action::DIE);
    a.when(NotZero, |a| {
        a.ld(A, tune::SILENCE);
        a.call(sound::play_tune);
        a.ld(A, effect::DEATH);
        a.call(sound::play_effect);
        a.ld(A, lasting(DYING_FRAMES));
        a.ld(B, action::DIE);
        a.call(actor::begin);
    });
    a.call(actor::advance);
    a.jp_if(NoCarry, actor::show);
    a.call(actor::hide);
    load_cell(a);
    a.ld(A, tile::CORPSE);
    a.call(view::touch);
    a.ld(A, lasting(LYING_FRAMES));
    actor::start(a, action::NONE);
}
