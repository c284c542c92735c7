//! The 20×20 cells on show.

pub mod slide;

pub use cpc464_asm::cpc::scene::repaint_touched;
pub use cpc464_asm::cpc::view::{
    CELLS, CORNER, ORIGIN, find_tile, locate, paint_all, place_of, tile_at, touch, wrap,
};
use cpc464_asm::cpc::view::{COLUMNS, forget_touched};
use cpc464_asm::prelude::*;

use super::art::tile;

/// A view's width and height in cells.
pub const SIZE: u8 = COLUMNS;
/// The same in pixels.
pub const PIXELS: u8 = SIZE * tile::PIXELS;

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
    a.jp(forget_touched);
}
