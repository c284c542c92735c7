//! The largest inputs that are read. Each is several times what a real CPC medium holds.

use cpc464_spec::Micros;

/// Bytes in a disc, tape or snapshot image, and in a tape once its loops are unrolled.
pub const IMAGE_BYTES: usize = 16 << 20;
/// Bytes in a WAV file: 50 minutes of CD audio.
pub const WAV_BYTES: usize = 512 << 20;
/// Tracks on a disc, both sides counted: all that an extended DSK can list.
pub const DISC_TRACKS: usize = 204;
/// Blocks on a tape once its loops are unrolled.
pub const TAPE_BLOCKS: usize = 200_000;
/// Pulses on a tape.
pub const TAPE_PULSES: u64 = 64_000_000;
/// The playing time of a tape.
pub const TAPE_LENGTH: Micros = Micros::seconds(3 * 60 * 60);
