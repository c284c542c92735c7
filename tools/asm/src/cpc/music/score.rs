//! Tunes: read from their notation, checked, and encoded for the sequencer.
//!
//! A tune is a set of phrases and three parts, each of which plays a list of those phrases,
//! transposed and softened at will. `docs/music.md` describes the notation.

use super::instrument::{Instrument, Role};
use super::notation::{Pitch, degree, entries, number, repeats, suffix};
use crate::cpc::notation::NotationError;

/// The bytes of a phrase. One below `DRUM` is a note. A note or a drum ends an event.
pub(super) mod phrase_code {
    /// Plus a drum's number, to play it; or plus an instrument's, which follow, to select it.
    pub const DRUM: u8 = 0x60;
    /// Plus the steps that each event lasts from now on.
    pub const LENGTH: u8 = 0x80;
    /// A byte follows, with an arpeggio's two intervals as its nibbles.
    pub const CHORD: u8 = 0xFE;
    pub const END: u8 = 0xFF;
}

/// The bytes of a part. One below `SHIFT` is a phrase's number.
pub(super) mod part_code {
    /// The least transposition.
    pub const SHIFT: u8 = 0x80;
    /// Plus or minus the semitones by which phrases are transposed from now on.
    pub const UNSHIFTED: u8 = 0xA0;
    /// Plus the levels by which they are softened.
    pub const SOFT: u8 = 0xC0;
    /// A byte follows: the low byte of the negative distance from itself to the loop's start.
    pub const LOOP: u8 = 0xFF;
}

/// The parts, in the order of the PSG's channels: left, centre and right.
pub const PARTS: [&str; 3] = ["bass:", "melody:", "harmony:"];

/// The sequencer reads ahead for one part in each of the three frames before a step.
const LEAST_SPEED: u8 = 4;

/// The most steps in an event.
const LONGEST: u8 = 99;

/// A note, a drum or a rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The note, unless it is a drum or a rest.
    pub pitch: Option<Pitch>,
    /// The index of its instrument or drum.
    pub instrument: u8,
    /// The arpeggio's two intervals, a nibble each, or 0.
    pub chord: u8,
    /// How long it lasts.
    pub steps: u8,
}

/// What one channel plays.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Every event, at the pitch that is heard, once through.
    pub events: Vec<Event>,
    /// The step to which the part goes back when it ends.
    pub loop_step: usize,
    pub(super) bytes: Vec<u8>,
}

/// A checked tune.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// Frames to a step.
    pub speed: u8,
    /// The parts, in the order of [`PARTS`].
    pub parts: [Part; 3],
    phrases: Vec<(String, Vec<Event>)>,
    bar: usize,
}

fn steps(events: &[Event]) -> usize {
    events.iter().map(|event| usize::from(event.steps)).sum()
}

impl Score {
    /// Reads a tune that is played on `instruments`.
    pub fn parse(text: &str, instruments: &[Instrument]) -> Result<Self, NotationError> {
        let mut score = Self { speed: 6, bar: 16, ..Self::default() };
        for entry in entries(text) {
            score.add(&entry.words, instruments).map_err(|problem| entry.error(problem))?;
        }
        score.rest_the_unwritten(instruments).map_err(|it| NotationError::at_end(text, it))?;
        let spans = score.parts.each_ref().map(|part| part.loop_step..steps(&part.events));
        if spans.iter().any(|span| span.is_empty() || *span != spans[0]) {
            let problem =
                format!("bass, melody and harmony must loop together, not over {spans:?}");
            return Err(NotationError::at_end(text, problem));
        }
        Ok(score)
    }

    /// How many frames it takes to play once through.
    pub fn frames(&self) -> usize {
        steps(&self.parts[0].events) * usize::from(self.speed)
    }

    /// The encoded phrases, by number.
    pub(super) fn phrases(&self) -> impl Iterator<Item = Vec<u8>> {
        self.phrases.iter().map(|(_, events)| encode_phrase(events))
    }

    /// Fills each part that is not given with rests, in step with one that is.
    fn rest_the_unwritten(&mut self, instruments: &[Instrument]) -> Result<(), String> {
        let written = self.parts.iter().find(|part| !part.bytes.is_empty());
        let written = written.ok_or("give at least one part: bass:, melody: or harmony:")?;
        let spans = [written.loop_step, steps(&written.events) - written.loop_step];
        if self.parts.iter().all(|part| !part.bytes.is_empty()) {
            return Ok(());
        }
        let mut words = Vec::new();
        // No phrase of the user's has a space in its name.
        for (name, span) in ["opening rest", "looping rest"].into_iter().zip(spans) {
            let rest = |start: usize| format!("-:{}", (span - start).min(LONGEST.into()));
            let rests: Vec<_> = (0..span).step_by(LONGEST.into()).map(rest).collect();
            if span > 0 {
                let rests: Vec<_> = rests.iter().map(String::as_str).collect();
                self.phrases.push((name.into(), self.phrase(&rests, instruments)?));
                words.extend(["loop", name]);
            }
        }
        let silent = self.part(&words, instruments)?;
        let unwritten = self.parts.iter_mut().filter(|part| part.bytes.is_empty());
        unwritten.for_each(|part| *part = silent.clone());
        Ok(())
    }

