//! The CDT format, which is the Spectrum's TZX.

mod packed;
mod unroll;

use unroll::{Room, unroll};

use super::{Bits, Block, Tape, Ticks};
use crate::medium::wrong_format;
use crate::reader::Reader;
use crate::{Error, limits};

const SIGNATURE: &[u8] = b"ZXTape!\x1A";
/// 1.10, which every CPC tool takes.
const VERSION: [u8; 2] = [1, 10];
/// The most bytes that a block's three-byte length counts.
const LONGEST_DATA: usize = 0xFF_FFFF;

/// The byte that begins each kind of block.
mod id {
    pub const STANDARD: u8 = 0x10;
    pub const TURBO: u8 = 0x11;
    pub const TONE: u8 = 0x12;
    pub const PULSES: u8 = 0x13;
    pub const DATA: u8 = 0x14;
    pub const SAMPLES: u8 = 0x15;
    pub const SQUARE_WAVE: u8 = 0x18;
    pub const SYMBOLS: u8 = 0x19;
    pub const PAUSE: u8 = 0x20;
    pub const GROUP: u8 = 0x21;
    pub const END_GROUP: u8 = 0x22;
    pub const JUMP: u8 = 0x23;
    pub const LOOP: u8 = 0x24;
    pub const END_LOOP: u8 = 0x25;
    pub const CALL: u8 = 0x26;
    pub const RETURN: u8 = 0x27;
    pub const MENU: u8 = 0x28;
    pub const LEVEL: u8 = 0x2B;
    pub const TEXT: u8 = 0x30;
    pub const MESSAGE: u8 = 0x31;
    pub const ARCHIVE: u8 = 0x32;
    pub const HARDWARE: u8 = 0x33;
    pub const EMULATION: u8 = 0x34;
    pub const CUSTOM: u8 = 0x35;
    pub const SNAPSHOT: u8 = 0x40;
    pub const SECOND_HEADER: u8 = 0x5A;
}

pub(crate) fn is_cdt(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// A block as the file has it, before the order of play is worked out.
enum Stored<'a> {
    Plays(Block),
    /// A square wave or symbols, which are unpacked when their turn comes, within the limits.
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
        limits::check_image(bytes)?;
        unroll(&split(bytes)?, Room::for_file_of(bytes.len()))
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

/// The bytes of each block in a file.
fn split(file: &[u8]) -> Result<Vec<&[u8]>, Error> {
    let mut rest = Reader(file);
    rest.take(SIGNATURE.len() + VERSION.len()).ok_or(Error::Truncated("its header".into()))?;
    let mut blocks = Vec::new();
    while let bytes @ &[id, ..] = rest.0 {
        match read_block(&mut rest) {
            Some(_) => blocks.push(&bytes[..bytes.len() - rest.0.len()]),
            // Text or padding after the last block does not begin as a signal does.
            None if !blocks.is_empty() && !(id::STANDARD..=id::SYMBOLS).contains(&id) => break,
            None => return Err(Error::Truncated(format!("block {}", blocks.len() + 1))),
        }
        limits::check_tape_blocks(blocks.len())?;
    }
    Ok(blocks)
}

fn read_block<'a>(r: &mut Reader<'a>) -> Option<Stored<'a>> {
    let id = r.byte()?;
    let ticks = |r: &mut Reader| r.word().map(Ticks);
    let text = |bytes: &[u8]| Block::Text(bytes.to_vec());
    Some(Stored::Plays(match id {
        id::STANDARD => {
            let pause_ms = r.word()?;
            spectrum_block(r.counted(2)?, pause_ms)
        }
        id::TURBO => {
            let (pilot, sync) = (ticks(r)?, [ticks(r)?, ticks(r)?]);
            let (zero, one, pilot_pulses) = (ticks(r)?, ticks(r)?, r.word()?);
            let (last_bits, pause_ms, data) = read_data(r)?;
            let bits = Bits { zero, one, data, last_bits };
            Block::Turbo { pilot, pilot_pulses, sync, bits, pause_ms }
        }
        id::TONE => Block::Tone { pulse: ticks(r)?, pulses: r.word()? },
        id::PULSES => Block::Pulses((0..r.byte()?).map(|_| ticks(r)).collect::<Option<_>>()?),
        id::DATA => {
            let (zero, one) = (ticks(r)?, ticks(r)?);
            let (last_bits, pause_ms, data) = read_data(r)?;
            Block::Data { bits: Bits { zero, one, data, last_bits }, pause_ms }
        }
        id::SAMPLES => {
            let (period, pause_ms, last_bits) = (ticks(r)?, r.word()?, r.byte()?);
            Block::Samples { period, levels: r.counted(3)?.to_vec(), last_bits, pause_ms }
        }
        id::SQUARE_WAVE | id::SYMBOLS => return Some(Stored::Packed(id, r.counted(4)?)),
        id::PAUSE => Block::Pause(r.word()?),
        id::GROUP | id::TEXT => text(r.counted(1)?),
        id::END_GROUP => return Some(Stored::Ignored),
        id::JUMP => return Some(Stored::Jump(r.word()?.cast_signed())),
        id::LOOP => return Some(Stored::Loop(r.word()?)),
        id::END_LOOP => return Some(Stored::EndLoop),
        id::CALL => return r.number(2).and_then(|count| r.take(2 * count)).map(Stored::Call),
        id::RETURN => return Some(Stored::Return),
        id::LEVEL => Block::Level(*r.counted(4)?.first()? != 0),
        id::MESSAGE => text(r.byte().and_then(|_seconds| r.counted(1))?),
        id::ARCHIVE => {
            // Of the archive's details, the first is the title.
            let mut details = Reader(r.counted(2)?);
            text(details.take(2).and_then(|_| details.counted(1)).unwrap_or_default())
        }
        _ => return skip_block(id, r).map(|_| Stored::Ignored),
    }))
}

