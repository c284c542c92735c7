//! From the command line to a machine that is about to start a program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cpc464::disc::Drive;
use cpc464::{Config, Cpc, CrtcKind, RamSize};
use cpc464_harness::start::{Program, read_firmware, read_rom};
use cpc464_harness::{Rig, Symbols, free_config};
use cpc464_media::Medium;
use cpc464_spec::parse_number;

use crate::settings::Settings;

/// A program, and the machine to run it on.
#[derive(clap::Args)]
pub struct Launch {
    /// A .dsk, .cdt, tape .wav, .sna or AMSDOS binary, or a .zip of one; without it, an empty CPC
    file: Option<PathBuf>,
    /// The file to start, where the guess is wrong; `|CPM` boots a disc
    #[arg(long, value_name = "NAME", requires = "file", allow_hyphen_values = true)]
    start: Option<String>,
    /// Names for addresses, from our assembler, rasm, pasmo or SDCC; may be repeated
    #[arg(long, value_name = "FILE")]
    symbols: Vec<PathBuf>,
    #[command(flatten)]
    roms: Roms,
    #[command(flatten)]
    hardware: Hardware,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
struct Roms {
    /// 32K of operating system and BASIC, or `free` [default: free]
    #[arg(long, value_name = "FILE", env = "CPC464_FIRMWARE", hide_env_values = true)]
    firmware: Option<PathBuf>,
    /// A 16K disc ROM, or `free` or `none` [default: free]
    #[arg(long, value_name = "FILE", env = "CPC464_DISC_ROM", hide_env_values = true)]
    disc_rom: Option<PathBuf>,
    /// Fit an expansion ROM as number N; may be repeated
    #[arg(long, value_name = "N=FILE", value_parser = numbered_rom)]
    rom: Vec<(u8, PathBuf)>,
}

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct Hardware {
    /// The type of CRTC [default: 0, or what a snapshot says]
    #[arg(long, value_name = "TYPE", value_parser = one_of(["0", "1", "2"], CrtcKind::ALL))]
    crtc: Option<CrtcKind>,
    /// Kilobytes of RAM [default: 64, or what a snapshot says]
    #[arg(long, value_name = "K", value_parser = one_of(["64", "128"], [RamSize::K64, RamSize::K128]))]
    ram: Option<RamSize>,
    /// The monitor [default: colour]
    #[arg(long, ignore_case = true)]
    pub monitor: Option<Monitor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Monitor {
    #[value(alias = "color")]
    #[serde(alias = "color")]
    Colour,
    Green,
}

impl From<Monitor> for cpc464::Monitor {
    fn from(monitor: Monitor) -> Self {
        match monitor {
            Monitor::Colour => Self::Colour,
            Monitor::Green => Self::Green,
        }
    }
}

/// Parses each of `names` as the value in its place.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    names: [&'static str; N],
    values: [T; N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names)
        .map(move |given| values[names.iter().take_while(|name| **name != given).count()])
}

fn numbered_rom(text: &str) -> Result<(u8, PathBuf)> {
    let (number, file) = text.split_once('=').context("write it as 6=maxam.rom")?;
    Ok((parse_number(number)?, file.into()))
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

    pub fn into_subject(self, more: Vec<PathBuf>) -> Subject {
        let name = self.file.as_deref().and_then(Path::file_name);
        Subject {
            name: name.map_or("CPC".into(), |name| name.to_string_lossy().into()),
            file: self.file.clone(),
            more,
            monitor: self.hardware.monitor,
            start: Box::new(move || self.started()),
        }
    }

    fn started(&self) -> Result<Started> {
        let config = self.roms.config()?;
        let mut started = match &self.file {
            Some(path) => self.start_file(path, config)?,
            None => Rig::new(Cpc::new(&self.hardware.fit(config))).into(),
        };
        for file in &self.symbols {
            started.rig.add_symbols(Symbols::open(file)?);
        }
        Ok(started)
    }

    fn start_file(&self, path: &Path, mut config: Config) -> Result<Started> {
        let Program { medium, member, read_only } = Program::open(path)?;
        if let Medium::Snapshot(snapshot) = &medium {
            config = config.suiting(snapshot);
        }
        let name =
            path.join(member.unwrap_or_default()).components().as_path().display().to_string();
        let (mut rig, report) =
            Rig::start(&self.hardware.fit(config), &medium, self.start.as_deref())
                .with_context(|| name.clone())?;
        eprintln!("{name}: {}", report.summary);
        report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        if read_only {
            rig.cpc_mut().disc_controller_mut().set_write_protected(Drive::A, true);
        }
        let image = matches!(medium, Medium::Disc(_) | Medium::Tape(_)).then(|| path.into());
        Ok(Started {
            rig,
            image,
            notice: report.warnings.into_iter().chain([report.summary]).next(),
        })
    }
}

impl Roms {
    /// A machine with the ROMs of the command line, else the environment, else the settings.
    fn config(&self) -> Result<Config> {
        let settings = Settings::load()?;
        let mut config = free_config();
        let own = |path: &&PathBuf| **path != *"free";
        if let Some(path) = self.firmware.as_ref().or(settings.firmware.as_ref()).filter(own) {
            config.firmware = Some(read_firmware(path)?);
        }
        match self.disc_rom.as_ref().or(settings.disc_rom.as_ref()).filter(own) {
            Some(path) if *path == *"none" => _ = config.expansion_roms.remove(&Config::DISC_ROM),
            Some(path) => _ = config.expansion_roms.insert(Config::DISC_ROM, read_rom(path)?),
            None => {}
        }
        for (number, path) in &self.rom {
            config.expansion_roms.insert(*number, read_rom(path)?);
        }
        Ok(config)
    }
}

impl Hardware {
    /// `config` with what was asked for in place of what it has.
    pub fn fit(self, config: Config) -> Config {
        Config {
            crtc: self.crtc.unwrap_or(config.crtc),
            ram: self.ram.unwrap_or(config.ram),
            monitor: self.monitor.map_or(config.monitor, Into::into),
            ..config
        }
    }
}

/// What to tell the user, if the free firmware has stopped a program that needs more than it has.
pub fn unsupported(cpc: &Cpc) -> Option<String> {
    let lacking = cpc464_roms_free::unsupported(cpc.ram())?;
    Some(format!(
        "the free firmware lacks {lacking}, so this program needs Amstrad's ROMs: \
         give them with --firmware FILE --disc-rom FILE"
    ))
}
