//! The largest inputs that are read. Each is several times what a real CPC medium holds.

use cpc464_spec::Micros;

use crate::Error;

/// Bytes in a disc, tape or snapshot image, and in a tape once it is unpacked.
pub const IMAGE_BYTES: usize = 16 << 20;
/// Bytes in a WAV file.
pub const WAV_BYTES: usize = 512 << 20;
/// Samples in each channel of a WAV file: 50 minutes at 44.1 kHz. At a bit each, they fit a CDT.
pub const WAV_SAMPLES: usize = 134_000_000;
/// Tracks on a disc, both sides counted: all that an extended DSK can list.
pub const DISC_TRACKS: usize = 204;
/// Blocks on a tape once its loops are unrolled.
pub const TAPE_BLOCKS: usize = 200_000;
/// Pulses on a tape.
pub const TAPE_PULSES: u64 = 64_000_000;
/// The playing time of a tape.
pub const TAPE_LENGTH: Micros = Micros::seconds(3 * 60 * 60);

/// The memory that a CDT of so many bytes may take once its loops are unrolled and its recordings
/// unpacked. It grows with the file, so that a few bytes cannot ask for [`IMAGE_BYTES`].
pub fn unpacked_tape_bytes(file_bytes: usize) -> usize {
    file_bytes.saturating_mul(128).saturating_add(2 << 20).min(IMAGE_BYTES)
}

/// Passes if the limit is kept, and otherwise gives an error that says what it is.
pub(crate) fn ensure(kept: bool, limit: impl FnOnce() -> String) -> Result<(), Error> {
    if kept { Ok(()) } else { Err(Error::TooLarge(limit())) }
}

pub(crate) fn check_image(bytes: &[u8]) -> Result<(), Error> {
    ensure(bytes.len() <= IMAGE_BYTES, || format!("{} MiB for an image", IMAGE_BYTES >> 20))
}

pub(crate) fn check_tape_blocks(blocks: usize) -> Result<(), Error> {
    ensure(blocks <= TAPE_BLOCKS, || format!("{TAPE_BLOCKS} blocks for a tape, loops included"))
}

pub(crate) fn check_tape_pulses(pulses: u64) -> Result<(), Error> {
    ensure(pulses <= TAPE_PULSES, || format!("{TAPE_PULSES} pulses for a tape"))
}

pub(crate) fn check_tape_length(length: Micros) -> Result<(), Error> {
    let hours = TAPE_LENGTH.as_seconds() / 3600.0;
    ensure(length <= TAPE_LENGTH, || format!("{hours} hours for a tape"))
}
