//! Slime in flight. It goes straight until it meets the hero or a wall, or runs out of range.

use cpc464_asm::prelude::*;

use super::CLOCK;
use crate::engine::art::{sprites, tile};
use crate::engine::maths::{divide, multiply, roll, rotate_down, scale};
use crate::engine::sound::{self, effect};
use crate::engine::sprite::{self, Sprite};
use crate::engine::{input, view};
use crate::level;
use crate::rules::actor::{Actor, load_cell, species};
use crate::rules::images;
use crate::rules::sight;
use crate::rules::{combat, hero};

/// Along its longer axis it flies this many pixels a tick.
pub const SPEED: u8 = 3;
/// It flies for this many ticks.
pub const FLIGHT_TICKS: u8 = 24;
/// A throw is out by up to this much either way, in 256ths of a pixel each tick.
const SCATTER: u8 = 64;
/// How many can be in the air at once.
pub const COUNT: usize = 2;

record! {
    /// A slime. Its position is that of a tile centred on it, in 256ths of the view's pixels.
    pub struct Slime {
        /// The ticks of flight left, or 0 if the slot is free.
        LIFE: u8,
        /// The low byte of its thrower's address.
        THROWER: u8,
        DAMAGE: u8,
        X: u16,
        Y: u16,
        DX: i16,
        DY: i16,
    }
}

ram! {
    /// One moves on even frames, and the other on odd ones.
    pub static SLIMES: [Slime; COUNT];
}

/// Gives a free slot in IY and sets carry, unless the slinger at IX has slime in the air.
pub(super) fn find_free(a: &mut Asm) {
    a.takes(IX).returns(Carry).may_return(IY).clobbers(A | B);
    a.ld(B, 0);
    for slot in 0..COUNT {
        let slime = SLIMES.element(slot);
        a.ld(A, [slime.clone() + Slime::LIFE]);
        a.or(A);
        a.when(Zero, |a| {
            a.ld(IY, &slime);
            a.inc(B);
        })
        .otherwise(|a| {
            a.ld(A, [slime.clone() + Slime::THROWER]);
            a.cp(IXL);
            a.ret_if(Zero);
        });
    }
    a.xor(A);
    a.cp(B);
    a.ret();
}

/// The slinger at IX throws the slime at IY roughly at the hero.
pub(super) fn launch(a: &mut Asm) {
    a.takes(IX | IY).clobbers(A | BC | DE | HL);
    load_cell(a);
    a.call(view::locate);
    a.ret_if(NoCarry);
    for (cell, position) in [(Reg8::E, Slime::X), (Reg8::D, Slime::Y)] {
        a.ld(A, cell);
        scale(a, tile::PIXELS);
        a.ld([IY + position + 1], A);
        a.ld([IY + position], 0x80);
    }
    a.ld([IY + Slime::LIFE], FLIGHT_TICKS);
    a.ld(A, IXL);
    a.ld([IY + Slime::THROWER], A);
    a.ld(A, [IX + Actor::LEAST_DAMAGE]);
    a.ld([IY + Slime::DAMAGE], A);
    load_cell(a);
    a.call(sight::range_to_hero);
    a.push(HL);
    a.ld(A, H);
    a.ld(HL, u16::from(SPEED) << 8);
    a.call(set_velocity);
    a.ld(H, C);
    a.ld(C, B);
    a.ld(E, SPEED);
    a.call(multiply);
    a.ld(H, L);
    a.ld(L, 0);
    a.call(divide);
    a.call(roll);
    a.and(2 * SCATTER - 1);
    a.ld(E, A);
    a.ld(D, 0);
    a.add(HL, DE);
    a.ld(DE, -i16::from(SCATTER));
    a.add(HL, DE);
    a.pop(DE);
    a.ld(A, E);
    a.call(set_velocity);
    a.ld(A, effect::THROW);
    a.jp(sound::play_effect);
}

/// Gives the slime at IY the speed HL in direction A.
fn set_velocity(a: &mut Asm) {
    a.takes(A | HL | IY).clobbers(A | DE | HL);
    a.dec(A);
    a.cp(input::DOWN);
    a.when(NoCarry, |a| {
        a.ex(DE, HL);
        a.ld(HL, 0);
        a.sbc(HL, DE);
    });
    a.rrca();
    a.when(Carry, |a| {
        a.store_pair([IY + Slime::DY], HL);
        a.ret();
    });
    a.store_pair([IY + Slime::DX], HL);
    a.ret();
}

/// Moves the slime whose frame this is.
pub(super) fn update(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(IX, SLIMES.element(0));
    a.ld(L, sprite::FIRST_SLIME);
    a.ld(A, [CLOCK]);
    a.rrca();
    a.when(Carry, |a| {
        a.ld(IX, SLIMES.element(1));
        a.ld(L, sprite::FIRST_SLIME + Sprite::SIZE as u8);
    });
    a.ld(A, [IX + Slime::LIFE]);
    a.or(A);
    a.ret_if(Zero);
    a.saving(HL, |a| a.call(fly));
    a.when(NoCarry, |a| {
        a.ld([IX + Slime::LIFE], 0);
        a.jp(sprite::hide);
    });
    a.ld(E, [IX + Slime::X + 1]);
    a.srl(E);
    a.ld(D, [IX + Slime::Y + 1]);
    a.ld(BC, images::named("slime_0"));
    a.bit(1, [IX + Slime::LIFE]);
    a.when(NotZero, |a| a.ld(BC, images::named("slime_1")));
    a.ld(A, sprites::SLIME_HEIGHT);
    a.jp(sprite::place);
}

/// Moves the slime at IX. Sets carry if it flies on.
fn fly(a: &mut Asm) {
    a.takes(IX).returns(Carry).clobbers(A | BC | DE | HL);
    a.xor(A);
    a.dec([IX + Slime::LIFE]);
    a.ret_if(Zero);
    a.ld(HL, [view::ORIGIN]);
    for (position, speed, origin, cell) in
        [(Slime::X, Slime::DX, Reg8::L, Reg8::E), (Slime::Y, Slime::DY, Reg8::H, Reg8::D)]
    {
        a.ld(A, [IX + position]);
        a.add(A, [IX + speed]);
        a.ld([IX + position], A);
        a.ld(A, [IX + position + 1]);
        a.adc(A, [IX + speed + 1]);
        a.ld([IX + position + 1], A);
        a.cp(view::PIXELS - tile::PIXELS + 1);
        a.ret_if(NoCarry);
        a.add(A, tile::PIXELS / 2);
        rotate_down(a, tile::PIXELS);
        a.and(u8::MAX / tile::PIXELS);
        a.add(A, origin);
        a.ld(cell, A);
    }
    a.ld(HL, [hero::CELL]);
    a.subtract_pair(DE);
    a.when(Zero, |a| {
        a.ld(A, [IX + Slime::DAMAGE]);
        a.ld(C, species::SLINGER);
        a.call(combat::wound_hero);
        a.xor(A);
        a.ret();
    });
    a.call(level::is_wall);
    a.scf();
    a.ret_if(Zero);
    a.ld(A, effect::SPLAT);
    a.call(sound::play_effect);
    a.xor(A);
    a.ret();
}

/// Takes all slime out of the air.
pub(crate) fn clear(a: &mut Asm) {
    a.clobbers(A | HL | IY);
    for slot in 0..COUNT {
        a.xor(A);
        a.ld([SLIMES.element(slot) + Slime::LIFE], A);
        a.ld(L, sprite::FIRST_SLIME + slot as u8 * Sprite::SIZE as u8);
        a.call(sprite::hide);
    }
    a.ret();
}
