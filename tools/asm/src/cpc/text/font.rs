//! Fonts: read from a sheet or a picture, and laid out for [`print_char`](super::print_char).

use std::rc::Rc;

use crate::Setting;
use crate::cpc::video::PENS;
use crate::cpc::{NotationError, Picture, Sheet, lines};
use crate::prelude::*;

pub(super) const FIRST: u8 = b' ';
const LAST: u8 = b'~';

/// Where each pen's two inks start in [`tables`].
pub(super) const INKS: u8 = 16;
/// Where the number of each glyph's first column starts in [`tables`].
pub(super) const STARTS: u8 = INKS + 2 * PENS as u8;

/// The most pixels across a glyph.
const WIDEST: usize = 8;

/// A byte's width of a glyph: the pixels of each line, in [`lines::ORDER`].
type Column = [u8; lines::COUNT];

/// Glyphs for ASCII, eight lines high. A program that is given none has the
/// [standard](Self::standard) one, for its [`Mode`].
#[derive(Clone, Debug)]
pub struct Font {
    mode: Mode,
    /// The font's pixels in a screen byte.
    pixels: usize,
    /// The columns of each character from the space on. One that the font lacks has none.
    glyphs: Vec<Vec<Column>>,
    /// For text in each pen, the pen of its upper half.
    highlights: [u8; PENS],
}

impl Setting for Font {}

impl Default for Font {
    fn default() -> Self {
        Self::standard(Mode::Zero)
    }
}

impl Font {
    /// A narrow font of letters, digits and most signs, which looks the same in every mode. Most
    /// glyphs, and every digit, are two bytes wide. `<`, `>`, `^` and `_` are arrows.
    pub fn standard(mode: Mode) -> Self {
        let font = Self { pixels: 2, ..Self::empty(mode) };
        font.with_glyphs(include_str!("../../../assets/font.txt")).expect("it is well formed")
    }

    /// Reads a [`Sheet`] of glyphs in `#` and `.`, each named `space` or by its character. A glyph
    /// is up to eight pixels wide, and gains a gap on its right that fills its last byte.
    pub fn parse(sheet: &str, mode: Mode) -> Result<Self, NotationError> {
        Self::empty(mode).with_glyphs(sheet)
    }

    /// The font whose glyphs are the cells of `picture`, from the space on, gaps included. Any pen
    /// but 0 is ink.
    ///
    /// # Panics
    /// If `width` is not from 1 to 8 pixels.
    pub fn from_picture(picture: &Picture, width: usize, mode: Mode) -> Self {
        assert!((1..=WIDEST).contains(&width), "a glyph is 1 to {WIDEST} pixels wide, not {width}");
        let mut font = Self::empty(mode);
        for (code, cell) in (FIRST..=LAST).zip(picture.cells(width, lines::COUNT)) {
            font.set(code, width, |x, y| cell.pen(x, y).is_some_and(|pen| pen != 0));
        }
        font
    }

    /// Adds the glyphs of a sheet, as [`parse`](Self::parse) reads them, in place of any that it
    /// has for those characters.
    pub fn with_glyphs(mut self, sheet: &str) -> Result<Self, NotationError> {
        for drawing in Sheet::parse(sheet)?.drawings {
            let code = match *drawing.name.as_bytes() {
                [code @ FIRST..=LAST] => code,
                _ if drawing.name == "space" => b' ',
                _ => Err(drawing.error("a glyph's name is `space` or a character from ! to ~"))?,
            };
            let width @ 1..=WIDEST = drawing.width() else {
                return Err(drawing.error("a glyph is one to eight pixels wide"));
            };
            let rows: [u8; lines::COUNT] = drawing.bitmap(width)?;
            self.set(code, width + 1, |x, y| x < width && rows[y] << x >= 0x80);
        }
        Ok(self)
    }

    /// Draws the upper half of any text in `pen` with the pen `highlight`.
    ///
    /// # Panics
    /// If `pen` is over 15.
    pub fn with_highlight(mut self, pen: u8, highlight: u8) -> Self {
        self.highlights[usize::from(pen)] = highlight;
        self
    }

