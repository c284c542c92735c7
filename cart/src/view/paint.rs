//! Repainting single tiles: those that a sprite has left, and those that have changed.

use cpc464_asm::cpc::blit::{self, TILE_HEIGHT, TILE_SIZE, TILE_WIDTH};
use cpc464_asm::prelude::*;

use super::{SIZE, locate, place_of, to_screen, wrap};
use crate::memory::LINE_STRIDE;
use crate::pile::{self, Pile};
use crate::{art, sprite};

const HALF: usize = TILE_HEIGHT / 2;

ram! {
    /// The view's cells that have changed. One is repainted each frame.
    static TOUCHED: Pile where same_page();
}

/// Expands to loading HL with the address of tile A.
pub(crate) fn find_tile(a: &mut Asm) {
    for _ in 0..(256 / TILE_SIZE).ilog2() {
        a.rrca();
    }
    a.ld(H, A);
    a.and(!(TILE_SIZE as u8 - 1));
    a.ld(L, A);
    a.xor(H);
    a.add(A, high(art::TILES));
    a.ld(H, A);
}

/// Expands to loading HL with the tile of place HL, and DE with where it goes.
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
    a.set((HALF as u16 * (LINE_STRIDE >> 8)).ilog2() as u8, D);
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
    a.ld(A, D);
    a.ld(B, E);
    a.ld(C, TILE_SIZE);
    for line in 0..HALF {
        if line > 0 {
            a.add(A, high(LINE_STRIDE));
            a.ld(D, A);
            a.ld(E, B);
        }
        (0..TILE_WIDTH).for_each(|_| a.ldi());
    }
    a.ret();
}

/// Repaints what lies under a sprite that is A lines high, at byte E of line D.
pub fn repaint_under(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | BC | DE | HL);
    a.add(A, D);
    a.add(A, HALF - 1);
    a.rrca();
    a.rrca();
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
    a.push(AF);
    a.srl(E);
    a.srl(E);
    a.call(place_of);
    a.pop(AF);
    a.when(NotZero, |a| {
        a.push(BC);
        a.push(HL);
        a.call(repaint_column);
        a.pop(HL);
        a.pop(BC);
        a.inc(HL);
        wrap(a);
    });
    a.fall_into(repaint_column);
}

/// Repaints B half tiles down from place HL, starting with its lower half if C is not 0.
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
pub fn touch(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | C | DE | HL);
    a.ld(C, A);
    a.call(locate);
    a.ret_if(NoCarry);
    a.push(DE);
    a.call(place_of);
    a.pop(DE);
    a.ld([HL], C);
    a.ld(HL, TOUCHED);
    a.jp(pile::add);
}

/// Has one touched cell repainted among the next frame's sprites.
pub fn repaint_touched(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IY);
    a.ld(HL, TOUCHED);
    a.call(pile::take);
    a.ret_if(Zero);
    a.ex(DE, HL);
    a.add(HL, HL);
    a.add(HL, HL);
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
