//! The caption under the plan: the name and region of the room at the cursor, and what lies in it.
//!
//! Text is slow, so each frame erases one row or writes one entry.

use cpc464_asm::prelude::*;

use super::{CURSOR, markers};
use crate::engine::art::pen;
use crate::engine::memory::ROW_BYTES;
use crate::engine::words;
use crate::engine::{table, text};
use crate::level::names::caption_name_at;
use crate::level::record::{LEVEL, Level, Thing};
use crate::level::sectors::{corner_of, region_at, room_at, sector};
use crate::rules::flask;

const HEADING_ROW: u16 = 21;
/// The heading, and two rows of entries.
const ROWS: u8 = 3;
/// In bytes: the room that any entry fits in, and the gap after one.
const WIDEST_ENTRY: u16 = 22;
const GAP: u16 = 3;

/// By the kind of level, and then by the region of ruins.
const REGIONS: [&str; 7] =
    ["The Caves", "The Mine", "The Lair", "The Courts", "The Keep", "The Catacombs", "The Temple"];

ram! {
    /// The rows still to erase, and 1 for the heading.
    static STEPS_LEFT: u8;
    /// Not 0 while there are things still to look through.
    static LISTING: u8;
    /// The low byte of the next one's address.
    static NEXT_THING: u8;
    /// The screen address of the next entry.
    static NEXT_ENTRY: Addr;
    /// The room byte of the room described.
    static DESCRIBED: u8;
}

/// Each name has its distance from the left of the screen before it, to set it flush right.
fn region_names(a: &mut Asm) {
    for name in REGIONS {
        a.db(ROW_BYTES - text::width(name));
        a.bytes(words::encode(name));
    }
}

fn unexplored(a: &mut Asm) {
    a.bytes(words::encode("Unexplored"));
}

fn solid_rock(a: &mut Asm) {
    a.bytes(words::encode("Solid rock"));
}

/// Starts the caption again.
pub(super) fn start_caption(a: &mut Asm) {
    a.clobbers(A | HL);
    a.ld(A, ROWS + 1);
    a.ld([STEPS_LEFT], A);
    a.ld(HL, text::at(0, HEADING_ROW));
    a.ld([NEXT_ENTRY], HL);
    a.xor(A);
    a.ld([LISTING], A);
    a.ld([NEXT_THING], A);
    a.ret();
}

/// Does this frame's part of the caption.
pub(super) fn write_caption(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(HL, STEPS_LEFT);
    a.ld(A, [HL]);
    a.or(A);
    a.jp_if(Zero, list_next_thing);
    a.dec([HL]);
    a.jp_if(Zero, write_heading);
    a.ld(DE, [NEXT_ENTRY]);
    a.ld(B, ROW_BYTES);
    a.call(text::erase);
    a.ld([NEXT_ENTRY], DE);
    a.ret();
}

/// Names the room and its region, and starts the list of its things.
fn write_heading(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    let print_left = |a: &mut Asm| {
        a.ld(DE, text::at(0, HEADING_ROW));
        a.call(words::print);
    };
    a.ld(A, [CURSOR]);
    a.call(corner_of);
    a.call(room_at);
    a.ld([DESCRIBED], A);
    a.set(sector::STYLE_BIT, L);
    a.block(|a, in_a_room| {
        a.bit(sector::SEEN_BIT, [HL]);
        a.ld(HL, unexplored);
        a.when(NotZero, |a| {
            a.or(A);
            a.jump_if(NotZero, in_a_room);
            a.ld(HL, solid_rock);
        });
        a.ld(C, pen::GREY);
        print_left(a);
        a.ret();
    });
    a.call(region_at);
    a.ld(HL, LEVEL + Level::KIND);
    a.add(A, [HL]);
    a.saving(AF, |a| {
        a.call(caption_name_at);
        a.ld(C, pen::YELLOW);
        print_left(a);
    });
    a.ld(HL, region_names);
    a.call(table::text_at);
    a.ld(A, [HL]);
    a.inc(HL);
    a.ex(DE, HL);
    a.ld(HL, text::at(0, HEADING_ROW));
    a.ld(B, 0);
    a.ld(C, A);
    a.add(HL, BC);
    a.ex(DE, HL);
    a.ld(C, pen::BLUE);
    a.call(words::print);
    // The row's end is where the list starts.
    a.ld([NEXT_ENTRY], DE);
    a.ld(A, true);
    a.ld([LISTING], A);
    a.ret();
}

/// Looks through the things for the next one in the room, and writes its entry.
fn list_next_thing(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(IXH, high(LEVEL + Level::THINGS));
    a.forever(|a| {
        a.ld(A, [LISTING]);
        a.or(A);
        a.ret_if(Zero);
        a.ld(HL, NEXT_THING);
        a.ld(A, [HL]);
        a.ld(IXL, A);
        a.add(A, Thing::SIZE);
        a.ld([HL], A);
        a.ld([LISTING], A);
        a.call(markers::marker_of);
        a.when(Carry, |a| {
            a.ld(HL, DESCRIBED);
            a.cp([HL]);
            a.jp_if(Zero, write_entry);
        });
    });
}

/// Writes the marker and name of the thing at IX, which has shape B and the pixels C, if they fit.
fn write_entry(a: &mut Asm) {
    let first_row = text::at(0, HEADING_ROW + 1);
    a.takes(BC | IX).clobbers(A | BC | DE | HL);
    a.ld(HL, [NEXT_ENTRY]);
    a.ld(A, L);
    a.sub(low(first_row + ROW_BYTES - WIDEST_ENTRY + 1));
    a.cp(WIDEST_ENTRY - 1);
    a.when(Carry, |a| a.ld(HL, first_row + ROW_BYTES));
    a.ld(A, L);
    a.sub(low(first_row));
    a.cp(2 * ROW_BYTES - WIDEST_ENTRY + 1);
    a.ret_if(NoCarry);
    a.push(HL);
    a.push(BC);
    a.call(markers::draw_marker);
    a.pop(AF);
    a.call(name_of);
    a.pop(DE);
    (0..=markers::WIDTH).for_each(|_| a.inc(DE));
    a.ld(C, pen::WHITE);
    a.call(words::print);
    (0..GAP).for_each(|_| a.inc(DE));
    a.ld([NEXT_ENTRY], DE);
    a.ret();
}

/// The name of the thing at IX, whose shape is A. A flask that is known goes by what it does.
fn name_of(a: &mut Asm) {
    a.takes(A | IX).returns(HL).clobbers(A | BC);
    a.ld(C, A);
    a.cp(markers::shape_number("Flask"));
    a.when(Zero, |a| {
        a.ld(B, [IX + Thing::ARG]);
        a.call(flask::identify);
        a.ld(A, [IX + Thing::ARG]);
        a.jp_if(NotZero, flask::describe);
    });
    a.ld(A, C);
    a.ld(HL, markers::shape_names);
    a.jp(table::text_at);
}
