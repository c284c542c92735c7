//! Signals that come as samples or symbols, turned into plain blocks.

use super::{Block, Ticks};
use crate::medium::check_size;
use crate::reader::Reader;
use crate::{Error, limits};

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

    pub fn into_block(self, rate: u32, pause_ms: u16) -> Block {
        let period = (Ticks::PER_SECOND + u64::from(rate / 2)) / u64::from(rate.max(1));
        let period = Ticks(period.clamp(1, 0xFFFF) as u16);
        let last_bits = ((self.count + 7) % 8 + 1) as u8;
        Block::Samples { period, levels: self.bytes, last_bits, pause_ms }
    }
}

/// Unpacks CDT block &18 or &19, adding the bytes that this takes to `total`.
pub(super) fn unpack(id: u8, body: &[u8], total: &mut usize) -> Result<Vec<Block>, Error> {
    let mut body = Reader(body);
    let blocks = if id == 0x18 { square_wave(&mut body, total) } else { symbols(&mut body, total) };
    check_size(*total)?;
    blocks.ok_or_else(|| Error::Damaged(format!("a block of type &{id:02X} makes no sense")))
}

/// Counts `bytes` more towards the limit, and gives up past it.
fn spend(total: &mut usize, bytes: usize) -> Option<()> {
    *total = total.saturating_add(bytes);
    (*total <= limits::IMAGE_BYTES).then_some(())
}

/// A CSW recording: the number of samples in each pulse, perhaps deflated.
fn square_wave(r: &mut Reader, total: &mut usize) -> Option<Vec<Block>> {
    let (pause_ms, rate, compression, _pulses) = (r.word()?, r.number(3)?, r.byte()?, r.take(4)?);
    let runs = match compression {
        1 => r.0.to_vec(),
        2 => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(r.0, limits::IMAGE_BYTES)
            .ok()?,
        _ => return None,
    };
    spend(total, runs.len())?;
    let (mut runs, mut levels, mut high) = (Reader(&runs), Levels::default(), false);
    while let Some(short) = runs.byte() {
        let samples = if short == 0 { runs.number(4)? } else { short.into() };
        spend(total, samples / 8)?;
        (0..samples).for_each(|_| levels.push(high));
        high = !high;
    }
    Some(vec![levels.into_block(rate as u32, pause_ms)])
}

/// Generalised data: two alphabets of pulse patterns, one for the pilot and one for the data.
fn symbols(r: &mut Reader, total: &mut usize) -> Option<Vec<Block>> {
    let pause_ms = r.word()?;
    let mut sizes = || Some((r.number(4)?, r.number(1)?, r.number(1)?));
    let (pilot, data) = (sizes()?, sizes()?);
    let mut signal = Signal { pulses: Vec::new(), total };

    let alphabet = read_alphabet(r, pilot)?;
    for _ in 0..pilot.0 {
        let (symbol, times) = (alphabet.get(r.number(1)?)?, r.word()?);
        (0..times).try_for_each(|_| signal.add(symbol))?;
    }
    let alphabet = read_alphabet(r, data)?;
    let width = alphabet.len().next_power_of_two().ilog2() as usize;
    let stream = r.take(data.0.checked_mul(width)?.div_ceil(8))?;
    for index in 0..data.0 {
        let bits = (index * width..(index + 1) * width).map(|i| stream[i / 8] >> (7 - i % 8) & 1);
        signal.add(alphabet.get(bits.fold(0, |symbol, bit| symbol << 1 | usize::from(bit)))?)?;
    }
    Some(vec![Block::Level(false), Block::Pulses(signal.pulses), Block::Pause(pause_ms)])
}

fn read_alphabet<'a>(
    r: &mut Reader<'a>,
    (uses, pulses, symbols): (usize, usize, usize),
) -> Option<Vec<&'a [u8]>> {
    let symbols = match (uses, symbols) {
        (0, _) => 0,
        (_, 0) => 256,
        _ => symbols,
    };
    (0..symbols).map(|_| r.take(1 + 2 * pulses)).collect()
}

/// Pulses that begin low, so that their number gives the next one's level.
struct Signal<'a> {
    pulses: Vec<Ticks>,
    total: &'a mut usize,
}

impl Signal<'_> {
    /// Adds a symbol: a byte that says how it begins, and pulses up to the first empty one.
    fn add(&mut self, symbol: &[u8]) -> Option<()> {
        spend(self.total, symbol.len() + 1)?;
        let mut symbol = Reader(symbol);
        let next_is_high = self.pulses.len() % 2 == 1;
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
