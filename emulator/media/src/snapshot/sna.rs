//! The SNA format: a 256-byte header, RAM, and from version 3 [named chunks](super::chunks).

use cpc464_spec::Registers;
use cpc464_spec::gate_array::RMR;

use super::{Crtc, CrtcCounters, GateArray, Model, Ppi, Psg, Snapshot};
use crate::medium::wrong_format;
use crate::reader::{Reader, put, word_at};
use crate::{Error, limits};

const SIGNATURE: &[u8] = b"MV - SNA";
const HEADER_BYTES: usize = 0x100;
/// By their number in the header; every higher number is a Plus too.
const MODELS: [Model; 5] =
    [Model::Cpc464, Model::Cpc664, Model::Cpc6128, Model::Unknown, Model::Plus];

// The CRTC's flags.
const IN_VSYNC: u8 = 0x01;
const IN_HSYNC: u8 = 0x02;
const IN_ADJUST: u8 = 0x80;

/// Offsets in the header, besides those of the register [`pairs`].
mod at {
    pub const VERSION: usize = 0x10;
    pub const R: usize = 0x19;
    pub const I: usize = 0x1A;
    pub const IFF1: usize = 0x1B;
    pub const IFF2: usize = 0x1C;
    pub const IM: usize = 0x25;
    pub const PEN: usize = 0x2E;
    pub const INKS: usize = 0x2F;
    pub const RMR: usize = 0x40;
    pub const RAM_CONFIG: usize = 0x41;
    pub const CRTC_SELECTED: usize = 0x42;
    pub const CRTC_REGISTERS: usize = 0x43;
    pub const UPPER_ROM: usize = 0x55;
    pub const PPI: usize = 0x56;
    pub const PSG_SELECTED: usize = 0x5A;
    pub const PSG_REGISTERS: usize = 0x5B;
    pub const RAM_KILOBYTES: usize = 0x6B;
    pub const MODEL: usize = 0x6D;
    pub const END_OF_VERSION_2: usize = 0x75;
    pub const DISC_MOTOR: usize = 0x9C;
    pub const CYLINDERS: usize = 0x9D;
    pub const CRTC_KIND: usize = 0xA4;
    pub const COLUMN: usize = 0xA9;
    pub const ROW: usize = 0xAB;
    pub const RASTER: usize = 0xAC;
    pub const ADJUST: usize = 0xAD;
    pub const HSYNC_WIDTH: usize = 0xAE;
    pub const VSYNC_WIDTH: usize = 0xAF;
    pub const CRTC_FLAGS: usize = 0xB0;
    pub const VSYNC_DELAY: usize = 0xB2;
    pub const LINE_COUNTER: usize = 0xB3;
    pub const INTERRUPT_PENDING: usize = 0xB4;
}

