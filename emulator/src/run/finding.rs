//! Things that programs get away with in some emulators, or on some CPCs, and not on others.

use std::fmt;

use cpc464_spec::port::{CrtcPort, Device, PpiPort};
use cpc464_spec::ppi::SET_DIRECTIONS;
use cpc464_spec::psg::{MIXER, PORT_IS_OUTPUT};

use crate::ppi::{Ppi, PsgFunction};
use crate::video::crtc::*;

/// Something that a program did which cannot be relied on to work on every real machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Finding {
    /// Port A changed while the PSG was still taking it in.
    PsgDataChangedWhileActive,
    /// The PSG went from select or write to another function without being idle in between.
    PsgNotIdleBetweenFunctions,
    /// The PPI's directions were set while the PSG was taking in port A.
    PpiControlWhilePsgActive,
    /// Port A was read while it was an output.
    PortAReadAsOutput,
    /// Port A was read while the PSG was not driving it.
    PortAReadWithoutPsg,
    /// The mixer made the keyboard's port an output.
    MixerDrivesKeyboardPort,
    /// A PSG register from 16 up was written.
    NoSuchPsgRegister(u8),
    /// A port selected more than one chip.
    SeveralChipsSelected(u16),
    /// A port that only takes writes was read.
    WriteOnlyPortRead(u16),
    /// The CRTC was read.
    CrtcRead,
    /// R12 or R13 changed in row 0 or on the last line.
    StartAddressAtFrameEdge,
    /// R4, R5 or R9 changed on the last line.
    LimitChangedOnLastLine(u8),
    /// R4 or R9 was set below its counter.
    LimitBelowCounter(u8),
    /// R6 or R7 was set to the present row.
    SetToPresentRow(u8),
    /// HSYNC was set to touch the start or the end of the line.
    HsyncAtLineEdge,
    /// A CRTC register was given a value that each type treats differently.
    TypeDependentValue {
        /// The register.
        register: u8,
        /// What it was given.
        value: u8,
    },
    /// A frame had another number of lines than 312.
    UnstableFrame {
        /// How many it had.
        lines: u16,
    },
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Finding::*;
        match *self {
            PsgDataChangedWhileActive => f.write_str(
                "port A changed while the PSG was still selecting or writing, so it takes the new \
                 byte too; send 0 to &F6xx first",
            ),
            PsgNotIdleBetweenFunctions => f.write_str(
                "the PSG went straight from one function to another; send 0 to &F6xx in between",
            ),
            PpiControlWhilePsgActive => f.write_str(
                "the PPI's directions were set while the PSG was selecting or writing, which fails \
                 on a Plus; send 0 to &F6xx first",
            ),
            PortAReadAsOutput => f.write_str(
                "port A was read while an output, which gives its latch; send &92 to &F7xx first",
            ),
            PortAReadWithoutPsg => f.write_str(
                "port A was read while the PSG was not driving it; send &40 + line to &F6xx first",
            ),
            MixerDrivesKeyboardPort => {
                f.write_str("bit 6 of the PSG's mixer is set, which makes keys read as pressed")
            }
            NoSuchPsgRegister(number) => {
                write!(f, "PSG register {number} was written; numbers from 16 up do not wrap")
            }
            SeveralChipsSelected(port) => write!(f, "port &{port:04X} selects more than one chip"),
            WriteOnlyPortRead(port) => {
                write!(f, "port &{port:04X} was read, which may write its chip instead")
            }
            CrtcRead => f.write_str("the CRTC was read, and each type answers differently"),
            StartAddressAtFrameEdge => f.write_str(
                "R12 or R13 changed in row 0 or on the last line, where each CRTC type takes it at \
                 another time",
            ),
            LimitChangedOnLastLine(register) => write!(
                f,
                "R{register} changed on the frame's last line, which only some CRTC types heed"
            ),
            LimitBelowCounter(register) => {
                write!(f, "R{register} was set below its counter, which now runs to its maximum")
            }
            SetToPresentRow(register) => {
                write!(
                    f,
                    "R{register} was set to the present row, which CRTC types treat differently"
                )
            }
            HsyncAtLineEdge => f.write_str(
                "HSYNC touches the edge of the line, so CRTC type 2 loses VSYNC or shows only \
                 border; keep R2 above 0 and R2 + width at most R0",
            ),
            TypeDependentValue { register, value } => {
                write!(f, "R{register} was set to {value}, which each CRTC type treats differently")
            }
            UnstableFrame { lines } => {
                write!(f, "a frame had {lines} lines, not 312, so a monitor may jump or roll")
            }
        }
    }
}

