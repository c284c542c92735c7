//! Recognising a file by its content.

use crate::{Disc, Error, File, Snapshot, Tape, disc, foreign, snapshot, tape};

/// Anything that a CPC can be started from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A DSK or extended DSK image.
    Disc(Disc),
    /// A CDT image or a WAV recording.
    Tape(Tape),
    /// An SNA snapshot.
    Snapshot(Box<Snapshot>),
    /// One file with an AMSDOS header.
    Binary(File),
}

/// The formats that [`Medium::read`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediumKind {
    /// DSK or extended DSK.
    Disc,
    /// CDT.
    Tape,
    /// WAV.
    Sound,
    /// SNA.
    Snapshot,
    /// A file with an AMSDOS header.
    Binary,
}

impl MediumKind {
    /// The format of a file, for which its first 128 bytes are enough.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let tests = [
            (disc::is_dsk(bytes), Self::Disc),
            (tape::is_cdt(bytes), Self::Tape),
            (tape::is_wav(bytes), Self::Sound),
            (snapshot::is_sna(bytes), Self::Snapshot),
            (File::has_header(bytes), Self::Binary),
        ];
        tests.into_iter().find_map(|(is, kind)| is.then_some(kind))
    }
}

impl Medium {
    /// Reads whichever format the bytes are in. A file's extension plays no part.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        match MediumKind::of(bytes) {
            Some(MediumKind::Disc) => Disc::read(bytes).map(Self::from),
            Some(MediumKind::Tape) => Tape::read(bytes).map(Self::from),
            Some(MediumKind::Sound) => Tape::read_wav(bytes).map(Self::from),
            Some(MediumKind::Snapshot) => Snapshot::read(bytes).map(Self::from),
            Some(MediumKind::Binary) => File::read(bytes).map(Self::from),
            None => Err(wrong_format(bytes, "a CPC disc, tape, snapshot or AMSDOS binary")),
        }
    }

    /// The medium as a file: DSK, CDT, SNA, or a header and data.
    pub fn write(&self) -> Vec<u8> {
        match self {
            Self::Disc(disc) => disc.write(),
            Self::Tape(tape) => tape.write(),
            Self::Snapshot(snapshot) => snapshot.write(),
            Self::Binary(file) => file.write(),
        }
    }

    /// What bytes are, going by how they begin, for telling a user who passed the wrong file.
    pub fn identify(bytes: &[u8]) -> Option<&'static str> {
        foreign::unsupported_medium(bytes).or_else(|| foreign::other_file(bytes))
    }

    /// What bytes are, if they begin as a disc, tape, snapshot or cartridge in a format that is not
    /// read. The first 128 are enough. The text says how to convert it, where that can be done.
    pub fn unsupported(bytes: &[u8]) -> Option<&'static str> {
        foreign::unsupported_medium(bytes)
    }
}

/// The error for bytes that are not what was `wanted`.
pub(crate) fn wrong_format(bytes: &[u8], wanted: &'static str) -> Error {
    const RAW: &str = "data with no header (`cpc464 pack` puts a raw Z80 binary on a disc)";
    Error::WrongFormat { found: Medium::identify(bytes).unwrap_or(RAW), wanted }
}

impl From<Disc> for Medium {
    fn from(disc: Disc) -> Self {
        Self::Disc(disc)
    }
}

impl From<Tape> for Medium {
    fn from(tape: Tape) -> Self {
        Self::Tape(tape)
    }
}

impl From<Snapshot> for Medium {
    fn from(snapshot: Snapshot) -> Self {
        Self::Snapshot(Box::new(snapshot))
    }
}

impl From<File> for Medium {
    fn from(file: File) -> Self {
        Self::Binary(file)
    }
}
