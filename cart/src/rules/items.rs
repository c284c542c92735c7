//! What the hero finds underfoot and in the walls.

use cpc464_asm::prelude::*;

use crate::engine::art::tile;
use crate::engine::maths::at_most;
use crate::engine::message::say;
use crate::engine::sound::{self, effect};
use crate::engine::table::word_from;
use crate::engine::{grid, message, view};
use crate::level::{self, LEVEL, Level, Thing, bonus, thing};
use crate::rules::actor::{ACTORS, Actor};
use crate::rules::ground;
use crate::rules::news;
use crate::rules::{combat, flask, hero, run};

/// The parts of the cure on each level.
pub const POTIONS_NEEDED: u8 = 3;
/// The health that a potion gives.
pub const POTION_HEALS: u8 = 8;
/// The health that a heart gives.
pub const HEART_HEALS: u8 = 30;
/// What a piece of armour adds.
pub const ARMOUR_PIECE: u8 = 10;
/// What a sword adds to every blow.
pub const SWORD_DAMAGE: u8 = 1;
/// The least damage grows no further than this, so that a critical blow fits a byte.
pub const GREATEST_DAMAGE: u8 = 100;

/// Points.
pub mod points {
    #![allow(missing_docs)]
    pub const POTION: u8 = 50;
    pub const ITEM: u8 = 20;
    pub const GOLD: u8 = 150;
    pub const SECRET: u8 = 75;
    pub const STAIRS: u8 = 200;
}

interface! {
    /// The hero, at IX, takes or uses the thing at IY, whose argument is in B.
    const USE { takes: B | IX | IY, clobbers: A | BC | DE | HL | IY }
}

/// Sets carry if the map's cell DE is in view and shows only floor or wall.
pub(crate) fn is_bare(a: &mut Asm) {
    a.takes(DE).returns(Carry).clobbers(A | HL);
    a.call(view::tile_at);
    a.ret_if(NoCarry);
    a.cp(tile::OBJECTS);
    a.ret();
}

/// Gives in IY the thing on cell DE that is no enemy, alive or dead, and then sets carry.
pub(crate) fn find(a: &mut Asm) {
    a.takes(DE).returns(Carry).may_return(IY).clobbers(A | B | HL);
    a.ld(HL, LEVEL + Level::THINGS + Thing::X);
    a.ld(A, [LEVEL + Level::THING_COUNT]);
    a.ld(B, A);
    a.count_down(B, |a| {
        a.ld(A, [HL]);
        a.cp(E);
        a.when(Zero, |a| {
            a.copy_pair(IY, HL);
            a.dec(IY);
            a.ld(A, [IY + Thing::Y]);
            a.cp(D);
            a.when(Zero, |a| {
                a.ld(A, [IY + Thing::KIND]);
                a.dec(A);
                a.cp(thing::CORPSE - 1);
                a.ret_if(Carry);
            });
        });
        (0..Thing::SIZE).for_each(|_| a.inc(HL));
    });
    a.xor(A);
    a.ret();
}

/// The hero, at IX, has finished a step.
pub(crate) fn arrive(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.ld(A, true);
    a.ld([news::STEPPED], A);
    a.ld(DE, [hero::CELL]);
    a.call(is_bare);
    a.ret_if(Carry);
    a.call(find);
    a.ret_if(NoCarry);
    a.fall_into(use_thing);
}

/// The hero, at IX, takes or uses the thing at IY.
fn use_thing(a: &mut Asm) {
    a.takes(IX | IY).clobbers(A | BC | DE | HL | IY);
    a.ld(B, [IY + Thing::ARG]);
    a.ld(A, [IY + Thing::KIND]);
    a.dec(A);
    word_from(a, uses);
    a.jp_indirect(HL, USE);
}

/// The hero has bumped into the wall at DE, which may be a door.
pub(crate) fn try_wall(a: &mut Asm) {
    a.takes(DE).clobbers(A | BC | DE | HL | IY);
    a.call(is_bare);
    a.when(NoCarry, |a| {
        a.call(find);
        a.when(Carry, |a| {
            a.saving(IX, |a| {
                a.ld(IX, ACTORS);
                a.call(use_thing);
            });
            a.ret();
        });
    });
    a.ld(A, effect::BUMP);
    a.jp(sound::play_effect);
}

