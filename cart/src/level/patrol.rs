//! Patrols: a skeleton walks to a goal in each quarter of its beat in turn, by a path that it
//! finds.
//!
//! A beat is 8 by 8 cells around the post, inside the post's view. Its cells are numbered as
//! sectors are, `16 × y + x`. The search is depth-first, nearest first, and backs out of dead ends.
//! It runs from the goal towards the skeleton, a step a call, so when it gets there its trail is
//! the path, with the first step on top. A goal that is walled off, or that a full trail does not
//! reach, is passed over, so every path that is walked arrives.

use cpc464_asm::cpc::bits;
use cpc464_asm::prelude::*;

use super::map::is_wall;
use super::sectors::{STEPS, sector, steps};
use crate::engine::maths::{scale, swap_nibbles};
use crate::engine::table::point_at;
use crate::engine::view;

/// The width and height of a beat, and of a quarter of it.
const BEAT: u8 = sector::GRID;
const QUARTER: u8 = BEAT / 2;
const LONGEST_TRAIL: usize = 16;

record! {
    /// One skeleton's patrol.
    pub struct Patrol {
        /// The top left cell of the beat.
        LEFT: u8,
        TOP: u8,
        /// The cells in the trail. Set it to 0 to give up this goal and go to the next.
        LENGTH: u8,
        /// The low two bits count the quarters, and the others choose a cell in one.
        DICE: u8,
        VISITED: [u8; BEAT as usize],
        /// The goal comes first.
        TRAIL: [u8; LONGEST_TRAIL],
    }
}

/// The top left cells of the quarters, clockwise.
fn quarters(a: &mut Asm) {
    a.same_page();
    a.bytes(
        [(0, 0), (QUARTER, 0), (QUARTER, QUARTER), (0, QUARTER)].map(|(x, y)| sector::number(x, y)),
    );
}

/// Starts the patrol at HL, around cell DE.
pub fn patrol_begin(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | HL);
    for coordinate in [Reg8::E, Reg8::D] {
        a.ld(A, coordinate);
        a.call(start_of_beat);
        a.ld([HL], A);
        a.inc(HL);
    }
    a.ld([HL], 0);
    a.inc(HL);
    a.add(A, E);
    a.ld([HL], A);
    a.ret();
}

/// Where a beat starts on one axis, for a post at A.
fn start_of_beat(a: &mut Asm) {
    a.takes(A).returns(A).clobbers(BC);
    a.ld(B, A);
    a.repeat_until(Carry, |a| {
        a.bound(1..=4);
        a.sub(view::SIZE);
    });
    a.add(A, view::SIZE);
    // A is the post's place in its view; make it the place in the beat.
    a.cp(BEAT / 2);
    a.when(NoCarry, |a| {
        a.cp(view::SIZE - BEAT / 2);
        a.when(Carry, |a| a.ld(A, view::SIZE - BEAT / 2));
        a.sub(view::SIZE - BEAT);
    });
    a.ld(C, A);
    a.ld(A, B);
    a.sub(C);
    a.ret();
}

/// The next move of the patrol at HL, whose skeleton is on cell DE. Carry with a direction in A,
/// which is the same until the step has been made; no carry to stand while the search goes on.
pub fn patrol_next(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry).may_return(A).clobbers(BC | DE | HL);
    a.push(HL);
    a.ex([SP], IX);
    a.block(|a, done| {
        a.block(|a, off_beat| {
            a.ld(A, D);
            a.sub([IX + Patrol::TOP]);
            a.cp(BEAT);
            a.jump_if(NoCarry, off_beat);
            scale(a, sector::ROW);
            a.ld(C, A);
            a.ld(A, E);
            a.sub([IX + Patrol::LEFT]);
            a.cp(BEAT);
            a.jump_if(NoCarry, off_beat);
            a.or(C);
            a.ld(C, A);
            a.call(follow_trail);
            a.jump(done);
        });
        a.call(patrol_begin);
        a.xor(A);
    });
    a.pop(IX);
    a.ret();
}

/// As [`patrol_next`], for the patrol at IX and a skeleton on cell C of the beat.
fn follow_trail(a: &mut Asm) {
    a.takes(C | IX).returns(Carry).may_return(A).clobbers(BC | DE | HL);
    a.repeat(|a, trail| {
        a.bound(1..=2);
        a.ld(A, [IX + Patrol::LENGTH]);
        a.or(A);
        a.jp_if(Zero, choose_goal);
        a.add(A, Patrol::TRAIL - 1);
        a.call(patrol_field);
        a.ld(A, [HL]);
        a.sub(C);
        a.jump_if(NotZero, trail.done);
        a.dec([IX + Patrol::LENGTH]);
    });
    a.ld(B, [HL]);
    a.ld(HL, steps);
    a.ld(D, 0);
    a.times(E, STEPS.len(), |a| {
        a.cp([HL]);
        a.when(Zero, |a| {
            a.ld(A, D);
            a.scf();
            a.ret();
        });
        a.inc(HL);
        a.inc(D);
    });
    a.call(extend_trail);
    a.xor(A);
    a.ret();
}

