//! The SNA format: a 256-byte header, RAM, and from version 3 named chunks.

use super::{Crtc, CrtcCounters, GateArray, Model, Ppi, Psg, Registers, Snapshot};
use crate::Error;
use crate::medium::{check_size, wrong_format};
use crate::reader::{Reader, put, word_at};

const SIGNATURE: &[u8] = b"MV - SNA";
const HEADER_BYTES: usize = 0x100;
const VERSION: usize = 0x10;
const RAM_SIZE: usize = 0x6B;
/// By their number in the header; every higher number is a Plus too.
const MODELS: [Model; 5] =
    [Model::Cpc464, Model::Cpc664, Model::Cpc6128, Model::Unknown, Model::Plus];
const RUN_MARK: u8 = 0xE5;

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
        check_size(bytes.len())?;
        let mut rest = Reader(bytes);
        let header = rest.take(HEADER_BYTES).ok_or(Error::Truncated("its header".into()))?;
        let version = header[VERSION];
        // Fields that the version lacks may hold anything, so they are read as zero.
        let mut h = [0; HEADER_BYTES];
        put(&mut h, 0, if version >= 3 { header } else { &header[..0x75] });

        let mut cpu = Registers {
            r: h[0x19],
            i: h[0x1A],
            iff1: h[0x1B] & 1 != 0,
            iff2: h[0x1C] & 1 != 0,
            im: (h[0x25] & 3).min(2),
            ..Registers::default()
        };
        for (offset, pair) in pairs(&mut cpu) {
            *pair = word_at(&h, offset);
        }
        let counters = CrtcCounters {
            column: h[0xA9],
            row: h[0xAB],
            raster: h[0xAC],
            adjust: h[0xAD],
            hsync_width: h[0xAE],
            vsync_width: h[0xAF],
            in_vsync: h[0xB0] & 0x01 != 0,
            in_hsync: h[0xB0] & 0x02 != 0,
            in_adjust: h[0xB0] & 0x80 != 0,
        };
        Ok(Self {
            cpu,
            gate_array: GateArray {
                pen: h[0x2E] & 0x1F,
                inks: std::array::from_fn(|pen| h[0x2F + pen] & 0x1F),
                rmr: h[0x40] & 0x1F,
                vsync_delay: h[0xB2].min(2),
                line_counter: h[0xB3] & 0x3F,
                interrupt_pending: h[0xB4] != 0,
            },
            ram_config: h[0x41] & 0x3F,
            upper_rom: h[0x55],
            crtc: Crtc {
                selected: h[0x42],
                registers: std::array::from_fn(|register| h[0x43 + register]),
                kind: (version >= 3).then_some(h[0xA4]),
                counters: (version >= 3).then_some(counters),
            },
            ppi: Ppi { a: h[0x56], b: h[0x57], c: h[0x58], control: h[0x59] },
            psg: Psg {
                selected: h[0x5A],
                registers: std::array::from_fn(|register| h[0x5B + register]),
            },
            model: if version >= 2 { MODELS[usize::from(h[0x6D]).min(4)] } else { Model::Unknown },
            disc_motor: h[0x9C] != 0,
            cylinders: std::array::from_fn(|drive| h[0x9D + drive]),
            ram: read_ram(header, rest)?,
        })
    }

    /// An uncompressed SNA file of version 3.
    pub fn write(&self) -> Vec<u8> {
        let Self { mut cpu, gate_array, crtc, ppi, psg, .. } = *self;
        let counters = crtc.counters.unwrap_or_default();
        let mut h = [0; HEADER_BYTES];
        put(&mut h, 0, SIGNATURE);
        h[VERSION] = 3;
        for (offset, pair) in pairs(&mut cpu) {
            put(&mut h, offset, pair.to_le_bytes());
        }
        put(&mut h, 0x19, [cpu.r, cpu.i, cpu.iff1.into(), cpu.iff2.into()]);
        h[0x25] = cpu.im;
        h[0x2E] = gate_array.pen;
        put(&mut h, 0x2F, gate_array.inks);
        put(&mut h, 0x40, [0x80 | gate_array.rmr, self.ram_config, crtc.selected]);
        put(&mut h, 0x43, crtc.registers);
        put(&mut h, 0x55, [self.upper_rom, ppi.a, ppi.b, ppi.c, ppi.control, psg.selected]);
        put(&mut h, 0x5B, psg.registers);
        put(&mut h, RAM_SIZE, ((self.ram.len() / 1024) as u16).to_le_bytes());
        h[0x6D] = MODELS.iter().take_while(|&&model| model != self.model).count() as u8;
        h[0x9C] = self.disc_motor.into();
        put(&mut h, 0x9D, self.cylinders);
        h[0xA4] = crtc.kind.unwrap_or(0);
        h[0xA9] = counters.column;
        put(&mut h, 0xAB, [counters.row, counters.raster, counters.adjust]);
        put(&mut h, 0xAE, [counters.hsync_width, counters.vsync_width]);
        h[0xB0] = u8::from(counters.in_vsync)
            | u8::from(counters.in_hsync) << 1
            | u8::from(counters.in_adjust) << 7;
        put(&mut h, 0xB2, [gate_array.vsync_delay, gate_array.line_counter]);
        h[0xB4] = gate_array.interrupt_pending.into();
        [&h, self.ram.as_slice()].concat()
    }
}

/// The plain dump that the header counts, overlaid with any `MEM0` to `MEM8` chunks.
fn read_ram(header: &[u8], mut rest: Reader) -> Result<Vec<u8>, Error> {
    let size = usize::from(word_at(header, RAM_SIZE)) * 1024;
    let mut ram = rest.take(size).ok_or(Error::Truncated("its RAM".into()))?.to_vec();
    ram.resize(size.next_multiple_of(Snapshot::BANK), 0);

    while let Some(name) = rest.take(4).filter(|_| header[VERSION] >= 3) {
        let chunk = rest.counted(4);
        if let [b'M', b'E', b'M', digit @ b'0'..=b'8'] = *name {
            let chunk = chunk.ok_or(Error::Truncated("its RAM".into()))?;
            let start = usize::from(digit - b'0') * Snapshot::BANK;
            ram.resize(ram.len().max(start + Snapshot::BANK), 0);
            expand(chunk, &mut ram[start..][..Snapshot::BANK])
                .ok_or(Error::Damaged("its compressed RAM does not unpack to 64K".into()))?;
        } else if chunk.is_none() {
            break;
        }
    }
    if ram.is_empty() {
        return Err(Error::Damaged("it holds no RAM".into()));
    }
    Ok(ram)
}

/// Undoes the run-length coding of a chunk. Assemblers leave out the zeros at a bank's end.
fn expand(chunk: &[u8], mut bank: &mut [u8]) -> Option<()> {
    if chunk.len() == bank.len() {
        bank.copy_from_slice(chunk);
        return Some(());
    }
    let mut chunk = Reader(chunk);
    while let Some(byte) = chunk.byte() {
        let (count, value) = match byte {
            RUN_MARK => match chunk.byte()? {
                0 => (1, RUN_MARK),
                count => (count.into(), chunk.byte()?),
            },
            _ => (1, byte),
        };
        bank.split_off_mut(..count)?.fill(value);
    }
    Some(())
}
