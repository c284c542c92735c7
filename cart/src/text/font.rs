//! The font, read from `assets/font.txt` and laid out for [`print_char`](super::print_char).

use std::sync::LazyLock;

use cpc464_asm::prelude::*;

use crate::art::pen;
use crate::art::sheet::Sheet;

pub(super) const FIRST: u8 = b' ';
const LAST: u8 = b'z';

/// The order in which a column's lines are drawn: each differs from the last in one address bit.
pub(super) const LINE_ORDER: [usize; 8] = [0, 1, 3, 2, 6, 7, 5, 4];

/// Where each pen's two inks start in [`tables`].
pub(super) const INKS: u8 = 16;
/// Where the number of each glyph's first column starts in [`tables`].
pub(super) const STARTS: u8 = INKS + 32;

/// A byte's width of a glyph: its upper and its lower four lines, at two bits a line.
type Column = [u8; 2];

/// The columns of each character from [`FIRST`] on. One that the font lacks has none.
static GLYPHS: LazyLock<Vec<Vec<Column>>> = LazyLock::new(|| {
    let sheet = Sheet::parse(include_str!("../../assets/font.txt"));
    let mut glyphs = vec![Vec::new(); usize::from(LAST - FIRST) + 1];
    for (name, rows) in sheet.drawings {
        let code = if name == "space" { b' ' } else { name.as_bytes()[0] };
        let is_set = |x, line: usize| u8::from(rows[line].as_bytes().get(x) == Some(&b'#'));
        let half = |x, lines: &[usize]| {
            lines
                .iter()
                .rfold(0, |bits, &line| bits << 2 | is_set(x, line) << 1 | is_set(x + 1, line))
        };
        glyphs[usize::from(code - FIRST)] = (0..rows[0].len())
            .step_by(2)
            .map(|x| [half(x, &LINE_ORDER[..4]), half(x, &LINE_ORDER[4..])])
            .collect();
    }
    glyphs
});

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
    for colour in 0..16 {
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
