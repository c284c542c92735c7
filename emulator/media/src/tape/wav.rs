//! Tapes as sound, to play into a real machine or recorded from one.

use std::io::{self, ErrorKind, Read, Write};

use hound::{SampleFormat, WavReader, WavSpec};

use super::levels::Levels;
use super::{Tape, Ticks};
use crate::Error;
use crate::limits::{self, WAV_BYTES, WAV_SAMPLES};

const RATE: u32 = 44_100;
const AMPLITUDE: i64 = 24_576;
/// A level that is held for longer is a gap, and after a millisecond is written as silence.
const LONGEST_PULSE: u64 = Ticks::PER_SECOND / 50;

pub(crate) fn is_wav(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE")
}

impl Tape {
    /// The signal as sound, at `rate` samples a second.
    ///
    /// Each sample is the mean level over its time, so edges keep their place between samples.
    pub fn samples(&self, rate: u32) -> impl Iterator<Item = i16> + '_ {
        // Time is counted in units that divide both a tick and a sample.
        let (tick, sample) = (u64::from(rate), Ticks::PER_SECOND);
        let mut stretches = self.pulses().flat_map(move |pulse| {
            let sounded = if pulse.ticks > LONGEST_PULSE { Ticks::PER_MILLI } else { pulse.ticks };
            let level = if pulse.high { AMPLITUDE } else { -AMPLITUDE };
            [(level, sounded * tick), (0, (pulse.ticks - sounded) * tick)]
        });
        let (mut level, mut left) = (0, 0);
        std::iter::from_fn(move || {
            let (mut sum, mut wanted) = (0, sample);
            while wanted > left {
                sum += level * left.cast_signed();
                wanted -= left;
                (level, left) = stretches.next()?;
            }
            left -= wanted;
            Some(((sum + level * wanted.cast_signed()) / sample.cast_signed()) as i16)
        })
    }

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
        file.write_all(&header(samples).ok_or(ErrorKind::FileTooLarge)?)?;
        // Eight-bit samples are unsigned.
        self.samples(RATE).try_for_each(|sample| file.write_all(&[(sample / 256 + 128) as u8]))?;
        file.flush()
    }

    /// Reads a recording from a PCM or floating-point WAV file, without holding its samples.
    ///
    /// Any level, offset and polarity will do. Of a stereo recording, the louder channel is used.
    pub fn read_wav(source: impl Read) -> Result<Self, Error> {
        let mut source = source.take(WAV_BYTES as u64 + 1);
        let tape = WavReader::new(&mut source).map_err(wav_error).and_then(listen);
        limits::ensure(source.limit() > 0, || format!("{} MiB for a WAV file", WAV_BYTES >> 20))?;
        tape
    }
}

/// What comes before so many samples, if a WAV file can count them. Hound's writer goes back to
/// fill in the lengths, which a pipe does not allow.
fn header(samples: u64) -> Option<Vec<u8>> {
    let chunk =
        |name: &[u8], bytes: u64| Some([name, &u32::try_from(bytes).ok()?.to_le_bytes()].concat());
    let (pcm, channels, sample_bytes, sample_bits) = (1, 1, 1, 8);
    let format = [
        [pcm, channels].map(u16::to_le_bytes).concat(),
        [RATE, RATE * u32::from(sample_bytes)].map(u32::to_le_bytes).concat(),
        [sample_bytes, sample_bits].map(u16::to_le_bytes).concat(),
    ]
    .concat();
    let rest =
        [chunk(b"WAVEfmt ", format.len() as u64)?, format, chunk(b"data", samples)?].concat();
    Some([chunk(b"RIFF", rest.len() as u64 + samples)?, rest].concat())
}

fn listen(wav: WavReader<impl Read>) -> Result<Tape, Error> {
    let spec @ WavSpec { sample_rate, .. } = wav.spec();
    if !(8_000..=384_000).contains(&sample_rate) {
        return Err(Error::Damaged(format!("it claims {sample_rate} samples a second")));
    }
    let scale = 0.5_f32.powi(i32::from(spec.bits_per_sample) - 1);
    let levels = match spec.sample_format {
        SampleFormat::Float => square(spec, wav.into_samples::<f32>()),
        SampleFormat::Int => {
            square(spec, wav.into_samples::<i32>().map(|s| s.map(|s| s as f32 * scale)))
        }
    };
    let tape = Tape::from_iter([levels?.into_block(sample_rate, 0)]);
    limits::check_tape_length(tape.length()).map(|()| tape)
}

/// Whether reading stopped because the file did. Hound gives that either of two kinds.
fn is_end(error: &hound::Error) -> bool {
    use ErrorKind::{Other, UnexpectedEof};
    matches!(error, hound::Error::IoError(cause) if matches!(cause.kind(), Other | UnexpectedEof))
}

fn wav_error(error: hound::Error) -> Error {
    match error {
        _ if is_end(&error) => Error::Truncated("its header".into()),
        hound::Error::Unsupported => {
            Error::WrongFormat { found: "a compressed WAV file", wanted: "plain PCM" }
        }
        other => Error::Damaged(other.to_string()),
    }
}

/// Squares off the first two channels, and gives the louder.
fn square(
    spec: WavSpec,
    samples: impl Iterator<Item = hound::Result<f32>>,
) -> Result<Levels, Error> {
    let mut channels = [Comparator::new(spec.sample_rate), Comparator::new(spec.sample_rate)];
    let mut count = 0;
    for (sample, channel) in samples.zip((0..usize::from(spec.channels)).cycle()) {
        let sample = match sample {
            Ok(sample) => sample,
            // A recorder that writes to a pipe cannot go back to put the length right.
            Err(error) if is_end(&error) && count > 0 => break,
            Err(error) => return Err(wav_error(error)),
        };
        if let Some(comparator) = channels.get_mut(channel) {
            comparator.feed(sample);
        }
        count += usize::from(channel == 0);
        limits::ensure(count <= WAV_SAMPLES, || {
            format!("{} minutes at this sample rate", WAV_SAMPLES / 60 / spec.sample_rate as usize)
        })?;
    }
    let [left, right] = channels;
    Ok(if right.energy > left.energy { right.levels } else { left.levels })
}

/// What a tape deck's input stage does: removes the offset, and switches with some hysteresis.
struct Comparator {
    /// How much of the way to each sample `offset` and `loudness` move.
    tracking: f32,
    offset: f32,
    loudness: f32,
    high: bool,
    energy: f64,
    levels: Levels,
}

impl Comparator {
    /// Below this, a signal is the noise of silence.
    const FLOOR: f32 = 0.004;

    fn new(rate: u32) -> Self {
        let (tracking, levels) = (100.0 / rate as f32, Levels::default());
        Self { tracking, offset: 0.0, loudness: 0.0, high: false, energy: 0.0, levels }
    }

    #[inline]
    fn feed(&mut self, sample: f32) {
        let signal = if sample.is_finite() { sample - self.offset } else { 0.0 };
        // In silence the averages would decay into denormal numbers, which are slow.
        if signal.abs() > Self::FLOOR / 16.0 {
            self.offset += signal * self.tracking;
            self.loudness += (signal.abs() - self.loudness) * self.tracking;
            self.energy += f64::from(signal.abs());
        }
        if signal.abs() > Self::FLOOR.max(self.loudness / 4.0) {
            self.high = signal > 0.0;
        }
        self.levels.push(self.high);
    }
}
