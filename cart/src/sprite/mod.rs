//! The sprites on show, and drawing them between two passes of the beam.
//!
//! There is no second buffer. Game logic only [`place`]s sprites; [`draw_all`] then goes down the
//! screen behind the beam, repainting the tiles that each has left and drawing it afresh, so that
//! the top ones are ready first. Lower sprites cover higher ones.

pub mod images;
mod masked;

use cpc464_asm::prelude::*;
pub use masked::draw;

use crate::interrupt::{EARLY_TICK, START_EARLY, TICK};
use crate::{screen, view};

/// The hero's and the seven enemies', two slimes', and [`PATCH`].
pub const COUNT: u8 = 11;
/// The first slime's sprite, as the low byte of its address.
pub const FIRST_SLIME: u8 = 8 * Sprite::SIZE as u8;
/// A sprite that is never shown. Hiding it repaints a tile at a safe moment.
pub const PATCH: u8 = 10 * Sprite::SIZE as u8;
/// The bit of a sprite's height that makes it a white silhouette.
pub const FLASH: u8 = 7;

/// The sort key of a sprite with nothing to draw or erase.
const ABSENT: u8 = 0xFF;
/// How far above a sprite's feet its erasing can reach: its height, a move, and half a tile.
const REACH: u8 = 20;
/// With feet from here down, erasing could be seen by a beam that has just passed line 85, or 137.
const NEAR_BEAM: [u8; 2] = [84, 138];
/// The time from the earliest start of drawing until the beam leaves the play area.
const BEAM_WAIT_US: u64 = 1000;
/// If the sprite this far down the order has its feet above this line, there is not time between
/// line 137 and the top of the screen.
const CROWD: (u8, u8) = (4, 72);

record! {
    /// A sprite. It is four bytes wide, and placed in bytes and lines from the view's corner.
    pub struct Sprite {
        /// The line below it, by which sprites are sorted.
        FEET: u8,
        /// 0 if it is hidden.
        HEIGHT: u8,
        X: u8,
        TOP: u8,
        IMAGE: u16,
        /// The place that it has left, or a height of 0.
        OLD_HEIGHT: u8,
        OLD_X: u8,
        OLD_TOP: u8,
        PADDING: [u8; 7],
    }
}

record! {
    /// The sprites, and their order, which is a list of the low bytes of their addresses.
    pub struct Page { SPRITES: [Sprite; COUNT as usize], ORDER: [u8; COUNT as usize], END: u8 }
}

ram! {
    /// Every sprite.
    pub static SPRITES: Page where aligned(256);
    /// The low byte of the next entry of the order to erase.
    static NEXT_ERASED: u8;
    /// Whether this frame's drawing has waited for the beam to leave the play area.
    static BEAM_HAS_LEFT: bool;
}

/// Forgets every sprite, leaving the screen as it is.
pub fn reset(a: &mut Asm) {
    a.clobbers(A | B | DE | HL);
    a.ld(HL, SPRITES);
    a.times(B, Page::SIZE, |a| {
        a.ld([HL], 0);
        a.inc(L);
    });
    a.ld(L, B);
    a.ld(DE, SPRITES + Page::ORDER);
    a.times(B, COUNT, |a| {
        a.ld([HL], ABSENT);
        a.ld(A, L);
        a.ld([DE], A);
        a.inc(E);
        a.add(A, Sprite::SIZE);
        a.ld(L, A);
    });
    a.ret();
}

/// Puts sprite L at byte E of line D, showing the image at BC, which is A lines high.
pub fn place(a: &mut Asm) {
    a.takes(A | BC | DE | L).clobbers(A | HL | IY);
    let changed = a.label("changed");
    a.ld(H, high(SPRITES));
    a.push(HL);
    a.pop(IY);
    a.push(AF);
    a.inc(L);
    a.cp([HL]);
    for register in [Reg8::E, Reg8::D, Reg8::C, Reg8::B] {
        a.jump_if(NotZero, changed);
        a.inc(L);
        a.ld(A, register);
        a.cp([HL]);
    }
    a.place(changed);
    a.call_if(NotZero, leave);
    a.pop(AF);
    a.ld([IY + Sprite::HEIGHT], A);
    a.res(FLASH, A);
    a.add(A, D);
    a.ld([IY + Sprite::FEET], A);
    a.ld([IY + Sprite::X], E);
    a.ld([IY + Sprite::TOP], D);
    a.ld([IY + Sprite::IMAGE], C);
    a.ld([IY + Sprite::IMAGE + 1], B);
    a.ret();
}

/// Takes sprite L off the screen.
pub fn hide(a: &mut Asm) {
    a.takes(L).clobbers(A | HL | IY);
    a.ld(H, high(SPRITES));
    a.push(HL);
    a.pop(IY);
    a.call(leave);
    a.ld([IY + Sprite::HEIGHT], 0);
    a.ret();
}

