//! What BASIC hands to the sound manager.

use cpc464_asm::prelude::*;

record! {
    /// A sound, as a program gives it.
    pub struct Sound {
        /// In a queue, its channel bits are all the channels that start together.
        STATUS: u8,
        VOLUME_ENVELOPE: u8,
        TONE_ENVELOPE: u8,
        PERIOD: u16,
        NOISE: u8,
        VOLUME: u8,
        /// Hundredths of a second; or, if not positive, runs of the volume envelope.
        DURATION: i16,
    }
}
