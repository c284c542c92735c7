//! Amstrad CPC discs, tapes and snapshots: bytes in, bytes out.
//!
//! | Type | Reads | Writes |
//! |---|---|---|
//! | [`Disc`] | DSK, extended DSK; the AMSDOS files on it | the same |
//! | [`Tape`] | CDT, WAV; the firmware's files on it | the same |
//! | [`Snapshot`] | SNA versions 1 to 3, with any ROMs and symbols | version 3, uncompressed |
//! | [`File`] | a file with an AMSDOS header | the same |
//!
//! [`Medium::read`] tells them apart by content. Readers take any bytes without panicking and
//! refuse what is past the [`limits`]; writers give the same bytes every time.
//!
//! ```
//! use cpc464_media::{Disc, File, Format, Medium};
//! use cpc464_spec::Addr;
//!
//! let program = File::binary("HELLO.BIN", Addr(0x4000), Addr(0x4000), [0x18, 0xFE]);
//! let mut disc = Disc::formatted(Format::Data);
//! disc.add_file(&program)?;
//!
//! let Medium::Disc(copy) = Medium::read(&disc.write())? else { panic!("not a disc") };
//! assert_eq!(copy.file("hello")?, program);
//! # Ok::<(), cpc464_media::Error>(())
//! ```

pub mod basic;
pub mod disc;
mod error;
mod file;
mod foreign;
pub mod free_firmware;
pub mod limits;
mod medium;
mod name;
mod reader;
pub mod snapshot;
pub mod symbols;
pub mod tape;

pub use disc::{Disc, Format};
pub use error::Error;
pub use file::{File, Kind};
pub use medium::{Medium, MediumKind};
pub use name::Name;
pub use snapshot::Snapshot;
pub use tape::Tape;
