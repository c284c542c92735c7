//! The font, read from `assets/font.txt` and laid out for [`print_char`](super::print_char).

use std::sync::LazyLock;

use cpc464_asm::cpc::video::PENS;
use cpc464_asm::prelude::*;

use crate::engine::art::pen;
use crate::engine::asset::{Drawing, NotationError, Sheet, asset};
use crate::engine::lines;

pub(super) const FIRST: u8 = b' ';
const LAST: u8 = b'z';

/// Where each pen's two inks start in [`tables`].
pub(super) const INKS: u8 = 16;
/// Where the number of each glyph's first column starts in [`tables`].
pub(super) const STARTS: u8 = INKS + 2 * PENS as u8;

/// A byte's width of a glyph: its upper and its lower four lines, at two bits a line, from the low
/// bits up in [`lines::ORDER`].
type Column = [u8; 2];

/// The columns of each character from [`FIRST`] on. One that the font lacks has none.
static GLYPHS: LazyLock<Vec<Vec<Column>>> = LazyLock::new(|| asset!("font.txt").read(parse));

fn parse(text: &str) -> Result<Vec<Vec<Column>>, NotationError> {
    let mut glyphs = vec![Vec::new(); usize::from(LAST - FIRST) + 1];
    for drawing in Sheet::parse(text)?.drawings {
        let code = match *drawing.name.as_bytes() {
            [code @ FIRST..=LAST] => code,
            _ if drawing.name == "space" => b' ',
            _ => return Err(drawing.error("a glyph's name is `space` or a character from ! to z")),
        };
        glyphs[usize::from(code - FIRST)] = columns_of(&drawing)?;
    }
    Ok(glyphs)
}

fn columns_of(drawing: &Drawing) -> Result<Vec<Column>, NotationError> {
    let width @ (1 | 3 | 5) = drawing.width() else {
        return Err(drawing.error("a glyph is one, three or five pixels wide"));
    };
    let rows: [u8; lines::COUNT] = drawing.bitmap(width)?;
    let half = |x: usize, order: &[usize]| {
        order.iter().rfold(0, |bits, &line| bits << 2 | (rows[line] << x) >> 6)
    };
    let (upper, lower) = lines::ORDER.split_at(lines::COUNT / 2);
    Ok((0..width).step_by(2).map(|x| [half(x, upper), half(x, lower)]).collect())
}

/// A character's width in screen bytes, if the font has it.
pub(super) fn glyph_width(character: char) -> Option<u16> {
    let glyph = GLYPHS.get((character as usize).checked_sub(FIRST.into())?)?;
    (!glyph.is_empty()).then_some(glyph.len() as u16)
}

/// Every glyph's columns.
pub(super) fn columns(a: &mut Asm) {
    a.bytes(GLYPHS.concat().concat());
}

/// One page of look-ups: the pixel mask for two bits, in either half of a nibble; then [`INKS`];
/// then [`STARTS`].
pub(super) fn tables(a: &mut Asm) {
    a.aligned(256);
    a.bytes((0..INKS).map(|nibble| ((nibble | nibble >> 2) & 3) * 0x55).collect::<Vec<_>>());
    for colour in 0..PENS as u8 {
        a.bytes([highlight(colour), colour].map(pen::solid));
    }
    let mut start = 0;
    for glyph in GLYPHS.iter() {
        a.db(start);
        start += glyph.len();
    }
    a.db(start);
}

/// The pen for the upper half of text in `colour`.
fn highlight(colour: u8) -> u8 {
    match colour {
        pen::ORANGE | pen::LIME => pen::YELLOW,
        pen::RED => pen::PINK,
        plain => plain,
    }
}
