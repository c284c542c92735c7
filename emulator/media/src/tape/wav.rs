//! The WAV format: tapes to play into a real machine, or recorded from one.
//!
//! Files are read and written as streams, in one pass.

use std::io::{self, ErrorKind, Read, Write};

use super::sound::Comparator;
use super::{Tape, Ticks};
use crate::Error;
use crate::limits::{self, WAV_BYTES, WAV_SAMPLES};
use crate::medium::wrong_format;
use crate::reader::Reader;

const RATE: u32 = 44_100;
/// About how much sound is decoded at a time.
const BATCH_BYTES: usize = 16 << 10;

// The kinds of sample.
const PCM: u16 = 1;
const FLOAT: u16 = 3;
/// The kind is given further on in the format chunk.
const EXTENSIBLE: u16 = 0xFFFE;
/// As much of the format chunk as is needed, up to the end of that.
const FORMAT_BYTES: u64 = 26;

pub(crate) fn is_wav(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE")
}

impl Tape {
    /// The tape as a WAV file: mono, 8 bits, 44.1 kHz. That is 2.6 MB a minute, which
    /// [`write_wav_to`](Self::write_wav_to) does not hold.
    pub fn write_wav(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.write_wav_to(&mut file).expect("the tape is over 27 hours long");
        file
    }

    /// Writes the same file a sample at a time, and flushes it. Give it a buffered writer.
    pub fn write_wav_to(&self, mut file: impl Write) -> io::Result<()> {
        let samples = self.ticks() * u64::from(RATE) / Ticks::PER_SECOND;
        file.write_all(&write_header(samples).ok_or(ErrorKind::FileTooLarge)?)?;
        // Eight-bit samples are unsigned.
        self.samples(RATE).try_for_each(|sample| file.write_all(&[(sample / 256 + 128) as u8]))?;
        file.flush()
    }

    /// Reads a recording from a PCM or floating-point WAV file, without holding its samples.
    ///
    /// Any level, offset and polarity will do. Of a stereo recording, the louder channel is used.
    pub fn read_wav(source: impl Read) -> Result<Self, Error> {
        let mut source = source.take(WAV_BYTES as u64 + 1);
        let tape = read_header(&mut source)
            .and_then(|(format, bytes)| listen(&format, source.by_ref().take(bytes)));
        limits::ensure(source.limit() > 0, || format!("{} MiB for a WAV file", WAV_BYTES >> 20))?;
        tape
    }
}

/// What comes before so many samples, if a WAV file can count them.
fn write_header(samples: u64) -> Option<Vec<u8>> {
    let chunk =
        |name: &[u8], bytes: u64| Some([name, &u32::try_from(bytes).ok()?.to_le_bytes()].concat());
    let (channels, sample_bytes, sample_bits) = (1, 1, 8);
    let format = [
        [PCM, channels].map(u16::to_le_bytes).concat(),
        [RATE, RATE * u32::from(sample_bytes)].map(u32::to_le_bytes).concat(),
        [sample_bytes, sample_bits].map(u16::to_le_bytes).concat(),
    ]
    .concat();
    let rest =
        [chunk(b"WAVEfmt ", format.len() as u64)?, format, chunk(b"data", samples)?].concat();
    Some([chunk(b"RIFF", rest.len() as u64 + samples)?, rest].concat())
}

/// How a file stores its sound.
struct Format {
    rate: u32,
    channels: usize,
    sample_bytes: usize,
    /// From a sample's bytes to its level, between -1 and 1.
    decode: fn(&[u8]) -> f32,
}

