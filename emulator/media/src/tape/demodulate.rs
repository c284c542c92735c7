//! From pulses to bytes, as the firmware reads them: at whatever speed the pilot sets.

/// How many steady pulses make a pilot.
const PILOT_PULSES: u32 = 256;

/// Reads records from pulse lengths in ticks.
///
/// It judges whole cycles, never single pulses, since a recording's two halves are seldom equal.
pub(super) struct Demodulator<I> {
    pulses: I,
    /// The two pulses of a 1, as the last pilot gave them.
    pub one: u64,
    /// The pulses taken so far.
    pub taken: usize,
}

impl<I: Iterator<Item = u64>> Demodulator<I> {
    pub fn new(pulses: I) -> Self {
        Self { pulses, one: 0, taken: 0 }
    }

    fn pulse(&mut self) -> Option<u64> {
        self.taken += 1;
        self.pulses.next()
    }

    /// Passes the next pilot and the 0 that ends it. Gives the pilot's length in pulses.
    pub fn find_pilot(&mut self) -> Option<u32> {
        // Sixteen times the running mean of a cycle.
        let (mut mean, mut steady, mut previous) = (0, 0_u32, self.pulse()?);
        loop {
            let pulse = self.pulse()?;
            let cycle = 16 * (previous + pulse);
            previous = pulse;
            let in_pilot = steady >= PILOT_PULSES;
            if in_pilot && cycle * 8 < mean * 5 {
                self.one = mean / 16;
                return Some(steady);
            }
            // The cycle that straddles the pilot's end is three quarters of the others. It must
            // neither end the pilot nor count towards its speed.
            let eighths_off = cycle.abs_diff(mean) * 8 / mean.max(1);
            if eighths_off < if in_pilot { 3 } else { 2 } {
                if eighths_off == 0 || !in_pilot {
                    mean = mean - mean / 16 + cycle / 16;
                }
                steady = steady.saturating_add(1);
            } else {
                (mean, steady) = (cycle, 0);
            }
        }
    }

    /// The next byte, unless the signal stops.
    pub fn byte(&mut self) -> Option<u8> {
        (0..8).try_fold(0, |byte, _| {
            let cycle = self.pulse()? + self.pulse()?;
            (cycle < 2 * self.one).then_some(byte << 1 | u8::from(cycle * 4 > self.one * 3))
        })
    }
}
