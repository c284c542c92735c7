//! Files as the firmware records them: blocks of 2K, each a header record and a data record.

use super::demodulate::Demodulator;
use super::{Bits, Block, Tape, Ticks};
use crate::file::field;
use crate::reader::{put, word_at};
use crate::{Error, File, Kind, Name, limits};

const HEADER_SYNC: u8 = 0x2C;
const DATA_SYNC: u8 = 0x16;
const SEGMENT: usize = 256;
const CRC_BYTES: usize = 2;
const PULSES_PER_BYTE: usize = 16;
const TRAILER: [u8; 4] = [0xFF; 4];
const BLOCK_BYTES: usize = 2048;
const PILOT_PULSES: u16 = 4096;

/// The firmware is deaf for two seconds after it starts the motor, which it does for each block.
const LEAD_IN_MS: u16 = 3000;
const AFTER_HEADER_MS: u16 = 15;
const AFTER_DATA_MS: u16 = 2500;

// A header record, with the offsets in it besides those shared with discs.
const HEADER_BYTES: usize = 64;
const NAME_BYTES: usize = 16;
const BLOCK_NUMBER: usize = 16;
const IS_LAST: usize = 17;
const BLOCK_LENGTH: usize = 19;
const IS_FIRST: usize = 23;

/// A recording speed, in the firmware's mean bits a second. It is documented to read 700 to 2500.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Baud(pub u16);

impl Baud {
    /// `SPEED WRITE 0`.
    pub const SLOW: Self = Self(1000);
    /// `SPEED WRITE 1`.
    pub const FAST: Self = Self(2000);

    /// Each pulse of a 0. Those of a 1 are twice as long, and a mean bit is three of these.
    pub fn zero(self) -> Ticks {
        let per_second = 3 * u64::from(self.0.max(100));
        Ticks(((Ticks::PER_SECOND + per_second / 2) / per_second) as u16)
    }
}

/// The check that follows each segment, high byte first: CRC-16/CCITT, inverted.
pub fn crc(bytes: &[u8]) -> u16 {
    let shift = |crc: u16, _| crc << 1 ^ if crc & 0x8000 != 0 { 0x1021 } else { 0 };
    !bytes.iter().fold(0xFFFF, |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, shift))
}

impl Block {
    /// One record as `CAS WRITE` makes it, and `CAS READ` reads it.
    pub fn record(sync: u8, data: &[u8], baud: Baud, pause_ms: u16) -> Self {
        let mut bytes = vec![sync];
        for part in data.chunks(SEGMENT) {
            let mut segment = [0; SEGMENT];
            put(&mut segment, 0, part);
            bytes.extend(segment);
            bytes.extend(crc(&segment).to_be_bytes());
        }
        bytes.extend(TRAILER);
        let (zero, one) = (baud.zero(), Ticks(2 * baud.zero().0));
        let bits = Bits::new(zero, one, bytes);
        Self::Turbo { pilot: one, pilot_pulses: PILOT_PULSES, sync: [zero; 2], bits, pause_ms }
    }

    /// A burst of recorded pulses, as a record if it is exactly one, and otherwise as it came.
    pub fn recorded(pulses: &[Ticks]) -> Self {
        let mut signal = Demodulator::new(pulses.iter().map(|pulse| pulse.0.into()));
        let mut as_record = || {
            let pilot = signal.find_pilot()? as usize;
            // Whatever came before the pilot would be lost.
            let sync = signal.byte().filter(|_| signal.taken < pilot + 2 * PULSES_PER_BYTE)?;
            let bytes_left = (pulses.len() - signal.taken) / PULSES_PER_BYTE;
            let segments = bytes_left / (SEGMENT + CRC_BYTES);
            let data = read_segments(&mut signal, segments * SEGMENT).filter(|_| segments > 0)?;
            // A mean bit is three quarters of a 1.
            let baud = (4 * Ticks::PER_SECOND).div_ceil(3 * signal.one.max(1));
            let baud = Baud(baud.try_into().ok()?);
            let only_trailer_is_left =
                pulses.len() - signal.taken <= PULSES_PER_BYTE * (TRAILER.len() + 1);
            only_trailer_is_left.then(|| Self::record(sync, &data, baud, 0))
        };
        as_record().unwrap_or_else(|| Self::Pulses(pulses.to_vec()))
    }
}

