//! Painting tiles: one, a whole area, or those that a sprite has left.

use super::{CELLS, COLUMNS, CORNER, RING, Tileset, place_of, rows, scroll_to, to_screen, wrap};
use crate::cpc::blit::{self, TILE_HEIGHT, TILE_SIZE, TILE_WIDTH};
use crate::cpc::lines;
use crate::cpc::maths::rotate_down;
use crate::cpc::scene::Sprites;
use crate::cpc::video::{LINE_STRIDE, SCREEN};
use crate::prelude::*;

const HALF: usize = TILE_HEIGHT / 2;

/// In place: loads HL with the address of tile A. It changes A.
#[track_caller]
pub fn find_tile(a: &mut Asm) {
    rotate_down(a, 256 / TILE_SIZE);
    a.ld(H, A);
    a.and(!(TILE_SIZE as u8 - 1));
    a.ld(L, A);
    a.xor(H);
    match &a.setting::<Tileset>().0 {
        Some(tiles) => a.add(A, high(tiles.clone())),
        None => a.fail("there are no tiles: give the linker a `Tileset` with `Linker::with`"),
    }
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
pub fn paint(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    aim(a);
    a.jp(blit::tile_4x8);
}

/// Paints the whole view, without its sprites, and scrolls the screen to it.
pub fn paint_all(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(HL, [CORNER]);
    a.call(scroll_to);
    a.ld(BC, pair(rows(a), COLUMNS));
    a.ld(DE, 0);
    a.fall_into(paint_area);
}

/// Paints the whole view a fifth more quickly than [`paint_all`], by reading tiles with the stack
/// pointer. Interrupts must be off, and [`CORNER`] 0.
pub fn paint_unscrolled(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX).unchecked("points SP at each tile");
    a.ld(IX, 0);
    a.add(IX, SP);
    a.ld(HL, SCREEN);
    a.exx();
    a.ld(DE, CELLS);
    a.times(C, rows(a), |a| {
        a.times(B, COLUMNS, |a| {
            a.ld(A, [DE]);
            a.inc(DE);
            find_tile(a);
            a.ld(SP, HL);
            a.exx();
            pop_tile(a);
            a.exx();
        });
    });
    a.exx();
    a.ld(SP, IX);
    a.ret();
}

/// In place: paints the tile at SP at HL, going to and fro, and moves HL to the next.
fn pop_tile(a: &mut Asm) {
    a.ld(A, H);
    for line in 0..TILE_HEIGHT {
        let (mut bytes, is_back) = ([Reg8::C, Reg8::B, Reg8::E, Reg8::D], line % 2 == 1);
        if is_back {
            bytes.reverse();
            a.set(lines::bit(1), H);
        } else if line > 0 {
            a.add(A, high(2 * LINE_STRIDE));
            a.ld(H, A);
        }
        a.pop(BC);
        a.pop(DE);
        for (index, byte) in bytes.into_iter().enumerate() {
            if index > 0 {
                if is_back { a.dec(L) } else { a.inc(L) }
            }
            a.ld([HL], byte);
        }
    }
    a.ld(BC, (TILE_WIDTH as u16).wrapping_sub((TILE_HEIGHT as u16 - 1) * LINE_STRIDE));
    a.add(HL, BC);
}

/// Paints B rows of C cells from the view's cell DE, from the top down.
pub fn paint_area(a: &mut Asm) {
    a.takes(BC | DE).clobbers(A | BC | DE | HL | IX | IY);
    a.call(place_of);
    a.ld(IYH, C);
    a.count_down(B, |a| {
        a.bound(1..=rows(a).into());
        a.saving(BC | HL, paint_row);
        a.ld(DE, COLUMNS);
        a.add(HL, DE);
        wrap(a);
    });
    a.ret();
}

/// In place: paints IYH cells from place HL.
fn paint_row(a: &mut Asm) {
    a.ex(DE, HL);
    a.ld(IXH, D);
    a.ld(IXL, E);
    a.ex(DE, HL);
    to_screen(a);
    a.ex(DE, HL);
    a.ld(IYL, IYH);
    a.count_down(IYL, |a| {
        a.bound(1..=COLUMNS.into());
        a.ld(A, [IX + 0]);
        find_tile(a);
        a.call(blit::tile_4x8);
        // The blit has left DE just past the tile's last line.
        a.ld(A, D);
        lines::to_top(a);
        a.ld(D, A);
        a.inc(IXL);
        a.when(Zero, |a| {
            a.ld(A, IXH);
            a.xor(high(RING - 1));
            a.ld(IXH, A);
        });
    });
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

/// Repaints what lies under one of the [`Sprites`], which is A lines high, at screen address DE.
pub fn repaint_under(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | BC | DE | HL);
    let width = usize::from(a.setting::<Sprites>().width);
    // B becomes the half tiles that it touches. C keeps its line, and so whether the first is a
    // lower one.
    a.add(A, HALF - 1);
    a.ld(B, A);
    a.ld(C, D);
    a.ld(A, D);
    rotate_down(a, LINE_STRIDE >> 8);
    a.and(HALF - 1);
    a.add(A, B);
    rotate_down(a, HALF);
    a.and(u8::MAX / HALF as u8);
    a.ld(B, A);
    a.ld(L, E);
    a.ld(A, D);
    for _ in 0..TILE_WIDTH.ilog2() {
        a.rrca();
        a.rr(L);
    }
    a.and(high(RING - 1));
    a.or(high(CELLS));
    a.ld(H, A);
    // It covers one more column if it does not start early enough in the first.
    let columns = width.div_ceil(TILE_WIDTH);
    let column_and_next = |a: &mut Asm| {
        a.saving(BC | HL, |a| a.call(repaint_column));
        a.inc(HL);
        wrap(a);
    };
    a.ld(A, E);
    a.and(TILE_WIDTH - 1);
    a.cp(columns * TILE_WIDTH - width + 1);
    a.when(NoCarry, column_and_next);
    (1..columns).for_each(|_| column_and_next(a));
    a.fall_into(repaint_column);
}

/// Repaints B half tiles down from place HL, starting with the half that has screen page C.
fn repaint_column(a: &mut Asm) {
    a.takes(BC | HL).clobbers(A | BC | DE | HL);
    let most = a.setting::<Sprites>().tallest.div_ceil(TILE_HEIGHT as u8) + 1;
    let then_down = |a: &mut Asm, paint: Item| {
        a.saving(BC | HL, |a| a.call(paint));
        a.ld(DE, COLUMNS);
        a.add(HL, DE);
        wrap(a);
    };
    a.bit(lines::bit(HALF), C);
    a.when(NotZero, |a| {
        a.dec(B);
        a.jp_if(Zero, paint_lower_half);
        then_down(a, paint_lower_half.item());
    });
    a.forever(|a| {
        a.bound(1..=most.into());
        a.dec(B);
        a.jp_if(Zero, paint_upper_half);
        a.dec(B);
        a.jp_if(Zero, paint);
        then_down(a, paint.item());
    });
}
