//! The doors of a new room, and the locks on those that leave its region.
//!
//! Key N lies in region N. A region's gate, the first door of its first room, wants the key of the
//! earlier region that it leads to, so no key is ever behind its own lock. Any other door to an
//! earlier region wants this region's own key, which makes it a short cut that opens from within.

use cpc464_asm::prelude::*;

use super::{ANY_REGION, ROOM, ROOMS_BUILT};
use crate::level::record::{add_thing, thing};
use crate::level::rooms::{self, for_each_claimed, for_each_neighbour};
use crate::level::sectors::{region_of, sector};
use crate::level::{dice, map};

/// The chance of a door to a further room, once this one is joined to the rest.
const ANOTHER_DOOR: u8 = dice::percent(40);
/// The most rooms that one of six sectors can touch.
const MOST_NEIGHBOURS: usize = 12;

ram! {
    /// Whether the room has the door that it must have.
    static JOINED: bool;
    /// The rooms that it has a door to: how many, then their room bytes.
    static DOORS_TO: [u8; 1 + MOST_NEIGHBOURS] where same_page();
}

/// Digs out the claimed sectors as one room, gives it doors, and moves the frontier past it.
pub(super) fn finish_room(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.xor(A);
    a.ld([JOINED], A);
    a.ld([DOORS_TO], A);
    for_each_claimed(a, |a| {
        a.call(rooms::furnish);
        for_each_neighbour(a, meet_neighbour);
    });
    a.ret();
}

/// Deals with side IY of sector C, beyond which is the room byte A, at HL.
fn meet_neighbour(a: &mut Asm) {
    a.takes(A | C | HL | IY).clobbers(A | BC | DE | HL);
    a.ld(E, A);
    a.ld(A, [ROOM]);
    a.ld(D, A);
    a.cp(E);
    a.ld(A, rooms::WHOLE_SIDE);
    a.jp_if(Zero, rooms::open_side);
    a.ld(A, E);
    a.or(A);
    a.jp_if(NotZero, consider_door);
    a.ld(A, D);
    a.call(region_of);
    a.add(A, ANY_REGION);
    a.set(sector::STYLE_BIT, L);
    a.ld([HL], A);
    a.ret();
}

/// May open a door from room D to room E, at side IY of sector C. Every new neighbour gets one
/// until the room is joined: to its own region or, if it is the first, to an earlier one.
fn consider_door(a: &mut Asm) {
    a.takes(C | DE | IY).clobbers(A | BC | DE | HL);
    a.ld(A, [JOINED]);
    a.or(A);
    a.when(NotZero, |a| {
        a.call(dice::roll);
        a.cp(ANOTHER_DOOR);
        a.ret_if(NoCarry);
    });
    a.call(note_door);
    a.ret_if(Zero);
    a.ld(HL, JOINED);
    a.ld(A, D);
    a.xor(E);
    a.and(sector::REGION);
    a.when(Zero, |a| {
        a.ld([HL], true);
        a.ld(A, rooms::DOORWAY);
        a.jp(rooms::open_side);
    });
    a.ld(A, [ROOMS_BUILT]);
    a.or([HL]);
    a.when(Zero, |a| {
        a.ld([HL], true);
        a.ld(D, E);
    });
    a.ld(A, D);
    a.call(region_of);
    a.ld(E, A);
    a.ld(D, thing::LOCK);
    a.fall_into(open_barred);
}

/// Opens a narrow way through side IY of sector C, and bars its far end with a thing of kind D and
/// argument E.
pub(super) fn open_barred(a: &mut Asm) {
    a.takes(C | DE | IY).clobbers(A | BC | DE | HL);
    a.push(DE);
    a.ld(A, rooms::NARROW);
    a.call(rooms::open_side);
    a.call(map::fill_in);
    a.pop(BC);
    a.jp(add_thing);
}

/// Notes a door to room E. Zero if there was one already.
fn note_door(a: &mut Asm) {
    a.takes(E).returns(Zero).clobbers(A | B | HL);
    a.ld(HL, DOORS_TO);
    a.ld(B, [HL]);
    a.ld(A, E);
    a.inc(B);
    a.repeat(|a, search| {
        a.inc(L);
        a.dec(B);
        a.jump_if(Zero, search.done);
        a.cp([HL]);
        a.ret_if(Zero);
    });
    a.ld([HL], A);
    a.ld(L, low(DOORS_TO));
    a.inc([HL]);
    a.ret();
}
