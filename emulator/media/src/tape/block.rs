//! The kinds of block on a tape, and the pulses that each plays.

use std::iter::once;

use cpc464_spec::Micros;
use serde::{Deserialize, Serialize};

use super::Cursor;

/// The length of a pulse, in the CDT format's ticks of 3.5 MHz.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticks(pub u16);

impl Ticks {
    /// Ticks in a second.
    pub const PER_SECOND: u64 = 3_500_000;
    pub(super) const PER_MILLI: u64 = Self::PER_SECOND / 1000;

    /// The nearest length to so many microseconds, of which 18,724 is the most that fits.
    pub const fn from_micros(micros: u16) -> Self {
        let ticks = (micros as u32 * 7).div_ceil(2);
        Self(if ticks > 0xFFFF { 0xFFFF } else { ticks as u16 })
    }

    /// A count of ticks as CPC time, rounded up.
    pub const fn to_micros(ticks: u64) -> Micros {
        Micros(ticks.saturating_mul(2).div_ceil(7))
    }
}

/// A stretch of signal at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    /// The level.
    pub high: bool,
    /// How long it lasts, at 3.5 MHz.
    pub ticks: u64,
}

/// Bytes sent highest bit first, each bit as two equal pulses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bits {
    /// Each pulse of a 0.
    pub zero: Ticks,
    /// Each pulse of a 1.
    pub one: Ticks,
    /// The bytes.
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    /// How many bits of the last byte are sent: usually 8.
    pub last_bits: u8,
}

/// A part of a tape. The numbers are those of the CDT blocks that store each.
///
/// A pause first holds the level for a millisecond, to finish the last pulse, and then stays low.
/// What follows it begins high. The TZX text has it begin low, with no edge, but tapes whose
/// loaders mind the polarity load only this way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Block {
    /// &10 and &11: a pilot tone, two sync pulses, data and a pause.
    Turbo {
        /// Each pulse of the pilot.
        pilot: Ticks,
        /// How many of those there are.
        pilot_pulses: u16,
        /// The two pulses that end the pilot.
        sync: [Ticks; 2],
        /// The data.
        bits: Bits,
        /// The silence after it.
        pause_ms: u16,
    },
    /// &12: equal pulses.
    Tone {
        /// Each pulse.
        pulse: Ticks,
        /// How many there are.
        pulses: u16,
    },
    /// &13 and &19: pulses of any lengths.
    Pulses(Vec<Ticks>),
    /// &14: data with no pilot.
    Data {
        /// The data.
        bits: Bits,
        /// The silence after it.
        pause_ms: u16,
    },
    /// &15 and &18: a recording, one bit a sample.
    Samples {
        /// The length of a sample.
        period: Ticks,
        /// The levels, highest bit first.
        #[serde(with = "serde_bytes")]
        levels: Vec<u8>,
        /// How many bits of the last byte are samples.
        last_bits: u8,
        /// The silence after it.
        pause_ms: u16,
    },
    /// &20: so many milliseconds of silence. A CPC stops the tape itself, so 0 does nothing.
    Pause(u16),
    /// &2B: sets the level of the next pulse.
    Level(bool),
    /// &21 and &30 to &32: a title or a remark. It makes no sound.
    Text(Vec<u8>),
}

fn bit_count(bytes: &[u8], last_bits: u8) -> usize {
    (bytes.len() * 8).saturating_sub(8 - usize::from(last_bits.min(8)))
}

/// A bit of some bytes, counting from the highest of the first.
pub(super) fn bit(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] << (index % 8) & 0x80 != 0
}

/// The first bit after `from` that differs from it.
fn next_edge(bytes: &[u8], from: usize) -> Option<usize> {
    let (start, level) = (from / 8, if bit(bytes, from) { 0xFF } else { 0 });
    let in_first = (bytes[start] ^ level) & 0xFF >> (from % 8);
    let differences = once(in_first).chain(bytes[start + 1..].iter().map(|byte| byte ^ level));
    let (index, bits) = (start..).zip(differences).find(|&(_, bits)| bits != 0)?;
    Some(8 * index + bits.leading_zeros() as usize)
}

impl Bits {
    /// Whole bytes.
    pub fn new(zero: Ticks, one: Ticks, data: impl Into<Vec<u8>>) -> Self {
        Self { zero, one, data: data.into(), last_bits: 8 }
    }

    fn pulse_count(&self) -> usize {
        2 * bit_count(&self.data, self.last_bits)
    }

    fn pulse(&self, index: usize) -> Ticks {
        if bit(&self.data, index / 2) { self.one } else { self.zero }
    }

