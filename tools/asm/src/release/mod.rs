//! Discs and tapes that load a program: packed, behind a loading picture.
//!
//! Each holds a small loader, the packed picture and the packed program. The loader is assembled
//! for the occasion, so it knows their lengths and checksums.

mod banks;
mod files;
mod firmware;
mod loader;
mod screen;
mod turbo;

use std::collections::BTreeSet;

use cpc464_media::tape::{Baud, Block};
use cpc464_media::{Disc, File, Format, Tape};
use cpc464_spec::{Addr, Colour, Mode};

use crate::cpc::{Picture, zx0};
use crate::error::debug_as_display;
use crate::{BuildError, Program, Region, Segment};
use firmware::{Footprint, Need};
use loader::{PACKED, PACKED_ROOM, Source};
use screen::Screen;
pub use turbo::TapeSpeed;

/// The most characters in a name on disc.
const NAME_LENGTH: usize = 8;
/// The firmware is deaf for this long after it starts the tape's motor.
const MOTOR_START_MS: u16 = 2000;

/// A program, ready to go on disc and tape.
///
/// The program may lie anywhere from &0200 up. It is entered with interrupts off, both ROMs off,
/// the picture still showing and a small stack at &0100; the firmware may be gone. One that calls
/// the firmware must leave it room, and is entered with interrupts on and the firmware's stack.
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
    banks: Vec<Part>,
    files: Vec<File>,
    need: Need,
    footprint: Footprint,
    tape_speed: TapeSpeed,
}

/// Bytes, packed unless they are a bank's, and where the loader has them.
#[derive(Clone, Debug)]
struct Part {
    file_name: String,
    address: Addr,
    bytes: Vec<u8>,
    /// The number of the 128K bank that they go to.
    bank: Option<u8>,
}

/// Why a program cannot be released.
#[derive(thiserror::Error)]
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
    /// The program calls the firmware, but lies over memory which that needs.
    #[error("the program calls the firmware, but takes its memory at {at}: link it below {limit}")]
    OverFirmware {
        /// The first such address.
        at: Addr,
        /// The first address that it must leave alone.
        limit: Addr,
    },
    /// A bank has bytes that no loader could put in place.
    #[error(
        "bank `{0}` cannot be loaded: there are four, numbered 4 to 7, and each lies within \
         &4000-&7FFF"
    )]
    Bank(Region),
    /// The loading picture or its palette is larger than the screen's.
    #[error("the picture is {0}")]
    Picture(String),
    /// The program or the loader did not build.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The disc or tape cannot hold it.
    #[error(transparent)]
    Media(#[from] cpc464_media::Error),
}

debug_as_display!(ReleaseError);

