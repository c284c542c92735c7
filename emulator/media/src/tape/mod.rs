//! Tapes: blocks of pulses, the CDT and WAV formats that store them, and the firmware's files.
//!
//! A program with its own loader is a firmware file followed by blocks of its own making:
//!
//! ```
//! use cpc464_media::tape::{Baud, Bits, Block, Tape, Ticks};
//! use cpc464_media::File;
//! use cpc464_spec::Addr;
//!
//! let loader = File::binary("LOADER", Addr(0x4000), Addr(0x4000), [0xC9]);
//! let mut tape = Tape::default();
//! tape.add_file(&loader, Baud::FAST)?;
//!
//! let (zero, one) = (Ticks::from_micros(100), Ticks::from_micros(200)); let bits = Bits::new(zero,
//! one, b"the rest of the game"); tape.push(Block::Turbo { pilot: one, pilot_pulses: 2000, sync:
//! [zero; 2], bits, pause_ms: 500 });
//!
//! assert_eq!(Tape::read(&tape.write())?, tape);
//! assert_eq!(tape.file("loader")?, loader);
//! # Ok::<(), cpc464_media::Error>(())
//! ```

mod block;
mod cdt;
mod demodulate;
mod firmware;
mod levels;
mod sound;
mod wav;

use std::fmt;
use std::sync::Arc;

pub use block::{Bits, Block, Pulse, Ticks};
pub(crate) use cdt::is_cdt;
use cpc464_spec::Micros;
pub use firmware::{Baud, Files, crc};
use serde::{Deserialize, Deserializer, Serialize};
pub(crate) use wav::is_wav;

use crate::limits;

/// A tape: its blocks in the order in which they play. Clones share them.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tape {
    #[serde(deserialize_with = "playable")]
    blocks: Arc<Vec<Block>>,
}

/// Pulses may take no time, so a tape with no limit on their number could stop a machine dead.
fn playable<'de, D: Deserializer<'de>>(source: D) -> Result<Arc<Vec<Block>>, D::Error> {
    let blocks = Vec::deserialize(source)?;
    let pulses = blocks.iter().map(Block::weight).sum();
    limits::check_tape_pulses(pulses).map_err(serde::de::Error::custom)?;
    Ok(blocks.into())
}

/// A place on a tape, between two pulses. The default is its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    block: usize,
    /// How far into the block, in units of the block's choosing.
    offset: usize,
    /// The level of the next pulse.
    level: bool,
}

impl Tape {
    /// The blocks. A tape that was read has its loops, jumps and calls unrolled.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Adds a block at the end.
    pub fn push(&mut self, block: Block) {
        Arc::make_mut(&mut self.blocks).push(block);
    }

    /// The playing time.
    pub fn length(&self) -> Micros {
        Ticks::to_micros(self.ticks())
    }

    fn ticks(&self) -> u64 {
        self.blocks.iter().map(Block::ticks).sum()
    }

    /// Plays the pulse at `cursor` and moves past it. At the end of the tape there is none.
    pub fn next_pulse(&self, cursor: &mut Cursor) -> Option<Pulse> {
        loop {
            if let Some(pulse) = self.blocks.get(cursor.block)?.next_pulse(cursor) {
                return Some(pulse);
            }
            cursor.block += 1;
            cursor.offset = 0;
        }
    }

    /// The whole signal. Neighbours differ in level, and none is empty.
    pub fn pulses(&self) -> impl Iterator<Item = Pulse> + '_ {
        let mut cursor = Cursor::default();
        let played = std::iter::from_fn(move || self.next_pulse(&mut cursor));
        let mut played = played.filter(|pulse| pulse.ticks > 0).peekable();
        std::iter::from_fn(move || {
            let mut pulse = played.next()?;
            while let Some(more) = played.next_if(|next| next.high == pulse.high) {
                pulse.ticks += more.ticks;
            }
            Some(pulse)
        })
    }
}

impl FromIterator<Block> for Tape {
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        Self { blocks: Arc::new(blocks.into_iter().collect()) }
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tape")
            .field("blocks", &self.blocks.len())
            .field("length", &self.length())
            .finish()
    }
}
