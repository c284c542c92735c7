//! Booting a program through the firmware, in one line.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cpc464::Config;
use cpc464::disc::Drive;
use cpc464_asm::Program;
use cpc464_media::Medium;
use cpc464_spec::Micros;

use super::Rig;
use crate::{Error, Result, Symbols, free_config, start};

/// How long the drive and the deck must be still for loading to be over: longer than the gaps on a
/// tape, and than the pause in which a drive spins up.
const STILL: Micros = Micros::seconds(3);

/// What [`Rig::boot`] takes: a file's path, its bytes, a [`Medium`] or a DSL [`Program`].
pub trait Bootable {
    /// The medium that holds it.
    fn medium(&self) -> Result<Medium>;

    /// The symbols that come with it.
    fn symbols(&self) -> Symbols {
        Symbols::default()
    }
}

macro_rules! bootable {
    ($read:path: $($source:ty),*) => {$(
        impl Bootable for $source {
            fn medium(&self) -> Result<Medium> {
                Ok($read(self)?.medium)
            }
        }
    )*};
}

bootable!(start::Program::open: str, String, Path, PathBuf);
bootable!(start::Program::read: [u8], Vec<u8>);

impl Bootable for Medium {
    fn medium(&self) -> Result<Medium> {
        Ok(self.clone())
    }
}

impl Bootable for Program {
    fn medium(&self) -> Result<Medium> {
        Ok(self.binary("DISC").into())
    }

    fn symbols(&self) -> Symbols {
        self.into()
    }
}

impl<B: Bootable + ?Sized> Bootable for &B {
    fn medium(&self) -> Result<Medium> {
        (**self).medium()
    }

    fn symbols(&self) -> Symbols {
        (**self).symbols()
    }
}

impl Rig {
    /// A machine with the free firmware, just switched on, that will start `program` as it runs:
    /// a disc, a tape, a snapshot, an AMSDOS binary or a zip of one, or a DSL program.
    pub fn boot(program: impl Bootable) -> Result<Self> {
        let medium = program.medium()?;
        let config = match &medium {
            Medium::Snapshot(snapshot) => free_config().suiting(snapshot),
            _ => free_config(),
        };
        Self::boot_medium(&config, &medium, program.symbols())
    }

    /// [`Rig::boot`] on another machine: other ROMs, another CRTC, more RAM, or RAM full of noise.
    pub fn boot_with(config: &Config, program: impl Bootable) -> Result<Self> {
        Self::boot_medium(config, &program.medium()?, program.symbols())
    }

    fn boot_medium(config: &Config, medium: &Medium, symbols: Symbols) -> Result<Self> {
        let (mut rig, _) = Self::start(config, medium, None)?;
        rig.add_symbols(symbols);
        Ok(rig)
    }

    /// Antidote at its first instruction, with its symbols. To load it from its disc or tape, give
    /// that to [`Rig::boot`] and add [`Symbols::antidote`].
    pub fn antidote() -> Self {
        static RIG: LazyLock<Rig> = LazyLock::new(|| {
            let mut rig =
                Rig::boot(cpc464_images::antidote::SNA).expect("the build wrote this snapshot");
            rig.add_symbols(Symbols::antidote());
            rig
        });
        RIG.clone()
    }

    /// Puts a disc in drive A or a tape in the deck, in place of the one that is there.
    pub fn insert(&mut self, medium: impl Bootable) -> Result {
        match medium.medium()? {
            Medium::Disc(disc) => self.cpc.insert_disc(Drive::A, disc),
            Medium::Tape(tape) => self.cpc.insert_tape(tape),
            _ => return Err(Error::invalid("only a disc or a tape can be inserted")),
        }
        Ok(())
    }

    /// [`Rig::insert`] as a user does it: a disc from a read-only file or a zip is write-protected.
    /// Returns whether it was a disc.
    pub fn insert_file(&mut self, path: impl AsRef<Path>) -> Result<bool> {
        let path = path.as_ref();
        let start::Program { medium, read_only, .. } = start::Program::open(path)?;
        self.insert(&medium).map_err(|error| error.at(path.display()))?;
        let is_disc = matches!(medium, Medium::Disc(_));
        if is_disc {
            self.cpc.set_write_protected(Drive::A, read_only);
        }
        Ok(is_disc)
    }

    /// Winds the tape back to its start.
    pub fn rewind_tape(&mut self) {
        self.cpc.wind_tape(Micros::ZERO);
    }

    /// Runs until nothing is left to type, and the disc and the tape have been still for 3 s.
    /// Returns the time that took, which is none if there is no disc or tape.
    pub fn run_until_loaded(&mut self) -> Result<Micros> {
        let motion = |rig: &Self| (rig.cpc.fdc().commands(), rig.cpc.tape_position());
        let is_empty = self.cpc.disc(Drive::A).is_none() && self.cpc.tape().is_none();
        let (mut last, mut since) = (motion(self), self.now());
        self.run_until("loading to end", |rig| {
            if rig.is_typing() || motion(rig) != last {
                (last, since) = (motion(rig), rig.now());
            }
            Ok(is_empty || rig.now() - since >= STILL)
        })
    }
}