impl Release {
    /// Packs `program`, which `RUN"name` will start. Its 128K [banks](crate::Linker::bank) are
    /// loaded with it.
    pub fn new(name: &str, program: &Program) -> Result<Self, ReleaseError> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_plain || !(1..=NAME_LENGTH).contains(&name.len()) {
            return Err(ReleaseError::Name(name.into()));
        }
        let image @ Segment { address, bytes } = &program.image();
        let top = *address + bytes.len().checked_sub(1).ok_or(ReleaseError::Empty)? as u16;
        let (packed, lead) = zx0::pack_downwards(bytes);
        if address.index() < PACKED.index() + lead {
            return Err(ReleaseError::TooLow(*address));
        }
        let banked = program.regions().iter().filter(|it| it.bank.is_some());
        let mut unloadable = banked.filter(|it| it.ram_bank.is_none());
        if let Some(bank) = unloadable.find(|it| program.image_of(it.bank).is_some()) {
            return Err(ReleaseError::Bank(bank.region));
        }
        let name = name.to_ascii_uppercase();
        let bank = |(number, Segment { address, bytes })| Part {
            file_name: format!("{name}.BK{number}"),
            address,
            bytes,
            bank: Some(number),
        };
        let release = Self {
            top,
            entry: program.entry(),
            program: Part::packed(format!("{name}.PAK"), PACKED, packed),
            screen: None,
            banks: program.ram_banks().into_iter().map(bank).collect(),
            files: Vec::new(),
            need: Need::of(program),
            footprint: Footprint::of(program, image),
            tape_speed: TapeSpeed::default(),
            name,
        };
        release.footprint.check(release.need).map(|()| release)
    }

    /// Shows `picture` while the program loads. The border takes the colour of pen 0.
    ///
    /// # Panics
    /// If the picture uses a pen that `mode` lacks.
    pub fn with_picture(mut self, picture: &Picture, mode: Mode, palette: &[Colour]) -> Self {
        let (file_name, address) = (format!("{}.PIC", self.name), self.program.end());
        let part = Part::packed(file_name, address, screen::pack(picture, mode));
        let size = (picture.width(), picture.height());
        self.screen = Some(Screen { part, mode, size, palette: palette.to_vec() });
        self
    }

    /// Adds a file that the program reads through the firmware. On a tape it follows the program.
    pub fn with_file(mut self, file: File) -> Self {
        self.files.push(file);
        self
    }

    /// Leaves the firmware and the disc ROM working, for a program whose calls to them the build
    /// cannot see, such as those of a foreign binary.
    pub fn with_firmware(self) -> Self {
        Self { need: Need::Files, ..self }
    }

    /// Sets the speed of [`tape`](Self::tape).
    pub fn with_tape_speed(self, tape_speed: TapeSpeed) -> Self {
        Self { tape_speed, ..self }
    }

    /// A DATA disc that starts with `RUN"DISC` or with the release's name. Each is one file that
    /// holds all but the banks, since opening another costs AMSDOS about as long as reading 20K.
    pub fn disc(&self) -> Result<Disc, ReleaseError> {
        let mut disc = skewed_disc();
        let whole = self.loader(Source::Memory)?;
        for name in BTreeSet::from(["DISC", &self.name]) {
            disc.add_file(&whole.binary(&format!("{name}.BIN")))?;
        }
        let banks: Vec<_> = self.banks.iter().map(Part::file).collect();
        banks.iter().chain(&self.files).try_for_each(|file| disc.add_file(file))?;
        Ok(disc)
    }

    /// A tape whose loader reads at about 3,700 baud, or another [`TapeSpeed`]. It starts with
    /// `RUN"`.
    pub fn tape(&self) -> Result<Tape, ReleaseError> {
        self.record(Source::Turbo, Baud::FAST)
    }

    /// A tape of the firmware's own blocks at 1,000 baud, for a deck that cannot keep up.
    pub fn slow_tape(&self) -> Result<Tape, ReleaseError> {
        self.record(Source::Files, Baud::SLOW)
    }

    fn record(&self, source: Source, baud: Baud) -> Result<Tape, ReleaseError> {
        let mut tape = Tape::default();
        tape.add_file(&self.loader(source)?.binary(&self.name), baud)?;
        let picture = self.screen.iter().map(|screen| &screen.part);
        for part in picture.chain(&self.banks).chain([&self.program]) {
            match source {
                Source::Turbo => tape.push(turbo::block(&part.bytes, self.tape_speed)),
                _ => tape.add_file(&part.file(), baud)?,
            }
        }
        if source == Source::Turbo && !self.files.is_empty() {
            tape.push(Block::Pause(MOTOR_START_MS));
        }
        self.files.iter().try_for_each(|file| tape.add_file(file, baud))?;
        Ok(tape)
    }

    fn loader(&self, source: Source) -> Result<Program, ReleaseError> {
        self.footprint.check(self.need)?;
        self.screen.iter().try_for_each(Screen::check)?;
        let picture = self.screen.as_ref().map_or(0, |screen| screen.part.bytes.len());
        match picture + self.program.bytes.len() {
            ..=PACKED_ROOM => Ok(loader::build(self, source)?),
            size => Err(ReleaseError::TooLarge(size)),
        }
    }
}

/// A blank disc on which each track's first sector comes round just after the head has stepped to
/// it. That saves AMSDOS most of a turn a track.
fn skewed_disc() -> Disc {
    const SKEW: usize = 3;
    let mut disc = Disc::formatted(Format::Data);
    for cylinder in 0..disc.cylinders() {
        let sectors = &mut disc.track_mut(cylinder, 0).expect("it is formatted").sectors;
        let places = usize::from(cylinder) * SKEW % sectors.len();
        sectors.rotate_right(places);
    }
    disc
}

impl Part {
    fn packed(file_name: String, address: Addr, bytes: Vec<u8>) -> Self {
        Self { file_name, address, bytes, bank: None }
    }

    /// The address after its last byte.
    fn end(&self) -> Addr {
        self.address + self.bytes.len() as u16
    }

    fn file(&self) -> File {
        File::binary(&self.file_name, self.address, Addr(0), self.bytes.clone())
    }
}