/// The address of byte A of the patrol at IX.
fn patrol_field(a: &mut Asm) {
    a.takes(A | IX).returns(HL).clobbers(A);
    a.add(A, IXL);
    a.ld(L, A);
    a.adc(A, IXH);
    a.sub(L);
    a.ld(H, A);
    a.ret();
}

/// Starts a search from a cell in the next quarter. No carry.
fn choose_goal(a: &mut Asm) {
    a.takes(IX).returns(Carry).clobbers(A | B | DE | HL);
    a.ld(A, Patrol::VISITED);
    a.call(patrol_field);
    a.times(B, BEAT, |a| {
        a.ld([HL], 0);
        a.inc(HL);
    });
    // The dice go on by x = 5x + 1.
    a.ld(B, [IX + Patrol::DICE]);
    a.ld(A, B);
    a.add(A, A);
    a.add(A, A);
    a.add(A, B);
    a.inc(A);
    a.ld([IX + Patrol::DICE], A);
    a.and(bytes_in(quarters) - 1);
    point_at(a, quarters);
    a.ld(A, B);
    a.rrca();
    a.rrca();
    a.and(sector::number(QUARTER - 1, QUARTER - 1));
    a.ld(B, [HL]);
    a.call(try_step);
    a.xor(A);
    a.ret();
}

/// One step of the search from cell B towards cell C: tries the nearest neighbour that has not been
/// visited, or backs up if there is none.
fn extend_trail(a: &mut Asm) {
    a.takes(BC | IX).clobbers(A | DE | HL);
    a.ld(A, [IX + Patrol::LENGTH]);
    a.cp(LONGEST_TRAIL);
    a.when(Carry, |a| {
        a.call(steps_towards);
        for (step, reversed) in
            [(Reg8::D, false), (Reg8::E, false), (Reg8::E, true), (Reg8::D, true)]
        {
            if reversed {
                a.xor(A);
                a.sub(step);
            } else {
                a.ld(A, step);
            }
            a.call(try_step);
            a.ret_if(Carry);
        }
    });
    a.dec([IX + Patrol::LENGTH]);
    a.ret();
}

/// A step from cell B that is nearer to cell C in D, and the better step on the other axis in E.
fn steps_towards(a: &mut Asm) {
    let [up, right, down, left] = STEPS;
    a.takes(BC).returns(DE).clobbers(A);
    a.ld(DE, pair(right, down));
    a.ld(A, C);
    a.cp(B);
    a.when(Carry, |a| a.ld(E, up));
    a.sub(B);
    a.and(sector::ROW - 1);
    a.when(Zero, |a| {
        a.ld(D, E);
        a.ld(E, right);
        a.ret();
    });
    a.cp(BEAT);
    a.ret_if(Carry);
    a.ld(D, left);
    a.ret();
}

/// Visits the cell at step A from cell B, and puts it on the trail if it is floor. No carry if it
/// is off the beat or was visited before.
fn try_step(a: &mut Asm) {
    a.takes(A | B | IX).returns(Carry).clobbers(A | HL);
    a.add(A, B);
    a.ld(L, A);
    a.and(sector::OFF_GRID);
    a.ret_if(NotZero);
    a.push(DE);
    a.push(BC);
    a.ld(B, L);
    a.call(mark_visited);
    a.call_if(Carry, push_if_floor);
    a.pop(BC);
    a.pop(DE);
    a.ret();
}

/// Marks cell B as visited, and returns its row in D and column in E. Carry if it was not before.
fn mark_visited(a: &mut Asm) {
    a.takes(B | IX).returns(Carry | DE).clobbers(A | C | HL);
    a.ld(A, B);
    a.and(BEAT - 1);
    a.ld(E, A);
    point_at(a, bits::masks);
    a.ld(C, [HL]);
    a.ld(A, B);
    swap_nibbles(a);
    a.and(BEAT - 1);
    a.ld(D, A);
    a.add(A, Patrol::VISITED);
    a.call(patrol_field);
    a.ld(A, [HL]);
    a.or(C);
    a.cp([HL]);
    a.ret_if(Zero);
    a.ld([HL], A);
    a.scf();
    a.ret();
}

/// Puts cell B, which is at DE in the beat, on the trail if it is floor. Carry.
fn push_if_floor(a: &mut Asm) {
    a.takes(B | DE | IX).returns(Carry).clobbers(A | DE | HL);
    a.ld(L, [IX + Patrol::LEFT]);
    a.ld(H, [IX + Patrol::TOP]);
    a.add(HL, DE);
    a.ex(DE, HL);
    a.call(is_wall);
    a.when(Zero, |a| {
        a.ld(A, [IX + Patrol::LENGTH]);
        a.inc([IX + Patrol::LENGTH]);
        a.add(A, Patrol::TRAIL);
        a.call(patrol_field);
        a.ld([HL], B);
    });
    a.scf();
    a.ret();
}
