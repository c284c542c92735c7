//! The 20×20 cells on show.
//!
//! Scrolling leaves the view anywhere in the screen's 2K ring. [`CELLS`] is a ring of the same
//! shape, with a tile number for every four bytes, so a cell's place in one gives its place in the
//! other and neither is ever moved.

mod paint;
pub mod slide;

use cpc464_asm::cpc::blit::TILE_WIDTH;
use cpc464_asm::prelude::*;
pub use paint::paint_all;
pub(crate) use paint::{find_tile, repaint_touched, repaint_under, touch};

use crate::engine::art::tile;
use crate::engine::maths::{scale, scale_hl};
use crate::engine::memory::{LINE_STRIDE, SCREEN};
use crate::engine::{lines, video};

/// A view's width and height in cells.
pub const SIZE: u8 = 20;
/// The same in pixels.
pub const PIXELS: u8 = SIZE * tile::PIXELS;
/// The tiles in the ring.
const RING: u16 = LINE_STRIDE / TILE_WIDTH as u16;

ram! {
    /// The cell of the map at the view's top left.
    pub static ORIGIN: u16;
    /// That cell's place in the ring.
    pub static CORNER: u16;
    /// The tile at each place.
    pub static CELLS: [u8; RING as usize] where aligned(RING);
}

/// Makes the view the one that holds cell DE. Its tiles are yet to be chosen.
pub(crate) fn move_to(a: &mut Asm) {
    a.takes(DE).clobbers(A | DE);
    for axis in [Reg8::E, Reg8::D] {
        a.ld(A, axis);
        a.repeat_until(Carry, |a| a.sub(SIZE));
        a.cpl();
        a.add(A, axis);
        a.sub(SIZE - 1);
        a.ld(axis, A);
    }
    a.ld([ORIGIN], DE);
    a.jp(paint::forget_touched);
}

/// Turns the map's cell DE into the view's, and sets carry if it is in view.
pub(crate) fn locate(a: &mut Asm) {
    a.takes(DE).returns(DE | Carry).clobbers(A | HL);
    a.ld(HL, [ORIGIN]);
    a.ld(A, E);
    a.sub(L);
    a.ld(E, A);
    a.ld(A, D);
    a.sub(H);
    a.ld(D, A);
    a.cp(SIZE);
    a.ret_if(NoCarry);
    a.ld(A, E);
    a.cp(SIZE);
    a.ret();
}

/// Gives in A the tile on show at the map's cell DE and sets carry, if the cell is in view.
pub fn tile_at(a: &mut Asm) {
    a.takes(DE).returns(Carry).may_return(A).clobbers(HL);
    a.saving(DE, |a| {
        a.call(locate);
        a.when(Carry, |a| {
            a.call(place_of);
            a.ld(A, [HL]);
            a.scf();
        });
    });
    a.ret();
}

/// Gives in HL the address in [`CELLS`] of the view's cell DE.
pub(crate) fn place_of(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | DE);
    const { assert!(SIZE == (4 + 1) * 2 * 2) };
    a.ld(A, D);
    a.add(A, A);
    a.add(A, A);
    a.add(A, D);
    a.add(A, A);
    a.ld(L, A);
    a.ld(D, 0);
    a.ld(H, D);
    a.add(HL, HL);
    a.add(HL, DE);
    a.ld(DE, [CORNER]);
    a.add(HL, DE);
    wrap(a);
    a.ret();
}

/// In place: brings HL back into [`CELLS`].
pub(crate) fn wrap(a: &mut Asm) {
    a.ld(A, H);
    a.and(high(RING - 1));
    a.or(high(CELLS));
    a.ld(H, A);
}

/// In place: turns HL, an address in [`CELLS`], into the screen address of its tile.
fn to_screen(a: &mut Asm) {
    scale_hl(a, TILE_WIDTH);
    a.ld(A, H);
    lines::to_top(a);
    a.ld(H, A);
}

/// Gives in DE the screen address of byte E of line D of the view.
pub(crate) fn screen_address(a: &mut Asm) {
    a.takes(DE).returns(DE).clobbers(A | HL);
    // HL becomes the place of the row's first cell, as in `place_of`.
    a.ld(A, D);
    a.and(!(tile::PIXELS - 1));
    a.rrca();
    a.ld(L, A);
    a.rrca();
    a.rrca();
    a.add(A, L);
    a.add(A, A);
    a.ld(L, A);
    a.ld(H, 0);
    a.add(HL, HL);
    a.ld(A, D);
    a.saving(DE, |a| {
        a.ld(DE, [CORNER]);
        a.add(HL, DE);
    });
    scale_hl(a, TILE_WIDTH);
    a.ld(D, 0);
    a.add(HL, DE);
    scale(a, LINE_STRIDE >> 8);
    a.xor(H);
    a.and(!lines::WITHIN_BLOCK);
    a.xor(H);
    a.or(high(SCREEN));
    a.ld(D, A);
    a.ld(E, L);
    a.ret();
}

/// From the next frame on, the screen starts at place HL of the ring.
fn scroll_to(a: &mut Asm) {
    a.takes(HL).clobbers(A | HL);
    a.add(HL, HL);
    a.ld(A, H);
    a.and(high(2 * RING - 1));
    a.or(high(video::crtc_start(SCREEN)));
    a.ld(H, A);
    a.ld([video::UPPER_START], HL);
    a.ret();
}