pub(crate) fn port_access(ppi: &Ppi, port: u16, write: bool) -> Option<Finding> {
    let selects = |device: Device| device.is_selected_by(port);
    let chips = [Device::GateArray, Device::Crtc, Device::RomSelect, Device::Ppi, Device::Disc];
    if chips.into_iter().filter(|&chip| selects(chip)).count() > 1 {
        return Some(Finding::SeveralChipsSelected(port));
    }
    let port_a = selects(Device::Ppi) && PpiPort::of(port) == PpiPort::A;
    match CrtcPort::of(port) {
        _ if write => None,
        CrtcPort::Select | CrtcPort::Write if selects(Device::Crtc) => {
            Some(Finding::WriteOnlyPortRead(port))
        }
        _ if selects(Device::Crtc) => Some(Finding::CrtcRead),
        _ if selects(Device::GateArray) => Some(Finding::WriteOnlyPortRead(port)),
        _ if port_a && !ppi.a_is_input() => Some(Finding::PortAReadAsOutput),
        _ if port_a && ppi.psg_function() != PsgFunction::Read => {
            Some(Finding::PortAReadWithoutPsg)
        }
        _ => None,
    }
}

pub(crate) fn ppi_write(before: &Ppi, after: &Ppi, port: PpiPort, value: u8) -> Option<Finding> {
    let (was, is) = (before.psg_function(), after.psg_function());
    match port {
        _ if !was.listens() => None,
        PpiPort::A => (before.a() != after.a()).then_some(Finding::PsgDataChangedWhileActive),
        PpiPort::Control if value & SET_DIRECTIONS != 0 => Some(Finding::PpiControlWhilePsgActive),
        _ => (is != was && is != PsgFunction::Idle).then_some(Finding::PsgNotIdleBetweenFunctions),
    }
}

pub(crate) fn psg_write(register: u8, value: u8) -> Option<Finding> {
    match register {
        MIXER if value & PORT_IS_OUTPUT != 0 => Some(Finding::MixerDrivesKeyboardPort),
        16.. => Some(Finding::NoSuchPsgRegister(register)),
        _ => None,
    }
}

/// Judges a change to the selected register, before it is made.
pub(crate) fn crtc_write(crtc: &Crtc, value: u8) -> Option<Finding> {
    let (number, value) = (crtc.selected(), crtc.kept(value)?);
    let (register, mut r) = (usize::from(number), crtc.registers());
    r[register] = value;
    let hsync_end = u16::from(r[HSYNC_POSITION]) + u16::from(r[SYNC_WIDTHS] & 15);
    let type_dependent = Finding::TypeDependentValue { register: number, value };
    Some(match register {
        START_HIGH | START_LOW if crtc.vcc() == 0 || crtc.at_last_line() => {
            Finding::StartAddressAtFrameEdge
        }
        VERTICAL_TOTAL | VERTICAL_ADJUST | MAXIMUM_RASTER if crtc.at_last_line() => {
            Finding::LimitChangedOnLastLine(number)
        }
        VERTICAL_TOTAL if value < crtc.vcc() => Finding::LimitBelowCounter(number),
        MAXIMUM_RASTER if value < crtc.vlc() => Finding::LimitBelowCounter(number),
        VERTICAL_TOTAL | MAXIMUM_RASTER if r[VERTICAL_TOTAL] | r[MAXIMUM_RASTER] == 0 => {
            type_dependent
        }
        VERTICAL_DISPLAYED if value == 0 => type_dependent,
        VERTICAL_DISPLAYED | VSYNC_POSITION if value == crtc.vcc() => {
            Finding::SetToPresentRow(number)
        }
        SYNC_WIDTHS if value & 15 == 0 => type_dependent,
        HORIZONTAL_TOTAL | HSYNC_POSITION | SYNC_WIDTHS
            if r[HSYNC_POSITION] == 0 || hsync_end > r[HORIZONTAL_TOTAL].into() =>
        {
            Finding::HsyncAtLineEdge
        }
        HORIZONTAL_DISPLAYED if value > r[HORIZONTAL_TOTAL] => type_dependent,
        INTERLACE_AND_SKEW if value != 0 => type_dependent,
        _ => return None,
    })
}
