//! To and from SNA snapshots, which other emulators share but which hold less than a whole state.

use cpc464_media::snapshot::{self, Model, Snapshot};
use cpc464_spec::Addr;
use cpc464_spec::gate_array::{LOWER_ROM_OFF, RESET_INTERRUPT, UPPER_ROM_OFF};

use crate::disc::Drive;
use crate::memory::PAGE;
use crate::z80::Z80;
use crate::{Config, Cpc, Paging, Ppi, RamSize, Registers, RomSlot};

const DRIVES: [Drive; 2] = [Drive::A, Drive::B];

impl Cpc {
    /// A new machine with a snapshot loaded. [`Config::suiting`] gives it the snapshot's CRTC.
    pub fn from_snapshot(config: &Config, snapshot: &Snapshot) -> Self {
        let mut cpc = Self::new(config);
        cpc.load_snapshot(snapshot);
        cpc
    }

    /// Takes up a snapshot's registers and RAM, fits any ROMs that it carries, and fits 128K if it
    /// needs that.
    ///
    /// Other ROMs, media, the CRTC's type and the clock stay. RAM past 128K is left out.
    pub fn load_snapshot(&mut self, snapshot: &Snapshot) {
        let (now, board) = (self.board.now, &mut self.board);
        self.cpu = Z80::new(Registers { im: snapshot.cpu.im.min(2), ..snapshot.cpu });
        board.memory.grow(RamSize::holding(snapshot.ram.len()));
        board.memory.ram_mut().iter_mut().zip(&snapshot.ram).for_each(|(to, from)| *to = *from);
        snapshot.roms.iter().for_each(|(&slot, rom)| board.memory.fit_rom(slot, rom));
        board.memory.page(Paging {
            upper_rom_number: snapshot.upper_rom,
            ram_configuration: snapshot.ram_config,
            ..Paging::AFTER_RESET
        });
        board.missing_bank = None;
        board.video.restore(now, snapshot);
        board.write_rmr(now, snapshot.gate_array.rmr & !RESET_INTERRUPT);
        let ppi = snapshot.ppi;
        board.ppi = Ppi::new([ppi.a, ppi.b, ppi.c], ppi.control);
        board.drive_tape(now);
        board.psg.restore(now, snapshot.psg.selected, snapshot.psg.registers);
        board.disc.reset(now);
        board.disc.set_motor(now, snapshot.disc_motor);
        for (drive, cylinder) in DRIVES.into_iter().zip(snapshot.cylinders) {
            board.disc.set_cylinder(drive, cylinder);
        }
    }

    /// The machine as a snapshot, with no ROMs. To lose nothing, clone it or use
    /// [`Cpc::save_state`].
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_carrying(|_, _| false)
    }

    /// [`Cpc::snapshot`], carrying each of the fitted ROMs for which `carry` is true.
    pub fn snapshot_carrying(&self, mut carry: impl FnMut(RomSlot, &[u8]) -> bool) -> Snapshot {
        let slots = [RomSlot::Lower].into_iter().chain((0..=u8::MAX).map(RomSlot::Upper));
        let fitted = slots.filter_map(|slot| Some((slot, self.rom(slot)?)));
        let carried = fitted.filter(|&(slot, rom)| carry(slot, rom));
        let (paging, ppi, psg) = (self.paging(), self.ppi(), self.psg());
        let mut gate_array = self.gate_array().saved();
        gate_array.rmr |= if paging.lower_rom { 0 } else { LOWER_ROM_OFF };
        gate_array.rmr |= if paging.upper_rom { 0 } else { UPPER_ROM_OFF };
        let [a, b] = DRIVES.map(|drive| self.board.disc.cylinder(drive));
        // The format has no flag for HALT, so the CPU is put back to run it again.
        let Addr(pc) = self.pc() - u16::from(self.halted());
        Snapshot {
            cpu: Registers { pc, ..self.registers() },
            gate_array,
            ram_config: paging.ram_configuration,
            upper_rom: paging.upper_rom_number,
            crtc: self.crtc().saved(),
            ppi: snapshot::Ppi { a: ppi.a(), b: ppi.b(), c: ppi.c(), control: ppi.control() },
            psg: snapshot::Psg { selected: psg.selected(), registers: psg.registers() },
            model: self.model(),
            disc_motor: self.board.disc.motor(),
            cylinders: [a, b, 0, 0],
            ram: self.ram().to_vec(),
            roms: carried.map(|(slot, rom)| (slot, rom.to_vec())).collect(),
            symbols: Vec::new(),
        }
    }

    /// The model whose firmware is fitted, going by the mark and version in BASIC's ROM header.
    /// Other emulators choose their ROMs by it.
    fn model(&self) -> Model {
        match self.firmware()[PAGE + 1..] {
            [1, 1, ..] => Model::Cpc664,
            // The 6128's BASIC is 1.2; 1.3 and 1.4 are its translations and the Plus's.
            [1, 2..=4, ..] => Model::Cpc6128,
            _ => Model::Cpc464,
        }
    }
}
