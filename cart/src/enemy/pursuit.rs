//! Closing in on the hero, which skeletons and bats do alike.

use cpc464_asm::prelude::*;

use super::{stand, wind_up};
use crate::actor::{self, Actor, load_cell, species};
use crate::{grid, hero, level};

/// From nearer than this, an enemy goes straight for the hero.
const CUT_OFF_DISTANCE: u8 = 3;

/// If the hero is next to the enemy at IX, it begins an attack and sets carry.
pub(super) fn attack_if_near(a: &mut Asm) {
    a.takes(IX).returns(Carry).clobbers(A | BC | DE | HL);
    load_cell(a);
    a.call(grid::range_to_hero);
    a.ld(A, B);
    a.add(A, C);
    a.cp(2);
    a.ret_if(NoCarry);
    a.ld(A, H);
    a.jp(wind_up);
}

/// Gives in HL the cell that the enemy at IX should make for, and in C the hero's distance.
///
/// A hero with a wall at their side can only run along it, so the enemy aims two cells ahead.
pub(super) fn quarry(a: &mut Asm) {
    a.takes(IX).returns(HL | C).clobbers(A | B | DE);
    load_cell(a);
    a.call(grid::range_to_hero);
    a.ld(C, A);
    a.cp(CUT_OFF_DISTANCE);
    a.block(|a, straight| {
        a.jump_if(Carry, straight);
        a.ld(A, [hero::field(Actor::FACING)]);
        a.xor(1);
        a.ld(B, A);
        a.call(wall_by_hero);
        a.when(Zero, |a| {
            a.ld(A, B);
            a.xor(grid::ABOUT);
            a.call(wall_by_hero);
            a.jump_if(Zero, straight);
        });
        a.ld(A, [hero::field(Actor::FACING)]);
        a.call(wall_by_hero);
        a.jump_if(NotZero, straight);
        a.ld(A, [hero::field(Actor::FACING)]);
        a.call(grid::step);
        a.ex(DE, HL);
        a.ret();
    });
    a.ld(HL, [hero::CELL]);
    a.ret();
}

/// Gives in DE the cell in direction A from the hero, and clears zero if it is wall.
fn wall_by_hero(a: &mut Asm) {
    a.takes(A).returns(Zero | DE).clobbers(A | HL);
    a.ld(DE, [hero::CELL]);
    a.call(grid::step);
    a.jp(level::is_wall);
}

/// The enemy at IX begins a step towards cell HL, or stands if it cannot.
///
/// The parity of x + y chooses the axis, so it zigzags. When another enemy is in the way it flips
/// its own parity and takes the other axis, even where that leads aside, so a pack fans out.
pub(super) fn approach(a: &mut Asm) {
    a.takes(HL | IX).clobbers(A | BC | DE | HL);
    load_cell(a);
    a.call(grid::bearing);
    a.ld(A, D);
    a.add(A, E);
    a.add(A, [IX + Actor::PARITY]);
    a.rrca();
    a.call_if(Carry, grid::swap_axes);
    a.ld(A, C);
    a.or(A);
    a.when(Zero, |a| {
        a.call(grid::swap_axes);
        a.inc([IX + Actor::PARITY]);
    });
    a.ld(C, H);
    a.ld(A, L);
    a.call(try_step);
    a.ret_if(Carry);
    a.when(Zero, |a| a.inc([IX + Actor::PARITY])).otherwise(|a| {
        a.ld(A, B);
        a.or(A);
        a.when(Zero, |a| a.inc([IX + Actor::PARITY]));
    });
    a.ld(A, C);
    a.call(try_step);
    a.ret_if(Carry);
    a.ld(A, B);
    a.or(A);
    a.when(Zero, |a| {
        a.ld(A, C);
        a.xor(grid::ABOUT);
        a.call(try_step);
        a.ret_if(Carry);
    });
    a.jp(stand);
}

/// The enemy at IX begins a step in direction A and sets carry, if the cell is free. Otherwise it
/// sets zero if an actor is in the way, and clears it if a wall is. Walls do not stop bats.
pub(super) fn try_step(a: &mut Asm) {
    a.takes(A | IX).returns(Carry | Zero).clobbers(A | DE | HL);
    a.push(BC);
    a.ld(C, A);
    load_cell(a);
    a.call(grid::step);
    a.block(|a, end| {
        let blocked = a.label("blocked");
        a.ld(A, [IX + Actor::SPECIES]);
        a.cp(species::BAT);
        a.call_if(NotZero, level::is_wall);
        a.jump_if(NotZero, blocked);
        a.call(actor::at);
        a.jump_if(Zero, blocked);
        a.ld([IX + Actor::FACING], C);
        a.call(actor::begin_move);
        a.sbc(A, A);
        a.jump(end);
        a.place(blocked);
        a.scf();
        a.ccf();
    });
    a.pop(BC);
    a.ret();
}