    fn add(&mut self, words: &[&str], instruments: &[Instrument]) -> Result<(), String> {
        match (words, PARTS.iter().position(|&part| part == words[0])) {
            (["speed", frames], _) => self.speed = number(frames, LEAST_SPEED, 50)?,
            (["bar", steps], _) => self.bar = number(steps, 1, 64)?.into(),
            ([name, "=", ..], _) if self.phrases.iter().any(|(other, _)| other == name) => {
                return Err(format!("two phrases are called {name:?}"));
            }
            ([name, "=", words @ ..], _) => {
                self.phrases.push((name.to_string(), self.phrase(words, instruments)?));
            }
            ([name, ..], Some(channel)) if !self.parts[channel].bytes.is_empty() => {
                return Err(format!("{name} is given twice: indent a line to continue a part"));
            }
            (_, Some(channel)) => self.parts[channel] = self.part(&words[1..], instruments)?,
            _ => return Err("expected speed, bar, a phrase or a part".into()),
        }
        Ok(())
    }

    fn phrase(&self, words: &[&str], instruments: &[Instrument]) -> Result<Vec<Event>, String> {
        let (mut events, mut length, mut current) = (Vec::new(), None, None);
        for &(mut word) in words {
            if word == "|" {
                let (bar, extra) = (steps(&events) / self.bar, steps(&events) % self.bar);
                if extra != 0 {
                    return Err(format!("a bar line stands {extra} steps into bar {}", bar + 1));
                }
                continue;
            }
            if let Some(steps) = suffix(&mut word, ':') {
                length = Some(number(steps, 1, LONGEST)?);
            }
            let chord = suffix(&mut word, '+').map_or(Ok(0), |digits| {
                u8::from_str_radix(digits, 16).map_err(|_| format!("{digits:?} is not a chord"))
            })?;
            let (pitch, instrument) = match (0..).zip(instruments).find(|(_, i)| i.name == word) {
                Some(_) if chord != 0 => return Err(format!("{word} cannot take an arpeggio")),
                Some((index, drum)) if drum.role == Role::Drum => (None, index),
                Some((index, _)) => {
                    current = Some(index);
                    continue;
                }
                None => (Some(word.parse()?), current.ok_or("name an instrument before a note")?),
            };
            let steps = length.ok_or("the first event needs a length, as in C4:2")?;
            events.push(Event { pitch, instrument, chord, steps });
        }
        if events.is_empty() { Err("the phrase is empty".into()) } else { Ok(events) }
    }

    fn part(&self, words: &[&str], instruments: &[Instrument]) -> Result<Part, String> {
        let mut part = Part::default();
        let (mut loop_offset, mut current_shift) = (0, None);
        let (mut soft, mut current_soft) = (0, None);
        for &(mut word) in words {
            if word == "loop" {
                (loop_offset, part.loop_step) = (part.bytes.len(), steps(&part.events));
                (current_shift, current_soft) = (None, None);
                continue;
            }
            if let Some(levels) = word.strip_prefix("soft") {
                soft = number(levels, 0, 15)?;
                continue;
            }
            let count = repeats(&mut word)?;
            let shift = transposition(&mut word)?;
            let (index, (_, events)) = (0..part_code::SHIFT)
                .zip(&self.phrases)
                .find(|(_, (name, _))| name == word)
                .ok_or_else(|| format!("no phrase above is called {word:?}"))?;
            if current_soft.replace(soft) != Some(soft) {
                part.bytes.push(part_code::SOFT + soft);
            }
            if current_shift.replace(shift) != Some(shift) {
                part.bytes.push(part_code::UNSHIFTED.wrapping_add_signed(shift));
            }
            for _ in 0..count {
                part.bytes.push(index);
                for event in events {
                    part.events.push(transposed(*event, shift, instruments)?);
                }
            }
        }
        part.bytes.push(part_code::LOOP);
        let distance = u8::try_from(part.bytes.len() - loop_offset)
            .map_err(|_| "the part's loop is over 255 bytes: join some of its phrases")?;
        part.bytes.push(distance.wrapping_neg());
        Ok(part)
    }
}

/// Cuts `+5`, `-12` or `/Bb` off a phrase's name. The last moves C to that note, from the A below.
fn transposition(word: &mut &str) -> Result<i8, String> {
    Ok(if let Some(root) = suffix(word, '/') {
        (degree(root).ok_or_else(|| format!("{root:?} is not a note's name"))? + 3) % 12 - 3
    } else if let Some(up) = suffix(word, '+') {
        number(up, 0, 31)? as i8
    } else if let Some(down) = suffix(word, '-') {
        -(number(down, 0, 31)? as i8)
    } else {
        0
    })
}

/// The event as it is heard, if its arpeggio and instrument stay within the driver's pitches.
fn transposed(event: Event, shift: i8, instruments: &[Instrument]) -> Result<Event, String> {
    let Some(written) = event.pitch else { return Ok(event) };
    let reach =
        (event.chord >> 4).max(event.chord & 15) + instruments[usize::from(event.instrument)].reach;
    match written.shifted(shift).filter(|pitch| pitch.shifted(reach as i8).is_some()) {
        None => Err(format!("{written} moved by {shift}, or a tone above it, is outside C1 to B7")),
        pitch => Ok(Event { pitch, ..event }),
    }
}

/// Each event takes a byte, after one for each of length, instrument and chord that it changes.
fn encode_phrase(events: &[Event]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let (mut length, mut instrument, mut chord) = (None, None, 0);
    for event in events {
        if length.replace(event.steps) != Some(event.steps) {
            bytes.push(phrase_code::LENGTH + event.steps);
        }
        let Some(pitch) = event.pitch else {
            bytes.push(phrase_code::DRUM + event.instrument);
            continue;
        };
        if instrument.replace(event.instrument) != Some(event.instrument) {
            bytes.push(phrase_code::DRUM + event.instrument);
        }
        if std::mem::replace(&mut chord, event.chord) != event.chord {
            bytes.extend([phrase_code::CHORD, chord]);
        }
        bytes.push(pitch.0);
    }
    bytes.push(phrase_code::END);
    bytes
}
