//! Discs and tapes that load a program: packed, behind a loading picture.
//!
//! Each holds a small loader, the packed picture and the packed program. The loader is assembled
//! for the occasion, so it knows their lengths and checksums.

mod files;
mod loader;
mod turbo;

use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Tape};
use cpc464_spec::{Addr, Colour, Mode};

use crate::cpc::{Picture, video, zx0};
use crate::{BuildError, Program, Segment};
use loader::{PACKED_ROOM, Source};

/// The most characters in a name on disc.
const NAME_LENGTH: usize = 8;

/// A program, ready to go on disc and tape.
///
/// The program may lie anywhere in &0000-&BFFF. It is entered with interrupts off, both ROMs off,
/// every ink black and the stack at the top of the screen; the firmware's RAM is gone.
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
    address: Addr,
    entry: Addr,
    program: Part,
    screen: Option<Screen>,
}

/// Packed bytes that the loader reads.
#[derive(Clone, Debug)]
struct Part {
    file_name: String,
    packed: Vec<u8>,
}

#[derive(Clone, Debug)]
struct Screen {
    part: Part,
    mode: Mode,
    palette: Vec<Colour>,
}

/// Why a program cannot be released.
#[derive(Debug, thiserror::Error)]
pub enum ReleaseError {
    /// The name does not suit a disc.
    #[error("{0:?} cannot name a disc file: use 1 to {NAME_LENGTH} letters and digits")]
    Name(String),
    /// The program has no bytes, or has some in the screen, where the loader finishes its work.
    #[error(
        "the program is {size} bytes at {address}; a loader needs it to lie within &0000-&BFFF"
    )]
    Place {
        /// Where it starts.
        address: Addr,
        /// Its length.
        size: usize,
    },
    /// The program does not pack small enough.
    #[error("the program packs to {0} bytes; the loader has room for {PACKED_ROOM}")]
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
        if bytes.is_empty() || address.index() + bytes.len() > video::SCREEN.index() {
            return Err(ReleaseError::Place { address, size: bytes.len() });
        }
        let name = name.to_ascii_uppercase();
        let part = Part { file_name: format!("{name}.PAK"), packed: zx0::pack_quickly(&bytes) };
        if part.packed.len() > PACKED_ROOM {
            return Err(ReleaseError::TooLarge(part.packed.len()));
        }
        Ok(Self { name, address, entry: program.entry(), program: part, screen: None })
    }

    /// Shows `picture` while the program loads. The border takes the colour of pen 0.
    pub fn with_picture(mut self, picture: &Picture, mode: Mode, palette: &[Colour]) -> Self {
        let packed = zx0::pack_quickly(&picture.screen(mode));
        let part = Part { file_name: format!("{}.PIC", self.name), packed };
        self.screen = Some(Screen { part, mode, palette: palette.to_vec() });
        self
    }

    /// A DATA disc that starts with `RUN"DISC` or with the release's name.
    pub fn disc(&self) -> Result<Disc, ReleaseError> {
        let mut disc = Disc::formatted(Format::Data);
        let loader = loader::build(self, Source::Disc)?;
        for name in std::collections::BTreeSet::from(["DISC", &self.name]) {
            disc.add_file(&loader.binary(&format!("{name}.BIN")))?;
        }
        for part in self.parts() {
            disc.add_file(&part.file())?;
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
        let mut tape = self.tape_with_loader(Source::Tape, Baud::SLOW)?;
        for part in self.parts() {
            tape.add_file(&part.file(), Baud::SLOW)?;
        }
        Ok(tape)
    }

    fn tape_with_loader(&self, source: Source, baud: Baud) -> Result<Tape, ReleaseError> {
        let mut tape = Tape::default();
        tape.add_file(&loader::build(self, source)?.binary(&self.name), baud)?;
        Ok(tape)
    }

    /// In the order of loading.
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.screen.iter().map(|screen| &screen.part).chain([&self.program])
    }
}

impl Part {
    fn file(&self) -> File {
        File::binary(&self.file_name, loader::PACKED, Addr(0), self.packed.clone())
    }
}
