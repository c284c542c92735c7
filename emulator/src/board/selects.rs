//! Port decoding. Each chip looks at one or two address lines, so a port can select several.

use crate::ppi::PpiPort;

pub fn gate_array(port: u16) -> bool {
    port & 0xC000 == 0x4000
}

pub fn ram_expansion(port: u16) -> bool {
    port & 0x8000 == 0
}

pub fn crtc(port: u16) -> bool {
    port & 0x4000 == 0
}

pub fn upper_rom(port: u16) -> bool {
    port & 0x2000 == 0
}

pub fn ppi(port: u16) -> bool {
    port & 0x0800 == 0
}

/// The disc interface: its motor latch or its controller.
pub fn disc(port: u16) -> bool {
    port & 0x0480 == 0
}

/// The three ports of the disc interface, told apart by A8 and A0.
#[derive(Clone, Copy, PartialEq)]
pub enum DiscPort {
    Motor,
    Status,
    Data,
}

pub fn disc_port(port: u16) -> DiscPort {
    match port & 0x0101 {
        0x0100 => DiscPort::Status,
        0x0101 => DiscPort::Data,
        _ => DiscPort::Motor,
    }
}

/// The four ports of the CRTC, told apart by A9 and A8.
#[derive(Clone, Copy, PartialEq)]
pub enum CrtcPort {
    Select,
    Write,
    Status,
    Read,
}

pub fn crtc_port(port: u16) -> CrtcPort {
    use CrtcPort::*;
    [Select, Write, Status, Read][usize::from(port >> 8 & 3)]
}

/// The PPI's port is chosen by the same two lines.
pub fn ppi_port(port: u16) -> PpiPort {
    use PpiPort::*;
    [A, B, C, Control][usize::from(port >> 8 & 3)]
}
