//! The picture at the CPC's own resolution, with the window's text on it.

use cpc464_roms_free::FONT_AT;

use super::scale::blend;

/// The width and height of a character.
pub const GLYPH: usize = 8;

/// How much of a dimmed picture is black, out of 256.
const DIMMING: u32 = 224;

#[derive(Default)]
pub struct Canvas {
    width: usize,
    pixels: Vec<u32>,
}

impl Canvas {
    /// Starts again with `lines`, which are of one length.
    pub fn fill<'a>(&mut self, lines: impl Iterator<Item = &'a [u32]>) {
        self.pixels.clear();
        for line in lines {
            self.width = line.len();
            self.pixels.extend_from_slice(line);
        }
    }

    /// Adds `count` lines of `colour` below.
    pub fn extend(&mut self, count: usize, colour: u32) {
        self.pixels.resize(self.pixels.len() + count * self.width, colour);
    }

    /// Darkens everything, so that text over it can be read.
    pub fn dim(&mut self) {
        self.pixels.iter_mut().for_each(|pixel| *pixel = blend(*pixel, 0, DIMMING));
    }

    /// Pixels across, and lines.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    pub fn lines(&self) -> impl Iterator<Item = &[u32]> {
        self.pixels.chunks_exact(self.width)
    }

    /// Writes as much of `text` as fits, in the free firmware's font.
    pub fn write(&mut self, (x, y): (usize, usize), text: &str, colour: u32) {
        let font = &cpc464_images::FIRMWARE[FONT_AT.into()..];
        let lines = self.pixels.chunks_exact_mut(self.width).skip(y).take(GLYPH);
        for (row, line) in lines.enumerate() {
            for (cell, character) in line[x..].chunks_exact_mut(GLYPH).zip(text.chars()) {
                let code = if matches!(character, ' '..='~') { character } else { '?' };
                let bits = font[code as usize * GLYPH + row];
                for (column, pixel) in cell.iter_mut().enumerate() {
                    if bits & (0x80 >> column) != 0 {
                        *pixel = colour;
                    }
                }
            }
        }
    }
}
