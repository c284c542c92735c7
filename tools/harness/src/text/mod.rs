//! Reading text from the picture, by the shapes of its glyphs.
//!
//! Working on the picture rather than on screen memory makes scrolling, split screens, mixed modes
//! and any pair of inks all the same case.

mod glance;

use std::collections::{BTreeMap, HashMap, HashSet};

pub(crate) use glance::Glance;

use crate::{Picture, Rgb};

/// How many picture pixels wide a CPC pixel is, in modes 2, 1 and 0.
const SCALES: [usize; 3] = [1, 2, 4];

/// The picture pixels in a screen byte. Glyphs are looked for at every byte.
const BYTE: usize = 8;

/// The shapes of characters, for [`Rig::screen_text`](crate::Rig::screen_text).
#[derive(Clone, Debug)]
pub struct Font {
    width: usize,
    height: usize,
    glyphs: HashMap<u128, char>,
    /// The upper half of each glyph, by which most of a picture is dismissed early.
    tops: HashSet<u128>,
}

impl Font {
    /// A font whose cell is `width` by `height` CPC pixels, the gap between glyphs included.
    /// `lit(character, x, y)` tells ink from paper. Of characters that look alike, the first is read.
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
        let mut font = Self { width, height, glyphs: HashMap::new(), tops: HashSet::new() };
        for character in characters {
            let rows = |rows| font.append(0, rows, |x, y| lit(character, x, y));
            let (top, whole) = (rows(0..height / 2), rows(0..height));
            if whole != 0 {
                font.tops.insert(top);
                font.glyphs.entry(whole).or_insert(character);
            }
        }
        font
    }

    /// A font in the firmware's layout: eight bytes a glyph, from the space to `~`.
    pub fn from_matrices(bytes: &[u8]) -> Self {
        Self::new(8, 8, (' '..='~').take(bytes.len() / 8), |character, x, y| {
            bytes[(character as usize - ' ' as usize) * 8 + y] & 0x80 >> x != 0
        })
    }

    fn append(
        &self,
        mut bits: u128,
        rows: std::ops::Range<usize>,
        lit: impl Fn(usize, usize) -> bool,
    ) -> u128 {
        for y in rows {
            for x in 0..self.width {
                bits = bits << 1 | u128::from(lit(x, y));
            }
        }
        bits
    }

    /// The character in the cell that `pixel` reads. One of its corners is taken to be paper.
    fn recognise(&self, pixel: impl Fn(usize, usize) -> Rgb) -> Option<char> {
        let (right, bottom, half) = (self.width - 1, self.height - 1, self.height / 2);
        let corners = [pixel(right, bottom), pixel(right, 0), pixel(0, 0)];
        (0..corners.len()).filter(|&n| !corners[..n].contains(&corners[n])).find_map(|n| {
            let lit = |x, y| pixel(x, y) != corners[n];
            let top = Some(self.append(0, 0..half, lit)).filter(|top| self.tops.contains(top))?;
            self.glyphs.get(&self.append(top, half..self.height, lit)).copied()
        })
    }
}

/// A glyph found in the picture.
#[derive(Clone, Copy)]
struct Cell {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    character: char,
}

impl Cell {
    fn overlaps(&self, other: &Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }
}

/// The text in `picture`, a line for each row of glyphs.
pub(crate) fn read(picture: &Picture, fonts: &[Font]) -> String {
    // A part of one glyph can look like another, such as a dash or a dot. So cells are gathered
    // into rows on one grid, and rows with more letters take their place first.
    let mut rows: Vec<_> = fonts
        .iter()
        .flat_map(|font| SCALES.into_iter().flat_map(move |scale| rows_in(picture, font, scale)))
        .collect();
    rows.sort_by_key(|row| {
        let letters = row.iter().filter(|cell| cell.character.is_alphanumeric());
        std::cmp::Reverse((letters.map(|cell| cell.width).sum::<usize>(), row.len()))
    });
    let mut taken: Vec<Cell> = Vec::new();
    for row in rows.iter().filter(|row| row.iter().any(|cell| cell.character.is_alphanumeric())) {
        for cell in row {
            if !taken.iter().any(|other| other.overlaps(cell)) {
                taken.push(*cell);
            }
        }
    }
    taken.sort_by_key(|cell| (cell.y, cell.x));
    taken.chunk_by(|a, b| a.y == b.y).map(line).collect::<Vec<_>>().join("\n")
}

fn rows_in(picture: &Picture, font: &Font, scale: usize) -> Vec<Vec<Cell>> {
    let (width, height) = (font.width * scale, font.height);
    let mut rows = BTreeMap::<_, Vec<Cell>>::new();
    let lines: Vec<_> = picture.pixels().chunks(picture.width()).collect();
    for x in (0..(picture.width() + 1).saturating_sub(width)).step_by(BYTE) {
        // The last line that was not of one colour with the line above; blank cells cost nothing.
        let mut busy = None;
        for (bottom, line) in lines.iter().enumerate() {
            let paper = lines[bottom.saturating_sub(1)][x];
            if line[x..x + width].iter().step_by(scale).any(|&pixel| pixel != paper) {
                busy = Some(bottom);
            }
            let Some(y) = (bottom + 1).checked_sub(height).filter(|&y| busy >= Some(y)) else {
                continue;
            };
            if let Some(character) = font.recognise(|dx, dy| lines[y + dy][x + dx * scale]) {
                rows.entry((y, x % width)).or_default().push(Cell {
                    x,
                    y,
                    width,
                    height,
                    character,
                });
            }
        }
    }
    rows.into_values().collect()
}

fn line(cells: &[Cell]) -> String {
    let mut text = String::new();
    let mut end = cells[0].x;
    for cell in cells {
        text.extend(std::iter::repeat_n(' ', cell.x.saturating_sub(end).div_ceil(cell.width)));
        text.push(cell.character);
        end = cell.x + cell.width;
    }
    text
}

/// Whether `screen` holds `text`, in any letter case and however wide its gaps are.
pub(crate) fn contains(screen: &str, text: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    plain(screen).contains(&plain(text))
}
