//! Looking for given words. Reading a whole picture takes a hundred times as long as running its
//! frame, so a search first lays a stencil of each word over it, and reads only where they fit.

use std::cmp::Reverse;

use cpc464::Frame;

use super::font::Shape;
use super::reading::Line;
use super::{BYTE, Font, Reading, SCALES, first_pixel, includes};
use crate::{Error, Result};

/// A text to look for, in any letter case and however wide its gaps.
pub(crate) struct Search<'a> {
    fonts: &'a [Font],
    /// With one space for each gap.
    text: Vec<char>,
    /// Its words, longest first, each in every font and scale that can spell it.
    words: Vec<Vec<Spelling>>,
    /// The last frame that was read whole in vain.
    missed: Option<Frame>,
}

/// For each character of a word, its glyphs in either letter case.
struct Spelling(Vec<Vec<Stencil>>);

/// One glyph at one scale. Its offsets are into a frame's pixels, from the byte at the word's top left.
struct Stencil {
    /// A pixel of ink, and the pixel of paper that is nearest to it.
    ink: usize,
    paper: usize,
    /// Every pixel, and whether it is ink.
    pixels: Vec<(usize, bool)>,
}

impl<'a> Search<'a> {
    /// Fails if the text is on every screen or can be on none, since it would then test nothing.
    pub fn new(text: &str, fonts: &'a [Font]) -> Result<Self> {
        refuse_blank(text)?;
        let mut words: Vec<_> = text.split_whitespace().collect();
        let text = words.join(" ").chars().collect();
        words.sort_by_key(|word| (Reverse(word.len()), *word));
        words.dedup();
        let words = words.into_iter().map(|word| spellings(word, fonts)).collect::<Result<_>>()?;
        Ok(Self { fonts, text, words, missed: None })
    }

    pub fn is_in(&mut self, frame: &Frame) -> bool {
        let line_of = |word: &Vec<Spelling>| word.iter().find_map(|it| it.line_in(frame.pixels()));
        let Some(top) = line_of(&self.words[0]) else { return false };
        // The glyphs just above and below are read too, since they may claim the same pixels.
        let height = self.fonts.iter().map(|font| font.height).max().unwrap_or(0);
        let lines: &[Line] = frame.pixels().as_chunks().0;
        let band = &lines[top.saturating_sub(height)..lines.len().min(top + 2 * height)];
        if Reading::of_lines(band, self.fonts).contains(&self.text) {
            return true;
        }
        // The longest word may be elsewhere as well, or the text may run over several rows.
        if self.missed.as_ref() == Some(frame)
            || self.words[1..].iter().any(|it| line_of(it).is_none())
        {
            return false;
        }
        let found = Reading::of_lines(lines, self.fonts).contains(&self.text);
        self.missed = (!found).then(|| frame.clone());
        found
    }
}

pub(crate) fn refuse_blank(text: &str) -> Result {
    match text.trim() {
        "" => Err(Error::invalid("the text is blank, so every screen would have it")),
        _ => Ok(()),
    }
}

fn spellings(word: &str, fonts: &[Font]) -> Result<Vec<Spelling>> {
    let styles = fonts.iter().flat_map(|font| SCALES.map(|scale| (font, scale)));
    let spellings: Vec<_> =
        styles.filter_map(|(font, scale)| Spelling::new(word, font, scale)).collect();
    if spellings.is_empty() {
        let word = crate::files::printable(word);
        let cause =
            format!("no known font has all the characters of {word:?}, so it cannot be seen");
        return Err(Error::invalid(cause));
    }
    Ok(spellings)
}

impl Spelling {
    fn new(word: &str, font: &Font, scale: usize) -> Option<Self> {
        let glyphs = |(index, wanted): (usize, char)| {
            let alike = font.glyphs.iter().filter(|(_, characters)| includes(characters, wanted));
            let stencils = alike.filter_map(|(&shape, _)| Stencil::new(shape, font, scale, index));
            Some(stencils.collect::<Vec<_>>()).filter(|stencils| !stencils.is_empty())
        };
        word.chars().enumerate().map(glyphs).collect::<Option<_>>().map(Self)
    }

    /// The top line of a place where it fits.
    fn line_in(&self, pixels: &[u32]) -> Option<usize> {
        self.0[0].iter().find_map(|first| {
            let (end, mut at) = (pixels.len().saturating_sub(first.paper.max(first.ink)), 0);
            while at < end {
                // Most of a picture fails this first test.
                if pixels[at + first.paper] != pixels[at + first.ink]
                    && first.fits(&pixels[at..])
                    && self.0[1..].iter().all(|next| next.iter().any(|it| it.fits(&pixels[at..])))
                {
                    return Some(at / Frame::WIDTH);
                }
                at += BYTE;
            }
            None
        })
    }
}

impl Stencil {
    /// `shape` as character number `index` of a word. One with no paper is never read.
    fn new(shape: Shape, font: &Font, scale: usize, index: usize) -> Option<Self> {
        let count = font.width * font.height;
        let pixel = |n: usize| {
            let x = first_pixel(scale) + (index * font.width + n % font.width) * scale;
            (n / font.width * Frame::WIDTH + x, shape >> (count - 1 - n) & 1 != 0)
        };
        // Pixels that are far apart disagree with a wrong place soonest. A stride that is a prime
        // above any count scatters them, and still visits each once.
        const STRIDE: usize = 157;
        let pixels: Vec<_> = (0..count).map(|n| pixel(n * STRIDE % count)).collect();
        let ink = pixels.iter().find(|(_, is_ink)| *is_ink)?.0;
        let papers = pixels.iter().filter(|(_, is_ink)| !is_ink);
        let paper = papers.min_by_key(|(at, _)| at.abs_diff(ink))?.0;
        Some(Self { ink, paper, pixels })
    }

    fn fits(&self, pixels: &[u32]) -> bool {
        let paper = pixels.get(self.paper);
        self.pixels.iter().all(|&(at, is_ink)| (pixels.get(at) != paper) == is_ink)
    }
}
