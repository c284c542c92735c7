//! Sound to a WAV file, written as it is made.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use cpc464_harness::Result;
use cpc464_harness::output::Pending;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::FRAMES_BEHIND;

/// A WAV file counts its bytes in 32 bits.
const MOST_SAMPLES: usize = (u32::MAX as usize - 64) / 2;

pub struct Wav {
    writer: WavWriter<BufWriter<File>>,
    pending: Pending,
    frames: u64,
}

impl Wav {
    /// Starts a 16-bit stereo file of `sample_rate` samples a second.
    pub fn create(path: &Path, sample_rate: u32) -> Result<Self> {
        let pending = Pending::create(path)?;
        let file = pending.writer()?;
        let spec = WavSpec {
            channels: 2,
            sample_rate,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::new(file, spec).map_err(|cause| pending.failed(cause))?;
        Ok(Self { writer, pending, frames: 0 })
    }

    pub fn add(&mut self, sound: &[[i16; 2]]) -> Result {
        let samples = sound.as_flattened();
        if self.writer.len() as usize + samples.len() > MOST_SAMPLES {
            return Err(self.pending.failed("a WAV file holds at most 4 GB, or about 6 hours"));
        }
        let mut batch = self.writer.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|&sample| batch.write_sample(sample));
        batch.flush().map_err(|cause| self.pending.failed(cause))?;
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_BEHIND) && self.pending.can_seek() {
            self.writer.flush().map_err(|cause| self.pending.failed(cause))?;
            self.pending.publish()?;
        }
        Ok(())
    }

    /// Completes the file, and gives its name.
    pub fn finish(self) -> Result<PathBuf> {
        self.writer.finalize().map_err(|cause| self.pending.failed(cause))?;
        let path = self.pending.path().into();
        self.pending.commit().map(|()| path)
    }
}
