//! Saying where sprites are. Nothing here draws.

use super::{ABSENT, LINES, PATCHES, Page, SPRITES, Sprite, Sprites, load, seek, store};
use crate::cpc::blit::TILE_HEIGHT;
use crate::cpc::video::BYTES_PER_LINE;
use crate::cpc::view;
use crate::prelude::*;

/// Forgets every sprite, leaving the screen as it is. Call it before anything else here.
pub fn reset(a: &mut Asm) {
    a.clobbers(A | B | DE | HL);
    let count = Sprites::of(a).count;
    a.ld(HL, SPRITES);
    a.times(B, Page::ORDER, |a| {
        a.ld([HL], 0);
        a.inc(L);
    });
    // The order starts with the patches, and goes on from the first sprite.
    a.ld(DE, SPRITES + Page::PATCHES);
    a.times(B, PATCHES + count, |a| {
        a.ld([HL], E);
        a.inc(L);
        a.ld(A, ABSENT);
        a.ld([DE], A);
        a.ld(A, E);
        a.add(A, Sprite::SIZE);
        a.cp(Page::ORDER);
        a.when(Zero, |a| a.xor(A));
        a.ld(E, A);
    });
    a.ld([HL], Page::PATCHES + Sprite::SPARE);
    a.ld(L, [HL]);
    a.ld([HL], ABSENT);
    a.ret();
}

/// Puts sprite L at byte E of line D, showing the [`image`](super::image) at BC. A is its height,
/// with the bits [`FLASH`](super::FLASH) and [`MIRRORED`](super::MIRRORED).
///
/// If sprites are [clipped](Sprites::clipped), E and D may be negative, down to −32, and one that
/// is wholly outside the view is hidden.
pub fn place(a: &mut Asm) {
    a.takes(A | BC | DE | L).clobbers(A | BC | DE | HL);
    let sprites = Sprites::of(a);
    if sprites.clipped {
        clip(a, &sprites);
    }
    a.ld(H, high(SPRITES));
    a.push(AF);
    (Sprite::FEET..Sprite::HEIGHT).for_each(|_| a.inc(L));
    a.cp([HL]);
    a.block(|a, has_changed| {
        for register in [Reg8::B, Reg8::C, Reg8::E, Reg8::D] {
            a.jump_if(NotZero, has_changed);
            a.dec(L);
            a.ld(A, register);
            a.cp([HL]);
        }
        a.jump_if(NotZero, has_changed);
        a.pop(AF);
        a.ret();
    });
    a.call(leave);
    a.pop(AF);
    for register in [Reg8::A, Reg8::B, Reg8::C, Reg8::E, Reg8::D] {
        a.ld([HL], register);
        a.dec(L);
    }
    a.and(LINES);
    a.add(A, D);
    a.ld([HL], A);
    seek(a, Sprite::FEET, Sprite::HEIGHT);
    a.fall_into(note_address);
}

/// Stores the address of byte E of line D in the sprite whose height is at HL.
fn note_address(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | DE | HL);
    let Sprites { width, clipped, .. } = Sprites::of(a);
    if clipped {
        let last = BYTES_PER_LINE as u8 - width;
        a.ld(A, last);
        a.cp(E);
        a.when(Carry, |a| {
            a.bit(7, E);
            a.ld(E, A);
            a.when(NotZero, |a| a.ld(E, 0));
        });
    }
    a.saving(HL, |a| a.call(view::screen_address));
    store(a, [Reg8::E, Reg8::D]);
    a.ret();
}

/// In place: takes the lines that are outside the view off the height in A, and those above it off
/// BC and D too; or hides sprite L, if nothing is left.
fn clip(a: &mut Asm, &Sprites { width, tallest, .. }: &Sprites) {
    let view_lines = view::rows(a) * TILE_HEIGHT as u8;
    a.ld(H, A);
    hide_if_beside_view(a);
    a.ld(A, H);
    a.and(LINES);
    a.add(A, D);
    a.when(Carry, |a| {
        a.jp_if(Zero, hide);
        a.repeat_until(Zero, |a| {
            a.bound(1..=tallest.into());
            a.ld(A, C);
            a.add(A, width);
            a.ld(C, A);
            a.dec(H);
            a.inc(D);
        });
    })
    .otherwise(|a| {
        a.sub(view_lines);
        a.when(NoCarry, |a| {
            a.neg();
            a.add(A, H);
            a.ld(H, A);
            a.ld(A, D);
            a.cp(view_lines);
            a.jp_if(NoCarry, hide);
        });
    });
    a.ld(A, H);
}

