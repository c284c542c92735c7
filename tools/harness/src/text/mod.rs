//! Reading text from the picture, by the shapes of its glyphs.
//!
//! Working on the picture rather than on screen memory makes scrolling, split screens, mixed modes
//! and any pair of inks all the same case.

mod font;
mod fonts;
mod reading;
mod search;

pub use font::Font;
pub(crate) use font::{MATRICES_BYTES, firmware_matrices};
pub(crate) use fonts::Fonts;
pub(crate) use reading::Reading;
pub(crate) use search::{Search, refuse_blank};

/// How many picture pixels wide a CPC pixel is, in modes 2, 1 and 0.
const SCALES: [usize; 3] = [1, 2, 4];

/// The picture pixels in a screen byte. Glyphs are looked for at every byte.
const BYTE: usize = 8;

/// Where in a byte's pixels a glyph of this scale starts. Mode 2 leads the others by a pixel.
fn first_pixel(scale: usize) -> usize {
    if scale == 1 { BYTE - 1 } else { 0 }
}

/// Whether any of `characters` is `wanted`, in either letter case.
fn includes(characters: &str, wanted: char) -> bool {
    characters.chars().any(|it| match it.is_ascii() && wanted.is_ascii() {
        true => it.eq_ignore_ascii_case(&wanted),
        false => it.to_lowercase().eq(wanted.to_lowercase()),
    })
}
