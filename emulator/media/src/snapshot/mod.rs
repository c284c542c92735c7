//! Snapshots: the state of a machine, as the SNA format holds it.

mod chunks;
mod sna;

use std::collections::BTreeMap;

use cpc464_spec::{Colour, Mode, Registers, crtc, gate_array, ppi, psg};
pub(crate) use sna::is_sna;

use crate::reader::put;
use crate::symbols::Definition;
use crate::{Error, File, Kind};

/// A machine's registers and RAM. It may carry ROMs and symbols, but no media.
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    /// The Z80.
    pub cpu: Registers,
    /// The Gate Array.
    pub gate_array: GateArray,
    /// The RAM configuration, without its command bits.
    pub ram_config: u8,
    /// The selected upper ROM.
    pub upper_rom: u8,
    /// The CRTC.
    pub crtc: Crtc,
    /// The 8255.
    pub ppi: Ppi,
    /// The AY-3-8912.
    pub psg: Psg,
    /// The machine that it was taken on.
    pub model: Model,
    /// Whether the disc motors run.
    pub disc_motor: bool,
    /// Where each drive's head is.
    pub cylinders: [u8; 4],
    /// A whole number of 64K banks, the base RAM first.
    pub ram: Vec<u8>,
    /// The ROMs that it carries, of [`Snapshot::ROM`] bytes each. Most snapshots have none.
    pub roms: BTreeMap<RomSlot, Vec<u8>>,
    /// The symbols that an assembler put in it, in its order.
    pub symbols: Vec<Definition>,
}

/// A place for a ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RomSlot {
    /// The operating system's, at &0000.
    Lower,
    /// One at &C000, by its number: 0 is BASIC and 7 the disc ROM.
    Upper(u8),
}

/// The Gate Array's registers and counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GateArray {
    /// The selected pen; 16 and up is the border.
    pub pen: u8,
    /// Hardware colours, 0 to 31, of the 16 pens and then the border.
    pub inks: [u8; 17],
    /// The mode and ROM register, without its command bits.
    pub rmr: u8,
    /// HSYNCs still to come, after the start of VSYNC, before `line_counter` is reset: 0 to 2.
    pub vsync_delay: u8,
    /// The counter that raises an interrupt at 52.
    pub line_counter: u8,
    /// Whether an interrupt waits for the Z80.
    pub interrupt_pending: bool,
}

/// The CRTC's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crtc {
    /// The selected register.
    pub selected: u8,
    /// R0 to R17.
    pub registers: [u8; 18],
    /// The CRTC type, 0 to 4. Only version 3 gives it.
    pub kind: Option<u8>,
    /// Where the beam is. Only version 3 gives it.
    pub counters: Option<CrtcCounters>,
}

/// The CRTC's counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CrtcCounters {
    /// The character in the line.
    pub column: u8,
    /// The character row.
    pub row: u8,
    /// The line in the row.
    pub raster: u8,
    /// The line in the vertical adjust.
    pub adjust: u8,
    /// Characters of HSYNC so far.
    pub hsync_width: u8,
    /// Lines of VSYNC so far.
    pub vsync_width: u8,
    /// Whether VSYNC is active.
    pub in_vsync: bool,
    /// Whether HSYNC is active.
    pub in_hsync: bool,
    /// Whether the vertical adjust is being counted.
    pub in_adjust: bool,
}

/// The 8255's output latches and control register.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ppi {
    pub a: u8,
    pub b: u8,
    pub c: u8,
    pub control: u8,
}

/// The sound chip's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Psg {
    /// The selected register.
    pub selected: u8,
    /// R0 to R15.
    pub registers: [u8; 16],
}

/// The machine that a snapshot was taken on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// A CPC 464.
    Cpc464,
    /// A CPC 664.
    Cpc664,
    /// A CPC 6128.
    Cpc6128,
    /// The snapshot does not say.
    Unknown,
    /// A CPC Plus or GX4000.
    Plus,
}

impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Cpc464 => "CPC 464",
            Self::Cpc664 => "CPC 664",
            Self::Cpc6128 => "CPC 6128",
            Self::Unknown => "CPC",
            Self::Plus => "CPC Plus",
        })
    }
}

impl Snapshot {
    /// The size of a bank of RAM.
    pub const BANK: usize = 0x1_0000;
    /// The size of a ROM.
    pub const ROM: usize = 0x4000;

    /// The [default](Self::default) machine, about to enter a binary that needs no firmware.
    ///
    /// Unless the program has loaded its own, the interrupt handler only returns.
    pub fn running(program: &File) -> Result<Self, Error> {
        const INTERRUPT: usize = 0x0038;
        const EI_RET: [u8; 2] = [0xFB, 0xC9];
        if program.kind != Kind::Binary {
            return Err(program.unstorable("only a binary runs without firmware"));
        }
        let mut snapshot = Self::default();
        put(&mut snapshot.ram, INTERRUPT, EI_RET);
        let room = snapshot.ram[program.load.index()..].get_mut(..program.data.len());
        room.ok_or_else(|| program.unstorable("it runs past &FFFF"))?
            .copy_from_slice(&program.data);
        snapshot.cpu.pc = program.entry.0;
        Ok(snapshot)
    }
}

impl Default for Snapshot {
    /// A 464 ready for a program that needs no firmware: RAM clear, ROMs and interrupts off, the
    /// stack below the screen, and the standard mode 1 screen and inks.
    fn default() -> Self {
        const INKS: [u8; 17] = [1, 24, 20, 6, 26, 0, 2, 8, 10, 12, 14, 16, 18, 22, 1, 16, 1];
        let inks = INKS.map(|ink| Colour::ALL[usize::from(ink)].hardware());
        let rmr = gate_array::rmr(Mode::One) & !gate_array::RMR;
        let mut psg = Psg::default();
        psg.registers[usize::from(psg::MIXER)] = psg::ALL_OFF;
        Self {
            cpu: Registers { sp: 0xC000, im: 1, ..Registers::default() },
            gate_array: GateArray { inks, rmr, ..GateArray::default() },
            ram_config: 0,
            upper_rom: 0,
            crtc: Crtc { registers: crtc::STANDARD, ..Crtc::default() },
            ppi: Ppi { control: ppi::PORT_A_OUT, ..Ppi::default() },
            psg,
            model: Model::Cpc464,
            disc_motor: false,
            cylinders: [0; 4],
            ram: vec![0; Self::BANK],
            roms: BTreeMap::new(),
            symbols: Vec::new(),
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot")
            .field("model", &self.model)
            .field("cpu", &self.cpu)
            .field("gate_array", &self.gate_array)
            .field("crtc", &self.crtc)
            .field("ppi", &self.ppi)
            .field("psg", &self.psg)
            .finish_non_exhaustive()
    }
}
