//! Dead ends of one sector that hold a bonus: vaults behind a lock, and secret rooms.
//!
//! Nothing else is placed in an annex, so none holds a key or anything that the level needs.

use cpc464_asm::prelude::*;

use super::{ANY_REGION, doors, new_room, pick_from_frontier};
use crate::level::layouts::{HIDEAWAY, VAULT};
use crate::level::record::{add_thing, bonus, thing};
use crate::level::rooms;
use crate::level::sectors::{corner_of, sector};

/// Key 0 always opens a gate; a vault for each of the others gives every key a use.
const ANNEXES: [[u8; Annex::SIZE as usize]; 4] = [
    [VAULT, thing::LOCK, 1, bonus::GOLD],
    [VAULT, thing::LOCK, 2, bonus::HEART],
    [VAULT, thing::LOCK, 3, bonus::SWORD],
    [HIDEAWAY, thing::SECRET, 0, bonus::HEART],
];

record! {
    struct Annex { STYLE: u8, BARRIER: u8, KEY: u8, BONUS: u8 }
}

fn annex_plans(a: &mut Asm) {
    a.bytes(ANNEXES.concat());
}

/// Builds them all. No carry if the frontier ran out.
pub(super) fn build_annexes(a: &mut Asm) {
    a.returns(Carry).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(IX, annex_plans);
    a.times(B, ANNEXES.len(), |a| {
        a.push(BC);
        a.ld(C, ANY_REGION);
        a.call(pick_from_frontier);
        a.pop(DE);
        a.ret_if(NoCarry);
        a.push(DE);
        a.call(build_annex);
        a.pop(BC);
        a.ld(DE, Annex::SIZE);
        a.add(IX, DE);
    });
    a.scf();
    a.ret();
}

/// Builds the annex at IX in sector C, off a room that is not an annex, and in that room's region.
fn build_annex(a: &mut Asm) {
    a.takes(C | IX).clobbers(A | BC | DE | HL | IY);
    a.repeat_while(NoCarry, |a| {
        a.repeat_until(Zero, |a| {
            a.call(rooms::random_side);
            a.call(rooms::look_beyond);
        });
        a.ld(B, A);
        a.dec(A);
        a.cp(sector::ANNEX - 1);
    });
    a.call(new_room);
    a.ld(A, D);
    a.xor(B);
    a.and(sector::ROOM);
    a.xor(B);
    a.or(sector::ANNEX);
    a.ld(D, A);
    a.ld(E, [IX + Annex::STYLE]);
    a.ld(L, C);
    a.call(rooms::claim);
    a.saving(IX, |a| a.call(rooms::furnish));
    a.saving(BC, |a| {
        a.ld(D, [IX + Annex::BARRIER]);
        a.ld(E, [IX + Annex::KEY]);
        a.call(doors::open_barred);
    });
    a.ld(A, C);
    a.call(corner_of);
    a.ld(HL, pair(sector::SIDE / 2 - 1, sector::SIDE / 2 - 1));
    a.add(HL, DE);
    a.ex(DE, HL);
    a.ld(B, thing::BONUS);
    a.ld(C, [IX + Annex::BONUS]);
    a.jp(add_thing);
}
