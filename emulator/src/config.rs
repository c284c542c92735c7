//! What is fitted to a machine.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use cpc464_media::Snapshot;

use crate::memory::PAGE;
use crate::{CrtcKind, Monitor};

/// What is fitted to a machine. The default is a 64K CPC 464 with empty ROM sockets.
///
/// ```
/// use cpc464::{Config, CrtcKind};
///
/// let config = Config { crtc: CrtcKind::Type1, ..Config::default() };
/// assert!(config.with_firmware(&[0; 100]).is_err());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// The 32K of operating system and BASIC, from a 464, 664 or 6128. Empty sockets read &FF.
    pub firmware: Option<Rom>,
    /// Upper ROMs of 16K, by number. The disc ROM is 7.
    pub expansion_roms: BTreeMap<u8, Rom>,
    /// Which maker's CRTC.
    pub crtc: CrtcKind,
    /// How much RAM.
    pub ram: RamSize,
    /// What RAM holds at power-on.
    pub fill: RamFill,
    /// Colour or green.
    pub monitor: Monitor,
}

impl Config {
    /// The upper ROM number of the disc interface.
    pub const DISC_ROM: u8 = 7;

    /// Fits 32K of firmware: the lower ROM, then BASIC.
    pub fn with_firmware(mut self, bytes: &[u8]) -> Result<Self, RomError> {
        self.firmware = Some(Rom::firmware(bytes)?);
        Ok(self)
    }

    /// Fits an upper ROM of up to 16K.
    pub fn with_rom(mut self, number: u8, bytes: &[u8]) -> Result<Self, RomError> {
        self.expansion_roms.insert(number, Rom::expansion(bytes)?);
        Ok(self)
    }

    /// Takes the RAM size from a snapshot, and the CRTC if it names one that we have.
    pub fn suiting(mut self, snapshot: &Snapshot) -> Self {
        self.ram = RamSize::holding(snapshot.ram.len());
        self.crtc = snapshot.crtc.kind.and_then(CrtcKind::from_number).unwrap_or(self.crtc);
        self
    }
}

/// The contents of a ROM, shared between its copies.
#[derive(Clone, PartialEq, Eq)]
pub struct Rom(Arc<[u8]>);

impl Rom {
    /// The lower ROM followed by BASIC: exactly 32K.
    pub fn firmware(bytes: &[u8]) -> Result<Self, RomError> {
        match bytes.len() {
            size if size == 2 * PAGE => Ok(Self(bytes.into())),
            size => Err(RomError::Firmware { size }),
        }
    }

    /// An upper ROM. One shorter than 16K reads &FF past its end.
    pub fn expansion(bytes: &[u8]) -> Result<Self, RomError> {
        match bytes.len() {
            1..=PAGE => Ok(Self(bytes.into())),
            size => Err(RomError::Expansion { size }),
        }
    }

    /// The bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rom({} bytes)", self.0.len())
    }
}

/// Why bytes do not fit a ROM socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RomError {
    /// They are not 32K.
    #[error("firmware must be 32768 bytes, the operating system and then BASIC, not {size}")]
    Firmware {
        /// How many bytes there were.
        size: usize,
    },
    /// There are none, or more than 16K.
    #[error("an expansion ROM must be 1 to 16384 bytes, not {size}")]
    Expansion {
        /// How many bytes there were.
        size: usize,
    },
}

/// How much RAM is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RamSize {
    /// A bare 464.
    #[default]
    K64,
    /// A 464 with a 64K expansion, banked as in a 6128.
    K128,
}

impl RamSize {
    /// The size in bytes.
    pub const fn bytes(self) -> usize {
        match self {
            Self::K64 => 4 * PAGE,
            Self::K128 => 8 * PAGE,
        }
    }

    /// The smallest size that holds so many bytes, or else the largest.
    pub const fn holding(bytes: usize) -> Self {
        if bytes > Self::K64.bytes() { Self::K128 } else { Self::K64 }
    }
}

/// What RAM holds at power-on. On a real machine it is not predictable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RamFill {
    /// The same byte everywhere.
    Byte(u8),
    /// Pseudo-random bytes from a seed.
    Noise(u64),
}

impl Default for RamFill {
    fn default() -> Self {
        Self::Byte(0)
    }
}

impl RamFill {
    pub(crate) fn bytes(self, size: usize) -> Vec<u8> {
        match self {
            Self::Byte(byte) => vec![byte; size],
            Self::Noise(mut state) => {
                // The top byte of Knuth's 64-bit linear congruential generator.
                let next = || {
                    state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    (state >> 56) as u8
                };
                std::iter::repeat_with(next).skip(2).take(size).collect()
            }
        }
    }
}
