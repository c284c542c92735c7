//! Pages: lines of text, each with its place and pen.
//!
//! A page is characters, ended by a 0. A byte of &C0 or more is the high byte of a screen address,
//! and is followed by the low byte and a pen.

use cpc464_asm::prelude::*;

use crate::engine::art::pen;
use crate::engine::memory::{ROW_BYTES, SCREEN};
use crate::engine::text;

/// Adds a line to the page being built, `x` bytes from the left.
#[track_caller]
pub(crate) fn line(a: &mut Asm, x: u16, row: u16, pen: u8, words: &str) {
    if x + text::width(words) > ROW_BYTES {
        a.fail(format!("{words:?} runs off the screen"));
    }
    a.bytes(text::at(x, row).to_be_bytes());
    a.db(pen);
    a.bytes(words);
}

/// Adds a line whose middle is `middle` bytes from the left.
#[track_caller]
pub(crate) fn centred(a: &mut Asm, middle: u16, row: u16, pen: u8, words: &str) {
    line(a, middle.saturating_sub(text::width(words) / 2), row, pen, words);
}

/// Ends the page with a hint at the foot of the screen.
#[track_caller]
pub(crate) fn end_with_hint(a: &mut Asm, words: &str) {
    centred(a, ROW_BYTES / 2, text::LAST_ROW, pen::GREY, words);
    a.db(0);
}

/// Prints the next character of the page at HL, in pen C at DE unless the page says otherwise.
/// At the page's end it stays there, and returns Zero.
pub(crate) fn type_next(a: &mut Asm) {
    a.takes(C | DE | HL).returns(C | DE | HL | Zero).clobbers(A);
    a.ld(A, [HL]);
    a.or(A);
    a.ret_if(Zero);
    a.inc(HL);
    a.cp(high(SCREEN));
    a.when(Carry, |a| a.call(text::print_char)).otherwise(|a| {
        a.ld(D, A);
        a.ld(E, [HL]);
        a.inc(HL);
        a.ld(C, [HL]);
        a.inc(HL);
    });
    a.xor(A);
    a.inc(A);
    a.ret();
}

/// Prints the whole page at HL.
pub(crate) fn show(a: &mut Asm) {
    a.takes(HL).clobbers(A | C | DE | HL);
    a.assume_set(C | DE); // A page begins by setting them.
    a.repeat_until(Zero, |a| a.call(type_next));
    a.ret();
}

/// Replaces the hint with the page at HL.
pub(crate) fn change_hint(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.ld(DE, text::at(0, text::LAST_ROW));
    a.ld(B, ROW_BYTES);
    a.call(text::erase);
    a.jp(show);
}
