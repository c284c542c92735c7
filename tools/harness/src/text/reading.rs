//! All the text in some lines of a frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use cpc464::Frame;

use super::{BYTE, Font, SCALES, first_pixel, includes};

pub(super) type Line = [u32; Frame::WIDTH];

/// Glyphs that do not overlap, from the top left. It prints with a line for each row of them.
pub(crate) struct Reading<'a>(Vec<Cell<'a>>);

/// A glyph found in the picture.
#[derive(Clone, Copy)]
struct Cell<'a> {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    /// All that have its shape.
    characters: &'a str,
}

impl Cell<'_> {
    fn character(&self) -> char {
        self.characters.chars().next().unwrap_or_default()
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }

    /// How many spaces lie between `previous` and this, if they are on one row.
    fn spaces_after(&self, previous: &Self) -> Option<usize> {
        let gap = self.x.saturating_sub(previous.x + previous.width);
        (self.y == previous.y).then(|| gap.div_ceil(self.width))
    }
}

impl<'a> Reading<'a> {
    pub fn of_frame(frame: &Frame, fonts: &'a [Font]) -> Self {
        Self::of_lines(frame.pixels().as_chunks().0, fonts)
    }

    pub(super) fn of_lines(lines: &[Line], fonts: &'a [Font]) -> Self {
        // A part of one glyph can look like another, such as a dash or a dot. So cells are gathered
        // into rows on one grid, and rows with more letters take their place first.
        let letters = |row: &[Cell]| -> usize {
            row.iter().filter(|it| it.character().is_alphanumeric()).map(|it| it.width).sum()
        };
        let mut rows: Vec<_> = fonts
            .iter()
            .flat_map(|font| SCALES.into_iter().flat_map(move |scale| rows_in(lines, font, scale)))
            .filter(|row| letters(row) > 0)
            .collect();
        rows.sort_by_key(|row| Reverse((letters(row), row.len())));
        let mut taken: Vec<Cell> = Vec::new();
        for cell in rows.into_iter().flatten() {
            if !taken.iter().any(|other| other.overlaps(&cell)) {
                taken.push(cell);
            }
        }
        taken.sort_by_key(|cell| (cell.y, cell.x));
        Self(taken)
    }

    /// Whether it holds `text`, which has one space for each gap, wide or narrow, and for each step
    /// to the next row.
    pub(super) fn contains(&self, text: &[char]) -> bool {
        let mut read = Vec::new();
        for (index, cell) in self.0.iter().enumerate() {
            if index > 0 && cell.spaces_after(&self.0[index - 1]) != Some(0) {
                read.push(" ");
            }
            read.push(cell.characters);
        }
        let matches = |part: &[&str]| part.iter().zip(text).all(|(it, &one)| includes(it, one));
        read.windows(text.len()).any(matches)
    }
}

impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, cell) in self.0.iter().enumerate() {
            match self.0[..index].last().map(|previous| cell.spaces_after(previous)) {
                Some(Some(spaces)) => write!(f, "{:spaces$}", "")?,
                Some(None) => f.write_char('\n')?,
                None => {}
            }
            f.write_char(cell.character())?;
        }
        Ok(())
    }
}

/// Every glyph of `font` at `scale`, gathered into rows whose cells lie on one grid.
fn rows_in<'a>(lines: &[Line], font: &'a Font, scale: usize) -> Vec<Vec<Cell<'a>>> {
    let (width, height) = (font.width * scale, font.height);
    let mut rows = BTreeMap::<_, Vec<Cell>>::new();
    for x in (first_pixel(scale)..(Frame::WIDTH + 1).saturating_sub(width)).step_by(BYTE) {
        // The last line that was not of one colour with the line above; blank cells cost nothing.
        let mut busy = None;
        for (bottom, line) in lines.iter().enumerate() {
            let paper = lines[bottom.saturating_sub(1)][x];
            if (0..font.width).any(|dx| line[x + dx * scale] != paper) {
                busy = Some(bottom);
            }
            let Some(y) = (bottom + 1).checked_sub(height).filter(|&y| busy >= Some(y)) else {
                continue;
            };
            if let Some(characters) = font.recognise(|dx, dy| lines[y + dy][x + dx * scale]) {
                let cell = Cell { x, y, width, height, characters };
                rows.entry((y, x % width)).or_default().push(cell);
            }
        }
    }
    rows.into_values().collect()
}
