//! Antidote and the free CPC firmware, ready built.
//!
//! The build script assembles both from their Rust source, so no binary is kept in the repository,
//! and the same source always gives the same bytes.
//!
//! ```
//! use cpc464_media::Disc;
//!
//! let disc = Disc::read(cpc464_images::antidote::DSK)?;
//! assert!(disc.file("DISC").is_ok());
//! # Ok::<(), cpc464_media::Error>(())
//! ```

use std::borrow::Cow;

use cpc464_media::Tape;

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

/// The game.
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

/// The name and contents of each file that `cpc464 export` writes. A tape's audio is made only when
/// its turn comes.
pub fn exports() -> impl Iterator<Item = (&'static str, Cow<'static, [u8]>)> {
    let files = [
        ("antidote.dsk", antidote::DSK),
        ("antidote.cdt", antidote::CDT),
        ("antidote-slow.cdt", antidote::SLOW_CDT),
        ("antidote.sna", antidote::SNA),
        ("antidote.bin", antidote::BIN),
        ("antidote.asm", antidote::SOURCE.as_bytes()),
        ("antidote.lst", antidote::LISTING.as_bytes()),
        ("antidote.map", antidote::MAP.as_bytes()),
        ("antidote.sym", antidote::SYMBOLS.as_bytes()),
        ("firmware.rom", FIRMWARE),
        ("disc.rom", DISC_ROM),
    ];
    let tapes = [("antidote.wav", antidote::CDT), ("antidote-slow.wav", antidote::SLOW_CDT)];
    let audio = |cdt| Tape::read(cdt).expect("the build wrote this tape").write_wav();
    let files = files.into_iter().map(|(name, bytes)| (name, Cow::Borrowed(bytes)));
    files.chain(tapes.into_iter().map(move |(name, cdt)| (name, Cow::Owned(audio(cdt)))))
}
