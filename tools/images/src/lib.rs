//! The free CPC firmware, ready built; and with the `antidote` feature, the game.
//!
//! The build script assembles them from their Rust source, and the same source always gives the same
//! bytes.
//!
//! ```
//! assert!(cpc464_media::free_firmware::is_free(cpc464_images::FIRMWARE));
//! ```

#[cfg(feature = "antidote")]
mod exports;

#[cfg(feature = "antidote")]
pub use exports::exports;

macro_rules! built {
    ($include:ident $name:literal) => {
        $include!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

/// The free firmware: the 32K that takes the place of the 464's own ROM.
pub static FIRMWARE: &[u8] = built!(include_bytes "firmware.rom");
/// The free disc ROM, for slot 7.
pub static DISC_ROM: &[u8] = built!(include_bytes "disc.rom");
/// The symbols of the firmware's lower ROM and of its RAM.
pub static FIRMWARE_SYMBOLS: &str = built!(include_str "firmware.sym");

/// Where code in RAM may enter the firmware's two ROMs, as a bit for each address from the lowest.
pub static ENTRANCES: &[u8; 0x2000] = built!(include_bytes "entrances.bin");

/// The game.
#[cfg(feature = "antidote")]
pub mod antidote {
    /// The disc.
    pub static DSK: &[u8] = built!(include_bytes "antidote.dsk");
    /// The tape with the fast loader.
    pub static CDT: &[u8] = built!(include_bytes "antidote.cdt");
    /// The tape of firmware blocks only.
    pub static SLOW_CDT: &[u8] = built!(include_bytes "antidote-slow.cdt");
    /// A snapshot at the game's first instruction. It needs no firmware.
    pub static SNA: &[u8] = built!(include_bytes "antidote.sna");
    /// The uncompressed image, with no header.
    pub static BIN: &[u8] = built!(include_bytes "antidote.bin");
    /// Plain source that pasmo assembles to [`BIN`].
    pub static SOURCE: &str = built!(include_str "antidote.asm");
    /// Each instruction's address, bytes, time and Rust `file:line`.
    pub static LISTING: &str = built!(include_str "antidote.lst");
    /// What lies where in memory.
    pub static MAP: &str = built!(include_str "antidote.map");
    /// The symbols.
    pub static SYMBOLS: &str = built!(include_str "antidote.sym");
}
