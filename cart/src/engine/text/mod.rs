//! Text in mode 0: a proportional font of ASCII, eight lines high, on pen 0.
//!
//! Text is drawn from the top line of a character row, in the unscrolled screen or in the panel.
//! Most glyphs, and every digit, are two bytes wide.

mod font;

use cpc464_asm::cpc::video::screen_address;
use cpc464_asm::prelude::*;

use crate::engine::lines;
use crate::engine::maths::swap_nibbles;
use crate::engine::memory::ROW_BYTES;

/// The last character row of the screen, where a hint goes.
pub const LAST_ROW: u16 = 24;
/// The digits that hold any byte.
pub const BYTE_DIGITS: u8 = 3;
/// The digits that hold any word.
pub const WORD_DIGITS: u8 = 5;

/// The bytes of `text` for [`print()`], with the 0 that ends them.
///
/// # Panics
/// If the font lacks one of its characters.
pub fn encode(text: &str) -> Vec<u8> {
    width(text);
    text.bytes().chain([0]).collect()
}

/// The width of `text` in screen bytes.
///
/// # Panics
/// If the font lacks one of its characters.
pub fn width(text: &str) -> u16 {
    let lacking = |character| panic!("the font has no {character:?}, for {text:?}");
    text.chars().map(|one| font::glyph_width(one).unwrap_or_else(|| lacking(one))).sum()
}

/// The address of byte `x` of a character row of the unscrolled screen.
pub const fn at(x: u16, row: u16) -> u16 {
    screen_address(x, row * lines::COUNT as u16).0
}

/// Prints the text at HL in pen C at DE. Returns HL just past its 0, and DE just past its image.
pub fn print(a: &mut Asm) {
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A);
    a.forever(|a| {
        a.bound(1..=ROW_BYTES.into());
        a.ld(A, [HL]);
        a.inc(HL);
        a.or(A);
        a.ret_if(Zero);
        a.call(print_char);
    });
}

patch! {
    static UPPER_INK: u8;
    static LOWER_INK: u8;
}

/// Prints character A, which the font must have, in pen C at DE, and moves DE past it.
pub fn print_char(a: &mut Asm) {
    a.takes(A | C | DE).returns(DE).clobbers(A);
    a.push(BC);
    a.push(HL);
    a.push(IX);
    a.ld(H, high(font::tables));
    a.add(A, font::STARTS - font::FIRST);
    a.ld(B, A);
    a.ld(A, C);
    a.add(A, A);
    a.add(A, font::INKS);
    a.ld(L, A);
    a.ld(A, [HL]);
    a.ld([UPPER_INK], A);
    a.inc(L);
    a.ld(A, [HL]);
    a.ld([LOWER_INK], A);
    a.ld(L, B);
    a.ld(C, [HL]);
    a.inc(L);
    a.ld(A, [HL]);
    a.sub(C);
    a.ld(B, 0);
    a.ld(IX, font::columns);
    a.add(IX, BC);
    a.add(IX, BC);
    a.ex(DE, HL);
    a.repeat_until(Zero, |a| {
        a.bound(1..=3);
        a.saving(AF, draw_column);
        a.dec(A);
    });
    a.ex(DE, HL);
    a.pop(IX);
    a.pop(HL);
    a.pop(BC);
    a.ret();
}

/// In place: moves HL on from entry `index` of [`lines::ORDER`]. After the last it is back at the
/// top.
fn next_line(a: &mut Asm, index: usize) {
    let (bit, set) = lines::step(index);
    if set { a.set(bit, H) } else { a.res(bit, H) }
}

/// In place: draws the column at IX at HL, and moves both on. D is the page of the font's tables.
fn draw_column(a: &mut Asm) {
    for (half, ink) in [UPPER_INK, LOWER_INK].into_iter().enumerate() {
        a.ld(C, ink.operand(0));
        a.ld(B, [IX + 0]);
        a.inc(IX);
        for line in 0..4 {
            a.ld(A, B);
            if line == 2 {
                swap_nibbles(a);
                a.ld(B, A);
            }
            a.and(0b11 << (line % 2 * 2));
            a.ld(E, A);
            a.ld(A, [DE]);
            a.and(C);
            a.ld([HL], A);
            next_line(a, half * 4 + line);
        }
    }
    a.inc(HL);
}

/// Prints the last B digits of HL, 1 to 5, in pen C at DE, and moves DE past them.
pub fn print_number(a: &mut Asm) {
    a.takes(BC | DE | HL).returns(DE).clobbers(A | B | HL);
    a.saving(DE, |a| {
        a.ld(DE, DIGITS);
        a.call(to_digits);
        a.ex(DE, HL);
        a.count_down(B, |a| {
            a.bound(1..=WORD_DIGITS.into());
            a.dec(HL);
        });
    });
    a.jp(print);
}

ram! {
    /// The number being printed. Its last byte stays 0.
    static DIGITS: [u8; WORD_DIGITS as usize + 1];
}

/// Writes HL as five digits from DE on, and moves DE past them.
pub(crate) fn to_digits(a: &mut Asm) {
    a.takes(DE | HL).returns(DE).clobbers(A | HL);
    a.saving(BC, |a| {
        for power in [10_000, 1_000, 100, 10, 1] {
            a.ld(BC, -power);
            a.call(write_digit);
        }
    });
    a.ret();
}

/// Adds BC, a negative power of ten, to HL as often as it can, and writes that count at DE.
fn write_digit(a: &mut Asm) {
    a.takes(BC | DE | HL).returns(DE | HL).clobbers(A);
    a.ld(A, b'0' - 1);
    a.repeat_while(Carry, |a| {
        a.bound(1..=10);
        a.inc(A);
        a.add(HL, BC);
    });
    a.sbc(HL, BC);
    a.ld([DE], A);
    a.inc(DE);
    a.ret();
}

/// Blanks B bytes of a character row from DE on, and moves DE past them.
pub fn erase(a: &mut Asm) {
    a.takes(B | DE).returns(DE).clobbers(A | B);
    a.saving(HL, |a| {
        a.ex(DE, HL);
        a.xor(A);
        a.count_down(B, |a| {
            a.bound(1..=ROW_BYTES.into());
            for line in 0..lines::COUNT {
                a.ld([HL], A);
                next_line(a, line);
            }
            a.inc(HL);
        });
        a.ex(DE, HL);
    });
    a.ret();
}
