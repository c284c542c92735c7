//! Ruins: four regions of rooms, grown from a frontier, with locks between them.
//!
//! A free sector's style byte marks the frontier: it holds 1 more than the newest region beside it.
//! So the frontier of all rooms is the marks from 1 up, and that of the region being built is the
//! highest mark.

mod annexes;
mod doors;

use cpc464_asm::prelude::*;

use super::generator::pause;
use super::record::{Level, NEXT};
use super::rooms::{self, CLAIMED, Side};
use super::sectors::sector;
use super::{dice, layouts};
use crate::engine::maths::scale;

/// The grid's width and height.
pub(super) const SECTORS: u8 = sector::MOST;

/// Each region's number of rooms, and the greatest width and height of one in sectors.
const REGIONS: [(u8, u8, u8); sector::REGIONS as usize] =
    [(2, 2, 2), (3, 2, 1), (3, 1, 2), (2, 2, 2)];
/// A region that is hemmed in with fewer rooms than this spoils the level.
const LEAST_ROOMS: u8 = 2;
/// The steps of the random walk that makes a room.
const WALK: u8 = 7;
/// The lowest mark of the frontier.
const ANY_REGION: u8 = 1;

record! {
    /// How to build a region.
    struct Plan { ROOMS: u8, WIDTH: u8, HEIGHT: u8, MARGIN: u8, MARK: u8, FIRST_STYLE: u8 }
}

ram! {
    /// The room byte of the room being built.
    static ROOM: u8;
    /// The rooms that the region has so far.
    static ROOMS_BUILT: u8;
}

fn plans(a: &mut Asm) {
    for (region, (rooms, width, height)) in (0..).zip(REGIONS) {
        // A place in a room's box goes off the grid with this added if it is outside the box.
        let margin = sector::number(sector::GRID - width, sector::GRID - height);
        let first_style = layouts::MINE_STYLES + region * layouts::REGION_STYLES;
        a.bytes([rooms, width, height, margin, ANY_REGION + region, first_style]);
    }
}

/// Builds the walls, rooms, locks and secrets of ruins.
pub(super) fn build_ruins(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    let afresh = a.here("afresh");
    a.call(rooms::start_afresh);
    // The first frontier is one of the four central sectors.
    a.call(dice::roll);
    a.and(sector::number(1, 1));
    a.add(A, sector::number(SECTORS / 2 - 1, SECTORS / 2 - 1) | 1 << sector::STYLE_BIT);
    a.ld(L, A);
    a.ld(H, high(NEXT + Level::SECTORS));
    a.ld([HL], ANY_REGION);
    a.ld(IX, plans);
    a.xor(A);
    a.times(B, REGIONS.len(), |a| {
        a.ld([ROOM], A);
        a.saving(BC, |a| a.call(build_region));
        a.ld(A, [ROOMS_BUILT]);
        a.cp(LEAST_ROOMS);
        a.jump_if(Carry, afresh);
        a.ld(DE, Plan::SIZE);
        a.add(IX, DE);
        a.ld(A, [ROOM]);
        a.add(A, 1 << sector::REGION_SHIFT);
    });
    a.call(annexes::build_annexes);
    a.jump_if(NoCarry, afresh);
    a.ret();
}

/// Builds the rooms of the plan at IX, for as long as its frontier lasts.
fn build_region(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.xor(A);
    a.ld([ROOMS_BUILT], A);
    a.ld(C, ANY_REGION);
    a.repeat_until(Zero, |a| {
        a.call(pick_from_frontier);
        a.ret_if(NoCarry);
        a.call(grow_room);
        a.saving(IX, |a| a.call(doors::finish_room));
        a.ld(C, [IX + Plan::MARK]);
        a.ld(HL, ROOMS_BUILT);
        a.inc([HL]);
        a.ld(A, [HL]);
        a.cp([IX + Plan::ROOMS]);
    });
    a.ret();
}

/// Finds a free sector whose mark is C or more. Carry if there is one, with its number in C and
/// its mark in A. It starts anywhere, and takes an odd stride, which visits every sector once.
fn pick_from_frontier(a: &mut Asm) {
    const NUMBERS: u8 = sector::GRID * sector::ROW;
    const NUMBERS_A_SLICE: u8 = 16;
    a.takes(C).returns(Carry | C).may_return(A).clobbers(B | E | HL);
    a.call(dice::roll);
    a.or(1);
    a.ld(E, A);
    a.ld(H, high(NEXT + Level::SECTORS));
    a.times(B, NUMBERS, |a| {
        a.ld(A, L);
        a.add(A, E);
        a.and(NUMBERS - 1);
        a.ld(L, A);
        a.and(sector::OFF_GRID);
        a.or([HL]);
        a.when(Zero, |a| {
            a.set(sector::STYLE_BIT, L);
            a.ld(A, [HL]);
            a.res(sector::STYLE_BIT, L);
            a.cp(C);
            a.when(NoCarry, |a| {
                a.ld(C, L);
                a.scf();
                a.ret();
            });
            a.call(pause);
        });
        a.ld(A, B);
        a.and(NUMBERS_A_SLICE - 1);
        a.call_if(Zero, pause);
    });
    a.or(A);
    a.ret();
}

/// Numbers a new room, and returns its room byte.
fn new_room(a: &mut Asm) {
    a.returns(D).clobbers(A | HL);
    a.xor(A);
    a.ld([CLAIMED], A);
    a.ld(HL, ROOM);
    a.inc([HL]);
    a.ld(D, [HL]);
    a.ret();
}

/// Grows a room of the plan at IX from sector C. It is a random walk over free sectors, inside a
/// box of the greatest size that lies anywhere around the start. B is the walker's place in the
/// box.
fn grow_room(a: &mut Asm) {
    a.takes(C | IX).clobbers(A | BC | DE | HL | IY);
    a.call(pause);
    a.call(new_room);
    a.ld(A, [NEXT + Level::DEPTH]);
    a.add(A, D);
    a.and(layouts::REGION_STYLES - 1);
    a.add(A, [IX + Plan::FIRST_STYLE]);
    a.ld(E, A);
    a.ld(L, C);
    a.call(rooms::claim);
    a.ld(A, [IX + Plan::HEIGHT]);
    a.call(dice::below);
    scale(a, sector::ROW);
    a.ld(B, A);
    a.ld(A, [IX + Plan::WIDTH]);
    a.call(dice::below);
    a.or(B);
    a.ld(B, A);
    a.times(A, WALK, |a| {
        a.saving(AF, |a| a.call(walk_on));
    });
    a.ret();
}

/// Tries a step of the walk that grows the room with room byte D and style E.
fn walk_on(a: &mut Asm) {
    a.takes(BC | DE | IX).returns(BC).clobbers(A | HL | IY);
    a.call(rooms::random_side);
    a.ld(A, B);
    a.add(A, [IY + Side::STEP]);
    a.ld(L, A);
    a.add(A, [IX + Plan::MARGIN]);
    a.or(L);
    a.and(sector::OFF_GRID);
    a.ret_if(NotZero);
    a.call(rooms::look_beyond);
    a.ret_if(NotZero);
    a.cp(D);
    a.when(NotZero, |a| {
        a.or(A);
        a.ret_if(NotZero);
        a.call(rooms::claim);
    });
    a.ld(C, L);
    a.ld(A, B);
    a.add(A, [IY + Side::STEP]);
    a.ld(B, A);
    a.ret();
}
