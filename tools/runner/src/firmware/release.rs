//! The free ROMs of release 0.1, whose snapshots and recordings do not carry them.

use cpc464::{Config, Rom};
use cpc464_media::Snapshot;

use super::{has_free, is_taken_under};

/// Its firmware and then its disc ROM. These bytes never change.
static ROMS: &[u8; 0xC000] = include_bytes!("release-0.1.rom");
const DISC_ROM_AT: usize = 0x8000;

/// `config`, with the ROMs of release 0.1 in place of any free ones.
pub fn first_release(mut config: Config) -> Config {
    let (firmware, disc_rom) = ROMS.split_at(DISC_ROM_AT);
    if has_free(&config) {
        config.firmware = Rom::firmware(firmware).ok();
    }
    if let Some(rom) = config.expansion_roms.get_mut(&Config::DISC_ROM)
        && is_free_disc_rom(rom.bytes())
    {
        *rom = Rom::expansion(disc_rom).expect("it is 16K");
    }
    config
}

pub(crate) fn is_first_release(config: &Config) -> bool {
    config.firmware.as_ref().is_some_and(|rom| rom.bytes() == &ROMS[..DISC_ROM_AT])
}

pub(crate) fn is_free_disc_rom(rom: &[u8]) -> bool {
    rom == cpc464_images::DISC_ROM || rom == &ROMS[DISC_ROM_AT..]
}

/// The ROMs to resume `snapshot` under. Later releases' snapshots carry whichever free ROMs they
/// were taken under, so one that has none and points into them is of release 0.1.
pub(crate) fn with_roms_of(snapshot: &Snapshot, config: Config) -> Config {
    let old = first_release(crate::free_config());
    match () {
        () if !snapshot.roms.is_empty() => config,
        () if is_taken_under(snapshot, &old) => {
            first_release(Config { firmware: old.firmware, ..config })
        }
        // It may have had the free disc ROM under a user's firmware.
        () if !has_free(&config) => first_release(config),
        () => config,
    }
}