    /// A character's width in screen bytes, if the font has it.
    pub fn glyph_width(&self, character: char) -> Option<u16> {
        let glyph = self.glyphs.get((character as usize).checked_sub(FIRST.into())?)?;
        (!glyph.is_empty()).then_some(glyph.len() as u16)
    }

    /// The width of `text` in screen bytes, if the font has all its characters.
    pub fn width(&self, text: &str) -> Option<u16> {
        text.chars().try_fold(0u16, |sum, one| Some(sum.saturating_add(self.glyph_width(one)?)))
    }

    /// That of the program.
    pub(super) fn of(a: &Asm) -> Rc<Self> {
        a.given().unwrap_or_else(|| Self::standard(*a.setting()).into())
    }

    fn empty(mode: Mode) -> Self {
        let highlights = std::array::from_fn(|pen| pen as u8);
        Self { mode, pixels: mode.pixels_per_byte(), glyphs: Vec::new(), highlights }
    }

    fn set(&mut self, code: u8, width: usize, is_lit: impl Fn(usize, usize) -> bool) {
        let (index, pixels) = (usize::from(code - FIRST), self.pixels);
        let line = |x, y| (x..x + pixels).fold(0, |bits, x| bits << 1 | u8::from(is_lit(x, y)));
        self.glyphs.resize(self.glyphs.len().max(index + 1), Vec::new());
        self.glyphs[index] =
            (0..width).step_by(pixels).map(|x| lines::ORDER.map(|y| line(x, y))).collect();
    }

    /// The bytes that a column is stored in, which is also its bits a line.
    pub(super) fn column_size(&self) -> usize {
        self.pixels
    }

    /// The most columns in a glyph.
    pub(super) fn widest(&self) -> u8 {
        self.glyphs.iter().map(Vec::len).fold(1, usize::max) as u8
    }

    /// The number of each glyph's first column, and then of the column after the last.
    fn starts(&self) -> impl Iterator<Item = usize> {
        (0..=self.glyphs.len()).map(|glyph| self.glyphs[..glyph].iter().map(Vec::len).sum())
    }

    /// The first glyph whose start does not fit in a byte.
    pub(super) fn first_glyph_past_a_page(&self) -> Option<u8> {
        self.starts().take(self.glyphs.len()).position(|start| start > 0xFF).map(|it| it as u8)
    }

    /// The bits of a screen byte that these of the font's pixels cover.
    fn mask(&self, bits: u8) -> u8 {
        let count = self.mode.pixels_per_byte();
        let is_lit = |x: usize| bits >> (self.pixels - 1 - x * self.pixels / count) & 1;
        let pens: Vec<_> = (0..count).map(|x| is_lit(x) * (self.mode.pens() - 1) as u8).collect();
        self.mode.pack(&pens)
    }
}

/// Every glyph's columns, with the first line in the low bits.
pub(super) fn columns(a: &mut Asm) {
    let font = Font::of(a);
    let byte =
        |lines: &[u8]| lines.iter().rfold(0, |byte, &it| byte << font.pixels | u16::from(it));
    let lines = font.glyphs.concat().concat();
    a.bytes(lines.chunks(8 / font.pixels).map(|lines| byte(lines) as u8).collect::<Vec<_>>());
}

/// One page of look-ups: the pixel mask for a line's bits, anywhere in a nibble; then [`INKS`];
/// then [`STARTS`].
pub(super) fn tables(a: &mut Asm) {
    let font = Font::of(a);
    a.aligned(256);
    for nibble in 0..INKS {
        a.db(font.mask(if font.pixels == 2 { nibble | nibble >> 2 } else { nibble }));
    }
    for (pen, &highlight) in (0..).zip(&font.highlights) {
        a.bytes([highlight, pen].map(|pen| font.mode.solid(pen % font.mode.pens() as u8)));
    }
    a.bytes(font.starts().map(|start| start as u8).collect::<Vec<_>>());
}