pub(crate) fn is_sna(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// The register pairs, each with its offset in the header.
fn pairs(cpu: &mut Registers) -> [(usize, &mut u16); 12] {
    [
        (0x11, &mut cpu.af),
        (0x13, &mut cpu.bc),
        (0x15, &mut cpu.de),
        (0x17, &mut cpu.hl),
        (0x1D, &mut cpu.ix),
        (0x1F, &mut cpu.iy),
        (0x21, &mut cpu.sp),
        (0x23, &mut cpu.pc),
        (0x26, &mut cpu.af_alt),
        (0x28, &mut cpu.bc_alt),
        (0x2A, &mut cpu.de_alt),
        (0x2C, &mut cpu.hl_alt),
    ]
}

impl Snapshot {
    /// Reads an SNA file of version 1, 2 or 3, compressed or not. Unknown chunks are skipped.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if !is_sna(bytes) {
            return Err(wrong_format(bytes, "a CPC snapshot"));
        }
        limits::check_image(bytes)?;
        let mut rest = Reader(bytes);
        let header = rest.take(HEADER_BYTES).ok_or(Error::Truncated("its header".into()))?;
        let version = header[at::VERSION];
        // Fields that the version lacks may hold anything, so they are read as zero.
        let mut h = [0; HEADER_BYTES];
        put(&mut h, 0, if version >= 3 { header } else { &header[..at::END_OF_VERSION_2] });

        let [a, b, c, control] = std::array::from_fn(|port| h[at::PPI + port]);
        let size = usize::from(word_at(header, at::RAM_KILOBYTES)) * 1024;
        let mut ram = rest.take(size).ok_or(Error::Truncated("its RAM".into()))?.to_vec();
        ram.resize(size.next_multiple_of(Self::BANK), 0);
        let mut snapshot = Self {
            cpu: read_cpu(&h),
            gate_array: GateArray {
                pen: h[at::PEN] & 0x1F,
                inks: std::array::from_fn(|pen| h[at::INKS + pen] & 0x1F),
                rmr: h[at::RMR] & 0x1F,
                vsync_delay: h[at::VSYNC_DELAY].min(2),
                line_counter: h[at::LINE_COUNTER] & 0x3F,
                interrupt_pending: h[at::INTERRUPT_PENDING] != 0,
            },
            ram_config: h[at::RAM_CONFIG] & 0x3F,
            upper_rom: h[at::UPPER_ROM],
            crtc: Crtc {
                selected: h[at::CRTC_SELECTED],
                registers: std::array::from_fn(|register| h[at::CRTC_REGISTERS + register]),
                kind: (version >= 3).then_some(h[at::CRTC_KIND]),
                counters: (version >= 3).then(|| read_counters(&h)),
            },
            ppi: Ppi { a, b, c, control },
            psg: Psg {
                selected: h[at::PSG_SELECTED],
                registers: std::array::from_fn(|register| h[at::PSG_REGISTERS + register]),
            },
            model: if version >= 2 {
                MODELS[usize::from(h[at::MODEL]).min(4)]
            } else {
                Model::Unknown
            },
            disc_motor: h[at::DISC_MOTOR] != 0,
            cylinders: std::array::from_fn(|drive| h[at::CYLINDERS + drive]),
            ram,
            roms: Default::default(),
            symbols: Vec::new(),
        };
        if version >= 3 {
            snapshot.read_chunks(rest)?;
        }
        if snapshot.ram.is_empty() {
            return Err(Error::Damaged("it holds no RAM".into()));
        }
        Ok(snapshot)
    }

    /// An uncompressed SNA file of version 3.
    pub fn write(&self) -> Vec<u8> {
        let Self { mut cpu, gate_array, crtc, ppi, psg, .. } = *self;
        let counters = crtc.counters.unwrap_or_default();
        let mut h = [0; HEADER_BYTES];
        put(&mut h, 0, SIGNATURE);
        h[at::VERSION] = 3;
        for (offset, pair) in pairs(&mut cpu) {
            put(&mut h, offset, pair.to_le_bytes());
        }
        put(&mut h, at::INKS, gate_array.inks);
        put(&mut h, at::CRTC_REGISTERS, crtc.registers);
        put(&mut h, at::PPI, [ppi.a, ppi.b, ppi.c, ppi.control]);
        put(&mut h, at::PSG_REGISTERS, psg.registers);
        put(&mut h, at::RAM_KILOBYTES, ((self.ram.len() / 1024) as u16).to_le_bytes());
        put(&mut h, at::CYLINDERS, self.cylinders);
        let flags = (u8::from(counters.in_vsync) * IN_VSYNC)
            | (u8::from(counters.in_hsync) * IN_HSYNC)
            | (u8::from(counters.in_adjust) * IN_ADJUST);
        for (offset, byte) in [
            (at::R, cpu.r),
            (at::I, cpu.i),
            (at::IFF1, cpu.iff1.into()),
            (at::IFF2, cpu.iff2.into()),
            (at::IM, cpu.im),
            (at::PEN, gate_array.pen),
            (at::RMR, RMR | gate_array.rmr),
            (at::RAM_CONFIG, self.ram_config),
            (at::CRTC_SELECTED, crtc.selected),
            (at::UPPER_ROM, self.upper_rom),
            (at::PSG_SELECTED, psg.selected),
            (at::MODEL, MODELS.iter().take_while(|&&model| model != self.model).count() as u8),
            (at::DISC_MOTOR, self.disc_motor.into()),
            (at::CRTC_KIND, crtc.kind.unwrap_or(0)),
            (at::COLUMN, counters.column),
            (at::ROW, counters.row),
            (at::RASTER, counters.raster),
            (at::ADJUST, counters.adjust),
            (at::HSYNC_WIDTH, counters.hsync_width),
            (at::VSYNC_WIDTH, counters.vsync_width),
            (at::CRTC_FLAGS, flags),
            (at::VSYNC_DELAY, gate_array.vsync_delay),
            (at::LINE_COUNTER, gate_array.line_counter),
            (at::INTERRUPT_PENDING, gate_array.interrupt_pending.into()),
        ] {
            h[offset] = byte;
        }
        [&h, self.ram.as_slice(), &self.write_chunks()].concat()
    }
}

fn read_cpu(h: &[u8]) -> Registers {
    let mut cpu = Registers {
        r: h[at::R],
        i: h[at::I],
        iff1: h[at::IFF1] & 1 != 0,
        iff2: h[at::IFF2] & 1 != 0,
        im: (h[at::IM] & 3).min(2),
        ..Registers::default()
    };
    for (offset, pair) in pairs(&mut cpu) {
        *pair = word_at(h, offset);
    }
    cpu
}

fn read_counters(h: &[u8]) -> CrtcCounters {
    CrtcCounters {
        column: h[at::COLUMN],
        row: h[at::ROW],
        raster: h[at::RASTER],
        adjust: h[at::ADJUST],
        hsync_width: h[at::HSYNC_WIDTH],
        vsync_width: h[at::VSYNC_WIDTH],
        in_vsync: h[at::CRTC_FLAGS] & IN_VSYNC != 0,
        in_hsync: h[at::CRTC_FLAGS] & IN_HSYNC != 0,
        in_adjust: h[at::CRTC_FLAGS] & IN_ADJUST != 0,
    }
}
