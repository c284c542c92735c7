//! The sprites on show, and drawing them between two passes of the beam.
//!
//! There is no second buffer. Game logic only places sprites; [`draw_all`] then goes down the
//! screen behind the beam, repainting the tiles that each has left and drawing it afresh, so that
//! the top ones are ready first. Lower sprites cover higher ones.

mod masked;

use cpc464_asm::prelude::*;

use super::interrupt::START_EARLY;
use super::{screen, view};
pub(crate) use masked::image;

/// The sprites for the hero and the foes.
pub const ACTORS: u8 = 8;
/// Those for what they throw.
pub const MISSILES: u8 = 2;
/// All of those, and [`PATCH`].
pub const COUNT: u8 = ACTORS + MISSILES + 1;
/// The first slime's sprite, as the low byte of its address.
pub const FIRST_SLIME: u8 = ACTORS * Sprite::SIZE as u8;
/// A sprite that is never shown. Hiding it repaints a tile at a safe moment.
pub const PATCH: u8 = (COUNT - 1) * Sprite::SIZE as u8;
/// The bit of a sprite's height that makes it a white silhouette.
pub const FLASH: u8 = 7;

/// The sort key of a sprite with nothing to draw or erase.
const ABSENT: u8 = 0xFF;
/// How far above a sprite's feet its erasing can reach: its height, a move, and half a tile.
const REACH: u8 = 20;
/// How far below them: a move, and half a tile.
const SLACK: u8 = 8;
/// With so many sprites whose feet are above `CROWD_LINE`, there is not time to draw them between
/// the usual start and the top of the screen.
const CROWD: u16 = 5;
const CROWD_LINE: u8 = 68;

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
        /// Of its top left byte on the screen.
        ADDRESS: Addr,
        /// The place that it has left, or a height of 0.
        OLD_HEIGHT: u8,
        OLD_X: u8,
        OLD_TOP: u8,
        PADDING: [u8; 5],
    }
}

record! {
    /// The sprites, and the order in which they are drawn.
    pub struct Page {
        SPRITES: [Sprite; COUNT as usize],
        /// The low bytes of their addresses, from the top of the screen down.
        ORDER: [u8; COUNT as usize],
        /// Ends the order, by leading to `LAST_FEET`.
        END: u8,
        /// Reads as the feet of a sprite that is absent.
        LAST_FEET: u8,
    }
}

ram! {
    /// Every sprite.
    pub static SPRITES: Page where aligned(256);
}

patch! {
    /// The low byte of the next entry of the order to erase.
    static NEXT_ERASED: u8;
    /// With feet from this line down, a sprite may still have the beam to wait for.
    static UNPASSED: u8;
}

/// Forgets every sprite, leaving the screen as it is.
pub(crate) fn reset(a: &mut Asm) {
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
    a.ld(HL, pair(ABSENT, Page::LAST_FEET));
    a.ld([SPRITES + Page::END], HL);
    a.ret();
}

/// Puts sprite L at byte E of line D, showing the image at BC, which is A lines high.
pub(crate) fn place(a: &mut Asm) {
    a.takes(A | BC | DE | L).clobbers(A | BC | DE | HL);
    a.ld(H, high(SPRITES));
    a.push(AF);
    a.push(HL);
    a.inc(L);
    a.cp([HL]);
    a.block(|a, compared| {
        for register in [Reg8::E, Reg8::D, Reg8::C, Reg8::B] {
            a.jump_if(NotZero, compared);
            a.inc(L);
            a.ld(A, register);
            a.cp([HL]);
        }
    });
    a.pop(HL);
    a.when(Zero, |a| {
        a.pop(AF);
        a.ret();
    });
    a.call(leave);
    a.pop(AF);
    a.inc(L);
    a.ld([HL], A);
    a.res(FLASH, A);
    a.add(A, D);
    a.dec(L);
    a.ld([HL], A);
    a.inc(L);
    store(a, [Reg8::E, Reg8::D, Reg8::C, Reg8::B]);
    a.saving(HL, |a| a.call(view::screen_address));
    store(a, [Reg8::E, Reg8::D]);
    a.ret();
}

/// In place: stores `registers` in the fields after the one at HL.
fn store(a: &mut Asm, registers: impl IntoIterator<Item = Reg8>) {
    for register in registers {
        a.inc(L);
        a.ld([HL], register);
    }
}

/// In place: loads `registers` from the fields after the one at HL.
fn load(a: &mut Asm, registers: impl IntoIterator<Item = Reg8>) {
    for register in registers {
        a.inc(L);
        a.ld(register, [HL]);
    }
}

/// Takes sprite L off the screen.
pub(crate) fn hide(a: &mut Asm) {
    a.takes(L).clobbers(A | HL);
    a.ld(H, high(SPRITES));
    a.call(leave);
    a.inc(L);
    a.ld([HL], 0);
    a.ret();
}

/// Notes that the sprite at HL is to be erased from where it was last drawn.
fn leave(a: &mut Asm) {
    a.takes(HL).clobbers(A);
    a.push(HL);
    a.push(DE);
    a.ld(D, H);
    a.ld(A, L);
    a.add(A, Sprite::OLD_HEIGHT);
    a.ld(E, A);
    a.ld(A, [DE]);
    a.or(A);
    a.when(Zero, |a| {
        a.saving(BC, |a| {
            a.inc(L);
            (Sprite::HEIGHT..=Sprite::TOP).for_each(|_| a.ldi());
        });
    });
    a.pop(DE);
    a.pop(HL);
    a.ret();
}

/// Sorts the sprites from top to bottom, by insertion since they are nearly in order already, and
/// decides when the next frame's work must start.
pub(crate) fn sort(a: &mut Asm) {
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
    a.ld(L, Page::ORDER + CROWD - 1);
    a.ld(L, [HL]);
    a.ld(A, [HL]);
    a.cp(CROWD_LINE);
    a.sbc(A, A);
    a.ld([START_EARLY], A);
    a.ret();
}

/// Erases what has changed and draws every sprite, from the top down.
pub fn draw_all(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [START_EARLY]);
    a.cpl();
    a.ld([UNPASSED], A);
    a.ld(HL, SPRITES + Page::ORDER);
    a.ld(A, L);
    a.ld([NEXT_ERASED], A);
    a.forever(|a| {
        a.ld(E, [HL]);
        a.ld(D, H);
        a.ld(A, [DE]);
        a.add(A, REACH);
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
        a.ld(A, L);
        a.add(A, Sprite::OLD_HEIGHT);
        a.ld(L, A);
        a.ld(A, [HL]);
        a.and(!(1u8 << FLASH));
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
pub(crate) fn draw_one(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX | IY);
    load(a, [Reg8::A]);
    a.or(A);
    a.when(Zero, |a| {
        a.dec(L);
        a.ld([HL], ABSENT);
        a.ret();
    });
    (Sprite::X..Sprite::IMAGE).for_each(|_| a.inc(L));
    load(a, [Reg8::C, Reg8::B, Reg8::E, Reg8::D]);
    a.jp(masked::draw);
}

/// After an early start, waits until the beam is below all that a sprite with its feet at A erases.
fn let_beam_pass(a: &mut Asm) {
    a.takes(A).clobbers(A | B);
    a.add(A, SLACK);
    a.call(screen::let_beam_reach);
    a.sub(SLACK - 1);
    a.ld([UNPASSED], A);
    a.ret();
}
