//! Plays key changes to the CPC no faster than a program that scans once a frame can follow.
//!
//! A player's keys pass straight through. A tap shorter than a frame is stretched, and a burst of
//! typing keeps its order and its shifts.

use std::collections::VecDeque;

use cpc464_spec::Key;

/// Frames that a key stays down, and then up, at least. The firmware counts a key as released only
/// after two scans.
const SETTLE: u64 = 2;

/// Key changes that wait for their frame.
pub struct Matrix {
    waiting: VecDeque<(Key, bool)>,
    frame: u64,
    /// The frame in which each key last changed.
    changed: [u64; Key::ALL.len()],
    last_press: u64,
    last_modifier: u64,
}

impl Default for Matrix {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            frame: SETTLE,
            changed: [0; Key::ALL.len()],
            last_press: 0,
            last_modifier: 0,
        }
    }
}

pub fn is_modifier(key: Key) -> bool {
    matches!(key, Key::Shift | Key::Control)
}

impl Matrix {
    pub fn push(&mut self, key: Key, down: bool) {
        self.waiting.push_back((key, down));
    }

    /// How many presses of `key` wait with no other key's between or after them.
    pub fn repeats_waiting(&self, key: Key) -> usize {
        let presses = self.waiting.iter().rev().filter(|&&(key, down)| down && !is_modifier(key));
        presses.take_while(|(pressed, _)| *pressed == key).count()
    }

    /// The changes to make before the next frame.
    pub fn next_frame(&mut self) -> Vec<(Key, bool)> {
        self.frame += 1;
        let mut changes = Vec::new();
        while let Some(&(key, down)) = self.waiting.front() {
            let age = |frame| self.frame - frame;
            let ready = match (is_modifier(key), down) {
                (true, _) => age(self.last_press) >= SETTLE,
                // Two presses in one scan would be read in the matrix's order, not the typist's.
                (false, true) => age(self.last_press) >= 1 && age(self.last_modifier) >= 1,
                (false, false) => true,
            };
            let changed = usize::from(key.number());
            if !ready || age(self.changed[changed]) < SETTLE {
                break;
            }
            self.changed[changed] = self.frame;
            if is_modifier(key) {
                self.last_modifier = self.frame;
            } else if down {
                self.last_press = self.frame;
            }
            changes.extend(self.waiting.pop_front());
        }
        changes
    }
}

#[cfg(test)]
mod tests {
    use Key::{A, B, Shift};

    use super::*;

    fn frames(changes: &[(Key, bool)]) -> Vec<Vec<(Key, bool)>> {
        let mut matrix = Matrix { waiting: changes.iter().copied().collect(), ..Matrix::default() };
        std::iter::from_fn(|| (!matrix.waiting.is_empty()).then(|| matrix.next_frame())).collect()
    }

    #[test]
    fn a_tap_within_one_frame_starts_at_once_and_lasts_two() {
        assert_eq!(frames(&[(A, true), (A, false)]), [vec![(A, true)], vec![], vec![(A, false)]]);
    }

    #[test]
    fn presses_and_shifts_never_share_a_scan() {
        let played = frames(&[(B, true), (A, true), (Shift, true), (Key::C, true)]);
        let expected =
            [vec![(B, true)], vec![(A, true)], vec![], vec![(Shift, true)], vec![(Key::C, true)]];
        assert_eq!(played, expected);
    }
}
