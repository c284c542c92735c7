//! From pulses to sound, and back.

use super::levels::Levels;
use super::{Tape, Ticks};

const AMPLITUDE: i64 = 24_576;
/// A level that is held for longer is a gap, and after a millisecond is written as silence.
const LONGEST_PULSE: u64 = Ticks::PER_SECOND / 50;

impl Tape {
    /// The signal as sound, at `rate` samples a second.
    ///
    /// Each sample is the mean level over its time, so edges keep their place between samples.
    pub fn samples(&self, rate: u32) -> impl Iterator<Item = i16> + '_ {
        // Time is counted in units that divide both a tick and a sample.
        let (tick, sample) = (u64::from(rate), Ticks::PER_SECOND);
        let mut stretches = self.pulses().flat_map(move |pulse| {
            let sounded = if pulse.ticks > LONGEST_PULSE { Ticks::PER_MILLI } else { pulse.ticks };
            let level = if pulse.high { AMPLITUDE } else { -AMPLITUDE };
            [(level, sounded * tick), (0, (pulse.ticks - sounded) * tick)]
        });
        let (mut level, mut left) = (0, 0);
        std::iter::from_fn(move || {
            let (mut sum, mut wanted) = (0, sample);
            while wanted > left {
                sum += level * left.cast_signed();
                wanted -= left;
                (level, left) = stretches.next()?;
            }
            left -= wanted;
            Some(((sum + level * wanted.cast_signed()) / sample.cast_signed()) as i16)
        })
    }
}

/// What a tape deck's input stage does: removes the offset, and switches with some hysteresis.
pub(super) struct Comparator {
    /// How much of the way to each sample `offset` and `loudness` move.
    tracking: f32,
    offset: f32,
    loudness: f32,
    high: bool,
    /// The sum of the signal's size, which tells the louder of two channels.
    pub energy: f64,
    pub levels: Levels,
}

impl Comparator {
    /// Below this, a signal is the noise of silence.
    const FLOOR: f32 = 0.004;

    pub fn new(rate: u32) -> Self {
        let (tracking, levels) = (100.0 / rate as f32, Levels::default());
        Self { tracking, offset: 0.0, loudness: 0.0, high: false, energy: 0.0, levels }
    }

    #[inline]
    pub fn feed(&mut self, sample: f32) {
        let signal = if sample.is_finite() { sample - self.offset } else { 0.0 };
        // In silence the averages would decay into denormal numbers, which are slow.
        if signal.abs() > Self::FLOOR / 16.0 {
            self.offset += signal * self.tracking;
            self.loudness += (signal.abs() - self.loudness) * self.tracking;
            self.energy += f64::from(signal.abs());
        }
        if signal.abs() > Self::FLOOR.max(self.loudness / 4.0) {
            self.high = signal > 0.0;
        }
        self.levels.push(self.high);
    }
}
