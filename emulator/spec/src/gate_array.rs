//! The Gate Array's commands, which share [its port](crate::port::GATE_ARRAY) with the RAM
//! expansion's.

use crate::{Colour, Mode};

/// How many pens there are.
pub const PENS: usize = 16;
/// Selects the border, as 0 to 15 select a pen.
pub const BORDER: u8 = 0x10;
/// Gives the selected pen the hardware colour in the low five bits.
pub const SET_INK: u8 = 0x40;
/// Writes the ROM and mode register. The mode is in the low two bits.
pub const RMR: u8 = 0x80;
/// In [`RMR`]: RAM shows at &0000-&3FFF.
pub const LOWER_ROM_OFF: u8 = 0x04;
/// In [`RMR`]: RAM shows at &C000-&FFFF.
pub const UPPER_ROM_OFF: u8 = 0x08;
/// In [`RMR`]: clears R52, the interrupt counter, and any interrupt that waits.
pub const RESET_INTERRUPT: u8 = 0x10;
/// To a RAM expansion: selects the one of [`RAM_CONFIGURATIONS`] in the low three bits.
pub const MMR: u8 = 0xC0;

/// The 16K block of RAM in each quarter of the address space. Blocks 4 to 7 are the expansion's.
pub const RAM_CONFIGURATIONS: [[u8; 4]; 8] = [
    [0, 1, 2, 3],
    [0, 1, 2, 7],
    [4, 5, 6, 7],
    [0, 3, 2, 7],
    [0, 4, 2, 3],
    [0, 5, 2, 3],
    [0, 6, 2, 3],
    [0, 7, 2, 3],
];

/// The scanlines from one interrupt to the next, which R52 counts.
pub const INTERRUPT_LINES: u8 = 52;

/// The command that gives the selected pen this colour.
pub const fn ink(colour: Colour) -> u8 {
    SET_INK | colour.hardware()
}

/// The command that sets this mode, with both ROMs off.
pub const fn rmr(mode: Mode) -> u8 {
    RMR | LOWER_ROM_OFF | UPPER_ROM_OFF | mode as u8
}

/// What a byte sent to the Gate Array's port asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Select a pen or the [`BORDER`].
    Pen,
    /// [`SET_INK`].
    Ink,
    /// [`RMR`].
    Rmr,
    /// [`MMR`].
    Mmr,
}

impl Command {
    /// The one that the top two bits of `byte` choose.
    #[inline(always)]
    pub const fn of(byte: u8) -> Self {
        match byte & 0xC0 {
            SET_INK => Self::Ink,
            RMR => Self::Rmr,
            MMR => Self::Mmr,
            _ => Self::Pen,
        }
    }
}
