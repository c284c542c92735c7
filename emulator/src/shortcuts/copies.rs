//! Block copies: LDIR, LDDR, and unrolled runs of LDI or LDD.

use cpc464_spec::Micros;
use iz80::Reg16;

use crate::board::Board;
use crate::run::Traps;
use crate::z80::{Bus, Core, Entry, Kind};

/// The bit of the opcode that makes a block instruction go down through memory.
const DOWNWARDS: u8 = 0x08;

impl Board {
    /// Makes the passes of the copy at PC that are sure to be followed by another like them.
    #[inline(never)]
    pub fn copy_in_bulk(&mut self, core: &mut Core, entry: &Entry, traps: &impl Traps) {
        let repeats = entry.kind == Kind::CopyRepeat;
        let opcode_at = |board: &Self, pc: u16| [board.code(pc), board.code(pc.wrapping_add(1))];
        let (mut pc, opcode) = (core.pc(), opcode_at(self, core.pc()));
        let step = if opcode[1] & DOWNWARDS == 0 { 1 } else { u16::MAX };
        let (mut from, mut to) = (core.get(Reg16::HL), core.get(Reg16::DE));
        let (count, pass) = (core.get(Reg16::BC), Micros((entry.us + entry.extra).into()));
        let most = if repeats { count.wrapping_sub(1) } else { u16::MAX };

        let (mut now, mut passes) = (self.now, 0);
        while passes < most && now + pass < self.scratch.deadline {
            let next = if repeats { pc } else { pc.wrapping_add(2) };
            let overwrites_next = to.wrapping_sub(next) < 2;
            if overwrites_next || traps.at(next) || !repeats && opcode_at(self, next) != opcode {
                break;
            }
            self.write(now + Micros(entry.us.into()), to, self.memory.read(from));
            (from, to) = (from.wrapping_add(step), to.wrapping_add(step));
            (pc, now, passes) = (next, now + pass, passes + 1);
        }

        self.now = now;
        core.refresh(u64::from(passes) * u64::from(entry.fetches));
        core.set_pc(pc);
        core.set(Reg16::HL, from);
        core.set(Reg16::DE, to);
        core.set(Reg16::BC, count.wrapping_sub(passes));
    }
}