impl Format {
    fn read(chunk: &[u8]) -> Result<Self, Error> {
        let mut r = Reader(chunk);
        let mut fields = || {
            let (kind, channels, rate) = (r.word()?, r.number(2)?, r.number(4)? as u32);
            let (_bytes_a_second, frame_bytes) = (r.take(4)?, r.number(2)?);
            let kind = if kind == EXTENSIBLE { r.take(10).and_then(|_| r.word())? } else { kind };
            Some((kind, channels, rate, frame_bytes.checked_div(channels)?))
        };
        let (kind, channels, rate, sample_bytes) =
            fields().ok_or(Error::Damaged("its format makes no sense".into()))?;
        if !(8_000..=384_000).contains(&rate) {
            return Err(Error::Damaged(format!("it claims {rate} samples a second")));
        }
        let decode: fn(&[u8]) -> f32 = match (kind, sample_bytes) {
            (PCM, 1) => |bytes| f32::from(bytes[0]) / 128.0 - 1.0,
            // The top 16 bits are plenty.
            (PCM, 2..=4) => |bytes| f32::from(i16::from_le_bytes(last(bytes))) / 32_768.0,
            (FLOAT, 4) => |bytes| f32::from_le_bytes(last(bytes)),
            (FLOAT, 8) => |bytes| f64::from_le_bytes(last(bytes)) as f32,
            _ => {
                let found = "a compressed WAV file";
                return Err(Error::WrongFormat { found, wanted: "plain PCM" });
            }
        };
        Ok(Self { rate, channels, sample_bytes, decode })
    }
}

fn last<const N: usize>(sample: &[u8]) -> [u8; N] {
    *sample.last_chunk().expect("the decoder was chosen for this size of sample")
}

fn read_up_to(source: impl Read, count: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(count as usize);
    source.take(count).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(cause: io::Error) -> Error {
    Error::Damaged(cause.to_string())
}

/// Reads up to the samples. Gives their format, and the most bytes that they take.
fn read_header(mut source: impl Read) -> Result<(Format, u64), Error> {
    let signature = read_up_to(&mut source, 12)?;
    if !is_wav(&signature) {
        return Err(wrong_format(&signature, "a WAV file"));
    }
    let mut format = Vec::new();
    loop {
        let head = read_up_to(&mut source, 8)?;
        let mut head = Reader(&head);
        let (name, bytes) =
            head.take(4).zip(head.number(4)).ok_or(Error::Truncated("its header".into()))?;
        // A chunk is padded to an even length.
        let mut chunk = source.by_ref().take((bytes as u64).next_multiple_of(2));
        match (name, bytes) {
            // A recorder that writes to a pipe leaves the length as 0, or as too much.
            (b"data", 0) => return Ok((Format::read(&format)?, u64::MAX)),
            (b"data", _) => return Ok((Format::read(&format)?, bytes as u64)),
            (b"fmt ", _) => format = read_up_to(&mut chunk, FORMAT_BYTES)?,
            _ => {}
        }
        io::copy(&mut chunk, &mut io::sink()).map_err(unreadable)?;
    }
}

/// Squares off the first two channels, and makes a tape of the louder.
fn listen(format: &Format, mut samples: impl Read) -> Result<Tape, Error> {
    let Format { rate, channels, sample_bytes, decode } = *format;
    let frame_bytes = channels * sample_bytes;
    let mut comparators = [Comparator::new(rate), Comparator::new(rate)];
    let mut frames = 0;
    loop {
        let batch = read_up_to(&mut samples, BATCH_BYTES.next_multiple_of(frame_bytes) as u64)?;
        if batch.is_empty() {
            break;
        }
        frames += batch.len() / frame_bytes;
        limits::ensure(frames <= WAV_SAMPLES, || {
            format!("{} minutes at this sample rate", WAV_SAMPLES / 60 / rate as usize)
        })?;
        for (channel, comparator) in comparators.iter_mut().enumerate().take(channels) {
            for frame in batch.chunks_exact(frame_bytes) {
                comparator.feed(decode(&frame[channel * sample_bytes..][..sample_bytes]));
            }
        }
    }
    let [left, right] = comparators;
    let louder = if right.energy > left.energy { right } else { left };
    let tape = Tape::from_iter([louder.levels.into_block(rate, 0)]);
    limits::check_tape_length(tape.length()).map(|()| tape)
}
