//! A recording as it is being made, one bit a sample.

use super::{Block, Ticks};

/// Levels, packed as they arrive into a [`Block::Samples`].
#[derive(Default)]
pub(super) struct Levels {
    bytes: Vec<u8>,
    count: usize,
}

impl Levels {
    #[inline]
    pub fn push(&mut self, high: bool) {
        if self.count.is_multiple_of(8) {
            self.bytes.push(0);
        }
        self.bytes[self.count / 8] |= u8::from(high) << (7 - self.count % 8);
        self.count += 1;
    }

    /// Adds so many samples of one level.
    pub fn push_run(&mut self, high: bool, samples: usize) {
        let end = self.count + samples;
        (self.count..self.count.next_multiple_of(8).min(end)).for_each(|_| self.push(high));
        let whole_bytes = (end - self.count) / 8;
        self.bytes.resize(self.bytes.len() + whole_bytes, if high { 0xFF } else { 0 });
        self.count += 8 * whole_bytes;
        (self.count..end).for_each(|_| self.push(high));
    }

    pub fn into_block(mut self, rate: u32, pause_ms: u16) -> Block {
        let period = (Ticks::PER_SECOND + u64::from(rate / 2)) / u64::from(rate.max(1));
        let period = Ticks(period.clamp(1, 0xFFFF) as u16);
        let last_bits = ((self.count + 7) % 8 + 1) as u8;
        self.bytes.shrink_to_fit();
        Block::Samples { period, levels: self.bytes, last_bits, pause_ms }
    }
}
