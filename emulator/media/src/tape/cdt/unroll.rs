//! Putting a file's blocks in the order in which they play, within the limits.

use super::{Stored, packed, read_block};
use crate::reader::{Reader, word_at};
use crate::tape::{Block, Tape, Ticks};
use crate::{Error, limits};

/// The memory that a tape has taken so far, and the most that it may.
pub(super) struct Room {
    used: usize,
    allowed: usize,
}

impl Room {
    pub fn for_file_of(bytes: usize) -> Self {
        Self { used: 0, allowed: limits::unpacked_tape_bytes(bytes) }
    }

    pub fn left(&self) -> usize {
        self.allowed.saturating_sub(self.used)
    }

    /// Counts `bytes` more, and gives none if there is no room for them.
    pub fn take(&mut self, bytes: usize) -> Option<()> {
        self.used = self.used.saturating_add(bytes);
        (self.used <= self.allowed).then_some(())
    }

    pub fn check(&self) -> Result<(), Error> {
        limits::ensure(self.used <= self.allowed, || {
            let mib = self.allowed as f64 / f64::from(1 << 20);
            format!("{mib:.1} MiB for a tape of this size, once it is unrolled and unpacked")
        })
    }
}

/// Which of a file's blocks plays next. Loops and calls do not nest.
struct Order<'a> {
    next: usize,
    /// Where the loop's body begins, and how many more times it plays, this one included.
    looping: Option<(usize, u16)>,
    /// Where the call is, and the places that it has still to go to.
    calling: Option<(usize, &'a [u8])>,
    /// Whether each block is a backward jump that has been taken.
    jumped: Vec<bool>,
}

impl<'a> Order<'a> {
    const END: usize = usize::MAX;

    /// Moves past `block`. The tape ends where a backward jump would be taken a second time.
    fn pass(&mut self, block: &Stored<'a>) {
        let here = self.next;
        self.next += 1;
        match *block {
            Stored::Jump(_) if self.jumped[here] => self.next = Self::END,
            Stored::Jump(by) => {
                self.jumped[here] = by <= 0;
                self.next = here.wrapping_add_signed(by.into());
            }
            Stored::Loop(times) => self.looping = Some((self.next, times)),
            Stored::EndLoop => {
                if let Some((start, times @ 2..)) = self.looping.take() {
                    (self.next, self.looping) = (start, Some((start, times - 1)));
                }
            }
            Stored::Call(places) => self.call(here, places),
            Stored::Return => {
                if let Some((from, places)) = self.calling {
                    self.call(from, places);
                }
            }
            Stored::Plays(_) | Stored::Packed(..) | Stored::Ignored => {}
        }
    }

    /// Goes to the first of a call's `places`, or with none left to the block after the call.
    fn call(&mut self, from: usize, places: &'a [u8]) {
        self.calling = places.get(2..).map(|later| (from, later));
        let by = self.calling.map_or(1, |_| word_at(places, 0).cast_signed());
        self.next = from.wrapping_add_signed(by.into());
    }
}

/// The tape that these blocks make, each given as the file has it.
pub(super) fn unroll(stored: &[&[u8]], mut room: Room) -> Result<Tape, Error> {
    let jumped = vec![false; stored.len()];
    let mut order = Order { next: 0, looping: None, calling: None, jumped };
    let mut blocks = Vec::new();
    let (mut visits, mut pulses, mut ticks) = (0, 0, 0);
    let mut high = false;
    while let Some(&bytes) = stored.get(order.next) {
        let block = read_block(&mut Reader(bytes)).expect("it was read when the file was split");
        order.pass(&block);
        let before = blocks.len();
        match block {
            Stored::Plays(block) => blocks.push(block),
            Stored::Packed(id, body) => blocks.extend(packed::unpack(id, body, high, &mut room)?),
            _ => {}
        }

        let added = &blocks[before..];
        high = added.iter().fold(high, |high, block| block.level_after(high));
        visits += 1;
        pulses += added.iter().map(Block::weight).sum::<u64>();
        ticks += added.iter().map(Block::ticks).sum::<u64>();
        room.take(bytes.len() + size_of_val(added));
        limits::check_tape_blocks(visits)?;
        limits::check_tape_pulses(pulses)?;
        limits::check_tape_length(Ticks::to_micros(ticks))?;
        room.check()?;
    }
    blocks.shrink_to_fit();
    Ok(blocks.into_iter().collect())
}