impl Tape {
    /// Records a file at the end, with the gaps that the firmware needs. Its name is cut to 16
    /// characters. If that fails, the tape is as it was.
    pub fn add_file(&mut self, file: &File, baud: Baud) -> Result<(), Error> {
        file.check_length()?;
        let count = u8::try_from(file.data.len().div_ceil(BLOCK_BYTES).max(1))
            .map_err(|_| file.unstorable("a file on tape holds at most 255 blocks of 2K"))?;
        let before = self.ticks();
        let mut blocks = Vec::from_iter((before == 0).then_some(Block::Pause(LEAD_IN_MS)));
        let name = file.name.as_bytes().to_ascii_uppercase();
        let flag = |set: bool| if set { 0xFF } else { 0 };
        let mut parts = file.data.chunks(BLOCK_BYTES);
        let mut load = file.load;
        for number in 1..=count {
            let part = parts.next().unwrap_or_default();
            let mut header = [0; HEADER_BYTES];
            put(&mut header, 0, &name[..name.len().min(NAME_BYTES)]);
            file.fill_header(&mut header);
            header[BLOCK_NUMBER] = number;
            header[IS_FIRST] = flag(number == 1);
            header[IS_LAST] = flag(number == count);
            put(&mut header, BLOCK_LENGTH, (part.len() as u16).to_le_bytes());
            put(&mut header, field::LOAD, load.0.to_le_bytes());
            blocks.push(Block::record(HEADER_SYNC, &header, baud, AFTER_HEADER_MS));
            blocks.push(Block::record(DATA_SYNC, part, baud, AFTER_DATA_MS));
            if file.kind != Kind::Ascii {
                load = load + BLOCK_BYTES as u16;
            }
        }
        let after = before + blocks.iter().map(Block::ticks).sum::<u64>();
        limits::check_tape_length(Ticks::to_micros(after))?;
        blocks.into_iter().for_each(|block| self.push(block));
        Ok(())
    }

    /// The firmware's files, found by listening to the tape, so that any kind of block will do.
    /// What a program's own loader reads is passed over.
    pub fn files(&self) -> Files<'_> {
        let pulses = Box::new(self.pulses().map(|pulse| pulse.ticks));
        Files { signal: Demodulator::new(pulses), header: None }
    }

    /// The name of the first file, for which only its first header is read.
    pub fn first_name(&self) -> Option<Name> {
        self.files().next_header().map(|header| name_in(&header))
    }

    /// The first sound file of this name; see [`Name::find`].
    pub fn file(&self, name: &str) -> Result<File, Error> {
        let name = Name::from(name);
        let mut files: Vec<_> = self.files().collect();
        files.sort_by_key(Result::is_err);
        let found = name.find(&files, |file| match file {
            Ok(File { name, .. }) | Err(Error::Unreadable { name, .. }) => name,
            Err(_) => unreachable!("a tape's files fail in one way"),
        });
        found.cloned().unwrap_or(Err(Error::NoSuchFile(name)))
    }
}

/// Mastering tools leave litter after the zero that ends a name.
fn name_in(header: &[u8]) -> Name {
    Name::from_bytes(header[..NAME_BYTES].split(|&byte| byte == 0).next().unwrap_or_default())
}

/// Whole segments that hold `length` bytes, if all are sound.
fn read_segments(
    signal: &mut Demodulator<impl Iterator<Item = u64>>,
    length: usize,
) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    while data.len() < length {
        let segment: Vec<u8> =
            (0..SEGMENT + CRC_BYTES).map(|_| signal.byte()).collect::<Option<_>>()?;
        let (bytes, check) = segment.split_at(SEGMENT);
        (crc(bytes).to_be_bytes() == check).then(|| data.extend(bytes))?;
    }
    data.truncate(length);
    Some(data)
}

/// The files on a tape, in order. One with a block missing or damaged is [`Error::Unreadable`].
pub struct Files<'a> {
    signal: Demodulator<Box<dyn Iterator<Item = u64> + 'a>>,
    /// A header that was read too soon.
    header: Option<Vec<u8>>,
}

impl Files<'_> {
    fn next_header(&mut self) -> Option<Vec<u8>> {
        while self.header.is_none() {
            self.next_sync()?;
        }
        self.header.take()
    }

    /// Finds a record and gives its sync byte, or 0. A header is read and kept.
    fn next_sync(&mut self) -> Option<u8> {
        self.signal.find_pilot()?;
        let sync = self.signal.byte().unwrap_or(0);
        if sync == HEADER_SYNC {
            self.header = read_segments(&mut self.signal, SEGMENT);
        }
        Some(sync)
    }

    fn data_of(&mut self, header: &[u8]) -> Option<Vec<u8>> {
        self.next_sync().filter(|&sync| sync == DATA_SYNC)?;
        read_segments(&mut self.signal, word_at(header, BLOCK_LENGTH).into())
    }
}

impl Iterator for Files<'_> {
    type Item = Result<File, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut header = self.next_header()?;
        let mut file = File::from_header(name_in(&header), &header);
        let mut fault = (header[IS_FIRST] == 0).then(|| "its first block is missing".to_owned());
        loop {
            let number = header[BLOCK_NUMBER];
            match self.data_of(&header) {
                Some(data) => file.data.extend(data),
                None => _ = fault.get_or_insert(format!("block {number} is damaged")),
            }
            if header[IS_LAST] != 0 {
                break;
            }
            self.header = self.next_header();
            let follows = |next: &mut Vec<u8>| next[IS_FIRST] == 0 && name_in(next) == file.name;
            let next = self.header.take_if(follows);
            if next.as_ref().is_none_or(|next| next[BLOCK_NUMBER] != number.wrapping_add(1)) {
                fault.get_or_insert(format!("block {} is missing", u16::from(number) + 1));
            }
            let Some(next) = next else { break };
            header = next;
        }
        Some(match fault {
            None => Ok(file),
            Some(cause) => Err(Error::Unreadable { name: file.name, cause }),
        })
    }
}
