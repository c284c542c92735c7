//! The map as things that move on it see it: by the pixel, with x in HL and y in DE, both signed.

use super::{TileMap, cell, scroll};
use crate::cpc::blit::{TILE_HEIGHT, TILE_WIDTH};
use crate::cpc::controls::{DOWN, LEFT, RIGHT, UP};
use crate::cpc::maths::{at_most, scale_hl};
use crate::cpc::view::{self, COLUMNS, ORIGIN};
use crate::prelude::*;

/// How far above and to the left of the view a sprite may be placed.
const MARGIN: u16 = 32;
/// A byte of the view at which any sprite is hidden.
const NOWHERE: u8 = 0x80;

/// A table, aligned to 256, with a byte for each tile: 1 if it is of the first of `classes`, 2 if
/// of the second, and so on; otherwise 0. The build fails if no tile is of one of them.
pub fn classes(classes: &'static [&'static str]) -> Item {
    generated(format!("classes {}", classes.join(" ")), move |a| {
        let tiles = &a.setting::<TileMap>().tiles;
        for class in classes.iter().filter(|&class| tiles.iter().all(|tile| tile.class != *class)) {
            a.fail(format!("no tile on the map is of class {class:?}"));
        }
        a.aligned(256);
        for tile in tiles {
            a.db(classes.iter().position(|class| *class == tile.class).map_or(0, |it| it + 1));
        }
    })
}

/// A routine that gives in A the class of the cell under a pixel, as [`classes`] numbers them, with
/// Zero if that is 0, and in DE that cell. Off the map, it is the nearest. The routine clobbers HL.
pub fn class_at(names: &'static [&'static str]) -> Item {
    generated(format!("class_at {}", names.join(" ")), move |a| {
        a.takes(DE | HL).returns(A | DE | Zero).clobbers(HL);
        let map = a.setting::<TileMap>();
        to_cell(a, map.cell_width(), map.width);
        a.ex(DE, HL);
        a.ld(E, A);
        to_cell(a, TILE_HEIGHT, map.height());
        a.ld(D, A);
        a.call(cell);
        a.ld(L, [HL]);
        a.ld(H, high(classes(names)));
        a.ld(A, [HL]);
        a.or(A);
        a.ret();
    })
}

/// [`scroll`]s a cell towards the screenful of the map that holds a pixel, and sets Carry; unless
/// that is on show. Called each frame with the hero's place, it slides from screen to screen.
pub fn slide_to(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry).clobbers(A | BC | DE | HL);
    let (map, rows) = (a.setting::<TileMap>(), view::rows(a));
    let axes = [
        (map.cell_width(), map.width, COLUMNS, [LEFT, RIGHT]),
        (TILE_HEIGHT, map.height(), rows, [UP, DOWN]),
    ];
    for (axis, (size, cells, shown, [back, on])) in axes.into_iter().enumerate() {
        if cells > shown.into() {
            to_cell(a, size, cells);
            a.ld(B, A);
            a.repeat_until(Carry, |a| {
                a.bound(1..=cells.div_ceil(shown.into()) as u32);
                a.sub(shown);
            });
            // B less the remainder is the screenful's first cell. The last may overlap the one
            // before.
            a.add(A, shown);
            a.neg();
            a.add(A, B);
            at_most(a, (cells - usize::from(shown)) as u8);
            a.ld(HL, ORIGIN + axis);
            a.cp([HL]);
            a.ld(A, back);
            a.jp_if(Carry, scroll);
            a.ld(A, on);
            a.jp_if(NotZero, scroll);
        }
        a.ex(DE, HL);
    }
    a.or(A);
    a.ret();
}

/// In place: gives in A which of so many `cells`, each of `size` pixels, is nearest to pixel HL.
fn to_cell(a: &mut Asm, size: usize, cells: usize) {
    a.ld(A, L);
    for _ in 0..size.ilog2() {
        a.sra(H);
        a.rra();
    }
    let last = cells.saturating_sub(1);
    a.block(|a, done| {
        a.inc(H);
        a.dec(H);
        a.when(Zero, |a| {
            a.cp(last);
            a.jump_if(Carry, done);
        });
        a.ld(A, last);
        a.bit(7, H);
        a.when(NotZero, |a| a.xor(A));
    });
}

/// Gives in DE the line and the byte of the view that show a pixel, as
/// [`scene::place`](crate::cpc::scene::place) takes them. If it is far outside the view, they are a
/// place at which a clipped sprite is hidden.
pub fn to_view(a: &mut Asm) {
    a.takes(DE | HL).returns(DE).clobbers(A | HL);
    let pixels_per_byte = a.setting::<TileMap>().cell_width() / TILE_WIDTH;
    for _ in 0..pixels_per_byte.ilog2() {
        a.sra(H);
        a.rr(L);
    }
    a.push(DE);
    a.ex(DE, HL);
    from_origin(a, ORIGIN + 0, TILE_WIDTH);
    a.ex([SP], HL);
    a.ex(DE, HL);
    from_origin(a, ORIGIN + 1, TILE_HEIGHT);
    a.pop(DE);
    a.ld(A, H);
    a.or(D);
    a.ld(D, L);
    a.ret_if(Zero);
    a.ld(E, NOWHERE);
    a.ret();
}

/// In place: gives in L how far DE is past the cell in `origin`, and 0 in H if that is near enough.
fn from_origin(a: &mut Asm, origin: Expr, cell_size: usize) {
    a.ld(A, [origin]);
    a.ld(L, A);
    a.ld(H, 0);
    scale_hl(a, cell_size);
    a.ex(DE, HL);
    a.subtract_pair(DE);
    a.ld(A, L);
    a.ld(DE, MARGIN);
    a.add(HL, DE);
    a.ld(L, A);
}
