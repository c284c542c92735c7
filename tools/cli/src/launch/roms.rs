//! The options that choose the ROMs, and what to say when the free ones will not do.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cpc464::{Config, Cpc};
use cpc464_harness::start::{read_firmware, read_rom, undocumented_call};
use cpc464_harness::{Rig, free_config};
use cpc464_spec::{Micros, parse_number};

use crate::settings::Settings;

const NEEDS_AMSTRAD: &str = "needs Amstrad's ROMs: give them with --firmware FILE --disc-rom FILE";

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct Roms {
    /// 32K of operating system and BASIC, or `free` [default: free]
    #[arg(long, value_name = "FILE", env = "CPC464_FIRMWARE", hide_env_values = true)]
    firmware: Option<RomChoice>,
    /// A 16K disc ROM, or `free` or `none` [default: free]
    #[arg(long, value_name = "FILE", env = "CPC464_DISC_ROM", hide_env_values = true)]
    disc_rom: Option<RomChoice>,
    /// Fit an expansion ROM as number N; may be repeated
    #[arg(long, value_name = "N=FILE", value_parser = numbered_rom)]
    rom: Vec<(u8, PathBuf)>,
}

fn numbered_rom(text: &str) -> Result<(u8, PathBuf)> {
    let (number, file) = text.split_once('=').context("write it as 6=maxam.rom")?;
    Ok((parse_number(number)?, file.into()))
}

impl Roms {
    /// A machine with the ROMs of the command line, else the environment, else the settings.
    pub fn config(&self) -> Result<Config> {
        let Settings { firmware, disc_rom, .. } = Settings::load()?;
        let given =
            |choice: &Option<RomChoice>| choice.clone().filter(|it| *it != RomChoice::Unset);
        let mut config = free_config();
        given(&self.firmware).unwrap_or(firmware).fit_as_firmware(&mut config)?;
        given(&self.disc_rom).unwrap_or(disc_rom).fit_as_disc_rom(&mut config)?;
        for (number, path) in &self.rom {
            config.expansion_roms.insert(*number, read_rom(path)?);
        }
        Ok(config)
    }
}

/// What an option, a variable or a setting puts in a ROM's socket.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(from = "String")]
pub enum RomChoice {
    /// An empty value, as when a script sets a variable from one that is not set.
    #[default]
    Unset,
    Free,
    None,
    File(PathBuf),
}

impl From<OsString> for RomChoice {
    fn from(text: OsString) -> Self {
        match text.to_ascii_lowercase().to_str() {
            Some("") => Self::Unset,
            Some("free") => Self::Free,
            Some("none") => Self::None,
            _ => Self::File(text.into()),
        }
    }
}

impl From<String> for RomChoice {
    fn from(text: String) -> Self {
        OsString::from(text).into()
    }
}

impl RomChoice {
    /// Changes the firmware of `config`, which has the free one.
    pub fn fit_as_firmware(&self, config: &mut Config) -> Result<()> {
        match self {
            Self::Unset | Self::Free => {}
            Self::None => bail!("the firmware must be a file or `free`, not `none`"),
            Self::File(path) => config.firmware = Some(read_firmware(path)?),
        }
        Ok(())
    }

    /// Changes the disc ROM of `config`, which has the free one.
    fn fit_as_disc_rom(&self, config: &mut Config) -> Result<()> {
        match self {
            Self::Unset | Self::Free => {}
            Self::None => _ = config.expansion_roms.remove(&Config::DISC_ROM),
            Self::File(path) => _ = config.expansion_roms.insert(Config::DISC_ROM, read_rom(path)?),
        }
        Ok(())
    }
}

/// Fails if the free firmware has stopped a program that needs more than it has.
pub fn check_firmware(cpc: &Cpc) -> Result<()> {
    let Some(lacking) = cpc464_roms_free::unsupported(cpc.ram()) else { return Ok(()) };
    bail!("the free firmware lacks {lacking}, so this program {NEEDS_AMSTRAD}")
}

/// A warning, if the program that `rig` is about to start leaves the free firmware's documented
/// entries within `span`. It may take a second or two to find out.
pub fn try_firmware(rig: Rig, span: Micros) -> Option<String> {
    let address = undocumented_call(rig, span)?;
    Some(format!(
        "warning: the program jumps to {address} in the firmware, which is no entry, \
         so it probably {NEEDS_AMSTRAD}"
    ))
}
