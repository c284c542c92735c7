//! The registers of the AY-3-8912 sound chip, the PSG.

/// The low byte of channel A's tone period; the high nibble follows, then channels B and C.
pub const TONE: u8 = 0;
/// The noise period.
pub const NOISE: u8 = 6;
/// A 1 switches off a channel's tone (bits 0-2) or noise (bits 3-5). Bit 6 is [`PORT_IS_OUTPUT`].
pub const MIXER: u8 = 7;
/// Channel A's level, 0 to 15 or [`FOLLOW_ENVELOPE`]; channels B and C follow.
pub const VOLUME: u8 = 8;
/// The low byte of the envelope's period; the high byte follows.
pub const ENVELOPE_PERIOD: u8 = 11;
/// The envelope's shape. Every write restarts it.
pub const ENVELOPE_SHAPE: u8 = 13;
/// The I/O port, which reads the selected keyboard line.
pub const KEYBOARD: u8 = 14;

/// For [`MIXER`]: no tone and no noise.
pub const ALL_OFF: u8 = 0x3F;
/// In [`MIXER`]: the I/O port is an output. It must be 0, or the keyboard cannot be read.
pub const PORT_IS_OUTPUT: u8 = 0x40;
/// For [`VOLUME`]: the envelope sets the level.
pub const FOLLOW_ENVELOPE: u8 = 0x10;

/// The bits that each register has.
pub const MASKS: [u8; 16] = [
    0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF,
];

/// The pitch of a tone whose period is 1. The chip's clock is 1 MHz, and a cycle takes 16 ticks.
pub const TONE_HERTZ: f64 = 62_500.0;
