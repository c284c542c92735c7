//! A CPC file, and the header that AMSDOS puts in front of it.

use std::fmt;

use cpc464_spec::Addr;

use crate::reader::{put, word_at};
use crate::{Error, Name};

/// CP/M's unit of file length.
pub(crate) const RECORD: usize = 128;
/// Ctrl-Z, which ends text.
pub(crate) const END_OF_TEXT: u8 = 0x1A;

/// What a file holds, by its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A tokenised BASIC program.
    Basic,
    /// A memory image.
    Binary,
    /// A stream of characters. On disc it has no header, so this is also any raw data.
    Ascii,
    /// Another type byte, less its protection bit.
    Other(u8),
}

impl Kind {
    fn from_byte(byte: u8) -> Self {
        match byte & !1 {
            0x00 => Self::Basic,
            0x02 => Self::Binary,
            0x16 => Self::Ascii,
            other => Self::Other(other),
        }
    }

    fn byte(self) -> u8 {
        match self {
            Self::Basic => 0x00,
            Self::Binary => 0x02,
            Self::Ascii => 0x16,
            Self::Other(byte) => byte,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Basic => f.pad("BASIC"),
            Self::Binary => f.pad("binary"),
            Self::Ascii => f.pad("ASCII"),
            Self::Other(byte) => f.pad(&format!("type &{byte:02X}")),
        }
    }
}

/// A file from a disc or tape, or for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Up to 8 + 3 characters for a disc, or 16 for a tape.
    pub name: Name,
    /// What it holds.
    pub kind: Kind,
    /// Whether it was saved with `,P`. AMSDOS stores such a file scrambled, and so is `data`.
    pub protected: bool,
    /// Where it loads.
    pub load: Addr,
    /// Where `RUN"` enters a binary.
    pub entry: Addr,
    /// The contents, without any header.
    pub data: Vec<u8>,
}

/// Offsets in a header. Those up to `ENTRY` are the same on disc and on tape.
pub(crate) mod field {
    pub const TYPE: usize = 18;
    pub const LOAD: usize = 21;
    pub const LENGTH: usize = 24;
    pub const ENTRY: usize = 26;
    pub const DISC_NAME: usize = 1;
    pub const DISC_LENGTH: usize = 64;
    pub const DISC_SUM: usize = 67;
}

impl File {
    /// The size of an AMSDOS header.
    pub const HEADER_BYTES: usize = 128;

    /// A program that loads at `load` and starts at `entry`.
    pub fn binary(name: &str, load: Addr, entry: Addr, data: impl Into<Vec<u8>>) -> Self {
        Self { kind: Kind::Binary, load, entry, ..Self::ascii(name, data) }
    }

    /// A tokenised BASIC program.
    pub fn basic(name: &str, data: impl Into<Vec<u8>>) -> Self {
        Self { kind: Kind::Basic, load: Addr(0x0170), ..Self::ascii(name, data) }
    }

    /// Text, or other data that goes on disc with no header.
    pub fn ascii(name: &str, data: impl Into<Vec<u8>>) -> Self {
        let (load, entry) = (Addr(0), Addr(0));
        let (name, data) = (name.into(), data.into());
        Self { name, kind: Kind::Ascii, protected: false, load, entry, data }
    }

    /// Whether `bytes` begin with an AMSDOS header. Zeros have the right sum, but are not one.
    pub fn has_header(bytes: &[u8]) -> bool {
        bytes.len() >= Self::HEADER_BYTES && {
            let sum = header_sum(bytes);
            sum != 0 && sum == word_at(bytes, field::DISC_SUM)
        }
    }

