//! Erasing and drawing the sprites between two passes of the beam.

use super::{
    ABSENT, LINES, PATCHES, Page, SPRITES, Sprite, Sprites, load, masked, seek, slot, store,
};
use crate::cpc::blit::TILE_HEIGHT;
use crate::cpc::frame::{self, START_EARLY};
use crate::cpc::maths::scale;
use crate::cpc::video::BYTES_PER_LINE;
use crate::cpc::view;
use crate::prelude::*;

/// A sprite whose feet are above this line counts towards a [crowd](Sprites::crowd).
const CROWD_LINE: u8 = 68;

patch! {
    /// The low byte of the next entry of the order to erase.
    static NEXT_ERASED: u8;
    /// With feet from this line down, a sprite may still have the beam to wait for.
    static UNPASSED: u8;
}

impl Sprites {
    /// How far below a sprite's feet its erasing can reach: a move, and half a tile.
    fn slack(&self) -> u8 {
        self.speed + TILE_HEIGHT as u8 / 2
    }

    /// How far above them.
    fn reach(&self) -> u8 {
        self.tallest + self.slack()
    }
}

/// Brings the screen up to date: [`repaint_touched`], [`sort`] and [`draw_all`]. Call it straight
/// after [`frame::await_frame`], and place the sprites for the next frame afterwards.
pub fn draw(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.call(repaint_touched);
    // The sort decides about the next frame, and this one's drawing must not know.
    a.ld(A, [START_EARLY]);
    a.saving(AF, |a| a.call(sort));
    a.jp(draw_in_order);
}

/// Has the cell that was [`touch`](view::touch)ed first repainted by the next [`draw_all`]. It may
/// be called twice a frame.
pub fn repaint_touched(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(BC, SPRITES + Page::PATCHES + Sprite::OLD_HEIGHT);
    a.block(|a, is_free| {
        for patch in 1..=PATCHES {
            a.ld(A, [BC]);
            a.or(A);
            if patch == PATCHES {
                a.ret_if(NotZero);
            } else {
                a.jump_if(Zero, is_free);
                a.ld(C, Page::PATCHES + u16::from(slot(patch)) + Sprite::OLD_HEIGHT);
            }
        }
    });
    view::take_touched(a);
    a.call(view::locate);
    a.ret_if(NoCarry);
    a.push(DE);
    a.call(view::place_of);
    view::to_screen(a);
    a.ex(DE, HL);
    a.copy_pair(HL, BC);
    a.ld([HL], TILE_HEIGHT);
    store(a, [Reg8::E, Reg8::D]);
    seek(a, Sprite::OLD_ADDRESS + 1, Sprite::FEET);
    a.pop(AF);
    a.inc(A);
    scale(a, TILE_HEIGHT);
    a.ld([HL], A);
    a.ret();
}

/// Sorts the sprites from top to bottom, by insertion since they are nearly in order already, and
/// decides when the next frame's work must start.
pub fn sort(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    let Sprites { count, crowd, .. } = Sprites::of(a);
    let all = count + PATCHES;
    a.ld(HL, SPRITES + Page::ORDER);
    a.ld(D, H);
    // C is the lowest feet so far.
    a.ld(C, 0);
    a.times(B, all, |a| {
        a.ld(E, [HL]);
        a.ld(A, [DE]);
        a.cp(C);
        a.when(Carry, |a| a.saving(BC | HL, |a| sink(a, all))).otherwise(|a| a.ld(C, A));
        a.inc(L);
    });
    a.ld(L, Page::ORDER + u16::from((crowd - 1).min(all)));
    a.ld(L, [HL]);
    a.ld(A, [HL]);
    a.cp(CROWD_LINE);
    a.sbc(A, A);
    a.ld([START_EARLY], A);
    a.ret();
}

/// In place: moves sprite E, whose feet are A, from the entry at HL towards the start of the order,
/// past those that are lower.
fn sink(a: &mut Asm, all: u8) {
    a.ld(B, A);
    a.ld(C, E);
    a.repeat(|a, sinking| {
        a.bound(1..=(all - 1).into());
        a.dec(L);
        a.ld(E, [HL]);
        a.inc(L);
        a.ld(A, [DE]);
        a.scf();
        a.sbc(A, B);
        a.jump_if(Carry, sinking.done);
        a.ld([HL], E);
        a.dec(L);
        a.ld(A, L);
        a.cp(Page::ORDER);
        a.jump_if(Zero, sinking.done);
    });
    a.ld([HL], C);
}

