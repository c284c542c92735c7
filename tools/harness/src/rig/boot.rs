//! Booting a program through the firmware, in one line.

use std::path::{Path, PathBuf};

use cpc464::Config;
use cpc464::Drive;
use cpc464_asm::{Program, Release};
use cpc464_media::{Disc, File, Medium, Snapshot, Tape};
use cpc464_runner::{Report, Runner, Software};
use cpc464_spec::Micros;

use super::Rig;
use crate::{Result, Symbols, free_config, open};

/// How long the drive and the deck must be still for loading to be over: longer than the gaps on a
/// tape, and than the pause in which a drive spins up.
pub(crate) const STILL: Micros = Micros::seconds(3);

/// Something that changes whenever the drive or the deck does any work.
pub(crate) fn media_motion(cpc: &cpc464::Cpc) -> (u64, Micros) {
    (cpc.fdc().commands(), cpc.tape_position())
}

/// What [`Rig::boot`] takes: a file's path, its bytes, any kind of [`Medium`] or a DSL [`Program`].
pub trait Bootable {
    /// The disc, tape, snapshot or lone file, with any others of its set.
    fn software(&self) -> Result<Software>;

    /// The symbols that come with it.
    fn symbols(&self) -> Symbols {
        Symbols::default()
    }
}

macro_rules! bootable {
    ($($($source:ty),+ => |$it:ident| $software:expr;)*) => {$($(
        impl Bootable for $source {
            fn software(&self) -> Result<Software> {
                let $it = self;
                Ok($software)
            }
        }
    )+)*};
}

bootable! {
    str, String, Path, PathBuf => |path| open::software(path)?;
    [u8], Vec<u8> => |bytes| Software::read("", bytes)?;
    Medium => |medium| medium.clone().into();
    Disc, Tape, Snapshot, File => |medium| Medium::from(medium.clone()).into();
    Software => |software| software.clone();
}

impl Bootable for Program {
    fn software(&self) -> Result<Software> {
        match self.ram_banks().first() {
            Some(_) => Release::new("DISC", self)?.disc()?.software(),
            None => self.binary("DISC").software(),
        }
    }

    fn symbols(&self) -> Symbols {
        self.into()
    }
}

impl<B: Bootable + ?Sized> Bootable for &B {
    fn software(&self) -> Result<Software> {
        (**self).software()
    }

    fn symbols(&self) -> Symbols {
        (**self).symbols()
    }
}

impl Rig {
    /// A 64K machine with the free firmware, just switched on, that will start `program` as it runs:
    /// a disc, a tape, a snapshot, a binary, a listing or a set of discs, or a DSL program.
    pub fn boot(program: impl Bootable) -> Result<Self> {
        let software = program.software()?;
        let mut rig = Self::boot_with(&software.suit(free_config()), software)?;
        rig.add_symbols(program.symbols());
        Ok(rig)
    }

    /// [`Rig::boot`] on another machine: other ROMs, another CRTC, more RAM, or RAM full of noise.
    pub fn boot_with(config: &Config, program: impl Bootable) -> Result<Self> {
        Ok(Self::start(config, program, None)?.0)
    }

    /// [`Rig::boot_with`], saying what it decided. `name` is the file to start, where the guess would
    /// be wrong, or `|CPM` to boot a disc.
    pub fn start(
        config: &Config,
        program: impl Bootable,
        name: Option<&str>,
    ) -> Result<(Self, Report)> {
        let mut software = program.software()?;
        software.start = name.map(Into::into).or(software.start);
        let (runner, report) = Runner::start(&config.clone().into(), &software)?;
        let mut rig = Self::on(runner);
        rig.add_symbols(program.symbols());
        Ok((rig, report))
    }

    /// Antidote at its first instruction, with its symbols. To load it from its disc or tape, give
    /// that to [`Rig::boot`] and add [`Symbols::antidote`].
    #[cfg(feature = "antidote")]
    pub fn antidote() -> Self {
        static RIG: std::sync::LazyLock<Rig> = std::sync::LazyLock::new(|| {
            let mut rig =
                Rig::boot(cpc464_images::antidote::SNA).expect("the build wrote this snapshot");
            rig.add_symbols(Symbols::antidote());
            rig
        });
        RIG.clone()
    }

    /// Puts a disc in drive A or a tape in the deck, in place of the one that is there. A disc that
    /// comes again from the same file still has what the program saved on it.
    pub fn insert(&mut self, medium: impl Bootable) -> Result {
        self.put_in(medium.software()?, false).map(drop)
    }

    /// [`Rig::insert`] as a user does it: a disc from a read-only file or a zip is write-protected.
    /// Returns whether it was a disc.
    pub fn insert_file(&mut self, path: impl AsRef<Path>) -> Result<bool> {
        let path = path.as_ref();
        self.put_in(open::software(path)?, true).map_err(|error| error.at(path.display()))
    }

    fn put_in(&mut self, software: Software, may_protect: bool) -> Result<bool> {
        let mut image =
            software.images.into_iter().next().ok_or(cpc464_runner::Error::NotInsertable)?;
        image.read_only &= may_protect;
        let is_disc = image.disc().is_some();
        let slot = self.runner.add(image)?;
        Ok(self.runner.insert(slot).map(|()| is_disc)?)
    }

    /// Winds the tape back to its start.
    pub fn rewind_tape(&mut self) {
        self.runner.rewind_tape();
    }

    /// Runs until nothing is left to type, and the disc and the tape have been still for 3 s.
    /// Returns the time that took, which is none if there is no disc or tape.
    pub fn run_until_loaded(&mut self) -> Result<Micros> {
        let motion = |rig: &Self| media_motion(rig.cpc());
        let is_empty = self.cpc().disc(Drive::A).is_none() && self.cpc().tape().is_none();
        let (mut last, mut since) = (motion(self), self.now());
        self.run_until("loading to end", |rig| {
            if rig.is_typing() || motion(rig) != last {
                (last, since) = (motion(rig), rig.now());
            }
            Ok(is_empty || rig.now() - since >= STILL)
        })
    }
}
