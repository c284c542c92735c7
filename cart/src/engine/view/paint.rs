//! Repainting single tiles: those that a sprite has left, and those that have changed.

use cpc464_asm::cpc::blit::{self, TILE_HEIGHT, TILE_SIZE, TILE_WIDTH};
use cpc464_asm::prelude::*;

use super::{CORNER, SIZE, locate, place_of, scroll_to, to_screen, wrap};
use crate::engine::maths::{rotate_down, scale_hl};

use crate::engine::pile::{self, Pile};
use crate::engine::{art, lines, sprite};

const HALF: usize = TILE_HEIGHT / 2;

ram! {
    /// The view's cells that have changed. One is repainted each frame.
    static TOUCHED: Pile where same_page();
}

/// In place: loads HL with the address of tile A.
pub(crate) fn find_tile(a: &mut Asm) {
    rotate_down(a, 256 / TILE_SIZE);
    a.ld(H, A);
    a.and(!(TILE_SIZE as u8 - 1));
    a.ld(L, A);
    a.xor(H);
    a.add(A, high(art::TILES));
    a.ld(H, A);
}

/// In place: loads HL with the tile of place HL, and DE with where it goes.
fn aim(a: &mut Asm) {
    a.ld(E, [HL]);
    to_screen(a);
    a.ld(A, E);
    a.ex(DE, HL);
    find_tile(a);
}

/// Paints the tile of place HL.
pub(super) fn paint(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    aim(a);
    a.jp(blit::tile_4x8);
}

fn paint_lower_half(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    aim(a);
    a.set((TILE_SIZE / 2).ilog2() as u8, L);
    a.set(lines::bit(HALF), D);
    a.jp(blit_half);
}

fn paint_upper_half(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    aim(a);
    a.fall_into(blit_half);
}

/// Copies four lines as [`blit::tile_4x8`] does eight.
fn blit_half(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    blit::tile_lines(a, HALF);
    a.ret();
}

/// Repaints what lies under a sprite that is A lines high, at byte E of line D.
pub(crate) fn repaint_under(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | BC | DE | HL);
    a.add(A, D);
    // B becomes the half tiles that it touches, and C is &FF if the first is a lower one.
    a.add(A, HALF - 1);
    rotate_down(a, HALF);
    a.srl(D);
    a.srl(D);
    a.sub(D);
    a.and(7);
    a.ld(B, A);
    a.srl(D);
    a.sbc(A, A);
    a.ld(C, A);
    a.ld(A, E);
    a.and(TILE_WIDTH - 1);
    a.saving(AF, |a| {
        a.srl(E);
        a.srl(E);
        a.call(place_of);
    });
    a.when(NotZero, |a| {
        a.saving(BC | HL, |a| a.call(repaint_column));
        a.inc(HL);
        wrap(a);
    });
    a.fall_into(repaint_column);
}

/// Repaints B half tiles down from place HL, starting with its lower half if C is &FF.
fn repaint_column(a: &mut Asm) {
    a.takes(BC | HL).clobbers(A | BC | DE | HL);
    let next = a.label("next");
    a.inc(C);
    a.when(Zero, |a| {
        a.dec(B);
        a.jp_if(Zero, paint_lower_half);
        a.push(BC);
        a.push(HL);
        a.call(paint_lower_half);
        a.jump(next);
    });
    a.forever(|a| {
        a.dec(B);
        a.jp_if(Zero, paint_upper_half);
        a.dec(B);
        a.jp_if(Zero, paint);
        a.push(BC);
        a.push(HL);
        a.call(paint);
        a.place(next);
        a.pop(HL);
        a.ld(BC, SIZE);
        a.add(HL, BC);
        wrap(a);
        a.pop(BC);
    });
}

/// The map's cell DE, if it is in view, now shows tile A.
pub(crate) fn touch(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | C | DE | HL);
    a.ld(C, A);
    a.call(locate);
    a.ret_if(NoCarry);
    a.saving(DE, |a| a.call(place_of));
    a.ld([HL], C);
    a.ld(HL, TOUCHED);
    a.jp(pile::add);
}

/// Has one touched cell repainted among the next frame's sprites.
pub(crate) fn repaint_touched(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IY);
    a.ld(HL, TOUCHED);
    a.call(pile::take);
    a.ret_if(Zero);
    a.ex(DE, HL);
    scale_hl(a, TILE_WIDTH);
    a.ex(DE, HL);
    a.sla(D);
    a.ld(A, TILE_HEIGHT);
    a.ld(L, sprite::PATCH);
    a.ld(BC, 0);
    a.call(sprite::place);
    a.ld(L, sprite::PATCH);
    a.jp(sprite::hide);
}

pub(super) fn forget_touched(a: &mut Asm) {
    a.clobbers(A);
    a.xor(A);
    a.ld([TOUCHED + Pile::BYTES], A);
    a.ret();
}

/// Paints the whole view, without its sprites, and scrolls the screen to it.
pub fn paint_all(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(HL, [CORNER]);
    a.call(scroll_to);
    a.ld(DE, 0);
    a.call(place_of);
    a.times(IXH, SIZE, |a| {
        a.times(IXL, SIZE, |a| {
            a.saving(HL, |a| a.call(paint));
            a.inc(L);
            a.when(Zero, |a| {
                a.inc(H);
                wrap(a);
            });
        });
    });
    a.ret();
}
