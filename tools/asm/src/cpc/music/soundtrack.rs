//! A program's tunes, instruments and effects, and their tables in Z80 memory.

use super::instrument::{Instrument, Role};
use super::score::{Score, phrase_code};
use crate::Setting;
use crate::cpc::NotationError;
use crate::prelude::*;

/// The number of the tune called `silence`, which every soundtrack has.
pub const SILENCE: u8 = 0;

/// The drum that every phrase can use.
const REST: &str = "drum - = 0";
/// The most drums and instruments, the rest included.
const MOST_INSTRUMENTS: usize = (phrase_code::LENGTH - phrase_code::DRUM) as usize;
/// The most tunes, and the most effects.
const MOST_NUMBERED: usize = 127;

/// All that a program plays. Tunes and effects are numbered from 1, in the order given.
#[derive(Clone, Debug)]
pub struct Soundtrack {
    /// The rest, the drums, then the instruments.
    instruments: Vec<Instrument>,
    effects: Vec<Instrument>,
    tunes: Vec<(String, Score)>,
}

impl Setting for Soundtrack {}

impl Default for Soundtrack {
    fn default() -> Self {
        Self::new("").expect("silence is well formed")
    }
}

impl Soundtrack {
    /// Reads drums, instruments and effects, in any order.
    pub fn new(sounds: &str) -> Result<Self, NotationError> {
        let all = [Instrument::parse_all(REST)?, Instrument::parse_all(sounds)?].concat();
        if all[1..].iter().any(|sound| sound.name == all[0].name) {
            return Err(NotationError::at_end(sounds, "\"-\" is the name of the rest".into()));
        }
        let (effects, mut instruments): (_, Vec<_>) =
            all.into_iter().partition(|sound| sound.role == Role::Effect);
        instruments.sort_by_key(|sound| sound.role);
        at_most(sounds, instruments.len() - 1, MOST_INSTRUMENTS - 1, "drums and instruments")?;
        let soundtrack = Self { instruments, effects, tunes: Vec::new() }.with_effects("")?;
        soundtrack.with_tune("silence", "hush = -:1\nbass: hush\nmelody: hush\nharmony: hush")
    }

    /// Adds the effects of another file.
    pub fn with_effects(mut self, text: &str) -> Result<Self, NotationError> {
        for sound in Instrument::parse_all(text)? {
            if sound.role != Role::Effect || self.effect(&sound.name).is_some() {
                let problem = format!("{:?} is not a new effect", sound.name);
                return Err(NotationError::at_end(text, problem));
            }
            self.effects.push(sound);
        }
        at_most(text, self.effects.len(), MOST_NUMBERED, "effects")?;
        Ok(self)
    }

    /// Adds a tune.
    pub fn with_tune(mut self, name: &str, text: &str) -> Result<Self, NotationError> {
        if self.tune(name).is_some() {
            return Err(NotationError::at_end(text, format!("two tunes are called {name:?}")));
        }
        at_most(text, self.tunes.len(), MOST_NUMBERED, "tunes")?;
        self.tunes.push((name.into(), Score::parse(text, &self.instruments)?));
        Ok(self)
    }

    /// The number that [`play_tune`](super::play_tune) takes for this name.
    pub fn tune(&self, name: &str) -> Option<u8> {
        (SILENCE..=u8::MAX).zip(&self.tunes).find(|(_, tune)| tune.0 == name).map(|(n, _)| n)
    }

    /// The number that [`play_effect`](super::play_effect) takes for this name.
    pub fn effect(&self, name: &str) -> Option<u8> {
        (1..=u8::MAX).zip(&self.effects).find(|(_, effect)| effect.name == name).map(|(n, _)| n)
    }

    /// The rest, the drums, then the instruments, as an [`Event`](super::Event) numbers them.
    pub fn instruments(&self) -> &[Instrument] {
        &self.instruments
    }

    /// The effects, from number 1.
    pub fn effects(&self) -> &[Instrument] {
        &self.effects
    }

    /// The score of the tune of this number.
    pub fn score(&self, number: u8) -> Option<&Score> {
        self.tunes.get(usize::from(number)).map(|(_, score)| score)
    }

    /// The least byte of a phrase that selects an instrument.
    pub(super) fn first_instrument_code(&self) -> u8 {
        phrase_code::DRUM + self.instruments.partition_point(|it| it.role == Role::Drum) as u8
    }
}

fn at_most(text: &str, count: usize, most: usize, things: &str) -> Result<(), NotationError> {
    let problem = || format!("a soundtrack has at most {most} {things}, not {count}");
    if count > most { Err(NotationError::at_end(text, problem())) } else { Ok(()) }
}

/// The address of each string of bytes, and then the strings.
fn indexed(a: &mut Asm, entries: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let entries: Vec<_> = entries
        .into_iter()
        .map(|(name, bytes)| (a.label(&name.replace('-', "_")), bytes))
        .collect();
    a.words(entries.iter().map(|(label, _)| *label));
    for (label, bytes) in entries {
        a.place(label);
        a.bytes(bytes);
    }
}

fn sound_table(a: &mut Asm, sounds: &[Instrument]) {
    indexed(a, sounds.iter().map(|sound| (sound.name.clone(), sound.bytes.clone())));
}

/// The first frame of each drum and instrument.
pub(super) fn instrument_table(a: &mut Asm) {
    sound_table(a, &a.setting::<Soundtrack>().instruments);
}

/// The first frame of each effect, from number 1.
pub(super) fn effect_table(a: &mut Asm) {
    sound_table(a, &a.setting::<Soundtrack>().effects);
}

/// Each tune's address. A tune is its speed, its three parts' addresses, and its phrases'.
pub(super) fn tune_table(a: &mut Asm) {
    for (name, score) in a.setting::<Soundtrack>().tunes.clone() {
        a.dw(generated(format!("{name}_tune"), move |a| {
            let parts = ["bass", "melody", "harmony"].map(|name| a.label(name));
            a.db(score.speed);
            a.words(parts);
            indexed(
                a,
                score.phrases().enumerate().map(|(n, bytes)| (format!("phrase_{n}"), bytes)),
            );
            for (label, part) in parts.into_iter().zip(&score.parts) {
                a.place(label);
                a.bytes(&part.bytes);
            }
        }));
    }
}
