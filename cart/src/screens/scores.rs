//! The best runs since the game was loaded.

use cpc464_asm::prelude::*;

use super::{DISMISS, GLOW, backdrop, leave_for, page};
use crate::engine::art::{illustration, pen};
use crate::engine::input::pressed;
use crate::engine::memory::ROW_BYTES;
use crate::engine::screen::{self, STAGE};
use crate::engine::text;
use crate::rules::run;

record! {
    /// One run.
    pub struct Entry { NAME: [u8; 4], SCORE: u16, DEPTH: u16, SEED: u16 }
}

/// The runs to beat: name, score, depth and seed.
const FIRST_ENTRIES: [(&str, u16, u16, u16); 7] = [
    ("DOC", 6000, 10, 464),
    ("RIB", 4000, 8, 664),
    ("BAT", 2800, 6, 6128),
    ("GOO", 1800, 4, 1984),
    ("ORE", 1100, 3, 80),
    ("URN", 600, 2, 27),
    ("EEK", 200, 1, 8912),
];
const COUNT: usize = FIRST_ENTRIES.len();

const FIRST_ROW: u16 = 9;
const NAMES: u16 = 3;
/// Each number's heading, byte across, and digits.
const COLUMNS: [(&str, u16, u8); 3] = [
    ("Score", 14, text::WORD_DIGITS),
    ("Depth", 29, text::BYTE_DIGITS),
    ("Seed", 40, text::WORD_DIGITS),
];

ram! {
    /// The entry of the last run that earned one, or 0.
    pub(super) static LATEST: u16;
}

/// The entries, best first.
pub fn table(a: &mut Asm) {
    for (name, score, depth, seed) in FIRST_ENTRIES {
        a.bytes(text::encode(name));
        a.words([score, depth, seed]);
    }
}

fn headings(a: &mut Asm) {
    for (heading, x, digits) in COLUMNS {
        page::centred(a, x + u16::from(digits), FIRST_ROW - 2, pen::BLUE, heading);
    }
    page::end_with_hint(a, "Options can replay a seed");
}

/// Enters the run that has just ended, without a name, if it beats any other. Returns Carry if so.
pub(super) fn record_run(a: &mut Asm) {
    a.returns(Carry).clobbers(A | BC | DE | HL | IX);
    a.ld(IX, table);
    a.ld(BC, Entry::SIZE * (COUNT as u16 - 1)); // The bytes that would move down.
    a.repeat(|a, search| {
        a.load_pair(HL, [IX + Entry::SCORE]);
        a.ld(DE, [run::SCORE]);
        a.xor(A);
        a.sbc(HL, DE);
        a.jump_if(Carry, search.done);
        a.ld(DE, Entry::SIZE);
        a.add(IX, DE);
        a.ld(A, C);
        a.sub(E);
        a.ld(C, A);
        a.ccf();
        a.ret_if(NoCarry);
    });
    a.ld(DE, addr(table) + bytes_in(table) - 1);
    a.ld(HL, addr(table) + bytes_in(table) - 1 - Entry::SIZE);
    a.inc(C);
    a.dec(C);
    a.when(NotZero, |a| a.lddr());
    a.ld([LATEST], IX);
    for (field, variable) in [(Entry::SCORE, run::SCORE), (Entry::SEED, run::SEED)] {
        a.ld(HL, [variable]);
        a.store_pair([IX + field], HL);
    }
    a.ld(A, [run::DEPTH]);
    a.ld([IX + Entry::DEPTH], A);
    a.ret();
}

/// Paints the table, with the latest entry aglow.
pub(crate) fn enter(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(HL, illustration::reaper);
    a.call(backdrop);
    a.ld(HL, headings);
    a.call(page::show);
    a.ld(HL, table);
    a.ld(IX, text::at(0, FIRST_ROW));
    a.times(B, COUNT, |a| {
        a.ld(DE, [LATEST]);
        a.ex(DE, HL);
        a.xor(A);
        a.sbc(HL, DE);
        a.ex(DE, HL);
        a.ld(C, pen::ORANGE);
        a.when(Zero, |a| a.ld(C, GLOW));
        a.saving(BC, |a| {
            a.call(print_entry);
            a.ld(BC, 2 * ROW_BYTES);
            a.add(IX, BC);
        });
    });
    a.ret();
}

/// Prints the entry at HL in pen C along the row at IX, and moves HL past it.
fn print_entry(a: &mut Asm) {
    a.takes(C | HL | IX).returns(HL).clobbers(A | B | DE);
    a.ld(A, NAMES);
    a.call(across);
    a.call(text::print);
    for (_, x, digits) in COLUMNS {
        a.ld(A, x);
        a.ld(B, digits);
        a.call(print_field);
    }
    a.ret();
}

/// Prints B digits of the word at HL in pen C, A bytes along the row at IX. Moves HL past it.
fn print_field(a: &mut Asm) {
    a.takes(A | BC | HL | IX).returns(HL).clobbers(A | B | DE);
    a.call(across);
    a.ld(A, [HL]);
    a.inc(HL);
    a.saving(HL, |a| {
        a.ld(H, [HL]);
        a.ld(L, A);
        a.call(text::print_number);
    });
    a.inc(HL);
    a.ret();
}

/// Returns in DE the address A bytes along the row at IX.
fn across(a: &mut Asm) {
    a.takes(A | IX).returns(DE).clobbers(A);
    a.add(A, IXL);
    a.ld(E, A);
    a.ld(D, IXH);
    a.ret_if(NoCarry);
    a.inc(D);
    a.ret();
}

/// Waits for fire.
pub(crate) fn update(a: &mut Asm) {
    a.implements(STAGE);
    pressed(a, DISMISS);
    a.ret_if(Zero);
    a.ld(A, screen::TITLE);
    a.jp(leave_for);
}