/// Erases what has changed and draws every sprite, from the top down as they were last sorted.
pub fn draw_all(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [START_EARLY]);
    a.fall_into(draw_in_order);
}

/// A is &FF if this frame's work started early, and otherwise 0.
fn draw_in_order(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL | IX | IY);
    let reach = Sprites::of(a).reach();
    a.cpl();
    a.ld([UNPASSED], A);
    a.ld(HL, SPRITES + Page::ORDER);
    a.ld(A, L);
    a.ld([NEXT_ERASED], A);
    a.forever(|a| {
        a.ld(E, [HL]);
        a.ld(D, H);
        a.ld(A, [DE]);
        a.add(A, reach);
        a.ret_if(Carry);
        a.saving(HL, |a| {
            a.ld(L, NEXT_ERASED.operand(0));
            a.ld(L, [HL]);
            a.cp([HL]);
            a.call_if(NoCarry, erase_down_to);
            a.ex(DE, HL);
            a.call(draw_one);
        });
        a.inc(L);
    });
}

/// Erases the sprite at HL, and those after it whose feet are no lower than line A.
fn erase_down_to(a: &mut Asm) {
    a.takes(A | HL).clobbers(A | BC | HL);
    a.push(DE);
    a.repeat_until(Carry, |a| {
        a.push(AF);
        a.ld(A, [HL]);
        a.cp(UNPASSED.operand(0));
        a.call_if(NoCarry, let_beam_pass);
        seek(a, Sprite::FEET, Sprite::OLD_HEIGHT);
        a.ld(A, [HL]);
        a.and(LINES);
        a.when(NotZero, |a| {
            a.ld([HL], 0);
            load(a, [Reg8::E, Reg8::D]);
            a.call(view::repaint_under);
        });
        a.ld(HL, NEXT_ERASED);
        a.inc([HL]);
        a.ld(L, [HL]);
        a.ld(H, high(SPRITES));
        a.ld(L, [HL]);
        a.pop(AF);
        a.cp([HL]);
    });
    a.pop(DE);
    a.ret();
}

/// Draws the sprite at HL at once, if it is not hidden.
pub fn draw_one(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX | IY);
    let Sprites { width, clipped, .. } = Sprites::of(a);
    if clipped {
        load(a, [Reg8::D, Reg8::E]);
    } else {
        seek(a, Sprite::FEET, Sprite::X);
    }
    load(a, [Reg8::C, Reg8::B, Reg8::A]);
    a.or(A);
    a.when(Zero, |a| {
        seek(a, Sprite::HEIGHT, Sprite::FEET);
        a.ld([HL], ABSENT);
        a.ret();
    });
    if clipped {
        a.ld(A, BYTES_PER_LINE as u8 - width);
        a.cp(E);
        a.ld(A, [HL]);
        a.jp_if(Carry, draw_clipped);
    }
    load(a, [Reg8::E, Reg8::D]);
    a.jp(masked::draw);
}

/// Draws what is in view of the image at BC, whose height is A, at byte E of line D.
fn draw_clipped(a: &mut Asm) {
    a.takes(A | BC | DE).clobbers(A | BC | DE | HL | IX | IY);
    let width = Sprites::of(a).width;
    a.push(AF);
    a.xor(A);
    a.ld(H, A);
    a.sub(E);
    a.when(Plus, |a| {
        a.ld(E, H);
        a.ld(H, A);
        a.ld(A, width);
        a.sub(H);
    })
    .otherwise(|a| a.add(A, BYTES_PER_LINE));
    a.ld(L, A);
    a.saving(HL, |a| a.call(view::screen_address));
    a.pop(AF);
    a.jp(masked::draw_columns);
}

/// After an early start, waits until the beam is below all that a sprite with its feet at A erases.
fn let_beam_pass(a: &mut Asm) {
    a.takes(A).clobbers(A | B);
    let slack = Sprites::of(a).slack();
    a.add(A, slack);
    a.call(frame::let_beam_reach);
    a.sub(slack - 1);
    a.ld([UNPASSED], A);
    a.ret();
}
