//! The Z80's registers and flags.

use serde::{Deserialize, Serialize};

/// The Z80's registers.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registers {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub af_alt: u16,
    pub bc_alt: u16,
    pub de_alt: u16,
    pub hl_alt: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    pub i: u8,
    pub r: u8,
    /// The interrupt mode: 0 to 2.
    pub im: u8,
    pub iff1: bool,
    pub iff2: bool,
}

/// The bits of F.
pub mod flag {
    /// C.
    pub const CARRY: u8 = 0x01;
    /// N.
    pub const SUBTRACT: u8 = 0x02;
    /// P/V.
    pub const PARITY: u8 = 0x04;
    /// H.
    pub const HALF_CARRY: u8 = 0x10;
    /// Z.
    pub const ZERO: u8 = 0x40;
    /// S.
    pub const SIGN: u8 = 0x80;
    /// Bits 3 and 5, which have no documented meaning.
    pub const UNDOCUMENTED: u8 = 0x28;
}
