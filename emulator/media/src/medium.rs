//! Recognising a file by its content.

use crate::{Disc, Error, File, Snapshot, Tape, disc, snapshot, tape};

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
        const SIGNATURES: [(&[u8], &str); 16] = [
            (b"mv - cpc", "a disc image"),
            (b"extended", "a disc image"),
            (b"zxtape!", "a tape image"),
            (b"mv - sna", "a snapshot"),
            (b"<!doctype", "a web page (download the file itself, not the page that shows it)"),
            (b"<html", "a web page (download the file itself, not the page that shows it)"),
            (b"version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the file)"),
            (b"pk\x03\x04", "a zip archive"),
            (b"7z\xBC\xAF", "a 7-Zip archive (unpack it first)"),
            (b"rar!", "a RAR archive (unpack it first)"),
            (b"\x1F\x8B\x08", "a gzip archive (unpack it first)"),
            (b"caps\0", "an IPF flux image (convert it to an extended DSK)"),
            (b"hxcpicfe", "an HFE flux image (convert it to an extended DSK)"),
            (b"compressed square wave", "a CSW recording (convert it to CDT or WAV)"),
            (b"\x89png", "a PNG picture"),
            (b"\x7Felf", "a program for this computer"),
        ];
        let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
        let begins =
            |with: &[u8]| text.get(..with.len()).is_some_and(|t| t.eq_ignore_ascii_case(with));
        if bytes.is_empty() {
            Some("an empty file")
        } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"AMS!") {
            Some("a cartridge for the CPC Plus")
        } else {
            SIGNATURES.iter().find(|(signature, _)| begins(signature)).map(|&(_, what)| what)
        }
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
