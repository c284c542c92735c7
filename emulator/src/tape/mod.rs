//! The cassette deck: a tape that moves while the motor runs, and a second one that records.
//!
//! Half of all tapes bring their own loader, so the tape is played as pulses and the firmware is
//! never short-cut. The deck moves only when it is asked for its level.
//!
//! ```
//! use cpc464::tape::Deck;
//! use cpc464_media::tape::{Block, Tape, Ticks};
//! use cpc464_spec::Micros;
//!
//! let tone = Block::Tone { pulse: Ticks::from_micros(500), pulses: 100 };
//! let mut deck = Deck::default();
//! deck.insert(Micros::ZERO, Tape::from_iter([tone]));
//!
//! deck.set_motor(Micros(1000), true);
//! assert!(!deck.level(Micros(1000)));
//! assert_eq!(deck.next_change(Micros(1000)), Micros(1500));
//! assert!(deck.level(Micros(1500)));
//! ```

mod recorder;

use cpc464_media::Tape;
use cpc464_media::tape::{Cursor, Ticks};
use cpc464_spec::Micros;
use recorder::Recorder;
use serde::{Deserialize, Serialize};

/// The cassette deck.
///
/// A machine's is read through [`Cpc::deck`](crate::Cpc::deck). The methods that take a time are
/// for driving one by itself; those times must never go back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck {
    tape: Option<Tape>,
    length: Micros,
    /// Whether PLAY is down.
    playing: bool,
    motor: bool,
    /// How far the tape that plays has moved.
    position: Odometer,
    head: Head,
    /// How far the tape that records has moved.
    motor_time: Odometer,
    recorder: Recorder,
}

/// Time that counts only while something runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Odometer {
    before: Micros,
    running_since: Option<Micros>,
}

impl Odometer {
    #[inline]
    fn at(self, now: Micros) -> Micros {
        self.before.saturating_add(now.saturating_sub(self.running_since.unwrap_or(now)))
    }

    fn run(&mut self, now: Micros, running: bool) {
        *self = Self { before: self.at(now), running_since: running.then_some(now) };
    }
}

/// The pulse that was last under the head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Head {
    high: bool,
    /// Where on the tape it ends, exactly and then as CPC time.
    end_ticks: u64,
    end: Micros,
    next: Cursor,
}

impl Deck {
    /// The signal from the tape: bit 7 of the PPI's port B.
    #[inline]
    pub fn level(&mut self, now: Micros) -> bool {
        self.catch_up(now);
        self.head.high && self.position.running_since.is_some()
    }

    /// The first time at which [`level`](Self::level) may change by itself.
    #[inline]
    pub fn next_change(&mut self, now: Micros) -> Micros {
        let position = self.catch_up(now);
        match self.position.running_since {
            Some(_) if self.head.end != Micros::NEVER => {
                now.saturating_add(self.head.end - position)
            }
            _ => Micros::NEVER,
        }
    }

    /// Starts or stops the motor: bit 4 of the PPI's port C.
    #[inline]
    pub fn set_motor(&mut self, now: Micros, on: bool) {
        if on != self.motor {
            self.motor = on;
            self.motor_time.run(now, on);
            self.engage(now);
        }
    }

    /// Sets the signal to the tape: bit 5 of the PPI's port C.
    #[inline]
    pub fn set_output(&mut self, now: Micros, high: bool) {
        if self.motor {
            self.recorder.record(self.motor_time.at(now), high);
        }
    }

    /// Whether the motor runs.
    pub fn motor(&self) -> bool {
        self.motor
    }

    /// Puts a rewound tape in, in place of any other, and presses PLAY.
    pub fn insert(&mut self, now: Micros, tape: Tape) {
        self.length = tape.length();
        self.tape = Some(tape);
        self.playing = true;
        self.rewind(now);
    }

    /// Takes the tape out.
    pub fn eject(&mut self, now: Micros) -> Option<Tape> {
        let tape = self.tape.take();
        self.length = Micros::ZERO;
        self.playing = false;
        self.rewind(now);
        tape
    }

    /// The tape that is in.
    pub fn tape(&self) -> Option<&Tape> {
        self.tape.as_ref()
    }

    /// Winds the tape back to its start.
    pub fn rewind(&mut self, now: Micros) {
        self.wind_to(now, Micros::ZERO);
    }

    /// Winds the tape to a [`position`](Self::position).
    pub fn wind_to(&mut self, now: Micros, position: Micros) {
        self.position = Odometer { before: position.min(self.length), running_since: None };
        self.head = Head::default();
        self.engage(now);
    }

    /// Presses PLAY, or STOP.
    pub fn set_playing(&mut self, now: Micros, playing: bool) {
        self.playing = playing;
        self.engage(now);
    }

    /// Whether PLAY is down.
    pub fn playing(&self) -> bool {
        self.playing
    }

    /// How much of the tape has played.
    pub fn position(&self, now: Micros) -> Micros {
        self.position.at(now).min(self.length)
    }

    /// The playing time of the tape that is in.
    pub fn length(&self) -> Micros {
        self.length
    }

    /// What the machine has saved since power-on, as a new tape. The tape that plays is never
    /// written to.
    pub fn recording(&self) -> Option<Tape> {
        self.recorder.tape()
    }

    /// How many pulses have been recorded. While this stays the same, so does the recording.
    pub fn recorded_pulses(&self) -> u64 {
        self.recorder.pulses()
    }

    /// Whether the tape that records has run out, so that what is saved now is lost.
    pub fn recording_is_full(&self) -> bool {
        self.recorder.is_full()
    }

    fn engage(&mut self, now: Micros) {
        self.position.run(now, self.motor && self.playing && self.tape.is_some());
    }

    /// Brings the head to where the tape is now, and gives that place.
    #[inline]
    fn catch_up(&mut self, now: Micros) -> Micros {
        let position = self.position.at(now);
        if position >= self.head.end {
            self.play_to(position);
        }
        position
    }

    fn play_to(&mut self, position: Micros) {
        let head = &mut self.head;
        while position >= head.end {
            let Some(pulse) = self.tape.as_ref().and_then(|tape| tape.next_pulse(&mut head.next))
            else {
                // A last pulse with no pause after it still needs the edge that ends it.
                (head.high, head.end) = (!head.high && head.end_ticks > 0, Micros::NEVER);
                return;
            };
            head.high = pulse.high;
            head.end_ticks = head.end_ticks.saturating_add(pulse.ticks);
            head.end = Ticks::to_micros(head.end_ticks);
        }
    }
}
