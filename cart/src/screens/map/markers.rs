//! The signs for things, on the plan and in the caption.

use cpc464_asm::prelude::*;

use super::{BLINKING, plan};
use crate::engine::art::pen::{self, DYES, solid};
use crate::engine::asset::{Sheet, asset};
use crate::engine::lines;
use crate::engine::memory::LINE_STRIDE;
use crate::engine::table::{point_at, word_from};
use crate::level::record::{LEVEL, Level, Thing, thing};
use crate::level::sectors::{room_at, sector};
use crate::rules::hero;

/// A marker's width in bytes and its height in lines.
pub(super) const WIDTH: u8 = 3;
const HEIGHT: usize = 6;

/// Each shape's name, which is also its drawing's.
const SHAPES: [&str; 10] =
    ["Hero", "Stairs", "Potion", "Armour", "Flask", "Heart", "Sword", "Gold", "Key", "Lock"];

/// Every marker, as the kind of thing, the shape and the pen. Those of one kind are in the order of
/// their arguments, and the first is the hero's.
fn all() -> Vec<(u8, &'static str, u8)> {
    let dyed = |kind, shape| DYES.map(|dye| (kind, shape, dye));
    let mut markers = vec![
        (thing::NONE, "Hero", BLINKING),
        (thing::STAIRS, "Stairs", pen::WHITE),
        (thing::STAIRS, "Stairs", pen::LIME),
        (thing::POTION, "Potion", pen::LIME),
        (thing::ARMOUR, "Armour", pen::BLUE),
    ];
    markers.extend(dyed(thing::BONUS, "Flask"));
    let treasures = [("Heart", pen::PINK), ("Sword", pen::WHITE), ("Gold", pen::ORANGE)];
    markers.extend(treasures.map(|(shape, pen)| (thing::BONUS, shape, pen)));
    markers.extend(dyed(thing::KEY, "Key"));
    markers.extend(dyed(thing::LOCK, "Lock"));
    markers
}

/// The number of the shape of that name.
pub(super) fn shape_number(name: &str) -> usize {
    SHAPES.iter().position(|&known| known == name).expect("every shape is listed")
}

/// A word for each marker: its shape in the low byte, and its pixels' byte in the high.
fn looks(a: &mut Asm) {
    for (_, shape, pen) in all() {
        a.db(shape_number(shape));
        a.db(solid(pen));
    }
}

/// The first marker of each kind of thing up to a lock. The kinds after it have none.
fn first_markers(a: &mut Asm) {
    a.same_page();
    for kind in thing::STAIRS..=thing::LOCK {
        a.db(all().iter().position(|marker| marker.0 == kind).expect("each has a marker"));
    }
}

/// A byte for each line of each shape, with its pixels in the top bits.
fn shapes(a: &mut Asm) {
    let bitmaps: Vec<[u8; HEIGHT]> = asset!("markers.txt").read(|text| {
        let sheet = Sheet::parse(text)?;
        let read = |shape: &&str| sheet.drawing(&shape.to_lowercase())?.bitmap((2 * WIDTH).into());
        SHAPES.iter().map(read).collect()
    });
    a.bytes(bitmaps.concat());
}

/// The name of each shape.
pub(super) fn shape_names(a: &mut Asm) {
    SHAPES.into_iter().for_each(|name| a.bytes(crate::engine::words::encode(&name.to_lowercase())));
}

/// Carry if the thing at IX has a marker and lies where the hero has been able to see it. Its shape
/// is then in B, its pixels' byte in C, its cell in DE, and the room byte there in A.
pub(super) fn marker_of(a: &mut Asm) {
    a.takes(IX).returns(Carry).may_return(A | BC | DE).clobbers(HL);
    a.ld(A, [IX + Thing::KIND]);
    a.sub(thing::STAIRS);
    a.cp(thing::LOCK - thing::STAIRS + 1);
    a.ret_if(NoCarry);
    point_at(a, first_markers);
    a.ld(A, [HL]);
    a.add(A, [IX + Thing::ARG]);
    a.call(look_of);
    Thing::load_cell(a, IX);
    a.call(room_at);
    a.set(sector::STYLE_BIT, L);
    a.ld(L, [HL]);
    const { assert!(sector::SEEN_BIT == 7) };
    a.rlc(L);
    a.ret();
}

/// Marker A's shape in B, and its pixels' byte in C.
fn look_of(a: &mut Asm) {
    a.takes(A).returns(BC).clobbers(A | HL);
    word_from(a, looks);
    a.ld(B, L);
    a.ld(C, H);
    a.ret();
}

/// Marks every thing that has been seen, and then the hero.
pub(super) fn mark_things(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(IX, LEVEL + Level::THINGS);
    a.repeat_until(Carry, |a| {
        a.call(marker_of);
        a.call_if(Carry, mark_cell);
        a.ld(A, IXL);
        a.add(A, Thing::SIZE);
        a.ld(IXL, A);
    });
    a.xor(A);
    a.call(look_of);
    a.call(hero::cell);
    a.fall_into(mark_cell);
}

/// Draws shape B in the pixels C, with its middle on cell DE.
fn mark_cell(a: &mut Asm) {
    a.takes(BC | DE).clobbers(A | B | DE | HL);
    a.dec(D);
    a.dec(E);
    a.call(plan::address_of);
    a.fall_into(draw_marker);
}

/// Draws shape B in the pixels C at HL.
pub(super) fn draw_marker(a: &mut Asm) {
    a.takes(BC | HL).clobbers(A | B | DE | HL);
    a.ld(A, B);
    a.add(A, A);
    a.add(A, B);
    a.add(A, A);
    const { assert!(HEIGHT == 6) };
    a.add(A, low(shapes));
    a.ld(E, A);
    a.adc(A, high(shapes));
    a.sub(E);
    a.ld(D, A);
    a.times(B, HEIGHT, |a| {
        a.ld(A, [DE]);
        a.inc(DE);
        a.push(DE);
        a.push(HL);
        a.ld(E, A);
        a.times(D, WIDTH, |a| {
            a.xor(A);
            for pixel in [pen::LEFT_PIXEL, pen::RIGHT_PIXEL] {
                a.sla(E);
                a.when(Carry, |a| a.or(pixel));
            }
            a.and(C);
            a.ld([HL], A);
            a.inc(HL);
        });
        a.pop(HL);
        a.ld(DE, LINE_STRIDE);
        a.add(HL, DE);
        a.ld(DE, lines::TO_NEXT_ROW);
        a.when(Carry, |a| a.add(HL, DE));
        a.pop(DE);
    });
    a.ret();
}
