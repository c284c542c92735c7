//! What the hero and the enemies have in common: a cell, an action under way, and a sprite.
//!
//! An actor owns a cell from the moment that it starts to step there; its sprite then glides after
//! it. An action ends when its progress overflows.

use cpc464_asm::prelude::*;

use crate::engine::art::{sprites, tile};
use crate::engine::interrupt::FRAME;
use crate::engine::maths::{rotate_down, scale, scale_hl};
use crate::engine::sprite::{self, Sprite};
use crate::engine::table::word_from;
use crate::engine::{grid, input, view};
use crate::rules::enemy;
use crate::rules::images;

/// The enemies that can be about at once.
pub const ENEMIES: u8 = 7;
/// A slot for the hero, and one for each enemy.
pub const SLOTS: u8 = 1 + ENEMIES;
/// The x of a slot with nobody in it.
pub const NOWHERE: u8 = 0x80;

/// What an actor is. These are also the numbers of their corpses.
pub mod species {
    #![allow(missing_docs)]
    pub const HERO: u8 = 0;
    pub const SKELETON: u8 = 1;
    pub const BAT: u8 = 2;
    pub const SLINGER: u8 = 3;
}

/// What an actor is doing.
pub mod action {
    /// The slot is free.
    pub const NONE: u8 = 0;
    /// Waiting for its next decision.
    pub const STAND: u8 = 1;
    /// Gliding to its cell.
    pub const MOVE: u8 = 2;
    /// About to strike, which gives the hero a moment to step away.
    pub const WIND_UP: u8 = 3;
    /// Lunging, then recovering.
    pub const STRIKE: u8 = 4;
    /// Turning into a corpse.
    pub const DIE: u8 = 5;
}

/// A strike shows its lunge until this much progress.
const LUNGE_ENDS: u8 = 90;
const LUNGE_PIXELS: u8 = 2;
/// From here up, a position is a negative number.
const BEFORE_EDGE: u8 = 200;
/// The bits of the frame count that flap a bat's wings and sway a slinger.
const FLAP_BIT: u8 = 2;
const SWAY_BIT: u8 = 4;

record! {
    /// The hero or an enemy.
    pub struct Actor {
        X: u8,
        Y: u8,
        SPECIES: u8,
        FACING: u8,
        ACTION: u8,
        PROGRESS: u8,
        /// What each tick adds to the progress.
        RATE: u8,
        /// For how many more ticks it shows white.
        FLASH: u8,
        HEALTH: u8,
        FULL_HEALTH: u8,
        ARMOUR: i8,
        LEAST_DAMAGE: u8,
        /// The most damage less the least.
        DAMAGE_SPREAD: u8,
        /// The chance of double damage, in 256ths.
        CRITICAL: u8,
        /// The rate of its steps.
        PACE: u8,
        /// The rate of its strikes.
        FURY: u8,
        /// The chance of not stumbling, in 256ths.
        POISE: u8,
        STRATEGY: u8,
        /// Whether it saw or heard the hero when it last tried.
        PERCEIVES: bool,
        /// Bit 0 chooses which axis a pursuer closes first. A fleeing bat keeps here whether it has
        /// taken a step, and a slinger counts its glances.
        PARITY: u8,
        /// Its entry in the level's list of things.
        THING: u16,
        /// After a step aside, the direction that would undo it, plus one; otherwise 0.
        WAY_BACK: u8,
        PADDING: [u8; 9],
    }
}

ram! {
    /// The hero, then the enemies. Halving an actor's low byte gives its sprite's.
    pub static ACTORS: [Actor; SLOTS as usize] where aligned(256);
}

/// In place: loads DE with the cell of the actor at IX.
#[track_caller]
pub(crate) fn load_cell(a: &mut Asm) {
    a.load_pair(DE, [IX + Actor::X]);
}

/// In place: moves IX to the next actor, with carry after the last.
pub(crate) fn next(a: &mut Asm) {
    a.ld(A, IXL);
    a.add(A, Actor::SIZE);
    a.ld(IXL, A);
}

/// In place: loads L with the low byte of the sprite of the actor at IX. It changes A.
pub(crate) fn find_sprite(a: &mut Asm) {
    a.ld(A, IXL);
    rotate_down(a, Actor::SIZE / Sprite::SIZE);
    a.ld(L, A);
}

