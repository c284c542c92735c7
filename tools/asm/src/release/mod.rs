//! Discs and tapes that load a program: packed, behind a loading picture.
//!
//! Each holds a small loader, the packed picture and the packed program. The loader is assembled
//! for the occasion, so it knows their lengths and checksums.

mod files;
mod loader;
mod screen;
mod turbo;

use std::collections::BTreeSet;

use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Tape};
use cpc464_spec::{Addr, Colour, Mode};

use crate::cpc::{Picture, zx0};
use crate::{BuildError, Program, Segment};
use loader::{PACKED, PACKED_ROOM, Source};
use screen::Screen;

/// The most characters in a name on disc.
const NAME_LENGTH: usize = 8;

/// A program, ready to go on disc and tape.
///
/// The program may lie anywhere from &0200 up. It is entered with interrupts off, both ROMs off,
/// the picture still showing and a small stack at &0100; the firmware may be gone.
///
/// ```
/// use cpc464_asm::{Release, prelude::*};
///
/// let program = assemble(|a| a.never_returns().forever(|a| a.nop()))?;
/// let release = Release::new("DEMO", &program)?;
/// let (dsk, cdt) = (release.disc()?.write(), release.tape()?.write());
/// assert!(dsk.len() > cdt.len());
/// # Ok::<(), cpc464_asm::ReleaseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Release {
    name: String,
    /// The address of the program's last byte.
    top: Addr,
    entry: Addr,
    program: Part,
    screen: Option<Screen>,
}

/// Packed bytes, and where the loader has them.
#[derive(Clone, Debug)]
struct Part {
    file_name: String,
    address: Addr,
    packed: Vec<u8>,
}

/// Why a program cannot be released.
#[derive(Debug, thiserror::Error)]
pub enum ReleaseError {
    /// The name does not suit a disc.
    #[error("{0:?} cannot name a disc file: use 1 to {NAME_LENGTH} letters and digits")]
    Name(String),
    /// The program has no bytes.
    #[error("the program is empty")]
    Empty,
    /// The program starts where the loader finishes its work.
    #[error(
        "the program starts at {0}, over the unpacker: link it from &0200, with variables below"
    )]
    TooLow(Addr),
    /// The program and its picture do not pack small enough.
    #[error("the release packs to {0} bytes; the loader has room for {PACKED_ROOM}")]
    TooLarge(usize),
    /// The program or the loader did not build.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The disc or tape cannot hold it.
    #[error(transparent)]
    Media(#[from] cpc464_media::Error),
}

impl Release {
    /// Packs `program`, which `RUN"name` will start.
    pub fn new(name: &str, program: &Program) -> Result<Self, ReleaseError> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_plain || !(1..=NAME_LENGTH).contains(&name.len()) {
            return Err(ReleaseError::Name(name.into()));
        }
        let Segment { address, bytes } = program.image();
        let top = address + bytes.len().checked_sub(1).ok_or(ReleaseError::Empty)? as u16;
        let (packed, lead) = zx0::pack_downwards(&bytes);
        if address.index() < PACKED.index() + lead {
            return Err(ReleaseError::TooLow(address));
        }
        let name = name.to_ascii_uppercase();
        let part = Part { file_name: format!("{name}.PAK"), address: PACKED, packed };
        Ok(Self { name, top, entry: program.entry(), program: part, screen: None })
    }

    /// Shows `picture` while the program loads. The border takes the colour of pen 0.
    ///
    /// # Panics
    /// If the picture uses a pen that `mode` lacks.
    pub fn with_picture(mut self, picture: &Picture, mode: Mode, palette: &[Colour]) -> Self {
        let (file_name, address) = (format!("{}.PIC", self.name), self.program.end());
        let part = Part { file_name, address, packed: screen::pack(picture, mode) };
        self.screen = Some(Screen { part, mode, palette: palette.to_vec() });
        self
    }

    /// A DATA disc that starts with `RUN"DISC` or with the release's name. Each is one file that
    /// holds everything, since opening another costs AMSDOS about as long as reading 20K.
    pub fn disc(&self) -> Result<Disc, ReleaseError> {
        let mut disc = Disc::formatted(Format::Data);
        let whole = self.loader(Source::Memory)?;
        for name in BTreeSet::from(["DISC", &self.name]) {
            disc.add_file(&whole.binary(&format!("{name}.BIN")))?;
        }
        Ok(disc)
    }

    /// A tape whose loader reads at about 3,700 baud. It starts with `RUN"`.
    pub fn tape(&self) -> Result<Tape, ReleaseError> {
        let mut tape = self.tape_with_loader(Source::Turbo, Baud::FAST)?;
        self.parts().for_each(|part| tape.push(turbo::block(&part.packed)));
        Ok(tape)
    }

    /// A tape of the firmware's own blocks at 1,000 baud, for a deck that cannot keep up.
    pub fn slow_tape(&self) -> Result<Tape, ReleaseError> {
        let mut tape = self.tape_with_loader(Source::Files, Baud::SLOW)?;
        for Part { file_name, address, packed } in self.parts() {
            tape.add_file(&File::binary(file_name, *address, Addr(0), packed.clone()), Baud::SLOW)?;
        }
        Ok(tape)
    }

    fn tape_with_loader(&self, source: Source, baud: Baud) -> Result<Tape, ReleaseError> {
        let mut tape = Tape::default();
        tape.add_file(&self.loader(source)?.binary(&self.name), baud)?;
        Ok(tape)
    }

    fn loader(&self, source: Source) -> Result<Program, ReleaseError> {
        match self.parts().map(|part| part.packed.len()).sum() {
            ..=PACKED_ROOM => Ok(loader::build(self, source)?),
            size => Err(ReleaseError::TooLarge(size)),
        }
    }

    /// In the order of loading.
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.screen.iter().map(|screen| &screen.part).chain([&self.program])
    }
}

impl Part {
    /// The address after its last byte.
    fn end(&self) -> Addr {
        self.address + self.packed.len() as u16
    }
}
