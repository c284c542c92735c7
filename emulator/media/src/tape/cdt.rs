//! The CDT format, which is the Spectrum's TZX.

use super::{Bits, Block, Tape, Ticks, sampled};
use crate::medium::{check_size, wrong_format};
use crate::reader::{Reader, word_at};
use crate::{Error, limits};

const SIGNATURE: &[u8] = b"ZXTape!\x1A";
/// 1.10, which every CPC tool takes.
const VERSION: [u8; 2] = [1, 10];
/// The most bytes that a block's three-byte length counts.
const LONGEST_DATA: usize = 0xFF_FFFF;

pub(crate) fn is_cdt(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// A block as the file has it, before the order of play is worked out.
enum Stored<'a> {
    Plays(Block),
    /// &18 or &19, which is unpacked when its turn comes, so that the limits bound it.
    Packed(u8, &'a [u8]),
    Jump(i16),
    Loop(u16),
    EndLoop,
    /// The words that give the relative place of each sequence to call.
    Call(&'a [u8]),
    Return,
    Ignored,
}

impl Tape {
    /// Reads a CDT or TZX image.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if !is_cdt(bytes) {
            return Err(wrong_format(bytes, "a CDT tape image"));
        }
        check_size(bytes.len())?;
        let mut rest = Reader(bytes);
        rest.take(SIGNATURE.len() + VERSION.len()).ok_or(Error::Truncated("its header".into()))?;
        let mut stored = Vec::new();
        while let Some(id) = rest.byte() {
            let body = rest.0;
            match read_block(id, &mut rest) {
                Some(block) => stored.push((block, body.len() - rest.0.len())),
                // Text or padding after the last block does not begin as a signal does.
                None if !stored.is_empty() && !(0x10..=0x19).contains(&id) => break,
                None => return Err(Error::Truncated(format!("block {}", stored.len() + 1))),
            }
            if stored.len() > limits::TAPE_BLOCKS {
                return Err(too_many_blocks());
            }
        }
        unroll(&stored)
    }

    /// The tape as a CDT file.
    pub fn write(&self) -> Vec<u8> {
        let mut image = [SIGNATURE, &VERSION].concat();
        for block in self.blocks() {
            write_block(block, &mut image);
        }
        image
    }
}

fn read_block<'a>(id: u8, r: &mut Reader<'a>) -> Option<Stored<'a>> {
    let ticks = |r: &mut Reader| r.word().map(Ticks);
    let text = |bytes: &[u8]| Block::Text(bytes.to_vec());
    Some(Stored::Plays(match id {
        0x10 => {
            let pause_ms = r.word()?;
            let bits = Bits::new(Ticks(855), Ticks(1710), r.counted(2)?);
            let is_header = bits.data.first().is_some_and(|&flag| flag < 0x80);
            let pilot_pulses = if is_header { 8063 } else { 3223 };
            let (pilot, sync) = (Ticks(2168), [Ticks(667), Ticks(735)]);
            Block::Turbo { pilot, pilot_pulses, sync, bits, pause_ms }
        }
        0x11 => {
            let (pilot, sync) = (ticks(r)?, [ticks(r)?, ticks(r)?]);
            let (zero, one, pilot_pulses) = (ticks(r)?, ticks(r)?, r.word()?);
            let (last_bits, pause_ms, data) = read_data(r)?;
            let bits = Bits { zero, one, data, last_bits };
            Block::Turbo { pilot, pilot_pulses, sync, bits, pause_ms }
        }
        0x12 => Block::Tone { pulse: ticks(r)?, pulses: r.word()? },
        0x13 => Block::Pulses((0..r.byte()?).map(|_| ticks(r)).collect::<Option<_>>()?),
        0x14 => {
            let (zero, one) = (ticks(r)?, ticks(r)?);
            let (last_bits, pause_ms, data) = read_data(r)?;
            Block::Data { bits: Bits { zero, one, data, last_bits }, pause_ms }
        }
        0x15 => {
            let (period, pause_ms, last_bits) = (ticks(r)?, r.word()?, r.byte()?);
            Block::Samples { period, levels: r.counted(3)?.to_vec(), last_bits, pause_ms }
        }
        0x18 | 0x19 => return Some(Stored::Packed(id, r.counted(4)?)),
        0x20 => Block::Pause(r.word()?),
        0x21 | 0x30 => text(r.counted(1)?),
        0x22 => return Some(Stored::Ignored),
        0x23 => return Some(Stored::Jump(r.word()?.cast_signed())),
        0x24 => return Some(Stored::Loop(r.word()?)),
        0x25 => return Some(Stored::EndLoop),
        0x26 => return r.number(2).and_then(|count| r.take(2 * count)).map(Stored::Call),
        0x27 => return Some(Stored::Return),
        0x2B => Block::Level(*r.counted(4)?.first()? != 0),
        0x31 => text(r.byte().and_then(|_seconds| r.counted(1))?),
        0x32 => {
            // Of the archive's details, the first is the title.
            let mut details = Reader(r.counted(2)?);
            text(details.take(2).and_then(|_| details.counted(1)).unwrap_or_default())
        }
        _ => return skip_block(id, r).map(|_| Stored::Ignored),
    }))
}

/// The bits in the last byte, the pause and the bytes.
fn read_data(r: &mut Reader) -> Option<(u8, u16, Vec<u8>)> {
    Some((r.byte()?, r.word()?, r.counted(3)?.to_vec()))
}

