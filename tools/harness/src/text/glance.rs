//! A quick look for given words. Reading a whole picture takes a hundred times as long as running
//! its frame, so a wait for text reads only those in which every word seems to be.

use std::cmp::Reverse;

use cpc464::Frame;

use super::{BYTE, Font, SCALES};

/// The words of a text, longest first, each in every font and scale that can spell it.
pub(crate) struct Glance(Vec<Vec<Spelling>>);

/// For each character of a word, its glyphs in either letter case.
struct Spelling(Vec<Vec<Stencil>>);

/// One glyph, as offsets into a frame's pixels from the word's top left corner.
struct Stencil {
    /// A pixel of paper, and one of ink.
    paper: usize,
    ink: usize,
    /// Every pixel, and whether it is ink.
    pixels: Vec<(usize, bool)>,
}

impl Glance {
    pub fn new(text: &str, fonts: &[Font]) -> Self {
        let mut words: Vec<_> = text.split_whitespace().collect();
        words.sort_by_key(|word| Reverse(word.len()));
        let spellings = |word| {
            let styles = fonts.iter().flat_map(|font| SCALES.map(|scale| (font, scale)));
            styles.filter_map(|(font, scale)| Spelling::new(word, font, scale)).collect()
        };
        Self(words.into_iter().map(spellings).collect())
    }

    /// False only if the text is certainly not in `frame`.
    pub fn may_be_in(&self, frame: &Frame) -> bool {
        self.0.iter().all(|word| word.iter().any(|spelling| spelling.is_in(frame.pixels())))
    }
}

impl Spelling {
    fn new(word: &str, font: &Font, scale: usize) -> Option<Self> {
        let glyphs = |(index, wanted): (usize, char)| {
            let alike =
                font.glyphs.iter().filter(|(_, it)| it.to_lowercase().eq(wanted.to_lowercase()));
            let stencils = alike.filter_map(|(&bits, _)| Stencil::new(bits, font, scale, index));
            Some(stencils.collect::<Vec<_>>()).filter(|stencils| !stencils.is_empty())
        };
        word.chars().enumerate().map(glyphs).collect::<Option<_>>().map(Self)
    }

    fn is_in(&self, pixels: &[u32]) -> bool {
        self.0[0].iter().any(|first| {
            let (end, mut at) = (pixels.len().saturating_sub(first.paper.max(first.ink)), 0);
            while at < end {
                // Most of a picture fails this first test.
                if pixels[at + first.paper] != pixels[at + first.ink]
                    && first.fits(&pixels[at..])
                    && self.0[1..].iter().all(|next| next.iter().any(|it| it.fits(&pixels[at..])))
                {
                    return true;
                }
                at += BYTE;
            }
            false
        })
    }
}

impl Stencil {
    /// The glyph `bits` as character number `index` of a word. One with no paper is never read.
    fn new(bits: u128, font: &Font, scale: usize, index: usize) -> Option<Self> {
        let count = font.width * font.height;
        let pixel = |n: usize| {
            let x = (index * font.width + n % font.width) * scale;
            (n / font.width * Frame::WIDTH + x, bits >> (count - 1 - n) & 1 != 0)
        };
        let mut pixels: Vec<_> = (0..count).map(pixel).collect();
        let ink = pixels.iter().find(|(_, is_ink)| *is_ink)?.0;
        let papers = pixels.iter().filter(|(_, is_ink)| !is_ink);
        let paper = papers.min_by_key(|(at, _)| at.abs_diff(ink))?.0;
        // Pixels that are far apart disagree with a wrong place soonest.
        pixels.sort_by_key(|&(at, _)| at.wrapping_mul(0x9E37) % 251);
        Some(Self { paper, ink, pixels })
    }

    fn fits(&self, pixels: &[u32]) -> bool {
        let paper = pixels.get(self.paper);
        self.pixels.iter().all(|&(at, is_ink)| (pixels.get(at) != paper) == is_ink)
    }
}
