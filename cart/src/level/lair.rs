//! The Reaper's lair: one view, as `assets/lair.txt` draws it.

use cpc464_asm::prelude::*;

use super::generator::pause;
use super::record::{Level, NEXT, add_thing, species, thing};
use super::sectors::sector;
use super::{map, names, rooms};
use crate::engine::asset::{Sheet, asset};

/// Its width and height in sectors.
pub(super) const SECTORS: u8 = 2;
/// The top left cell of the drawing. The walls above it are as tall as the Reaper.
const CORNER: (u8, u8) = (2, 4);
const ROWS: usize = 14;
/// The hero, the Reaper and the stairs, each with its kind, argument, x and y.
const CAST: [[u8; 4]; 3] =
    [[thing::NONE, 0, 9, 17], [thing::foe(species::REAPER), 3, 10, 7], [thing::STAIRS, 0, 10, 4]];

/// Two bytes a row, with 1 for floor; then [`CAST`].
fn plan(a: &mut Asm) {
    let [left, right]: [[u8; ROWS]; 2] = asset!("lair.txt").read(|text| {
        let sheet = Sheet::parse(text)?;
        Ok([sheet.drawing("left")?.bitmap(8)?, sheet.drawing("right")?.bitmap(8)?])
    });
    left.iter().zip(right).for_each(|(left, right)| a.bytes([!left, !right]));
    a.bytes(CAST.concat());
}

/// Builds the walls and the one room, and places those who must be there.
pub(super) fn build_lair(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(rooms::start_afresh);
    let [_, _, x, y] = CAST[0];
    a.ld(HL, pair(y, x));
    a.ld([NEXT + Level::START], HL);
    for (byte, offset) in [(1, 0), (names::LAIR_STYLE, 1 << sector::STYLE_BIT)] {
        a.ld(HL, pair(byte, byte));
        for row in [0, sector::ROW] {
            a.ld([NEXT + Level::SECTORS + (row + offset)], HL);
        }
    }
    a.ld(HL, plan);
    a.ld(DE, pair(CORNER.1, CORNER.0));
    a.times(B, 2 * ROWS, |a| {
        a.saving(BC | HL, |a| {
            a.ld(C, [HL]);
            a.call(map::dig_row);
        });
        a.inc(HL);
        a.ld(A, E);
        a.xor(8);
        a.ld(E, A);
        a.cp(CORNER.0);
        a.when(Zero, |a| a.inc(D));
        a.call(pause);
    });
    a.times(A, CAST.len(), |a| {
        for register in [Reg8::B, Reg8::C, Reg8::E, Reg8::D] {
            a.ld(register, [HL]);
            a.inc(HL);
        }
        a.saving(AF | HL, |a| a.call(add_thing));
    });
    a.ret();
}
