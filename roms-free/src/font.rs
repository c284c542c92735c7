//! The character set, read from its text grid.

use cpc464_asm::prelude::*;

/// Where the glyphs are in the lower ROM. Programs read them from there.
pub const FONT_AT: u16 = 0x3800;

const GRID: &str = include_str!("../assets/font.txt");

/// The 256 glyphs: a byte for each line, with the leftmost pixel in bit 7.
fn glyphs() -> Vec<[u8; 8]> {
    let is_pixels = |line: &&str| line.starts_with(['#', '.']);
    let pack =
        |pixels: &str| pixels.bytes().fold(0, |byte, pixel| byte << 1 | u8::from(pixel == b'#'));
    let lines: Vec<Vec<u8>> = GRID
        .lines()
        .filter(is_pixels)
        .map(|line| line.split_whitespace().map(pack).collect())
        .collect();
    lines
        .chunks(8)
        .flat_map(|row| (0..row[0].len()).map(move |glyph| std::array::from_fn(|y| row[y][glyph])))
        .collect()
}

/// The glyphs, in the lower ROM.
pub fn font(a: &mut Asm) {
    a.at(FONT_AT);
    a.bytes(glyphs().concat());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reading the screen back depends on this.
    #[test]
    fn glyphs_differ_except_for_the_empty_block() {
        let glyphs = glyphs();
        assert_eq!(glyphs.len(), 256);
        let repeats: Vec<_> =
            (0..256).filter(|&code| glyphs[..code].contains(&glyphs[code])).collect();
        assert_eq!(repeats, [0x80]);
    }
}
