//! What the music files share: entries, marks, numbers and pitches.

use std::fmt;
use std::str::FromStr;

use crate::cpc::notation::{Entry, numbered_lines};
use crate::cpc::psg;

/// Splits a file into entries. An indented line continues the one above, and a semicolon starts a
/// comment.
pub(super) fn entries(text: &str) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for (line, text) in numbered_lines(text) {
        let words: Vec<_> = text.split(';').take(1).flat_map(str::split_whitespace).collect();
        match entries.last_mut() {
            _ if words.is_empty() => {}
            Some(entry) if text.starts_with(char::is_whitespace) => entry.words.extend(words),
            _ => entries.push(Entry { line, words }),
        }
    }
    entries
}

/// Cuts `mark` and what follows it off the end of `word`, and returns what followed.
pub(super) fn suffix<'a>(word: &mut &'a str, mark: char) -> Option<&'a str> {
    let (before, after) = word.split_once(mark)?;
    *word = before;
    Some(after)
}

/// Cuts `mark` off the end of `word`, and returns whether it was there.
pub(super) fn flag(word: &mut &str, mark: char) -> bool {
    word.strip_suffix(mark).map(|before| *word = before).is_some()
}

/// Cuts `*3` off the end of `word`, and returns how many times that says: once if it is not there.
pub(super) fn repeats(word: &mut &str) -> Result<u8, String> {
    suffix(word, '*').map_or(Ok(1), |count| number(count, 1, 99))
}

/// Reads a number from `least` to `most`.
pub(super) fn number(text: &str, least: u8, most: u8) -> Result<u8, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a number from {least} to {most}, not {text:?}"))
}

/// A note of the equal-tempered scale, in semitones above C1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pitch(pub(super) u8);

impl Pitch {
    /// How many pitches there are: C1 to B7.
    pub const COUNT: u8 = 84;
    const A4: u8 = 45;
    const NAMES: [&str; 12] = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"];

    /// Its frequency, with A4 at 440 Hz.
    pub fn hertz(self) -> f64 {
        440.0 * ((f64::from(self.0) - f64::from(Self::A4)) / 12.0).exp2()
    }

    /// The nearest tone period of the CPC's 1 MHz PSG.
    pub fn period(self) -> u16 {
        psg::period(self.hertz())
    }

    /// The pitch that many semitones higher, if the driver has it.
    pub fn shifted(self, semitones: i8) -> Option<Self> {
        self.0.checked_add_signed(semitones).filter(|&pitch| pitch < Self::COUNT).map(Self)
    }
}

/// Semitones from C to a note that is named without its octave, such as `F#` or `Bb`.
pub(super) fn degree(name: &str) -> Option<i8> {
    let (letter, accidental) = name.split_at_checked(1)?;
    let natural = Pitch::NAMES.iter().position(|&name| name == letter)? as i8;
    Some(natural + ["b", "", "#"].iter().position(|&sign| sign == accidental)? as i8 - 1)
}

impl FromStr for Pitch {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (name, octave) = text.split_at_checked(text.len().checked_sub(1)?)?;
            Self(12 * (number(octave, 1, 7).ok()? - 1)).shifted(degree(name)?)
        };
        read().ok_or_else(|| format!("{text:?} is not a note from C1 to B7"))
    }
}

impl fmt::Display for Pitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::NAMES[usize::from(self.0 % 12)], self.0 / 12 + 1)
    }
}
