//! Getting a program into a machine, in one line.

use cpc464::{Config, Cpc};
use cpc464_media::Snapshot;
use cpc464_spec::Addr;

use super::Rig;

/// The standard screen.
const SCREEN: Addr = Addr(0xC000);
const SCREEN_SIZE: usize = 0x4000;

/// A 64K CPC 464 with the free firmware and its disc ROM.
pub fn free_config() -> Config {
    Config::default()
}

impl Rig {
    /// A machine that is ready for a program which needs no firmware: the standard mode 1 screen,
    /// ROMs and interrupts off, the stack below &C000, and nothing in RAM.
    pub fn bare() -> Self {
        Self::bare_with(&free_config())
    }

    /// [`Rig::bare`] on another machine: another CRTC, more RAM, or RAM full of noise.
    pub fn bare_with(config: &Config) -> Self {
        let ram = Cpc::new(config).ram().to_vec();
        let mut rig =
            Self::new(Cpc::from_snapshot(config, &Snapshot { ram, ..Snapshot::default() }));
        rig.cpc.load(SCREEN, &[0; SCREEN_SIZE]);
        rig.preloaded = Some(vec![(SCREEN, SCREEN_SIZE)]);
        rig
    }
}
