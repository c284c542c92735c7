//! Instruments, drums and effects: what a channel does in each frame of a sound.
//!
//! A frame is a byte that holds the volume and the flags in [`frame`], then a byte of pitch and a
//! byte of noise if the flags say so.

use super::notation::{Pitch, entries, flag, number, repeats, suffix};
use crate::cpc::notation::NotationError;

/// The bits of an encoded frame.
pub(super) mod frame {
    pub const VOLUME: u8 = 0x0F;
    pub const VIBRATO_BIT: u8 = 4;
    pub const NOISE_BIT: u8 = 5;
    pub const PITCH_BIT: u8 = 6;
    /// The frame is held for ever.
    pub const LAST_BIT: u8 = 7;

    /// In a pitch byte: the rest is a pitch, where otherwise it is added to the note.
    pub const FIXED: u8 = 0x80;
    /// The pitch byte that stands for the note before.
    pub const ECHO: u8 = 0xFF;
    /// In a noise byte: the tone is off.
    pub const HISS_BIT: u8 = 7;
}

/// What a sound is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A phrase plays it by name, without a note.
    Drum,
    /// It plays a phrase's notes.
    Instrument,
    /// The program plays it, over the tune.
    Effect,
}

/// A drum, an instrument or an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instrument {
    /// What phrases call it.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// How many frames it lasts before it holds.
    pub frames: usize,
    /// The most semitones that it adds to a note.
    pub(super) reach: u8,
    pub(super) bytes: Vec<u8>,
}

impl Instrument {
    /// Reads every instrument of a file, in order.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, NotationError> {
        let mut all: Vec<Self> = Vec::new();
        for entry in entries(text) {
            let parsed = match &entry.words[..] {
                [_, name, ..] if all.iter().any(|other| other.name == *name) => {
                    Err(format!("two sounds are called {name:?}"))
                }
                ["drum", name, "=", frames @ ..] => Self::parse(name, Role::Drum, frames),
                ["instrument", name, "=", frames @ ..] => {
                    Self::parse(name, Role::Instrument, frames)
                }
                ["effect", name, "=", frames @ ..] => Self::parse(name, Role::Effect, frames),
                _ => Err("expected drum, instrument or effect, then NAME = FRAMES".into()),
            };
            all.push(parsed.map_err(|problem| entry.error(problem))?);
        }
        Ok(all)
    }

    fn parse(name: &str, role: Role, words: &[&str]) -> Result<Self, String> {
        let (mut frames, mut reach) = (Vec::new(), 0);
        for &(mut word) in words {
            let count = repeats(&mut word)?;
            let (bytes, lift) = encode_frame(word)?;
            frames.extend(vec![bytes; count.into()]);
            reach = reach.max(lift);
        }
        let last = frames.last_mut().ok_or_else(|| format!("{name} has no frames"))?;
        last[0] |= 1 << frame::LAST_BIT;
        Ok(Self { name: name.into(), role, frames: frames.len(), reach, bytes: frames.concat() })
    }
}

/// A frame's bytes, and the semitones that it adds to the note.
fn encode_frame(mut word: &str) -> Result<(Vec<u8>, u8), String> {
    let vibrato = flag(&mut word, '~');
    // A mark that is out of order, or the second of its kind, is left to spoil a number.
    let noise = if let Some(period) = suffix(&mut word, 'h') {
        Some(number(period, 1, 31)? | 1 << frame::HISS_BIT)
    } else {
        suffix(&mut word, 'n').map(|period| number(period, 1, 31)).transpose()?
    };
    let lift = suffix(&mut word, '+').map(|semitones| number(semitones, 1, 36)).transpose()?;
    let pitch = if lift.is_some() {
        lift
    } else if let Some(note) = suffix(&mut word, '@') {
        Some(frame::FIXED | note.parse::<Pitch>()?.0)
    } else {
        flag(&mut word, '<').then_some(frame::ECHO)
    };
    let volume = number(word, 0, frame::VOLUME).map_err(|problem| {
        format!("{problem}: a volume may be followed by one of + @ <, one of n h, then ~ and *")
    })?;
    let first = volume
        | u8::from(vibrato) << frame::VIBRATO_BIT
        | u8::from(noise.is_some()) << frame::NOISE_BIT
        | u8::from(pitch.is_some()) << frame::PITCH_BIT;
    Ok(([first].into_iter().chain(pitch).chain(noise).collect(), lift.unwrap_or(0)))
}
