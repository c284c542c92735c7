//! An address, with the kind of memory that answers there.

use std::fmt;
use std::ops::Add;

use cpc464::Cpc;
use cpc464_spec::Addr;

/// An address, and whether it is in RAM or in a ROM that overlays it.
///
/// A program and the firmware run at the same addresses, so a wait must know which it is for. A
/// plain address means RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// What the Z80 puts on the bus.
    pub address: Addr,
    /// Whether a ROM answers.
    pub in_rom: bool,
}

impl Site {
    /// `address` in RAM.
    pub const fn ram(address: Addr) -> Self {
        Self { address, in_rom: false }
    }

    /// `address` in whichever ROM is paged in there.
    pub const fn rom(address: Addr) -> Self {
        Self { address, in_rom: true }
    }

    /// What a read of `address` reaches at present.
    pub fn of(cpc: &Cpc, address: Addr) -> Self {
        Self { address, in_rom: cpc.is_rom(address) }
    }
}

impl Add<u16> for Site {
    type Output = Self;
    fn add(self, offset: u16) -> Self {
        Self { address: self.address + offset, ..self }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", if self.in_rom { "ROM " } else { "" }, self.address))
    }
}