/// Passes a block that means nothing to a CPC.
fn skip_block<'a>(id: u8, r: &mut Reader<'a>) -> Option<&'a [u8]> {
    match id {
        0x28 => r.counted(2),
        0x33 => r.number(1).and_then(|count| r.take(3 * count)),
        0x34 => r.take(8),
        0x35 => r.take(16).and_then(|_| r.counted(4)),
        0x40 => r.take(1).and_then(|_| r.counted(3)),
        // The header of a second tape, joined on.
        0x5A => r.take(9),
        // Every block added since version 1.10 begins with its length.
        _ => r.counted(4),
    }
}

fn too_many_blocks() -> Error {
    Error::TooLarge(format!("{} blocks for a tape, loops included", limits::TAPE_BLOCKS))
}

/// Follows loops, jumps and calls. The tape ends where a jump would be taken a second time.
fn unroll(stored: &[(Stored, usize)]) -> Result<Tape, Error> {
    let mut blocks = Vec::new();
    let mut jumped = vec![false; stored.len()];
    // Loops and calls do not nest. Each is where it began, and what is left of it.
    let mut looping: Option<(usize, u16)> = None;
    let mut calling: Option<(usize, &[u8])> = None;
    let (mut at, mut visits, mut bytes, mut pulses) = (0, 0, 0, 0);
    let relative = |from: usize, by: i16| from.wrapping_add_signed(by.into());

    while let Some((block, size)) = stored.get(at) {
        let (here, before) = (at, blocks.len());
        at += 1;
        bytes += size;
        match *block {
            Stored::Plays(ref block) => blocks.push(block.clone()),
            Stored::Packed(id, body) => blocks.extend(sampled::unpack(id, body, &mut bytes)?),
            Stored::Jump(_) if jumped[here] => break,
            Stored::Jump(by) => {
                jumped[here] = by <= 0;
                at = relative(here, by);
            }
            Stored::Loop(times) => looping = Some((at, times)),
            Stored::EndLoop => {
                looping = looping.and_then(|(at, times)| (times > 1).then(|| (at, times - 1)));
                at = looping.map_or(at, |(start, _)| start);
            }
            Stored::Call(places) => calling = Some((here, places)),
            Stored::Return | Stored::Ignored => {}
        }
        if let (Stored::Call(_) | Stored::Return, Some((from, places))) = (block, calling) {
            calling = places.get(2..).map(|later| (from, later));
            at = calling.map_or(from + 1, |_| relative(from, word_at(places, 0).cast_signed()));
        }

        visits += 1;
        pulses += blocks[before..].iter().map(Block::weight).sum::<u64>();
        check_size(bytes)?;
        if visits > limits::TAPE_BLOCKS {
            return Err(too_many_blocks());
        }
        if pulses > limits::TAPE_PULSES {
            return Err(Error::TooLarge(format!("{} pulses for a tape", limits::TAPE_PULSES)));
        }
    }
    Tape::from_iter(blocks).within_length_limit()
}

impl Tape {
    pub(super) fn within_length_limit(self) -> Result<Self, Error> {
        if self.length() > limits::TAPE_LENGTH {
            let hours = limits::TAPE_LENGTH.as_seconds() / 3600.0;
            return Err(Error::TooLarge(format!("{hours} hours for a tape")));
        }
        Ok(self)
    }
}

fn write_block(block: &Block, image: &mut Vec<u8>) {
    fn begin(image: &mut Vec<u8>, id: u8, words: &[u16]) {
        image.push(id);
        image.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
    fn counted(image: &mut Vec<u8>, data: &[u8]) {
        let data = &data[..data.len().min(LONGEST_DATA)];
        image.extend(&data.len().to_le_bytes()[..3]);
        image.extend(data);
    }
    fn data(image: &mut Vec<u8>, bits: &Bits, pause_ms: u16) {
        image.push(bits.last_bits);
        image.extend(pause_ms.to_le_bytes());
        counted(image, &bits.data);
    }
    match block {
        Block::Turbo { pilot, pilot_pulses, sync, bits, pause_ms } => {
            let words = [pilot.0, sync[0].0, sync[1].0, bits.zero.0, bits.one.0, *pilot_pulses];
            begin(image, 0x11, &words);
            data(image, bits, *pause_ms);
        }
        Block::Tone { pulse, pulses } => begin(image, 0x12, &[pulse.0, *pulses]),
        Block::Pulses(pulses) => {
            for part in pulses.chunks(0xFF) {
                image.extend([0x13, part.len() as u8]);
                image.extend(part.iter().flat_map(|pulse| pulse.0.to_le_bytes()));
            }
        }
        Block::Data { bits, pause_ms } => {
            begin(image, 0x14, &[bits.zero.0, bits.one.0]);
            data(image, bits, *pause_ms);
        }
        Block::Samples { period, levels, last_bits, pause_ms } => {
            begin(image, 0x15, &[period.0, *pause_ms]);
            image.push(*last_bits);
            counted(image, levels);
        }
        Block::Pause(pause_ms) => begin(image, 0x20, &[*pause_ms]),
        Block::Level(high) => image.extend([0x2B, 1, 0, 0, 0, u8::from(*high)]),
        Block::Text(text) => {
            let text = &text[..text.len().min(0xFF)];
            image.extend([0x30, text.len() as u8]);
            image.extend(text);
        }
    }
}
