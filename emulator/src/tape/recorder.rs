//! Turns what the machine sends to the tape into a new one.

use std::ops::RangeInclusive;
use std::sync::Arc;

use cpc464_media::tape::{Block, Ticks};
use cpc464_media::{Tape, limits};
use cpc464_spec::Micros;
use serde::{Deserialize, Serialize};

/// A level that is held for longer is a gap between bursts. One that is held for less is beyond a
/// tape's treble, and comes from a program that is only talking to the sound chip.
const PULSE: RangeInclusive<Micros> = Micros(40)..=Micros::millis(5);
/// A shorter burst is a program that sets the port for some other reason.
const SHORTEST_BURST: usize = 64;
/// Where the tape ends, so that no program can fill the host's memory. A record takes about as
/// many bytes as it holds, and any other signal two for each pulse.
const CAPACITY_BYTES: usize = 4 << 20;
/// It also ends while it is short enough to be read again, with the silence that closes it.
const CAPACITY_TIME: Micros = limits::TAPE_LENGTH.saturating_sub(Micros::millis(LEADER_MS as u64));
/// Longer bursts are split. The firmware's longest, 64K in one record, is shorter.
const LONGEST_BURST: usize = 1_100_000;
/// The silence at each end: enough for the firmware to start the motor.
const LEADER_MS: u16 = 3000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorder {
    high: bool,
    /// The tape's time at the last edge, and at the end of the last burst that was kept.
    last_edge: Micros,
    last_kept: Micros,
    /// The burst that is being recorded, and when it began.
    burst: Arc<Vec<Ticks>>,
    burst_start: Micros,
    kept: Tape,
    kept_pulses: u64,
    kept_bytes: usize,
    kept_time: Micros,
}

impl Recorder {
    /// Notes the level at a time on the tape.
    #[inline]
    pub fn record(&mut self, at: Micros, high: bool) {
        if high != self.high {
            self.high = high;
            self.edge(at);
        }
    }

    fn edge(&mut self, at: Micros) {
        let length = at.saturating_sub(self.last_edge);
        if !PULSE.contains(&length) || self.burst.len() >= LONGEST_BURST {
            self.close_burst();
            self.burst_start = at;
        } else if !self.is_full() {
            Arc::make_mut(&mut self.burst).push(Ticks::from_micros(length.0 as u16));
        }
        self.last_edge = at;
    }

    fn close_burst(&mut self) {
        let burst = std::mem::take(&mut self.burst);
        if burst.len() < SHORTEST_BURST {
            return;
        }
        let gap_ms = self.burst_start.saturating_sub(self.last_kept).0 / 1000;
        let gap_ms = u16::try_from(gap_ms).unwrap_or(u16::MAX);
        let first = self.kept.blocks().is_empty();
        let (gap, block) =
            (Block::Pause(if first { LEADER_MS } else { gap_ms }), Block::recorded(&burst));
        let time = Ticks::to_micros(gap.ticks() + block.ticks());
        self.kept_time = self.kept_time.saturating_add(time);
        if self.kept_time > CAPACITY_TIME {
            return;
        }
        let bytes = match &block {
            Block::Turbo { bits, .. } => bits.data.len(),
            _ => size_of_val(burst.as_slice()),
        };
        self.kept_bytes = self.kept_bytes.saturating_add(bytes + 2 * size_of::<Block>());
        self.kept_pulses = self.kept_pulses.saturating_add(burst.len() as u64);
        self.kept.push(gap);
        self.kept.push(block);
        self.last_kept = self.last_edge;
    }

    pub fn is_full(&self) -> bool {
        self.kept_bytes >= CAPACITY_BYTES || self.kept_time > CAPACITY_TIME
    }

    pub fn pulses(&self) -> u64 {
        let open = self.burst.len();
        self.kept_pulses.saturating_add(if open < SHORTEST_BURST { 0 } else { open as u64 })
    }

    pub fn tape(&self) -> Option<Tape> {
        let mut finished = self.clone();
        finished.close_burst();
        finished.kept.push(Block::Pause(LEADER_MS));
        (self.pulses() > 0).then_some(finished.kept)
    }
}
