//! Tapes as sound, to play into a real machine or recorded from one.

use std::io::{self, Read};

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use super::sampled::Levels;
use super::{Tape, Ticks};
use crate::medium::check_size;
use crate::{Error, limits};

const RATE: u32 = 44_100;
const AMPLITUDE: i64 = 24_576;
/// A level that is held for longer is a gap, and is written as silence.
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
            let sounded =
                if pulse.ticks > LONGEST_PULSE { LONGEST_PULSE / 20 } else { pulse.ticks };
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

    /// The tape as a WAV file: mono, 8 bits, 44.1 kHz.
    pub fn write_wav(&self) -> Vec<u8> {
        let sample_format = SampleFormat::Int;
        let spec = WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 8, sample_format };
        let mut file = io::Cursor::new(Vec::new());
        let write = |mut wav: WavWriter<_>| {
            self.samples(RATE).try_for_each(|sample| wav.write_sample((sample / 256) as i8))?;
            wav.finalize()
        };
        WavWriter::new(&mut file, spec).and_then(write).expect("writing to memory cannot fail");
        file.into_inner()
    }

    /// Reads a recording from a PCM or floating-point WAV file, without holding its samples.
    ///
    /// Any level, offset and polarity will do. Of a stereo recording, the louder channel is used.
    pub fn read_wav(source: impl Read) -> Result<Self, Error> {
        let wav = WavReader::new(source.take(limits::WAV_BYTES as u64)).map_err(wav_error)?;
        let spec = wav.spec();
        if !(8_000..=384_000).contains(&spec.sample_rate) {
            let rate = spec.sample_rate;
            return Err(Error::Damaged(format!("it claims {rate} samples a second")));
        }
        let scale = 0.5_f32.powi(i32::from(spec.bits_per_sample) - 1);
        match spec.sample_format {
            SampleFormat::Float => square(spec, wav.into_samples::<f32>()),
            SampleFormat::Int => {
                square(spec, wav.into_samples::<i32>().map(|s| s.map(|s| s as f32 * scale)))
            }
        }
    }
}

fn wav_error(error: hound::Error) -> Error {
    match error {
        hound::Error::IoError(_) => Error::Truncated("its header".into()),
        hound::Error::Unsupported => {
            Error::WrongFormat { found: "a compressed WAV file", wanted: "plain PCM" }
        }
        other => Error::Damaged(other.to_string()),
    }
}

/// Squares off the first two channels, and makes a tape of the louder.
fn square(spec: WavSpec, samples: impl Iterator<Item = hound::Result<f32>>) -> Result<Tape, Error> {
    let mut channels = [Comparator::new(spec.sample_rate), Comparator::new(spec.sample_rate)];
    let mut count = 0;
    for (sample, channel) in samples.zip((0..usize::from(spec.channels)).cycle()) {
        let sample = match sample {
            Ok(sample) => sample,
            // A recorder that writes to a pipe cannot go back to put the length right.
            Err(hound::Error::IoError(_)) if count > 0 => break,
            Err(error) => return Err(wav_error(error)),
        };
        if let Some(comparator) = channels.get_mut(channel) {
            comparator.feed(sample);
        }
        count += usize::from(channel == 0);
    }
    check_size(count / 8)?;
    let [left, right] = channels;
    let louder = if right.energy > left.energy { right } else { left };
    Tape::from_iter([louder.levels.into_block(spec.sample_rate, 0)]).within_length_limit()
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
