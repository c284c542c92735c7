//! The uPD765's commands, from their bytes.

use cpc464_media::disc::SectorId;
use cpc464_spec::Micros;
use serde::{Deserialize, Serialize};

use super::Drive;

/// A command whose bytes have all come.
pub enum Command {
    Specify(Timing),
    SenseDrive(Select),
    Recalibrate(Select),
    Seek(Select, u8),
    SenseInterrupt,
    /// One that waits on the disc.
    Execute(Request),
    Invalid,
}

/// The second byte of most commands: a head and a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Select(pub u8);

impl Select {
    pub const HEAD: u8 = 0x04;

    pub fn bits(self) -> u8 {
        self.0 & 7
    }

    pub fn unit(self) -> usize {
        usize::from(self.0 & 3)
    }

    pub fn head(self) -> u8 {
        u8::from(self.0 & Self::HEAD != 0)
    }

    /// Only one of the two unit lines is wired, so units 2 and 3 are drives A and B again.
    pub fn drive(self) -> Drive {
        if self.0 & 1 == 0 { Drive::A } else { Drive::B }
    }
}

/// The two parameters of Specify. At the CPC's 4 MHz, each time is twice the data sheet's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing([u8; 2]);

impl Default for Timing {
    /// What AMSDOS sends. A snapshot does not hold it, and its program will not send it again.
    fn default() -> Self {
        Self([0xA1, 0x03])
    }
}

impl Timing {
    pub fn step(self) -> Micros {
        Micros::millis(2) * (16 - u64::from(self.0[0] >> 4))
    }

    pub fn head_unload(self) -> Micros {
        Micros::millis(32) * u64::from(self.0[0] & 0x0F)
    }

    pub fn head_load(self) -> Micros {
        Micros::millis(4) * u64::from(self.0[1] >> 1)
    }

    /// Whether bytes are offered to a DMA controller, which the CPC lacks, and so always overrun.
    pub fn uses_dma(self) -> bool {
        self.0[1] & 1 == 0
    }
}

/// What a command with an execution phase does. `deleted` is the kind of data mark that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Read { deleted: bool },
    Write { deleted: bool },
    Scan(Scan),
    ReadTrack,
    ReadId,
    Format { size_code: u8, sectors: u8, gap: u8, filler: u8 },
}

/// What a scan looks for: a sector that compares so with the CPU's bytes, at the first that
/// differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scan {
    Equal,
    LowOrEqual,
    HighOrEqual,
}

/// A command with an execution phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub operation: Operation,
    pub select: Select,
    /// Whether to go on to head 1 after the last sector of head 0.
    pub multi_track: bool,
    pub mfm: bool,
    /// Whether to pass over sectors with the other kind of data mark.
    pub skip: bool,
    /// The sector that is wanted next, and at the end the one reported.
    pub id: SectorId,
    /// EOT: the last sector's number.
    pub last: u8,
    /// DTL: the bytes to move when the size code is 0. For a scan, the step between sectors.
    pub length: u8,
}

impl Command {
    /// The command that `bytes` make, once they are all there.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (&code, parameters) = bytes.split_first()?;
        let request = |operation, select, id: [u8; 4], last, length| {
            Some(Self::Execute(Request {
                operation,
                select: Select(select),
                multi_track: code & 0x80 != 0,
                mfm: code & 0x40 != 0,
                skip: code & 0x20 != 0,
                id: id.into(),
                last,
                length,
            }))
        };
        let transfer = |operation| {
            let &[select, c, h, r, n, last, _gap, length] = parameters.first_chunk()?;
            request(operation, select, [c, h, r, n], last, length)
        };
        let select = parameters.first().map(|&byte| Select(byte));
        match code & 0x1F {
            0x02 => transfer(Operation::ReadTrack),
            0x03 => Some(Self::Specify(Timing(*parameters.first_chunk()?))),
            0x04 => select.map(Self::SenseDrive),
            0x05 => transfer(Operation::Write { deleted: false }),
            0x06 => transfer(Operation::Read { deleted: false }),
            0x07 => select.map(Self::Recalibrate),
            0x08 => Some(Self::SenseInterrupt),
            0x09 => transfer(Operation::Write { deleted: true }),
            0x0A => request(Operation::ReadId, select?.0, [0; 4], 0, 0),
            0x0C => transfer(Operation::Read { deleted: true }),
            0x0D => {
                let &[select, size_code, sectors, gap, filler] = parameters.first_chunk()?;
                request(Operation::Format { size_code, sectors, gap, filler }, select, [0; 4], 0, 0)
            }
            0x0F => Some(Self::Seek(select?, *parameters.get(1)?)),
            0x11 => transfer(Operation::Scan(Scan::Equal)),
            0x19 => transfer(Operation::Scan(Scan::LowOrEqual)),
            0x1D => transfer(Operation::Scan(Scan::HighOrEqual)),
            _ => Some(Self::Invalid),
        }
    }
}
