//! A view of tiles that scrolls by hardware: 20 across, and as many down as the play area has rows.
//!
//! A tile is four bytes by eight lines. Scrolling leaves the view anywhere in the screen's 2K ring.
//! [`CELLS`] is a ring of the same shape, with a tile number for every four bytes, so a cell's
//! *place* in one gives its place in the other and neither is ever moved.
//!
//! A cell is a column in E and a row in D, of the map or of the view. What the map is made of is
//! the program's affair: [`tilemap`](super::tilemap) has one of a byte a cell.

mod paint;
mod touch;

pub use paint::{find_tile, paint, paint_all, paint_area, paint_unscrolled, repaint_under};
pub(super) use touch::take_touched;
pub use touch::{MOST_TOUCHED, forget_touched, put, touch};

use super::blit::{TILE_HEIGHT, TILE_SIZE, TILE_WIDTH};
use super::frame::{Timetable, UPPER_START};
use super::maths::{scale, scale_hl};
use super::video::{BYTES_PER_LINE, LINE_STRIDE, SCREEN, crtc_start, set_start};
use super::{Picture, lines};
use crate::Setting;
use crate::prelude::*;

/// The cells across the view.
pub const COLUMNS: u8 = (BYTES_PER_LINE / TILE_WIDTH as u16) as u8;
/// The places in the ring.
pub const RING: u16 = LINE_STRIDE / TILE_WIDTH as u16;

ram! {
    /// The cell of the map at the view's top left.
    pub static ORIGIN: u16;
    /// That cell's place in the ring.
    pub static CORNER: u16;
    /// The tile at each place.
    pub static CELLS: [u8; RING as usize] where aligned(RING);
}

/// Where the tiles' pictures are: up to 256 of them, in order of number.
#[derive(Clone, Debug, Default)]
pub struct Tileset(Option<Item>);

impl Setting for Tileset {}

impl Tileset {
    /// These pictures, each 8×8 pixels in mode 0 or 16×8 in mode 1. The build fails on any other.
    ///
    /// # Panics
    /// If one uses a pen that `mode` lacks.
    pub fn new(tiles: &[Picture], mode: Mode) -> Self {
        let tile = |it: &Picture| (it.width(), it.height(), it.bytes(mode));
        let tiles: Vec<_> = tiles.iter().map(tile).collect();
        let wanted = TILE_WIDTH * mode.pixels_per_byte();
        Self::at(generated("tileset", move |a| {
            a.aligned(256);
            if *a.setting::<Mode>() != mode {
                a.fail(format!("the tiles are for another mode: give the linker `Mode::{mode:?}`"));
            }
            if tiles.len() > 256 {
                a.fail(format!("a tileset has at most 256 tiles, not {}", tiles.len()));
            }
            for (number, (width, height, bytes)) in tiles.iter().enumerate() {
                if (*width, *height) != (wanted, TILE_HEIGHT) {
                    a.fail(format!(
                        "tile {number} is {width}×{height}, not {wanted}×{TILE_HEIGHT}"
                    ));
                }
                a.bytes(bytes);
            }
        }))
    }

    /// The tiles in a table or variable that is aligned to 256, each of [`TILE_SIZE`] bytes in
    /// reading order.
    pub fn at(tiles: impl Routine) -> Self {
        const { assert!(256 % TILE_SIZE == 0) };
        Self(Some(tiles.item()))
    }
}

/// The cells down the view.
pub fn rows(a: &Asm) -> u8 {
    a.setting::<Timetable>().rows() as u8
}

/// Turns the map's cell DE into the view's, and sets carry if it is in view.
pub fn locate(a: &mut Asm) {
    a.takes(DE).returns(DE | Carry).clobbers(A | HL);
    a.ld(HL, [ORIGIN]);
    a.ld(A, E);
    a.sub(L);
    a.ld(E, A);
    a.ld(A, D);
    a.sub(H);
    a.ld(D, A);
    a.cp(rows(a));
    a.ret_if(NoCarry);
    a.ld(A, E);
    a.cp(COLUMNS);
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
pub fn place_of(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | DE);
    const { assert!(COLUMNS == (4 + 1) * 2 * 2) };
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

/// In place: brings HL back into [`CELLS`]. It changes A.
#[track_caller]
pub fn wrap(a: &mut Asm) {
    a.ld(A, H);
    a.and(high(RING - 1));
    a.or(high(CELLS));
    a.ld(H, A);
}

/// In place: turns HL, an address in [`CELLS`], into the screen address of its tile. It changes A.
#[track_caller]
pub fn to_screen(a: &mut Asm) {
    scale_hl(a, TILE_WIDTH);
    a.ld(A, H);
    lines::to_top(a);
    a.ld(H, A);
}

/// Gives in DE the screen address of byte E of line D of the view.
pub fn screen_address(a: &mut Asm) {
    a.takes(DE).returns(DE).clobbers(A | HL);
    // HL becomes the place of the row's first cell, as in `place_of`.
    a.ld(A, D);
    a.and(!(TILE_HEIGHT as u8 - 1));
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
pub fn scroll_to(a: &mut Asm) {
    a.takes(HL).clobbers(A | HL);
    a.add(HL, HL);
    a.ld(A, H);
    a.and(high(2 * RING - 1));
    a.or(high(crtc_start(SCREEN.0)));
    a.ld(H, A);
    if a.given::<Timetable>().is_some() {
        a.ld([UPPER_START], HL);
    } else {
        a.saving(BC | DE, |a| a.call(set_start));
    }
    a.ret();
}

/// Gives in HL what a step in direction A adds to a place in the ring. The directions are those of
/// [`controls`](super::controls).
pub fn stride(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A);
    a.ld(HL, strides);
    a.jp(super::table::word_at);
}

fn strides(a: &mut Asm) {
    a.words([-i16::from(COLUMNS), 1, COLUMNS.into(), -1]);
}
