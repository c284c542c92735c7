//! The shapes of characters.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

/// The characters of a font in the firmware's layout, which has a byte for each line of each.
const PRINTABLE: RangeInclusive<char> = ' '..='~';
const MATRIX_SIDE: usize = 8;
pub(crate) const MATRICES_BYTES: usize = 95 * MATRIX_SIDE;

/// The glyphs of a firmware ROM, from the space on.
pub(crate) fn firmware_matrices(rom: &[u8]) -> &[u8] {
    const CHARACTER_0: usize = 0x3800;
    rom.get(CHARACTER_0 + MATRIX_SIDE * usize::from(b' ')..).unwrap_or_default()
}

/// A bit for each pixel of a cell, set for ink. The top left one is the highest.
pub(super) type Shape = u128;

/// The shapes of characters, for [`Rig::screen_text`](crate::Rig::screen_text).
#[derive(Clone, Debug)]
pub struct Font {
    pub(super) width: usize,
    pub(super) height: usize,
    /// The characters that have each shape. Small fonts often draw `O` and `0` alike.
    pub(super) glyphs: BTreeMap<Shape, String>,
    /// The upper half of each shape, by which most of a picture is dismissed early.
    tops: BTreeSet<Shape>,
}

impl Font {
    /// A font whose cell is `width` by `height` CPC pixels, the gap between glyphs included.
    /// `lit(character, x, y)` tells ink from paper. Characters that look alike are read as the
    /// first of them, and found as any.
    ///
    /// # Panics
    /// If the cell is empty or has more than 128 pixels.
    pub fn new(
        width: usize,
        height: usize,
        characters: impl IntoIterator<Item = char>,
        lit: impl Fn(char, usize, usize) -> bool,
    ) -> Self {
        assert!((1..=128).contains(&(width * height)), "a cell has 1 to 128 pixels");
        let mut font = Self { width, height, glyphs: BTreeMap::new(), tops: BTreeSet::new() };
        for character in characters {
            let lit = |x, y| lit(character, x, y);
            let top = font.append(0, 0..height / 2, lit);
            let whole = font.append(top, height / 2..height, lit);
            if whole != 0 {
                font.tops.insert(top);
                font.glyphs.entry(whole).or_default().push(character);
            }
        }
        font
    }

    /// A font in the firmware's layout: eight bytes a glyph, from the space to `~`.
    pub fn from_matrices(bytes: &[u8]) -> Self {
        let characters = PRINTABLE.take(bytes.len() / MATRIX_SIDE);
        Self::new(MATRIX_SIDE, MATRIX_SIDE, characters, |character, x, y| {
            bytes[(character as usize - ' ' as usize) * MATRIX_SIDE + y] & 0x80 >> x != 0
        })
    }

    /// The font of a 32K firmware ROM.
    pub fn of_firmware(rom: &[u8]) -> Self {
        Self::from_matrices(firmware_matrices(rom))
    }

    /// Whether it has too few shapes to tell any two characters apart.
    pub(crate) fn is_blank(&self) -> bool {
        self.glyphs.len() < 2
    }

    fn append(
        &self,
        mut bits: Shape,
        rows: Range<usize>,
        lit: impl Fn(usize, usize) -> bool,
    ) -> Shape {
        for y in rows {
            for x in 0..self.width {
                bits = bits << 1 | Shape::from(lit(x, y));
            }
        }
        bits
    }

    /// The characters that the cell which `pixel` reads could be. One of its corners is taken to be
    /// paper.
    pub(super) fn recognise(&self, pixel: impl Fn(usize, usize) -> u32) -> Option<&str> {
        let (right, bottom, half) = (self.width - 1, self.height - 1, self.height / 2);
        let corners = [pixel(right, bottom), pixel(right, 0), pixel(0, 0)];
        (0..corners.len()).filter(|&n| !corners[..n].contains(&corners[n])).find_map(|n| {
            let lit = |x, y| pixel(x, y) != corners[n];
            let top = Some(self.append(0, 0..half, lit)).filter(|top| self.tops.contains(top))?;
            self.glyphs.get(&self.append(top, half..self.height, lit)).map(String::as_str)
        })
    }
}
