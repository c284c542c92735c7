//! Damage, armour and wounds.

use cpc464_asm::prelude::*;

use crate::engine::maths::{divide, multiply, roll, roll_below};
use crate::engine::sound::{self, effect};
use crate::engine::video;
use crate::rules::actor::{ACTORS, Actor};
use crate::rules::news;
use crate::rules::{hero, run};

/// Armour stays between these, which keeps the formula within 16 bits.
pub const LEAST_ARMOUR: i8 = -50;
/// See [`LEAST_ARMOUR`].
pub const MOST_ARMOUR: i8 = 99;

/// The armour that halves damage.
const SCALE: u8 = 100;
const BORDER_FLASH_FRAMES: u8 = 5;
const HERO_FLASH_FRAMES: u8 = 4;

/// Gives in A the damage of a blow by the actor at IX on the one at IY, with carry if it was
/// critical.
pub fn roll_damage(a: &mut Asm) {
    a.takes(IX | IY).returns(A | Carry).clobbers(BC | DE | HL);
    a.ld(A, [IX + Actor::DAMAGE_SPREAD]);
    a.inc(A);
    a.call(roll_below);
    a.add(A, [IX + Actor::LEAST_DAMAGE]);
    a.ld(H, A);
    a.call(roll);
    a.cp([IX + Actor::CRITICAL]);
    a.saving(AF, |a| {
        a.when(Carry, |a| a.sla(H));
        a.ld(A, [IY + Actor::ARMOUR]);
        a.call(through_armour);
    });
    a.ld(A, L);
    a.ret();
}

/// Gives in L what armour A leaves of damage H: to the nearest point, from 1 to 255.
///
/// The factor is 100 / (100 + armour). For negative armour it is 2 − 100 / (100 − armour), which
/// is (100 + 2n) / (100 + n) where n is the armour without its sign.
pub fn through_armour(a: &mut Asm) {
    a.takes(A | H).returns(L).clobbers(A | BC | DE | H);
    a.ld(E, SCALE);
    a.or(A);
    a.when(Minus, |a| {
        a.neg();
        a.ld(C, A);
        a.add(A, A);
        a.add(A, E);
        a.ld(E, A);
        a.ld(A, C);
    });
    a.add(A, SCALE);
    a.ld(C, A);
    a.call(multiply);
    a.ld(E, C);
    a.srl(E);
    a.ld(D, 0);
    a.add(HL, DE);
    a.call(divide);
    a.inc(H);
    a.dec(H);
    a.when(NotZero, |a| a.ld(L, u8::MAX));
    a.inc(L);
    a.dec(L);
    a.ret_if(NotZero);
    a.inc(L);
    a.ret();
}

/// The enemy at IX lands a blow on the hero.
pub(crate) fn strike_hero(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.ld(IY, ACTORS);
    a.call(roll_damage);
    a.ld(C, [IX + Actor::SPECIES]);
    a.fall_into(wound_hero);
}

/// Species C takes A from the hero's health.
pub fn wound_hero(a: &mut Asm) {
    a.takes(A | C).clobbers(A | B | HL);
    a.ld(B, A);
    a.ld(HL, hero::field(Actor::HEALTH));
    a.ld(A, [HL]);
    a.or(A);
    a.ret_if(Zero);
    a.sub(B);
    a.when(Carry, |a| a.xor(A));
    a.ld([HL], A);
    a.ld(A, C);
    a.ld([run::KILLER], A);
    a.ld(A, BORDER_FLASH_FRAMES);
    a.ld([video::BORDER_FLASH], A);
    a.ld(A, HERO_FLASH_FRAMES);
    a.ld([hero::field(Actor::FLASH)], A);
    news::mark(a, news::HEALTH);
    a.ld(A, effect::WOUND);
    a.jp(sound::play_effect);
}