/// By kind of thing, from 1.
fn uses(a: &mut Asm) {
    a.same_page();
    let mut uses: [(u8, &dyn Routine); 7] = [
        (thing::STAIRS, &take_stairs),
        (thing::POTION, &take_potion),
        (thing::ARMOUR, &take_armour),
        (thing::BONUS, &take_bonus),
        (thing::KEY, &take_key),
        (thing::LOCK, &try_lock),
        (thing::SECRET, &open_secret),
    ];
    uses.sort_by_key(|&(kind, _)| kind);
    a.pointers(USE, &uses.map(|(_, routine)| routine));
}

/// Takes the thing at IY off the map, and gives its cell in DE.
pub(crate) fn remove(a: &mut Asm) {
    a.takes(IY).returns(DE).clobbers(A | C | HL);
    a.ld([IY + Thing::KIND], thing::NONE);
    Thing::load_cell(a, IY);
    a.saving(DE, |a| a.call(ground::retile));
    a.ret();
}

/// The hero picks up the thing at IY, with the message at HL.
fn pick_up(a: &mut Asm) {
    a.takes(HL | IY).clobbers(A | C | DE | HL);
    a.call(message::show);
    a.call(remove);
    a.ld(A, effect::PICK_UP);
    a.call(sound::play_effect);
    a.ld(A, points::ITEM);
    a.jp(run::award);
}

/// The actor at IX gains up to A health.
pub(crate) fn heal(a: &mut Asm) {
    a.takes(A | IX).clobbers(A | HL);
    a.add(A, [IX + Actor::HEALTH]);
    a.when(Carry, |a| a.sbc(A, A));
    a.cp([IX + Actor::FULL_HEALTH]);
    a.when(NoCarry, |a| a.ld(A, [IX + Actor::FULL_HEALTH]));
    a.ld([IX + Actor::HEALTH], A);
    news::mark(a, news::HEALTH);
    a.ret();
}

/// The actor at IX gains a piece of armour.
pub(crate) fn harden(a: &mut Asm) {
    a.takes(IX).clobbers(A | HL);
    a.ld(A, [IX + Actor::ARMOUR]);
    a.add(A, ARMOUR_PIECE + combat::LEAST_ARMOUR.unsigned_abs());
    at_most(a, combat::MOST_ARMOUR.abs_diff(combat::LEAST_ARMOUR));
    a.sub(combat::LEAST_ARMOUR.unsigned_abs());
    a.ld([IX + Actor::ARMOUR], A);
    news::mark(a, news::ARMOUR);
    a.ret();
}

/// The blows of the actor at IX do A more damage.
pub(crate) fn strengthen(a: &mut Asm) {
    a.takes(A | IX).clobbers(A);
    a.add(A, [IX + Actor::LEAST_DAMAGE]);
    at_most(a, GREATEST_DAMAGE);
    a.ld([IX + Actor::LEAST_DAMAGE], A);
    a.ret();
}

fn take_stairs(a: &mut Asm) {
    a.implements(USE);
    a.ld(A, [hero::POTIONS]);
    a.cp(POTIONS_NEEDED);
    a.when(Carry, |a| {
        say(a, "Sealed until you hold all three potions");
        a.ld(A, effect::LOCKED);
        a.jp(sound::play_effect);
    });
    a.ld(A, effect::STAIRS);
    a.call(sound::play_effect);
    a.ld(A, points::STAIRS);
    a.call(run::award);
    a.jp(run::descend);
}

fn take_potion(a: &mut Asm) {
    a.implements(USE);
    a.call(remove);
    a.ld(A, POTION_HEALS);
    a.call(heal);
    a.ld(A, effect::POTION);
    a.call(sound::play_effect);
    a.ld(A, points::POTION);
    a.call(run::award);
    news::mark(a, news::POTIONS);

    a.ld(HL, hero::POTIONS);
    a.ld(A, [HL]);
    a.inc([HL]);
    a.saving(AF, |a| {
        word_from(a, potion_messages);
        a.call(message::show);
    });
    a.cp(POTIONS_NEEDED - 1);
    a.ret_if(NotZero);
    a.fall_into(open_stairs);
}

