//! The machine's recent past, for rewinding, and all its input, for replaying.
//!
//! The machine is deterministic, so any frame is an earlier copy plus the keys pressed since. A
//! copy every half second reaches each frame of the last minute in a few milliseconds.

use std::collections::{BTreeSet, VecDeque};
use std::fmt::Write;

use cpc464_harness::{Result, Rig};
use cpc464_spec::{Key, Micros};

/// Frames between copies of the machine.
const SPACING: u64 = 25;
/// How many frames can be rewound.
const DEPTH: u64 = Micros::seconds(60).0.div_ceil(Micros::FRAME.0);
/// Enough for that, with a few to spare for the copies that are made out of turn.
const MOST_COPIES: usize = (DEPTH / SPACING) as usize + 8;

/// The machine at the start of a frame.
#[derive(Clone)]
struct Moment {
    frame: u64,
    rig: Rig,
    keys: BTreeSet<Key>,
}

enum Entry {
    Key(Key, bool),
    /// Something else done to the machine, as a script's step.
    Step(String),
}

pub struct History {
    /// The step that was taken before the first frame, which no rewind undoes.
    opening: Option<String>,
    now: Moment,
    copies: VecDeque<Moment>,
    /// What was done before each frame, in order.
    log: Vec<(u64, Entry)>,
    /// Whether the machine has been changed by more than keys since the last copy.
    altered: bool,
}

impl History {
    pub fn new(rig: Rig, opening: Option<String>) -> Self {
        let now = Moment { frame: 0, rig, keys: BTreeSet::new() };
        Self { opening, copies: [now.clone()].into(), now, log: Vec::new(), altered: false }
    }

    pub fn rig(&self) -> &Rig {
        &self.now.rig
    }

    /// The machine, for what does not change its course, such as drawing its picture.
    pub fn rig_mut(&mut self) -> &mut Rig {
        &mut self.now.rig
    }

    /// Frames run, less those rewound.
    pub fn frames(&self) -> u64 {
        self.now.frame
    }

    /// Runs a frame with just `keys` down.
    pub fn run_frame(&mut self, keys: BTreeSet<Key>) -> Result {
        for &key in keys.symmetric_difference(&self.now.keys) {
            self.now.rig.cpc_mut().set_key(key, keys.contains(&key));
            self.log.push((self.now.frame, Entry::Key(key, keys.contains(&key))));
        }
        self.now.keys = keys;
        self.now.rig.run_frames(1)?;
        self.now.frame += 1;

        let since_copy = self.copies.back().map(|copy| self.now.frame - copy.frame);
        if std::mem::take(&mut self.altered) || since_copy.is_none_or(|since| since >= SPACING) {
            self.copies.push_back(self.now.clone());
            if self.copies.len() > MOST_COPIES {
                self.copies.pop_front();
            }
        }
        Ok(())
    }

    /// The machine, to do to it what the script's `step` would. Every key is released.
    pub fn alter(&mut self, step: String) -> &mut Rig {
        for key in std::mem::take(&mut self.now.keys) {
            self.now.rig.release(key);
            self.log.push((self.now.frame, Entry::Key(key, false)));
        }
        self.log.push((self.now.frame, Entry::Step(step)));
        self.altered = true;
        &mut self.now.rig
    }

    /// Makes the present as far back as a rewind can go.
    pub fn forget(&mut self) {
        self.copies.clear();
    }

    /// Goes back `frames`, or as far as is remembered. Says whether it moved at all.
    pub fn rewind(&mut self, frames: u64) -> Result<bool> {
        let Some(oldest) = self.copies.front() else { return Ok(false) };
        let target = self.now.frame.saturating_sub(frames).max(oldest.frame);
        if target == self.now.frame {
            return Ok(false);
        }
        self.copies.truncate(self.copies.partition_point(|copy| copy.frame <= target));
        self.log.truncate(self.log.partition_point(|(frame, _)| *frame < target));
        self.now = self.copies[self.copies.len() - 1].clone();
        self.altered = false;

        let since_copy = self.log.partition_point(|(frame, _)| *frame < self.now.frame);
        let Moment { frame, rig, keys } = &mut self.now;
        for &(at, ref entry) in &self.log[since_copy..] {
            // A copy follows every other kind of entry.
            let Entry::Key(key, down) = *entry else { continue };
            rig.run_frames(at - std::mem::replace(frame, at))?;
            rig.cpc_mut().set_key(key, down);
            _ = if down { keys.insert(key) } else { keys.remove(&key) };
        }
        rig.run_frames(target - std::mem::replace(frame, target))?;
        rig.cpc_mut().take_samples();
        Ok(true)
    }