/// Notes that the sprite at IY is to be erased from where it was last drawn.
fn leave(a: &mut Asm) {
    a.takes(IY).clobbers(A);
    a.ld(A, [IY + Sprite::OLD_HEIGHT]);
    a.or(A);
    a.ret_if(NotZero);
    a.ld(A, [IY + Sprite::HEIGHT]);
    a.res(FLASH, A);
    a.ld([IY + Sprite::OLD_HEIGHT], A);
    a.ld(A, [IY + Sprite::X]);
    a.ld([IY + Sprite::OLD_X], A);
    a.ld(A, [IY + Sprite::TOP]);
    a.ld([IY + Sprite::OLD_TOP], A);
    a.ret();
}

/// Sorts the sprites from top to bottom, by insertion since they are nearly in order already, and
/// decides when the next frame's work must start.
pub fn sort(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, SPRITES + Page::ORDER + 1);
    a.ld(D, H);
    a.repeat_until(Zero, |a| {
        a.push(HL);
        a.ld(C, [HL]);
        a.ld(E, C);
        a.ld(A, [DE]);
        a.ld(B, A);
        a.repeat(|a, sinking| {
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
        a.pop(HL);
        a.inc(L);
        a.ld(A, L);
        a.cp(Page::END);
    });
    a.ld(L, Page::ORDER + u16::from(CROWD.0));
    a.ld(L, [HL]);
    a.ld(A, [HL]);
    a.cp(CROWD.1);
    a.sbc(A, A);
    a.ld([START_EARLY], A);
    a.ret();
}

/// Erases what has changed and draws every sprite, from the top down.
pub fn draw_all(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(HL, SPRITES + Page::ORDER);
    a.ld(A, L);
    a.ld([NEXT_ERASED], A);
    a.xor(A);
    a.ld([BEAM_HAS_LEFT], A);
    a.times(B, COUNT, |a| {
        a.push(BC);
        a.push(HL);
        a.ld(L, [HL]);
        a.ld(A, [HL]);
        a.cp(ABSENT);
        a.call_if(NotZero, draw_in_turn);
        a.pop(HL);
        a.pop(BC);
        a.inc(L);
    });
    a.ret();
}

/// Draws the sprite at HL, whose feet are at A, after erasing all that could spoil it.
fn draw_in_turn(a: &mut Asm) {
    a.takes(A | HL).clobbers(A | BC | DE | HL | IX | IY);
    a.push(HL);
    a.add(A, REACH);
    a.repeat(|a, erasing| {
        a.ld(C, A);
        a.ld(A, [NEXT_ERASED]);
        a.cp(Page::END);
        a.jump_if(Zero, erasing.done);
        a.ld(L, A);
        a.ld(L, [HL]);
        a.inc(A);
        a.ld(B, A);
        a.ld(A, [HL]);
        a.cp(C);
        a.jump_if(NoCarry, erasing.done);
        a.push(BC);
        a.cp(NEAR_BEAM[0]);
        a.call_if(NoCarry, let_beam_pass);
        a.call(erase);
        a.pop(BC);
        a.ld(H, high(SPRITES));
        a.ld(A, B);
        a.ld([NEXT_ERASED], A);
        a.ld(A, C);
    });
    a.pop(HL);
    a.fall_into(draw_one);
}

/// Draws the sprite at HL at once, if it is not hidden.
pub fn draw_one(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX | IY);
    a.inc(L);
    a.ld(A, [HL]);
    a.or(A);
    a.when(Zero, |a| {
        a.dec(L);
        a.ld([HL], ABSENT);
        a.ret();
    });
    for register in [Reg8::E, Reg8::D, Reg8::C, Reg8::B] {
        a.inc(L);
        a.ld(register, [HL]);
    }
    a.jp(draw);
}

/// Repaints the place that the sprite at HL has left, if there is one.
fn erase(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.ld(A, L);
    a.add(A, Sprite::OLD_HEIGHT);
    a.ld(L, A);
    a.ld(A, [HL]);
    a.or(A);
    a.ret_if(Zero);
    a.ld([HL], 0);
    a.inc(L);
    a.ld(E, [HL]);
    a.inc(L);
    a.ld(D, [HL]);
    a.jp(view::repaint_under);
}

/// Waits, if need be, until the beam is below a sprite whose feet are at A.
fn let_beam_pass(a: &mut Asm) {
    a.takes(A).clobbers(A | B);
    a.ld(B, A);
    a.di();
    a.ld(A, [TICK]);
    a.cp(EARLY_TICK);
    a.call_if(Zero, screen::idle);
    a.ei();
    a.ld(A, B);
    a.cp(NEAR_BEAM[1]);
    a.ret_if(Carry);
    a.ld(A, [TICK]);
    a.cp(EARLY_TICK + 1);
    a.ret_if(NotZero);
    a.ld(A, [BEAM_HAS_LEFT]);
    a.or(A);
    a.ret_if(NotZero);
    a.inc(A);
    a.ld([BEAM_HAS_LEFT], A);
    a.delay_us(B, BEAM_WAIT_US);
    a.ret();
}