    /// Reads a file that begins with an AMSDOS header.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let (file, whole) = Self::read_lenient(bytes).ok_or(Error::WrongFormat {
            found: "a file with no AMSDOS header",
            wanted: "an AMSDOS file",
        })?;
        if whole {
            Ok(file)
        } else {
            Err(Error::Truncated("the data that its header counts".into()))
        }
    }

    /// The file after a header, and whether it is as long as the header says.
    pub(crate) fn read_lenient(bytes: &[u8]) -> Option<(Self, bool)> {
        if !Self::has_header(bytes) {
            return None;
        }
        let (header, body) = bytes.split_at(Self::HEADER_BYTES);
        // Tools fill in one length or the other; only the second can count past 64K.
        let long = usize::from(word_at(header, field::DISC_LENGTH))
            | usize::from(header[field::DISC_LENGTH + 2]) << 16;
        let short = usize::from(word_at(header, field::LENGTH));
        let length = if short == 0 || long > 0xFFFF && long <= body.len() { long } else { short };
        let name = Name::from_fields(&header[field::DISC_NAME..]);
        let data = body[..length.min(body.len())].to_vec();
        Some((Self { data, ..Self::from_header(name, header) }, length <= body.len()))
    }

    /// The file as AMSDOS stores it: a header, unless it is [`Kind::Ascii`], and then the data.
    pub fn write(&self) -> Vec<u8> {
        if self.kind == Kind::Ascii {
            return self.data.clone();
        }
        let mut header = [0; Self::HEADER_BYTES];
        self.fill_header(&mut header);
        put(&mut header, field::DISC_NAME, self.name.to_fields());
        put(&mut header, field::DISC_LENGTH, &self.data.len().to_le_bytes()[..3]);
        let sum = header_sum(&header);
        put(&mut header, field::DISC_SUM, sum.to_le_bytes());
        [&header, self.data.as_slice()].concat()
    }

    /// The file up to its Ctrl-Z, if it is text. Other data with no header has no known end, so it
    /// stays whole, with whatever fills its last record.
    pub fn without_padding(mut self) -> Self {
        if self.kind == Kind::Ascii {
            self.data.truncate(text_length(&self.data).unwrap_or(self.data.len()));
        }
        self
    }

    /// An empty file with the fields that disc and tape headers share.
    pub(crate) fn from_header(name: Name, header: &[u8]) -> Self {
        Self {
            name,
            kind: Kind::from_byte(header[field::TYPE]),
            protected: header[field::TYPE] & 1 != 0,
            load: Addr(word_at(header, field::LOAD)),
            entry: Addr(word_at(header, field::ENTRY)),
            data: Vec::new(),
        }
    }

    /// Writes the fields that disc and tape headers share.
    pub(crate) fn fill_header(&self, header: &mut [u8]) {
        header[field::TYPE] = self.kind.byte() | u8::from(self.protected);
        put(header, field::LOAD, self.load.0.to_le_bytes());
        put(header, field::LENGTH, (self.data.len() as u16).to_le_bytes());
        put(header, field::ENTRY, self.entry.0.to_le_bytes());
    }

    /// Refuses a file whose length a header cannot hold.
    pub(crate) fn check_length(&self) -> Result<(), Error> {
        if self.kind != Kind::Ascii && self.data.len() > 0xFFFF {
            return Err(self.unstorable("a file with a header holds at most 65,535 bytes"));
        }
        Ok(())
    }

    pub(crate) fn unstorable(&self, cause: &'static str) -> Error {
        Error::Unstorable { name: self.name.clone(), cause }
    }
}

/// Where text ends, if `data` is text, a Ctrl-Z in its last record, and then only padding.
fn text_length(data: &[u8]) -> Option<usize> {
    let is_text = |byte: &u8| byte.is_ascii_whitespace() || !byte.is_ascii_control();
    let (text, rest) = data.split_at(data.iter().position(|byte| !is_text(byte))?);
    let rest = rest.strip_prefix(&[END_OF_TEXT]).filter(|rest| rest.len() < RECORD)?;
    let is_filler = rest.iter().all(|&byte| byte == rest[0] && matches!(byte, 0 | END_OF_TEXT));
    // AMSDOS leaves whatever its buffer held. It writes one Ctrl-Z, so a second is the real end.
    let is_stale = !rest.contains(&END_OF_TEXT)
        && data.len().is_multiple_of(RECORD)
        && (text.ends_with(b"\n") || rest.iter().all(is_text));
    (is_filler || is_stale).then_some(text.len())
}

fn header_sum(header: &[u8]) -> u16 {
    header[..field::DISC_SUM].iter().map(|&byte| u16::from(byte)).sum()
}
