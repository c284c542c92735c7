//! To and from SNA snapshots, which other emulators share but which hold less than a whole state.

use cpc464_media::snapshot::{self, Model, Snapshot};
use cpc464_spec::Addr;
use cpc464_spec::gate_array::{LOWER_ROM_OFF, RESET_INTERRUPT, UPPER_ROM_OFF};

use crate::disc::Drive;
use crate::z80::Z80;
use crate::{Config, Cpc, Paging, Ppi, RamSize, Registers};

const DRIVES: [Drive; 2] = [Drive::A, Drive::B];

impl Cpc {
    /// A new machine with a snapshot loaded. [`Config::suiting`] gives it the snapshot's CRTC.
    pub fn from_snapshot(config: &Config, snapshot: &Snapshot) -> Self {
        let mut cpc = Self::new(config);
        cpc.load_snapshot(snapshot);
        cpc
    }

    /// Takes up a snapshot's registers and RAM, and fits 128K if it needs that.
    ///
    /// ROMs, media, the CRTC's type and the clock stay. RAM past 128K is left out.
    pub fn load_snapshot(&mut self, snapshot: &Snapshot) {
        let (now, board) = (self.board.now, &mut self.board);
        self.cpu = Z80::new(Registers { im: snapshot.cpu.im.min(2), ..snapshot.cpu });
        board.memory.grow(RamSize::holding(snapshot.ram.len()));
        board.memory.ram_mut().iter_mut().zip(&snapshot.ram).for_each(|(to, from)| *to = *from);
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

    /// The machine as a snapshot. To lose nothing, clone it or use [`Cpc::save_state`].
    pub fn snapshot(&self) -> Snapshot {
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
            model: Model::Cpc464,
            disc_motor: self.board.disc.motor(),
            cylinders: [a, b, 0, 0],
            ram: self.ram().to_vec(),
        }
    }
}
