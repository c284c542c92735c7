//! Changing the tile of a cell that is on show.

use super::{locate, paint, place_of};
use crate::prelude::*;

/// The most cells that can be waiting to be repainted.
pub const MOST_TOUCHED: u16 = 32;

ram! {
    /// A ring of the map's cells that are waiting.
    static TOUCHED: [u16; MOST_TOUCHED as usize] where aligned(2 * MOST_TOUCHED);
    /// How many cells have ever been added to it, then how many taken.
    static COUNTS: [u8; 2];
}

/// The map's cell DE, if it is in view, now shows tile A. It is painted at once.
pub fn put(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | BC | DE | HL);
    a.call(store);
    a.jp_if(Carry, paint);
    a.ret();
}

/// The map's cell DE, if it is in view, now shows tile A. It is painted among the sprites, by
/// [`scene::repaint_touched`](crate::cpc::scene::repaint_touched); or at once, if [`MOST_TOUCHED`]
/// others are waiting.
pub fn touch(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | C | DE | HL);
    a.call(store);
    a.ret_if(NoCarry);
    a.push(HL);
    a.ld(HL, [COUNTS]);
    a.ld(A, L);
    a.sub(H);
    a.cp(MOST_TOUCHED);
    a.pop(HL);
    a.when(Zero, |a| {
        a.saving(BC, |a| a.call(paint));
        a.ret();
    });
    a.ld(HL, COUNTS);
    a.call(advance);
    a.store_pair([HL], DE);
    a.ret();
}

/// If the map's cell DE is in view, gives it tile A, and sets Carry with its place in HL.
fn store(a: &mut Asm) {
    a.takes(A | DE).returns(Carry).may_return(HL).clobbers(A | C);
    a.ld(C, A);
    a.saving(DE, |a| {
        a.call(locate);
        a.when(Carry, |a| {
            a.call(place_of);
            a.ld([HL], C);
            a.scf();
        });
    });
    a.ret();
}

/// Gives in HL the entry of the ring that the count at HL has reached, and adds one to that.
fn advance(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.ld(A, [HL]);
    a.inc([HL]);
    a.and(MOST_TOUCHED - 1);
    a.add(A, A);
    crate::cpc::table::point_at(a, TOUCHED);
    a.ret();
}

/// In place: takes the cell that has waited longest into DE, or returns if there is none.
pub(in crate::cpc) fn take_touched(a: &mut Asm) {
    a.ld(HL, COUNTS);
    a.ld(A, [HL]);
    a.inc(HL);
    a.cp([HL]);
    a.ret_if(Zero);
    a.call(advance);
    a.load_pair(DE, [HL]);
}

/// Forgets the cells that are waiting to be repainted.
pub fn forget_touched(a: &mut Asm) {
    a.clobbers(A);
    a.ld(A, [COUNTS]);
    a.ld([COUNTS + 1], A);
    a.ret();
}