/// Opens the stairs. Their argument then leads to the open tile.
fn open_stairs(a: &mut Asm) {
    a.clobbers(A | C | DE | HL | IY);
    a.ld(IY, LEVEL + Level::THINGS - Thing::SIZE);
    a.ld(DE, Thing::SIZE);
    a.repeat_until(Zero, |a| {
        a.add(IY, DE);
        a.ld(A, [IY + Thing::KIND]);
        a.cp(thing::STAIRS);
    });
    a.ld([IY + Thing::ARG], tile::STAIRS_OPEN - tile::STAIRS_SHUT);
    Thing::load_cell(a, IY);
    a.ld(A, tile::STAIRS_OPEN);
    a.jp(view::touch);
}

fn potion_messages(a: &mut Asm) {
    a.same_page();
    a.words(
        [
            "One of three. It heals, but it is heavy",
            "Two of three",
            "All three! Now find the stairs",
        ]
        .map(message::text),
    );
}

fn take_armour(a: &mut Asm) {
    a.implements(USE);
    a.call(harden);
    a.ld(HL, message::text("Armour. Blows will hurt less"));
    a.jp(pick_up);
}

/// By its argument: a flask, a heart, a sword or gold.
fn take_bonus(a: &mut Asm) {
    a.implements(USE);
    a.ld(A, B);
    a.sub(bonus::HEART);
    a.jp_if(Carry, flask::hero_drinks);
    a.when(Zero, |a| {
        a.ld(A, HEART_HEALS);
        a.call(heal);
        a.ld(HL, message::text("You feel much better"));
        a.jp(pick_up);
    });
    a.dec(A);
    a.when(Zero, |a| {
        a.ld(A, SWORD_DAMAGE);
        a.call(strengthen);
        a.ld(HL, message::text("A keener blade"));
        a.jp(pick_up);
    });
    a.ld(A, points::GOLD - points::ITEM);
    a.call(run::award);
    a.ld(HL, message::text("Gold!"));
    a.jp(pick_up);
}

/// Gives in A the bit of key, lock or flask number B.
pub(crate) fn bit_of(a: &mut Asm) {
    a.takes(B).returns(A).clobbers(B);
    a.ld(A, 0x80);
    a.inc(B);
    a.count_down(B, |a| a.rlca());
    a.ret();
}

fn take_key(a: &mut Asm) {
    a.implements(USE);
    a.call(bit_of);
    a.ld(HL, hero::KEYS);
    a.or([HL]);
    a.ld([HL], A);
    news::mark(a, news::KEYS);
    a.ld(HL, message::text("A key. It opens locks of its colour"));
    a.jp(pick_up);
}

fn try_lock(a: &mut Asm) {
    a.implements(USE);
    a.call(bit_of);
    a.ld(HL, hero::KEYS);
    a.and([HL]);
    a.when(Zero, |a| {
        say(a, "Locked. Find the key of this colour");
        a.ld(A, effect::LOCKED);
        a.jp(sound::play_effect);
    });
    a.ld(A, effect::UNLOCK);
    a.jp(open_door);
}

fn open_secret(a: &mut Asm) {
    a.implements(USE);
    say(a, "A secret passage!");
    a.ld(A, points::SECRET);
    a.call(run::award);
    a.ld(A, effect::SECRET);
    a.fall_into(open_door);
}

/// With effect A, turns the door at IY into floor. The walls around it change their edges.
fn open_door(a: &mut Asm) {
    a.takes(A | IY).clobbers(A | BC | DE | HL);
    a.call(sound::play_effect);
    Thing::load_cell(a, IY);
    a.call(level::open_cell);
    a.times(B, grid::WAYS, |a| {
        Thing::load_cell(a, IY);
        a.ld(A, B);
        a.dec(A);
        a.call(grid::step);
        a.call(is_bare);
        a.call_if(Carry, ground::retile);
    });
    a.jp(remove);
}
