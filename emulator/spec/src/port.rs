//! I/O ports: the address to use for each device, and how the CPC decodes any other.
//!
//! Each device looks at one or two address lines only, so one port can select several.
//!
//! | Device | Selected by | Chooses within it |
//! |---|---|---|
//! | Gate Array | A15 = 0, A14 = 1 | data bits 7-6 |
//! | RAM expansion | A15 = 0 | data bits 7-6 = 11 |
//! | CRTC | A14 = 0 | A9-A8 |
//! | Upper ROM number | A13 = 0 | |
//! | Printer | A12 = 0 | |
//! | PPI | A11 = 0 | A9-A8 |
//! | Disc interface | A10 = 0, A7 = 0 | A8, A0 |

/// The Gate Array: pens, inks, mode and ROM paging. Also the 128K bank switch.
pub const GATE_ARRAY: u16 = 0x7F00;
/// Chooses a CRTC register.
pub const CRTC_SELECT: u16 = 0xBC00;
/// Writes the chosen CRTC register.
pub const CRTC_WRITE: u16 = 0xBD00;
/// Reads the CRTC's status, on the types that have one.
pub const CRTC_STATUS: u16 = 0xBE00;
/// Reads the chosen CRTC register.
pub const CRTC_READ: u16 = 0xBF00;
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
/// The FDC's main status register.
pub const DISC_STATUS: u16 = 0xFB7E;
/// The FDC's commands, data and results.
pub const DISC_DATA: u16 = 0xFB7F;

/// What the data bus holds when no device drives it.
pub const FLOATING_BUS: u8 = 0xFF;

/// Something that a port can select.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The Gate Array.
    GateArray,
    /// The bank switch of a RAM expansion.
    RamExpansion,
    /// The CRTC.
    Crtc,
    /// The latch that holds the upper ROM's number.
    RomSelect,
    /// The printer's latch.
    Printer,
    /// The PPI.
    Ppi,
    /// The disc interface: its motor latch or its FDC.
    Disc,
}

impl Device {
    /// Whether an access to `port` reaches this device.
    #[inline(always)]
    pub const fn is_selected_by(self, port: u16) -> bool {
        let (lines, levels) = match self {
            Self::GateArray => (0xC000, 0x4000),
            Self::RamExpansion => (0x8000, 0),
            Self::Crtc => (0x4000, 0),
            Self::RomSelect => (0x2000, 0),
            Self::Printer => (0x1000, 0),
            Self::Ppi => (0x0800, 0),
            Self::Disc => (0x0480, 0),
        };
        port & lines == levels
    }
}

/// The four ports of the CRTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrtcPort {
    /// [`CRTC_SELECT`].
    Select,
    /// [`CRTC_WRITE`].
    Write,
    /// [`CRTC_STATUS`].
    Status,
    /// [`CRTC_READ`].
    Read,
}

impl CrtcPort {
    /// The one that A9 and A8 of `port` choose.
    #[inline(always)]
    pub const fn of(port: u16) -> Self {
        match port >> 8 & 3 {
            0 => Self::Select,
            1 => Self::Write,
            2 => Self::Status,
            _ => Self::Read,
        }
    }
}

/// The four ports of the PPI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PpiPort {
    /// [`PPI_A`].
    A,
    /// [`PPI_B`].
    B,
    /// [`PPI_C`].
    C,
    /// [`PPI_CONTROL`].
    Control,
}

impl PpiPort {
    /// The one that A9 and A8 of `port` choose.
    #[inline(always)]
    pub const fn of(port: u16) -> Self {
        match port >> 8 & 3 {
            0 => Self::A,
            1 => Self::B,
            2 => Self::C,
            _ => Self::Control,
        }
    }
}

/// The three ports of the disc interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiscPort {
    /// [`DISC_MOTOR`].
    Motor,
    /// [`DISC_STATUS`].
    Status,
    /// [`DISC_DATA`].
    Data,
}

impl DiscPort {
    /// The one that A8 and A0 of `port` choose.
    #[inline(always)]
    pub const fn of(port: u16) -> Self {
        match port & 0x0101 {
            0x0100 => Self::Status,
            0x0101 => Self::Data,
            _ => Self::Motor,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_port_selects_its_device_alone() {
        let usual = [
            (Device::GateArray, GATE_ARRAY),
            (Device::Crtc, CRTC_WRITE),
            (Device::RomSelect, ROM_SELECT),
            (Device::Printer, PRINTER),
            (Device::Ppi, PPI_A),
            (Device::Disc, DISC_DATA),
        ];
        for (device, _) in usual {
            for (owner, port) in usual {
                assert_eq!(device.is_selected_by(port), device == owner, "{device:?} {port:04X}");
            }
        }
    }
}
