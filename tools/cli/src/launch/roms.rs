//! The options that choose the ROMs.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cpc464::Config;

use cpc464_harness::{free_config, open};
use cpc464_spec::parse_number;

use crate::settings::Settings;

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
    /// The firmware and the disc ROM of the command line, else the environment, else the settings.
    fn choices(&self) -> Result<[RomChoice; 2]> {
        let Settings { firmware, disc_rom, .. } = Settings::load()?;
        let given =
            |choice: &Option<RomChoice>| choice.clone().filter(|it| *it != RomChoice::Unset);
        Ok([given(&self.firmware).unwrap_or(firmware), given(&self.disc_rom).unwrap_or(disc_rom)])
    }

    /// The files that the ROMs come from.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let chosen = self.choices()?.into_iter().filter_map(RomChoice::into_file);
        Ok(chosen.chain(self.rom.iter().map(|(_, path)| path.clone())).collect())
    }

    /// A machine with these ROMs.
    pub fn config(&self) -> Result<Config> {
        let ([firmware, disc_rom], mut config) = (self.choices()?, free_config());
        firmware.fit_as_firmware(&mut config)?;
        disc_rom.fit_as_disc_rom(&mut config)?;
        for (number, path) in &self.rom {
            config.expansion_roms.insert(*number, open::rom(path)?);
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
    pub fn into_file(self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Changes the firmware of `config`, which has the free one.
    pub fn fit_as_firmware(&self, config: &mut Config) -> Result<()> {
        match self {
            Self::Unset | Self::Free => {}
            Self::None => bail!("the firmware must be a file or `free`, not `none`"),
            Self::File(path) => config.firmware = Some(open::firmware(path)?),
        }
        Ok(())
    }

    /// Changes the disc ROM of `config`, which has the free one.
    fn fit_as_disc_rom(&self, config: &mut Config) -> Result<()> {
        match self {
            Self::Unset | Self::Free => {}
            Self::None => _ = config.expansion_roms.remove(&Config::DISC_ROM),
            Self::File(path) => {
                _ = config.expansion_roms.insert(Config::DISC_ROM, open::rom(path)?)
            }
        }
        Ok(())
    }
}
