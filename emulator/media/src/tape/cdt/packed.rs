//! The two kinds of CDT block that hold their signal packed, turned into plain blocks.

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::id;
use super::unroll::Room;
use crate::Error;
use crate::reader::Reader;
use crate::tape::block::bit;
use crate::tape::levels::Levels;
use crate::tape::{Block, Ticks};

/// Unpacks a block of either kind, and counts the memory that this takes.
///
/// `high` is the level of the next pulse, by which the block begins with an edge.
pub(super) fn unpack(
    id: u8,
    body: &[u8],
    high: bool,
    room: &mut Room,
) -> Result<Vec<Block>, Error> {
    let read = if id == id::SQUARE_WAVE { square_wave } else { symbols };
    let blocks = read(&mut Reader(body), high, room);
    room.check()?;
    blocks.ok_or_else(|| Error::Damaged(format!("a block of type &{id:02X} makes no sense")))
}

/// A CSW recording: the number of samples in each pulse, perhaps deflated.
fn square_wave(r: &mut Reader, mut high: bool, room: &mut Room) -> Option<Vec<Block>> {
    const PLAIN: u8 = 1;
    const DEFLATED: u8 = 2;
    let (pause_ms, rate, compression, _pulses) = (r.word()?, r.number(3)?, r.byte()?, r.take(4)?);
    let runs = match compression {
        PLAIN => r.0.to_vec(),
        DEFLATED => match decompress_to_vec_zlib_with_limit(r.0, room.left() + 1) {
            Ok(runs) => runs,
            // It is a byte more than there is room for, and is refused for that.
            Err(cut) if cut.status == TINFLStatus::HasMoreOutput => cut.output,
            Err(_) => return None,
        },
        _ => return None,
    };
    room.take(runs.len())?;
    let (mut runs, mut levels) = (Reader(&runs), Levels::default());
    while let Some(short) = runs.byte() {
        let samples = if short == 0 { runs.number(4)? } else { short.into() };
        room.take(samples / 8)?;
        levels.push_run(high, samples);
        high = !high;
    }
    Some(vec![levels.into_block(rate as u32, 0), Block::Level(high), Block::Pause(pause_ms)])
}

/// The sizes of the pilot, or of the data, in a block of symbols.
struct Part {
    /// How many symbols it plays, or for the pilot runs of one symbol.
    length: usize,
    /// The most pulses in a symbol.
    pulses: usize,
    /// How many different symbols there are, where 0 is 256.
    symbols: usize,
}

impl Part {
    fn read(r: &mut Reader) -> Option<Self> {
        Some(Self { length: r.number(4)?, pulses: r.number(1)?, symbols: r.number(1)? })
    }

    fn read_alphabet<'a>(&self, r: &mut Reader<'a>) -> Option<Vec<&'a [u8]>> {
        let symbols = match (self.length, self.symbols) {
            (0, _) => 0,
            (_, 0) => 256,
            _ => self.symbols,
        };
        (0..symbols).map(|_| r.take(1 + 2 * self.pulses)).collect()
    }
}

/// Generalised data: two alphabets of pulse patterns, one for the pilot and one for the data.
fn symbols(r: &mut Reader, high: bool, room: &mut Room) -> Option<Vec<Block>> {
    let (pause_ms, pilot, data) = (r.word()?, Part::read(r)?, Part::read(r)?);
    let mut signal = Signal { begins_high: high, pulses: Vec::new(), room };

    let alphabet = pilot.read_alphabet(r)?;
    for _ in 0..pilot.length {
        let (symbol, times) = (alphabet.get(r.number(1)?)?, r.word()?);
        (0..times).try_for_each(|_| signal.add(symbol))?;
    }
    let alphabet = data.read_alphabet(r)?;
    let width = alphabet.len().next_power_of_two().ilog2() as usize;
    let stream = r.take(data.length.checked_mul(width)?.div_ceil(8))?;
    for index in 0..data.length {
        let bits = (index * width..(index + 1) * width).map(|i| usize::from(bit(stream, i)));
        signal.add(alphabet.get(bits.fold(0, |symbol, bit| symbol << 1 | bit))?)?;
    }
    signal.pulses.shrink_to_fit();
    Some(vec![Block::Pulses(signal.pulses), Block::Pause(pause_ms)])
}

/// Pulses of alternate levels.
struct Signal<'a> {
    begins_high: bool,
    pulses: Vec<Ticks>,
    room: &'a mut Room,
}

impl Signal<'_> {
    /// Adds a symbol: a byte that says how it begins, and pulses up to the first empty one.
    fn add(&mut self, symbol: &[u8]) -> Option<()> {
        self.room.take(symbol.len() + 1)?;
        let mut symbol = Reader(symbol);
        let next_is_high = self.begins_high ^ (self.pulses.len() % 2 == 1);
        // It begins with an edge, with none, low or high.
        let keeps_level = match symbol.byte()? & 3 {
            0 => false,
            1 => true,
            2 => next_is_high,
            _ => !next_is_high,
        };
        self.pulses.extend(keeps_level.then_some(Ticks(0)));
        let lengths = std::iter::from_fn(|| symbol.word()).take_while(|&ticks| ticks > 0);
        self.pulses.extend(lengths.map(Ticks));
        Some(())
    }
}