    /// A script that takes the machine from its start to the present.
    pub fn script(&self) -> String {
        let mut script = String::from("version 1\n");
        script.extend(self.opening.iter().map(|step| format!("{step}\n")));
        let mut frame = 0;
        let entries = self.log.iter().map(|(at, entry)| (*at, Some(entry)));
        for (at, entry) in entries.chain([(self.now.frame, None)]) {
            if at > frame {
                let _ = writeln!(script, "wait {}", at - std::mem::replace(&mut frame, at));
            }
            let _ = match entry {
                Some(Entry::Key(key, true)) => writeln!(script, "hold {key}"),
                Some(Entry::Key(key, false)) => writeln!(script, "release {key}"),
                Some(Entry::Step(step)) => writeln!(script, "{step}"),
                None => Ok(()),
            };
        }
        script
    }
}

#[cfg(test)]
mod tests {
    use cpc464::Cpc;
    use cpc464_asm::cpc::keyboard;
    use cpc464_asm::prelude::{A, Asm, HL, assemble};
    use cpc464_harness::Script;

    use super::*;

    /// Folds every scan of the cursor keys into a byte, so a key a frame out of place shows.
    fn digest_keys(a: &mut Asm) {
        a.never_returns();
        a.forever(|a| {
            a.halt();
            a.call(keyboard::scan);
            a.ld(HL, 0x9000);
            a.ld(A, [keyboard::KEYS]);
            a.add(A, [HL]);
            a.rlca();
            a.ld([HL], A);
        });
    }

    fn start() -> Rig {
        let mut rig = Rig::load(&assemble(digest_keys).unwrap());
        rig.write(0x38, &[0xFB, 0xC9]).unwrap(); // ei : ret
        let registers = cpc464::Registers { iff1: true, im: 1, ..rig.cpc().registers() };
        rig.cpc_mut().set_registers(registers);
        rig
    }

    /// Plays `frames` with keys that change often, and gives the machine before each.
    fn play(history: &mut History, frames: u64) -> Vec<Cpc> {
        let frame = |frame: u64| {
            let before = history.rig().cpc().clone();
            let keys = [(Key::Up, 3), (Key::Right, 7)].into_iter();
            let down = keys.filter(|(_, period)| frame / period % 2 == 1).map(|(key, _)| key);
            history.run_frame(down.collect()).unwrap();
            before
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn rewinding_returns_to_each_earlier_frame_even_across_a_reset() {
        let mut history = History::new(start(), None);
        let mut past = play(&mut history, 60);
        let before_reset = history.rig().cpc().clone();
        assert_ne!(before_reset.ram(), past[50].ram());
        history.alter("reset".into()).reset();
        past.push(before_reset);
        past.extend(play(&mut history, 10).into_iter().skip(1));
        for expected in past.iter().rev() {
            assert!(history.rewind(1).unwrap());
            assert!(history.rig().cpc() == expected, "frame {}", history.frames());
        }
        assert!(!history.rewind(1).unwrap());
    }

    #[test]
    fn a_minute_can_be_rewound_and_no_more_is_kept() {
        let mut history = History::new(start(), None);
        (0..DEPTH + 500).for_each(|_| history.run_frame(BTreeSet::new()).unwrap());
        assert!(history.copies.len() <= MOST_COPIES);
        let end = history.rig().now();
        history.rewind(u64::MAX).unwrap();
        assert!((60.0..66.0).contains(&(end - history.rig().now()).as_seconds()));
    }

    #[test]
    fn the_script_repeats_a_run_that_was_partly_rewound() {
        let mut history = History::new(start(), None);
        play(&mut history, 40);
        history.rewind(11).unwrap();
        play(&mut history, 30);
        let mut replay = start();
        Script::parse(&history.script()).unwrap().run(&mut replay).unwrap();
        assert!(replay.cpc() == history.rig().cpc());
    }
}