/// In place: if byte E is wholly to one side of the view, hides sprite L and returns. It changes A.
pub(super) fn hide_if_beside_view(a: &mut Asm) {
    let width = Sprites::of(a).width;
    a.ld(A, E);
    a.add(A, width - 1);
    a.cp(BYTES_PER_LINE as u8 + width - 1);
    a.jp_if(NoCarry, hide);
}

/// Takes sprite L off the screen.
pub fn hide(a: &mut Asm) {
    a.takes(L).clobbers(A | HL);
    a.ld(H, high(SPRITES));
    seek(a, Sprite::FEET, Sprite::HEIGHT);
    a.ld(A, [HL]);
    a.or(A);
    a.call_if(NotZero, leave);
    a.ld([HL], 0);
    a.ret();
}

/// Notes that the sprite within which HL points is to be erased from where it was last drawn. Moves
/// HL to its height.
fn leave(a: &mut Asm) {
    const OLD: u8 = (Sprite::OLD_HEIGHT - Sprite::HEIGHT).ilog2() as u8;
    const { assert!(Sprite::OLD_HEIGHT == Sprite::HEIGHT | 1 << OLD) };
    a.takes(HL).returns(HL).clobbers(A);
    a.ld(A, L);
    a.and(!(Sprite::SIZE as u8 - 1));
    a.or(Sprite::OLD_HEIGHT);
    a.ld(L, A);
    a.ld(A, [HL]);
    a.res(OLD, L);
    a.or(A);
    a.ret_if(NotZero);
    for field in Sprite::HEIGHT..Sprite::ANIMATION {
        if field > Sprite::HEIGHT {
            a.inc(L);
        }
        a.ld(A, [HL]);
        a.set(OLD, L);
        a.ld([HL], A);
        a.res(OLD, L);
    }
    seek(a, Sprite::ANIMATION - 1, Sprite::HEIGHT);
    a.ret();
}

/// Keeps every sprite at its place in the view, which has just scrolled from under it.
pub fn follow_scroll(a: &mut Asm) {
    a.clobbers(A | B | DE | HL);
    let count = Sprites::of(a).count;
    a.ld(HL, SPRITES);
    a.times(B, count, |a| {
        a.saving(HL, |a| {
            load(a, [Reg8::D, Reg8::E]);
            a.call(leave);
            a.call(note_address);
        });
        seek(a, 0, Sprite::SIZE);
    });
    a.ret();
}

/// Sets Carry if sprites H and L are both on show, and overlap by more than their
/// [leeway](Sprites::leeway).
pub fn touching(a: &mut Asm) {
    a.takes(HL).returns(Carry).clobbers(A | BC | DE | HL);
    let Sprites { width, leeway: (across, down), .. } = Sprites::of(a);
    let reach = width.saturating_sub(across).max(1);
    a.ld(E, H);
    a.ld(H, high(SPRITES));
    a.ld(D, H);
    for _ in 0..2 {
        a.ld(C, L);
        seek(a, Sprite::FEET, Sprite::HEIGHT);
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        // This one's top must be above the other's feet.
        seek(a, Sprite::HEIGHT, Sprite::TOP);
        a.ld(A, [HL]);
        a.add(A, down);
        a.ld(L, C);
        a.ex(DE, HL);
        a.cp([HL]);
        a.ret_if(NoCarry);
    }
    seek(a, Sprite::FEET, Sprite::X);
    a.ld(B, [HL]);
    a.ex(DE, HL);
    seek(a, Sprite::FEET, Sprite::X);
    a.ld(A, [HL]);
    a.sub(B);
    a.add(A, reach - 1);
    a.cp(2 * reach - 1);
    a.ret();
}
