//! Text as key strokes, and strokes waiting for their time.

use std::collections::VecDeque;

use cpc464::Cpc;
use cpc464_spec::{Key, Micros};

use crate::{Error, Result};

/// How many frames a pressed key stays down, and then up. The firmware needs two of each, and a
/// game that reads the keyboard every third frame needs three.
pub(crate) const STROKE_FRAMES: u64 = 3;

/// The key for each character of `text`, and whether it needs Shift.
pub(crate) fn strokes(text: &str) -> Result<Vec<(Key, bool)>> {
    let missing = |character| Error::invalid(format!("a CPC has no key for {character:?}"));
    text.chars().map(|it| Key::for_char(it).ok_or_else(|| missing(it))).collect()
}

/// Keys that are to go down or up, in order of time.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyQueue(VecDeque<(Micros, Key, bool)>);

impl KeyQueue {
    pub fn push(&mut self, at: Micros, key: Key, down: bool) {
        self.0.insert(self.0.partition_point(|&(time, ..)| time <= at), (at, key, down));
    }

    /// Queues `text` from `at`, and returns when the typing will be over.
    pub fn push_text(&mut self, mut at: Micros, text: &str) -> Result<Micros> {
        let stroke = Micros::frames(STROKE_FRAMES);
        for (key, shifted) in strokes(text)? {
            for key in shifted.then_some(Key::Shift).into_iter().chain([key]) {
                self.push(at, key, true);
                self.push(at + stroke, key, false);
            }
            at += stroke * 2;
        }
        Ok(at)
    }

    /// When the next key moves.
    pub fn next(&self) -> Micros {
        self.0.front().map_or(Micros::NEVER, |&(at, ..)| at)
    }

    /// Moves every key whose time has come.
    pub fn apply(&mut self, cpc: &mut Cpc) {
        while let Some((_, key, down)) = self.0.pop_front_if(|(at, ..)| *at <= cpc.now()) {
            cpc.set_key(key, down);
        }
    }
}