/// The rate of an action that lasts `ticks`.
pub(crate) const fn lasting(ticks: u16) -> u8 {
    256u16.div_ceil(ticks) as u8
}

/// In place: starts `action` at the rate in A, and returns with carry.
pub(crate) fn start(a: &mut Asm, action: u8) {
    a.ld(B, action);
    a.jp(begin);
}

/// The actor at IX begins action B, at the rate in A. Sets carry.
pub(crate) fn begin(a: &mut Asm) {
    a.takes(A | B | IX).returns(Carry);
    a.ld([IX + Actor::ACTION], B);
    a.ld([IX + Actor::RATE], A);
    a.ld([IX + Actor::PROGRESS], 0);
    a.scf();
    a.ret();
}

/// The actor at IX takes cell DE, and begins to glide there the way that it faces. Sets carry.
pub fn begin_move(a: &mut Asm) {
    a.takes(DE | IX).returns(Carry).clobbers(A | B);
    a.store_pair([IX + Actor::X], DE);
    a.ld(A, [IX + Actor::PACE]);
    start(a, action::MOVE);
}

/// Gives the actor at IX a tick. Sets carry if its action has ended.
pub(crate) fn advance(a: &mut Asm) {
    a.takes(IX).returns(Carry).clobbers(A);
    a.ld(A, [IX + Actor::FLASH]);
    a.or(A);
    a.when(NotZero, |a| a.dec([IX + Actor::FLASH]));
    a.ld(A, [IX + Actor::PROGRESS]);
    a.add(A, [IX + Actor::RATE]);
    a.ld([IX + Actor::PROGRESS], A);
    a.ret();
}

/// Sets zero if an actor owns cell DE, and gives it in HL.
pub(crate) fn at(a: &mut Asm) {
    a.takes(DE).returns(Zero).may_return(HL).clobbers(A);
    a.ld(HL, ACTORS);
    a.repeat_until(Carry, |a| {
        a.bound(1..=SLOTS.into());
        a.ld(A, E);
        a.cp([HL]);
        a.when(Zero, |a| {
            a.inc(L);
            a.ld(A, [HL]);
            a.dec(L);
            a.cp(D);
            a.ret_if(Zero);
        });
        a.ld(A, L);
        a.add(A, Actor::SIZE);
        a.ld(L, A);
    });
    a.inc(A);
    a.ret();
}

/// Frees the slot at IX, and hides its sprite.
pub(crate) fn remove(a: &mut Asm) {
    a.takes(IX).clobbers(A | HL | IY);
    a.ld([IX + Actor::ACTION], action::NONE);
    a.ld([IX + Actor::X], NOWHERE);
    a.fall_into(hide);
}

/// Hides the sprite of the actor at IX.
pub(crate) fn hide(a: &mut Asm) {
    a.takes(IX).clobbers(A | HL | IY);
    find_sprite(a);
    a.jp(sprite::hide);
}

/// Makes the sprite of the actor at IX show what it is doing. It is kept within the view.
pub(crate) fn show(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    load_cell(a);
    a.call(view::locate);
    a.jp_if(NoCarry, hide);
    a.ex(DE, HL);
    scale_hl(a, tile::PIXELS);
    a.ex(DE, HL);
    a.call(posture);
    a.call(displace);
    a.ld(A, E);
    a.ld(L, view::PIXELS - tile::PIXELS);
    a.call(confine);
    a.srl(A);
    a.ld(E, A);
    a.call(image);
    a.ld(H, A);
    a.ld(A, view::PIXELS);
    a.sub(H);
    a.ld(L, A);
    a.ld(A, D);
    a.add(A, tile::PIXELS);
    a.sub(H);
    a.call(confine);
    a.ld(D, A);
    find_sprite(a);
    a.ld(A, [IX + Actor::FLASH]);
    a.or(A);
    a.ld(A, H);
    a.when(NotZero, |a| a.set(sprite::FLASH, A));
    a.jp(sprite::place);
}

