//! Text and numbers in a proportional font, eight lines high, on pen 0.
//!
//! Text is drawn from the top line of a character row, in an unscrolled screen or in the
//! [`panel`](super::panel).

mod font;
mod strings;

pub use font::Font;
pub use strings::{copy, string};

use super::lines;
use super::maths::swap_nibbles;
use super::video::{BYTES_PER_LINE, screen_address};
use crate::prelude::*;

/// The last character row of the screen.
pub const LAST_ROW: u16 = 24;
/// The digits that hold any byte.
pub const BYTE_DIGITS: u8 = 3;
/// The digits that hold any word.
pub const WORD_DIGITS: u8 = 5;

/// The address of byte `x` of a character row of the unscrolled screen.
pub const fn at(x: u16, row: u16) -> u16 {
    screen_address(x, row * lines::COUNT as u16).0
}

/// In place: prints `text` in `pen` at `address`, and leaves DE just past it. It changes A, C and
/// HL.
#[track_caller]
pub fn write(a: &mut Asm, address: impl Value, pen: u8, text: &str) {
    a.ld(DE, address);
    a.ld(C, pen);
    a.ld(HL, string(text));
    a.call(print);
}

/// In place: [`write`](write())s `text` in the middle of the row that starts at `row`.
#[track_caller]
pub fn write_centred(a: &mut Asm, row: impl Value, pen: u8, text: &str) {
    let width = Font::of(a).width(text).unwrap_or_default();
    if width > BYTES_PER_LINE {
        a.fail(format!("{text:?} is {width} bytes wide, and a row has {BYTES_PER_LINE}"));
    }
    write(a, row.expr() + BYTES_PER_LINE.saturating_sub(width) / 2, pen, text);
}

/// In place: prints the last so many `digits` of HL, 1 to 5, in `pen` at `address`. It changes A,
/// BC, DE and HL.
#[track_caller]
pub fn write_number(a: &mut Asm, address: impl Value, pen: u8, digits: u8) {
    if !(1..=WORD_DIGITS).contains(&digits) {
        a.fail(format!("a number is printed with 1 to {WORD_DIGITS} digits, not {digits}"));
    }
    a.ld(DE, address);
    a.ld(BC, pair(digits, pen));
    a.call(print_number);
}

/// Prints the text at HL in pen C at DE. Returns HL just past its 0, and DE just past its image.
pub fn print(a: &mut Asm) {
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A);
    a.forever(|a| {
        a.bound(1..=BYTES_PER_LINE.into());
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

/// Prints character A in pen C at DE, and moves DE past it. A must be from the space to the font's
/// last character; one that the font lacks prints nothing.
pub fn print_char(a: &mut Asm) {
    a.takes(A | C | DE).returns(DE).clobbers(A);
    let font = Font::of(a);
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
    a.ld(B, 0);
    if let Some(first) = font.first_glyph_past_a_page() {
        a.ld(A, font::STARTS + first);
        a.cp(L);
        a.rl(B);
    }
    a.ld(A, [HL]);
    a.sub(C);
    a.ld(IX, font::columns);
    (0..font.column_size()).for_each(|_| a.add(IX, BC));
    a.ex(DE, HL);
    a.when(NotZero, |a| {
        a.repeat_until(Zero, |a| {
            a.bound(1..=font.widest().into());
            a.saving(AF, |a| draw_column(a, font.column_size()));
            a.dec(A);
        });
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

/// In place: draws the column at IX, which has so many `bits` a line, at HL, and moves both on. D
/// is the page of the font's tables.
fn draw_column(a: &mut Asm, bits: usize) {
    for line in 0..lines::COUNT {
        if line % 4 == 0 {
            a.ld(C, [UPPER_INK, LOWER_INK][line / 4].operand(0));
        }
        let offset = line * bits % 8;
        if offset == 0 {
            a.ld(B, [IX + 0]);
            a.inc(IX);
        }
        a.ld(A, B);
        if offset == 4 {
            swap_nibbles(a);
            a.ld(B, A);
        }
        if bits < 8 {
            a.and(((1 << bits) - 1) << (offset % 4));
            a.ld(E, A);
            a.ld(A, [DE]);
        }
        a.and(C);
        a.ld([HL], A);
        next_line(a, line);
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
    });
    a.ld(A, L);
    a.sub(B);
    a.ld(L, A);
    a.count_down(B, |a| {
        a.bound(1..=WORD_DIGITS.into());
        a.ld(A, [HL]);
        a.inc(L);
        a.call(print_char);
    });
    a.ret();
}

ram! {
    /// The number being printed, and a byte that keeps its end within the page.
    static DIGITS: [u8; WORD_DIGITS as usize + 1] where same_page();
}

/// Writes HL as five digits from DE on, and moves DE past them.
pub fn to_digits(a: &mut Asm) {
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
            a.bound(1..=BYTES_PER_LINE.into());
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
