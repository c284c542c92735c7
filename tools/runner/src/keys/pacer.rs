//! Key changes that wait for their time, which is CPC time.

use std::collections::{BTreeSet, VecDeque};

use cpc464_spec::{Key, Micros};

use super::{STROKE_FRAMES, is_modifier};

/// How long a key stays down, and then up, at least. The firmware counts a key as released only
/// after two scans.
const SETTLE: Micros = Micros::frames(2);
/// The line of the first joystick. Its switches close together, as in a diagonal.
const JOYSTICK_LINE: u8 = Key::JoyUp.line();

/// A queue of key changes, in order of time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pacer {
    queue: VecDeque<(Micros, Key, bool)>,
    /// The keys that [`Pacer::pace`] has left down, once the queue is empty.
    down: BTreeSet<Key>,
    /// The paced changes that are recent enough to hold back another.
    recent: VecDeque<(Micros, Key, bool)>,
}

impl Pacer {
    /// An empty queue, for a machine that has these keys `down`.
    pub fn holding(down: BTreeSet<Key>) -> Self {
        Self { down, ..Self::default() }
    }

    /// Queues a change for exactly the time `at`.
    pub fn push(&mut self, at: Micros, key: Key, down: bool) {
        self.queue.insert(self.queue.partition_point(|&(time, ..)| time <= at), (at, key, down));
    }

    /// Queues `keys` at an even six frames each, and returns when the typing will be over.
    pub fn type_evenly(&mut self, mut at: Micros, keys: &[(Key, bool)]) -> Micros {
        let stroke = Micros::frames(STROKE_FRAMES);
        for &(key, shifted) in keys {
            for key in shifted.then_some(Key::Shift).into_iter().chain([key]) {
                self.push(at, key, true);
                self.push(at + stroke, key, false);
            }
            at += stroke * 2;
        }
        at
    }

    /// Queues `keys` as fast as they can be read, and returns when the typing will be over.
    pub fn type_quickly(&mut self, from: Micros, keys: &[(Key, bool)]) -> Micros {
        for &(key, shifted) in keys {
            for (key, down) in [(Key::Shift, shifted), (key, true), (key, false)] {
                self.pace(from, key, down);
            }
        }
        self.pace(from, Key::Shift, false);
        self.queue.back().map_or(from, |&(at, ..)| at)
    }

    /// Queues a change for the first time from `earliest` at which a program that scans once a
    /// frame can follow it. So a tap shorter than a frame is stretched, and a burst of typing keeps
    /// its order and its shifts.
    pub fn pace(&mut self, earliest: Micros, key: Key, down: bool) {
        if !(if down { self.down.insert(key) } else { self.down.remove(&key) }) {
            return;
        }
        let is_typed = |key: Key| !is_modifier(key) && key.line() != JOYSTICK_LINE;
        let gap = |other: Key, other_down: bool| match () {
            () if other == key => SETTLE,
            () if is_modifier(key) && is_typed(other) && other_down => SETTLE,
            // Two presses in one scan would be read in the matrix's order, not the typist's.
            () if down && is_typed(key) && (is_modifier(other) || other_down) => Micros::FRAME,
            () => Micros::ZERO,
        };
        let after = self.recent.iter().map(|&(at, other, down)| at + gap(other, down));
        let at = after.fold(earliest, Micros::max);
        self.recent.retain(|&(then, ..)| then + SETTLE > at);
        self.recent.push_back((at, key, down));
        self.push(at, key, down);
    }

    /// The keys that pacing has left down.
    pub fn down(&self) -> &BTreeSet<Key> {
        &self.down
    }

    /// The changes that wait.
    pub fn waiting(&self) -> impl DoubleEndedIterator<Item = (Micros, Key, bool)> {
        self.queue.iter().copied()
    }

    /// When the next key moves.
    pub fn next(&self) -> Option<Micros> {
        self.queue.front().map(|&(at, ..)| at)
    }

    /// Takes the next change, if its time has come.
    pub fn take_due(&mut self, now: Micros) -> Option<(Key, bool)> {
        self.queue.pop_front_if(|(at, ..)| *at <= now).map(|(_, key, down)| (key, down))
    }
}

#[cfg(test)]
mod tests {
    use Key::{A, B, C, JoyLeft, JoyUp, Shift};

    use super::*;

    fn frames(changes: &[(Key, bool)]) -> Vec<u64> {
        let mut pacer = Pacer::default();
        changes.iter().for_each(|&(key, down)| pacer.pace(Micros::ZERO, key, down));
        pacer.waiting().map(|(at, ..)| at.0 / Micros::FRAME.0).collect()
    }

    #[test]
    fn a_tap_within_one_frame_starts_at_once_and_lasts_two() {
        assert_eq!(frames(&[(A, true), (A, false), (A, true)]), [0, 2, 4]);
    }

    #[test]
    fn presses_and_shifts_never_share_a_scan() {
        assert_eq!(frames(&[(B, true), (A, true), (Shift, true), (C, true)]), [0, 1, 3, 4]);
    }

    #[test]
    fn a_joystick_s_diagonal_is_not_split() {
        assert_eq!(frames(&[(JoyUp, true), (JoyLeft, true)]), [0, 0]);
    }
}
