//! From the command line to a machine that is about to start a program.

mod hardware;
mod roms;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cpc464::disc::Drive;
use cpc464::{Config, Cpc};
use cpc464_harness::start::Program;
use cpc464_harness::{Rig, Symbols};
use cpc464_media::Medium;
pub use hardware::{Hardware, Monitor};
use roms::Roms;
pub use roms::{RomChoice, check_firmware, try_firmware};

use crate::terminal;

/// A program, and the machine to run it on.
#[derive(clap::Args)]
pub struct Launch {
    /// A .dsk, .cdt, tape .wav, .sna or AMSDOS binary, or a .zip of one; without it, an empty CPC
    file: Option<PathBuf>,
    /// The file to start, where the guess is wrong; `|CPM` boots a disc
    #[arg(long, value_name = "NAME", requires = "file", allow_hyphen_values = true)]
    start: Option<String>,
    #[command(flatten)]
    symbols: SymbolFiles,
    #[command(flatten)]
    roms: Roms,
    #[command(flatten)]
    hardware: Hardware,
}

#[derive(clap::Args)]
pub struct SymbolFiles {
    /// Names for addresses, from our assembler, rasm, pasmo or SDCC; may be repeated
    #[arg(long, value_name = "FILE")]
    symbols: Vec<PathBuf>,
}

/// What `run` and `play` run, which the window may have to start more than once.
pub struct Subject {
    /// What to call it.
    pub name: String,
    pub file: Option<PathBuf>,
    /// Other discs and tapes that go with it.
    pub more: Vec<PathBuf>,
    pub monitor: Option<Monitor>,
    pub start: Box<dyn Fn() -> Result<Started>>,
    /// Gives a script's step that the window takes after each start, and that a recording begins
    /// with.
    pub opening: Option<Box<dyn Fn() -> String>>,
}

/// A machine that will start its program when it is run.
pub struct Started {
    pub rig: Rig,
    /// The file of the disc or tape that is in it.
    pub image: Option<PathBuf>,
    /// The most important thing that was said about starting it.
    pub notice: Option<String>,
}

impl From<Rig> for Started {
    fn from(rig: Rig) -> Self {
        Self { rig, image: None, notice: None }
    }
}

impl Launch {
    /// The machine, having said on standard error what it will start.
    pub fn rig(&self) -> Result<Rig> {
        Ok(self.started()?.rig)
    }

    /// The program's file, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn into_subject(self, more: Vec<PathBuf>) -> Subject {
        let name = self.file.as_deref().and_then(Path::file_name);
        Subject {
            name: name.map_or("CPC".into(), |name| name.to_string_lossy().into()),
            file: self.file.clone(),
            more,
            monitor: self.hardware.monitor,
            start: Box::new(move || self.started()),
            opening: None,
        }
    }

    fn started(&self) -> Result<Started> {
        let config = self.roms.config()?;
        let mut started = match &self.file {
            Some(path) => self.start_file(path, config)?,
            None => Rig::new(Cpc::new(&self.hardware.fit(config))).into(),
        };
        self.symbols.add_to(&mut started.rig)?;
        Ok(started)
    }

    fn start_file(&self, path: &Path, mut config: Config) -> Result<Started> {
        let Program { medium, member, read_only } = Program::open(path)?;
        if let Medium::Snapshot(snapshot) = &medium {
            config = config.suiting(snapshot);
        }
        let name = match member {
            Some(member) => Program::file_of(path).join(member).display().to_string(),
            None => path.display().to_string(),
        };
        let (mut rig, report) =
            Rig::start(&self.hardware.fit(config), &medium, self.start.as_deref())
                .with_context(|| name.clone())?;
        terminal::tell(format!("{name}: {}", report.summary));
        report.warnings.iter().for_each(|warning| terminal::tell(format!("warning: {warning}")));
        if read_only {
            rig.cpc_mut().set_write_protected(Drive::A, true);
        }
        let image = matches!(medium, Medium::Disc(_) | Medium::Tape(_)).then(|| path.into());
        Ok(Started {
            rig,
            image,
            notice: report.warnings.into_iter().chain([report.summary]).next(),
        })
    }
}

impl SymbolFiles {
    pub fn add_to(&self, rig: &mut Rig) -> Result<()> {
        for file in &self.symbols {
            rig.add_symbols(Symbols::open(file)?);
        }
        Ok(())
    }
}
