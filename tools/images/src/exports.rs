//! The files for real machines and other emulators.

use std::borrow::Cow;

use cpc464_media::Tape;

use crate::{DISC_ROM, FIRMWARE, antidote};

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