    fn ticks(&self) -> u64 {
        let count = bit_count(&self.data, self.last_bits);
        let whole: u64 = self.data[..count / 8].iter().map(|b| u64::from(b.count_ones())).sum();
        let ones = whole + (count & !7..count).filter(|&i| bit(&self.data, i)).count() as u64;
        2 * (ones * u64::from(self.one.0) + (count as u64 - ones) * u64::from(self.zero.0))
    }
}

impl Block {
    /// How many pulses or samples come before its pause.
    fn steps(&self) -> usize {
        match self {
            Self::Turbo { pilot_pulses, bits, .. } => {
                usize::from(*pilot_pulses) + 2 + bits.pulse_count()
            }
            Self::Tone { pulses, .. } => usize::from(*pulses),
            Self::Pulses(pulses) => pulses.len(),
            Self::Data { bits, .. } => bits.pulse_count(),
            Self::Samples { levels, last_bits, .. } => bit_count(levels, *last_bits),
            Self::Pause(_) | Self::Level(_) | Self::Text(_) => 0,
        }
    }

    /// About how many pulses it plays. A recording has about one in every eight samples.
    pub(super) fn weight(&self) -> u64 {
        match self {
            Self::Samples { levels, .. } => levels.len() as u64,
            _ => self.steps() as u64,
        }
    }

    /// The level of the pulse that follows it, given that of its own first pulse.
    pub(super) fn level_after(&self, high: bool) -> bool {
        match (self, self.steps()) {
            _ if self.pause_ticks() > 0 => true,
            (Self::Level(level), _) => *level,
            (Self::Samples { levels, .. }, samples @ 1..) => bit(levels, samples - 1),
            (_, pulses) => high ^ (pulses % 2 == 1),
        }
    }

    fn pause_ticks(&self) -> u64 {
        match *self {
            Self::Turbo { pause_ms, .. }
            | Self::Data { pause_ms, .. }
            | Self::Samples { pause_ms, .. }
            | Self::Pause(pause_ms) => u64::from(pause_ms) * Ticks::PER_MILLI,
            _ => 0,
        }
    }

    /// Its playing time at 3.5 MHz, pause included.
    pub fn ticks(&self) -> u64 {
        let total = |pulses: &[Ticks]| pulses.iter().map(|pulse| u64::from(pulse.0)).sum::<u64>();
        let signal = match self {
            Self::Turbo { pilot, pilot_pulses, sync, bits, .. } => {
                u64::from(pilot.0) * u64::from(*pilot_pulses) + total(sync) + bits.ticks()
            }
            Self::Tone { pulse: each, .. } | Self::Samples { period: each, .. } => {
                u64::from(each.0) * self.steps() as u64
            }
            Self::Pulses(pulses) => total(pulses),
            Self::Data { bits, .. } => bits.ticks(),
            Self::Pause(_) | Self::Level(_) | Self::Text(_) => 0,
        };
        signal + self.pause_ticks()
    }

    pub(super) fn next_pulse(&self, cursor: &mut Cursor) -> Option<Pulse> {
        let (offset, steps) = (cursor.offset, self.steps());
        let length = match self {
            Self::Level(level) => {
                cursor.level = *level;
                return None;
            }
            Self::Pause(_) | Self::Text(_) => return self.next_of_pause(cursor, offset),
            _ if offset >= steps => return self.next_of_pause(cursor, offset - steps),
            Self::Turbo { pilot, pilot_pulses, sync, bits, .. } => {
                match offset.checked_sub(usize::from(*pilot_pulses)) {
                    None => *pilot,
                    Some(index @ 0..2) => sync[index],
                    Some(index) => bits.pulse(index - 2),
                }
            }
            Self::Tone { pulse, .. } => *pulse,
            Self::Pulses(pulses) => pulses[offset],
            Self::Data { bits, .. } => bits.pulse(offset),
            Self::Samples { period, levels, .. } => {
                let high = bit(levels, offset);
                let run = next_edge(levels, offset).map_or(steps, |edge| edge.min(steps)) - offset;
                cursor.offset += run;
                cursor.level = high;
                return Some(Pulse { high, ticks: run as u64 * u64::from(period.0) });
            }
        };
        let high = cursor.level;
        cursor.offset += 1;
        cursor.level = !high;
        Some(Pulse { high, ticks: length.0.into() })
    }

    fn next_of_pause(&self, cursor: &mut Cursor, part: usize) -> Option<Pulse> {
        let rest = self.pause_ticks().checked_sub(Ticks::PER_MILLI)?;
        let (high, ticks) = *[(cursor.level, Ticks::PER_MILLI), (false, rest)].get(part)?;
        cursor.offset += 1;
        cursor.level = true;
        Some(Pulse { high, ticks })
    }
}
