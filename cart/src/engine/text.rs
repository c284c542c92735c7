//! Text in the library's standard font, with the upper half of some pens lit.

use std::sync::LazyLock;

pub use cpc464_asm::cpc::text::{
    BYTE_DIGITS, Font, LAST_ROW, WORD_DIGITS, at, erase, print, print_char, print_number, to_digits,
};
use cpc464_asm::prelude::*;

use super::art::pen;

/// The game's font.
pub(crate) static FONT: LazyLock<Font> = LazyLock::new(|| {
    Font::standard(Mode::Zero)
        .with_highlight(pen::ORANGE, pen::YELLOW)
        .with_highlight(pen::LIME, pen::YELLOW)
        .with_highlight(pen::RED, pen::PINK)
});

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
    FONT.width(text).unwrap_or_else(|| panic!("the font lacks a character of {text:?}"))
}
