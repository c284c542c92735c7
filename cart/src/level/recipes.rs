//! What each kind of level holds, and how that grows with depth.

use cpc464_asm::prelude::*;

use super::record::thing::{ARMOUR, BAT, BONUS, KEY, NONE, POTION, SKELETON, SLINGER, STAIRS};
use super::sectors::sector;

/// Counts are in eighths of a thing, and the fraction is the chance of one more.
pub(super) const WHOLE: u8 = 8;
/// Counts and ranks grow for so many levels below the first.
pub(super) const LEVELS_OF_GROWTH: u8 = 16;
/// The hero is in the list only for the others to keep their distance.
pub(super) const HERO: u8 = NONE;
/// The bit of [`Line::KIND`] that puts a skeleton beside each thing.
pub(super) const GUARDED_BIT: u8 = 7;
/// Ends a recipe.
pub(super) const END: u8 = 0xFF;

record! {
    /// A line of a recipe. Things go in sectors whose room byte, under `MASK`, is `ROOM`.
    pub(super) struct Line { KIND: u8, MASK: u8, ROOM: u8, APART: u8, COUNT: u8, GROWTH: u8 }
}

/// A [`Line`] as it is written.
#[derive(Clone, Copy)]
struct Things {
    kind: u8,
    mask: u8,
    room: u8,
    apart: u8,
    count: u8,
    growth: u8,
}

fn eighths(things: f32) -> u8 {
    (things * f32::from(WHOLE)).round() as u8
}

/// So many things at depth 1, in any room but an annex.
fn put(count: f32, kind: u8) -> Things {
    Things { kind, mask: sector::ANNEX, room: 0, apart: 6, count: eighths(count), growth: 0 }
}

impl Things {
    /// The distance to try for from all that is placed before.
    fn apart(self, cells: u8) -> Self {
        Self { apart: cells, ..self }
    }

    /// So many more for each level down.
    fn growing(self, things: f32) -> Self {
        Self { growth: eighths(things), ..self }
    }

    fn guarded(self) -> Self {
        Self { kind: self.kind | 1 << GUARDED_BIT, ..self }
    }

    fn in_region(self, region: u8) -> Self {
        Self { mask: sector::ANNEX | sector::REGION, room: region << sector::REGION_SHIFT, ..self }
    }

    fn in_first_room(self) -> Self {
        Self { mask: 0xFF, room: 1, ..self }
    }
}

fn recipe(a: &mut Asm, lines: &[Things]) {
    for &Things { kind, mask, room, apart, count, growth } in lines {
        let most = u32::from(count) + u32::from(growth) * u32::from(LEVELS_OF_GROWTH);
        if most + u32::from(WHOLE) > 256 {
            a.fail(format!("the count of things of kind {kind} outgrows a byte"));
        }
        a.bytes([kind, mask, room, apart, count, growth]);
    }
    a.db(END);
}

pub(super) fn for_cave(a: &mut Asm) {
    let lines = [
        put(1.0, HERO),
        put(1.0, STAIRS).apart(36),
        put(3.0, POTION).apart(40).guarded(),
        put(0.5, ARMOUR).apart(20),
        put(1.0, BONUS).growing(0.125).apart(14),
        put(8.0, BAT).growing(0.25).apart(13),
        put(2.0, SLINGER).growing(0.5).apart(8),
        put(0.0, SKELETON).growing(0.625),
    ];
    recipe(a, &lines);
}

pub(super) fn for_mine(a: &mut Asm) {
    let lines = [
        put(1.0, HERO).in_first_room(),
        put(3.0, POTION).apart(40).guarded(),
        put(1.0, STAIRS).apart(24),
        put(0.75, ARMOUR).apart(14),
        put(2.0, BONUS).apart(10),
        put(3.0, SLINGER).growing(0.25).apart(8),
        put(2.0, SKELETON).growing(0.375),
        put(2.0, BAT).growing(0.125),
    ];
    recipe(a, &lines);
}

/// The first region is quiet. The second belongs to slingers, the third to skeletons and the last
/// to bats.
pub(super) fn for_ruins(a: &mut Asm) {
    let key = |region| put(1.0, KEY).in_region(region).apart(20);
    let potion = |region| put(1.0, POTION).in_region(region).apart(20).guarded();
    let lines = [
        put(1.0, HERO).in_first_room(),
        potion(1),
        potion(2),
        potion(3),
        key(0),
        key(1),
        key(2),
        key(3),
        put(1.0, STAIRS).in_region(3).apart(12),
        put(0.75, ARMOUR).apart(10),
        put(2.0, BONUS).guarded(),
        put(1.0, BONUS).in_region(0),
        put(1.0, BAT).growing(0.125).in_region(0),
        put(3.0, SLINGER).growing(0.25).in_region(1),
        put(2.0, SKELETON).growing(0.25).in_region(2),
        put(3.0, BAT).growing(0.25).in_region(3),
    ];
    recipe(a, &lines);
}