/// Data as the Spectrum's ROM saves it.
fn spectrum_block(data: &[u8], pause_ms: u16) -> Block {
    let is_header = data.first().is_some_and(|&flag| flag < 0x80);
    Block::Turbo {
        pilot: Ticks(2168),
        pilot_pulses: if is_header { 8063 } else { 3223 },
        sync: [Ticks(667), Ticks(735)],
        bits: Bits::new(Ticks(855), Ticks(1710), data),
        pause_ms,
    }
}

/// The bits in the last byte, the pause and the bytes.
fn read_data(r: &mut Reader) -> Option<(u8, u16, Vec<u8>)> {
    Some((r.byte()?, r.word()?, r.counted(3)?.to_vec()))
}

/// Passes a block that means nothing to a CPC.
fn skip_block<'a>(id: u8, r: &mut Reader<'a>) -> Option<&'a [u8]> {
    match id {
        id::MENU => r.counted(2),
        id::HARDWARE => r.number(1).and_then(|count| r.take(3 * count)),
        id::EMULATION => r.take(8),
        id::CUSTOM => r.take(16).and_then(|_| r.counted(4)),
        id::SNAPSHOT => r.take(1).and_then(|_| r.counted(3)),
        id::SECOND_HEADER => r.take(9),
        // Every block added since version 1.10 begins with its length.
        _ => r.counted(4),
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
            begin(image, id::TURBO, &words);
            data(image, bits, *pause_ms);
        }
        Block::Tone { pulse, pulses } => begin(image, id::TONE, &[pulse.0, *pulses]),
        Block::Pulses(pulses) => {
            for part in pulses.chunks(0xFF) {
                image.extend([id::PULSES, part.len() as u8]);
                image.extend(part.iter().flat_map(|pulse| pulse.0.to_le_bytes()));
            }
        }
        Block::Data { bits, pause_ms } => {
            begin(image, id::DATA, &[bits.zero.0, bits.one.0]);
            data(image, bits, *pause_ms);
        }
        Block::Samples { period, levels, last_bits, pause_ms } => {
            begin(image, id::SAMPLES, &[period.0, *pause_ms]);
            image.push(*last_bits);
            counted(image, levels);
        }
        Block::Pause(pause_ms) => begin(image, id::PAUSE, &[*pause_ms]),
        Block::Level(high) => image.extend([id::LEVEL, 1, 0, 0, 0, u8::from(*high)]),
        Block::Text(text) => {
            let text = &text[..text.len().min(0xFF)];
            image.extend([id::TEXT, text.len() as u8]);
            image.extend(text);
        }
    }
}
