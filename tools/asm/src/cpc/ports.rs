//! I/O addresses, and the command bytes that go to them.
//!
//! The chips decode the high byte, so `a.ld(B, high(PPI_B))` is enough before `in a,(c)`, and
//! [`send`] puts the value in the low byte.

use crate::prelude::*;

/// The Gate Array: pens, inks, mode and ROM paging. Also the 128K bank switch.
pub const GATE_ARRAY: u16 = 0x7F00;
/// Chooses a CRTC register.
pub const CRTC_SELECT: u16 = 0xBC00;
/// Writes the chosen CRTC register.
pub const CRTC_WRITE: u16 = 0xBD00;
/// Chooses the upper ROM.
pub const ROM_SELECT: u16 = 0xDF00;
/// The printer: seven data bits, and the strobe in bit 7.
pub const PRINTER: u16 = 0xEF00;
/// The PSG's data bus.
pub const PPI_A: u16 = 0xF400;
/// VSYNC in bit 0 and the tape's signal in bit 7.
pub const PPI_B: u16 = 0xF500;
/// The keyboard line, the tape's motor and output, and the PSG's function.
pub const PPI_C: u16 = 0xF600;
/// The PPI's directions. Setting them clears all its outputs.
pub const PPI_CONTROL: u16 = 0xF700;
/// Bit 0 runs the disc motors. The low byte of the disc ports matters.
pub const DISC_MOTOR: u16 = 0xFA7E;
/// The disc controller's main status.
pub const DISC_STATUS: u16 = 0xFB7E;
/// The disc controller's commands, data and results.
pub const DISC_DATA: u16 = 0xFB7F;

/// To the Gate Array: selects the border, as 0 to 15 select a pen.
pub const BORDER: u8 = 0x10;
/// To the Gate Array: gives the selected pen the hardware colour in the low five bits.
pub const SET_INK: u8 = 0x40;
/// To the Gate Array: sets the mode and ROM paging.
pub const RMR: u8 = 0x80;
/// In [`RMR`]: RAM shows at &0000-&3FFF.
pub const LOWER_ROM_OFF: u8 = 0x04;
/// In [`RMR`]: RAM shows at &C000-&FFFF.
pub const UPPER_ROM_OFF: u8 = 0x08;
/// In [`RMR`]: restarts the interrupt counter.
pub const RESET_INTERRUPT: u8 = 0x10;

/// To [`PPI_CONTROL`]: port A drives the PSG.
pub const PORT_A_OUT: u8 = 0x82;
/// To [`PPI_CONTROL`]: port A reads the PSG.
pub const PORT_A_IN: u8 = 0x92;
/// To [`PPI_C`]: the PSG ignores port A.
pub const PSG_IDLE: u8 = 0x00;
/// To [`PPI_C`]: the PSG puts its selected register on port A.
pub const PSG_READ: u8 = 0x40;
/// To [`PPI_C`]: the PSG takes port A into its selected register.
pub const PSG_WRITE: u8 = 0x80;
/// To [`PPI_C`]: the PSG takes port A as a register number.
pub const PSG_SELECT: u8 = 0xC0;
/// In [`PPI_C`]: the tape runs.
pub const TAPE_MOTOR: u8 = 0x10;
/// In [`PPI_C`]: the level that is recorded.
pub const TAPE_OUT: u8 = 0x20;

/// To the Gate Array: gives the selected pen this colour.
pub const fn ink(colour: Colour) -> u8 {
    SET_INK | colour.hardware()
}

/// To the Gate Array: sets this mode, with both ROMs off.
pub const fn rmr(mode: Mode) -> u8 {
    RMR | LOWER_ROM_OFF | UPPER_ROM_OFF | mode as u8
}

/// In place: sends a constant to a port that ignores its low byte. It takes 7 µs and changes BC.
#[track_caller]
pub fn send(a: &mut Asm, port: u16, value: impl Value) {
    if port & 0xFF != 0 {
        let advice = "use `ld bc` and `out (c),a`";
        a.fail(format!(
            "port &{port:04X} needs its low byte, where `send` puts the value: {advice}"
        ));
    }
    a.ld(BC, pair(high(port), value));
    a.out([C], C);
}
