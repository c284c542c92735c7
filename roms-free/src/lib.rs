//! A free firmware and disc ROM for the Amstrad CPC 464, written from the documented interface.
//!
//! They are ordinary ROM images, with no help from an emulator.
//!
//! ```
//! let roms = cpc464_roms_free::build()?;
//! assert_eq!((roms.firmware().len(), roms.disc_rom().len()), (0x8000, 0x4000));
//! assert!(cpc464_roms_free::is_free(&roms.firmware()));
//! assert_eq!(roms.lower.address("font"), Some(cpc464_spec::Addr(0x3800)));
//! # Ok::<(), cpc464_asm::BuildError>(())
//! ```
#![recursion_limit = "4096"]

mod basic;
mod common;
mod disc;
mod font;
mod lower;
mod services;

use cpc464_asm::{BuildError, Program, Region};
use cpc464_spec::Addr;

use cpc464_media::free_firmware as signature;
pub use font::FONT_AT;
pub use signature::{is_free, unsupported};

/// The three 16K ROMs, each with its symbols and listing.
#[derive(Clone, Debug)]
pub struct Roms {
    /// The operating system, at &0000.
    pub lower: Program,
    /// BASIC: upper ROM 0.
    pub upper: Program,
    /// The disc system: upper ROM 7.
    pub disc: Program,
}

impl Roms {
    /// The 32K image that takes the place of the 464's own ROM.
    pub fn firmware(&self) -> Vec<u8> {
        [&self.lower, &self.upper].map(|rom| rom.bank(Region::CODE)).concat()
    }

    /// The 16K image that takes the place of AMSDOS.
    pub fn disc_rom(&self) -> Vec<u8> {
        self.disc.bank(Region::CODE)
    }

    /// Every address at which code elsewhere may enter the firmware's two ROMs: the restarts,
    /// BASIC's entry, and the start of each routine, since a program can learn those from the
    /// jumpblock.
    pub fn entrances(&self) -> impl Iterator<Item = Addr> {
        const RESTARTS: std::ops::Range<u16> = 0..0x40;
        let fixed = RESTARTS.chain(services::SERVICES).chain([common::ROM_ENTRY]).map(Addr);
        let items = self.lower.symbols().chain(self.upper.symbols()).filter(|item| item.is_item());
        fixed.chain(items.map(|item| item.address))
    }
}

/// Assembles the ROMs, checking each routine against its contract.
pub fn build() -> Result<Roms, BuildError> {
    Ok(Roms { lower: lower::link()?, upper: basic::link()?, disc: disc::link()? })
}