/// Gives the pose of the actor at IX in C, and in B how many pixels ahead of its cell it is.
fn posture(a: &mut Asm) {
    a.takes(IX).returns(BC).clobbers(A | L);
    a.ld(BC, pair(0, images::STANDING));
    a.ld(L, [IX + Actor::PROGRESS]);
    a.ld(A, [IX + Actor::ACTION]);
    a.cp(action::MOVE);
    a.when(Zero, |a| {
        // The top bits of the progress count up from a tile behind; the middle of a step is a
        // stride.
        a.ld(A, L);
        for _ in 0..tile::PIXELS.ilog2() {
            a.rlca();
        }
        a.or(tile::PIXELS.wrapping_neg());
        a.ld(B, A);
        a.inc(A);
        a.cp(-6);
        a.ret_if(Carry);
        a.cp(-2);
        a.ret_if(NoCarry);
        a.ld(C, images::STRIDING);
        a.ret();
    });
    a.cp(action::WIND_UP);
    a.when(Zero, |a| {
        a.ld(BC, pair(LUNGE_PIXELS.wrapping_neg(), images::STRIDING));
        a.ret();
    });
    a.cp(action::STRIKE);
    a.ret_if(NotZero);
    a.ld(A, L);
    a.cp(LUNGE_ENDS);
    a.ret_if(NoCarry);
    a.ld(BC, pair(LUNGE_PIXELS, images::ATTACKING));
    a.ret();
}

/// Moves the pixel position DE by B the way that the actor at IX faces.
fn displace(a: &mut Asm) {
    a.takes(B | DE | IX).returns(DE).clobbers(A | L);
    a.ld(L, [IX + Actor::FACING]);
    a.ld(A, L);
    a.dec(A);
    a.cp(input::DOWN);
    a.ld(A, B);
    a.when(NoCarry, |a| a.neg());
    a.bit(grid::SIDEWAYS, L);
    a.when(Zero, |a| {
        a.add(A, D);
        a.ld(D, A);
        a.ret();
    });
    a.add(A, E);
    a.ld(E, A);
    a.ret();
}

/// Brings the position A within 0 to L.
fn confine(a: &mut Asm) {
    a.takes(A | L).returns(A);
    a.cp(L);
    a.ret_if(Carry);
    a.cp(BEFORE_EDGE);
    a.ld(A, L);
    a.ret_if(Carry);
    a.xor(A);
    a.ret();
}

/// Gives in BC the image of the actor at IX in pose C, and its height in A. With carry, it is the
/// one that lies a pixel to the right, if there is one.
fn image(a: &mut Asm) {
    a.takes(Carry | C | IX).returns(A | BC).clobbers(HL);
    a.ld(H, [IX + Actor::SPECIES]);
    // This sets zero for the hero, and keeps the carry.
    a.inc(H);
    a.dec(H);
    a.when(Carry, |a| {
        a.when(Zero, |a| a.ld(H, images::SHIFTED_HERO));
    });
    a.ld(A, [IX + Actor::ACTION]);
    a.cp(action::DIE);
    a.when(Zero, |a| {
        a.ld(A, sprites::LOW);
        a.ld(BC, images::named("spark_0"));
        a.bit(7, [IX + Actor::PROGRESS]);
        a.ret_if(Zero);
        a.ld(BC, images::named("spark_1"));
        a.ret();
    });
    a.ld(B, sprites::TALL);
    a.ld(A, H);
    a.cp(species::BAT);
    a.when(Zero, |a| {
        a.ld(A, [IX + Actor::STRATEGY]);
        a.cp(enemy::strategy::PATROL);
        a.when(Zero, |a| {
            a.ld(A, sprites::LOW);
            a.ld(BC, images::named("hanging_bat"));
            a.ret();
        });
        a.ld(B, sprites::LOW);
        idle_motion(a, FLAP_BIT);
    });
    a.ld(A, H);
    a.cp(species::SLINGER);
    a.when(Zero, |a| idle_motion(a, SWAY_BIT));
    a.ld(A, H);
    scale(a, grid::WAYS);
    a.add(A, [IX + Actor::FACING]);
    a.ld(L, A);
    a.add(A, A);
    a.add(A, L);
    a.add(A, C);
    word_from(a, images::poses);
    a.ld(A, B);
    a.copy_pair(BC, HL);
    a.ret();
}

/// In place: makes pose C, unless it is an attack, alternate with a bit of the frame count.
fn idle_motion(a: &mut Asm, bit: u8) {
    a.ld(A, C);
    a.cp(images::ATTACKING);
    a.when(NotZero, |a| {
        a.ld(C, images::STANDING);
        a.ld(A, [FRAME]);
        a.bit(bit, A);
        a.when(NotZero, |a| a.inc(C));
    });
}
