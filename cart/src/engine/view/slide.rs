//! Sliding the next view in, a line of tiles a frame, by moving the screen's start address.
//!
//! From its first frame the new view is *the* view, and only the CRTC lags behind. Each frame
//! paints the line of cells that it is about to uncover, and any actor that is then whole.

use cpc464_asm::cpc::view;
use cpc464_asm::prelude::*;

use super::{CORNER, ORIGIN, SIZE};
use crate::engine::interrupt::START_EARLY;
use crate::engine::sprite::{self, SPRITES, Sprite};
use crate::engine::{grid, input};

/// The stage while the old view has its last frame drawn.
const DUE: u8 = 1;
/// The stage of a slide's first frame. Each later frame adds one.
pub const UNDER_WAY: u8 = 2 * DUE;

ram! {
    /// How far a slide has got, or 0 if there is none.
    pub static STAGE: u8;
    /// The direction in which the next view lies.
    static HEADING: u8;
    /// The place in the ring that is at the screen's top left.
    static SHOWN: u16;
    /// The hero's sprite in the view that is being left: its height and its address.
    static OLD_HERO: [u8; 3];
}

/// Starts a slide in direction A, from the next frame.
pub fn begin(a: &mut Asm) {
    a.takes(A).clobbers(A);
    a.ld([HEADING], A);
    a.ld(A, DUE);
    a.ld([STAGE], A);
    a.ret();
}

/// Makes the next view the current one, in all but the picture.
pub(crate) fn change_view(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IY);
    a.xor(A);
    a.ld([START_EARLY], A);
    a.copy_bytes(OLD_HERO, SPRITES + Sprite::HEIGHT, OLD_HERO.size());
    a.call(sprite::reset);
    a.call(view::forget_touched);
    a.call(ring_stride);
    a.copy_pair(BC, HL);
    a.ld(HL, [CORNER]);
    a.ld([SHOWN], HL);
    a.ld(DE, [ORIGIN]);
    a.times(IYL, SIZE, |a| {
        a.add(HL, BC);
        a.ld(A, [HEADING]);
        a.call(grid::step);
    });
    a.ld([CORNER], HL);
    a.ld([ORIGIN], DE);
    a.ret();
}

fn ring_stride(a: &mut Asm) {
    a.returns(HL).clobbers(A);
    a.ld(A, [HEADING]);
    a.jp(view::stride);
}

/// Gives the cells that are uncovered after A others: B rows of C, from the view's cell DE.
pub(crate) fn line(a: &mut Asm) {
    a.takes(A).returns(BC | DE).clobbers(A | L);
    a.ld(D, A);
    a.ld(A, [HEADING]);
    a.ld(L, A);
    a.dec(A);
    a.cp(input::DOWN);
    a.when(NoCarry, |a| {
        a.ld(A, SIZE - 1);
        a.sub(D);
        a.ld(D, A);
    });
    a.ld(E, 0);
    a.ld(BC, pair(1, SIZE));
    a.bit(grid::SIDEWAYS, L);
    a.ret_if(Zero);
    a.ld(E, D);
    a.ld(D, 0);
    a.ld(BC, pair(SIZE, 1));
    a.ret();
}

/// Scrolls by a line, and paints line A from the top down.
pub(crate) fn uncover(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL | IX | IY);
    a.saving(AF, |a| a.call(ring_stride));
    a.ld(DE, [SHOWN]);
    a.add(HL, DE);
    a.ld([SHOWN], HL);
    a.saving(AF, |a| a.call(view::scroll_to));
    a.call(line);
    a.jp(view::paint_area);
}

/// Erases the first sprite from the view that is being left.
pub(crate) fn erase_old_hero(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(A, [OLD_HERO]);
    a.and(sprite::LINES);
    a.ld(DE, [OLD_HERO + 1]);
    a.jp(view::repaint_under);
}
