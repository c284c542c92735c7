//! Loops that only poll and count.
//!
//! Now and then the CPU is watched until it comes back to where it was. If that turn changed no
//! memory and wrote no port, each further turn will do the same until an input changes, so the
//! clock can jump to then. If it changed registers, [`super::counters`] decides how far.

use cpc464_isa::{Mnemonic, Opcode, Operand};
use cpc464_spec::Micros;
use iz80::{Machine, Reg16};

use super::counters::{self, Step};
use crate::board::Board;
use crate::run::Traps;
use crate::z80::{Bus, Core, Kind};

/// The most instructions in a turn.
const LONGEST_TURN: usize = 24;
/// The wait before looking again doubles with each failure, between these.
const SHORTEST_WAIT: Micros = Micros(32);
const LONGEST_WAIT: Micros = Micros(2048);
/// A skip that saves fewer turns than this was not worth the look.
const WORTHWHILE_TURNS: u64 = 2;

/// When to look for a loop next. It affects only speed.
#[derive(Clone, Default)]
pub(crate) struct Patience {
    /// When to look in any case.
    pub next_look: Micros,
    /// From when a read of a status port is reason to look at once.
    pub next_hint: Micros,
    wait: Micros,
    /// Looks in a row that found nothing.
    failures: u32,
    turn: Vec<Step>,
}

/// The board, watched for anything that would make the next turn differ.
struct Watched<'a> {
    board: &'a mut Board,
    /// Every port read so far gives the same until this time.
    steady_until: Micros,
    wrote: bool,
}

impl Machine for Watched<'_> {
    fn peek(&mut self, address: u16) -> u8 {
        self.board.peek(address)
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.wrote = true;
        if self.board.memory.ram()[self.board.memory.target(address)] != value {
            self.steady_until = Micros::ZERO;
        }
        self.board.poke(address, value);
    }

    fn port_in(&mut self, port: u16) -> u8 {
        self.steady_until = self.steady_until.min(self.board.port_steady_until(port));
        self.board.port_in(port)
    }

    fn port_out(&mut self, port: u16, value: u8) {
        self.steady_until = Micros::ZERO;
        self.board.port_out(port, value);
    }
}

impl Bus for Watched<'_> {
    fn code(&self, address: u16) -> u8 {
        self.board.code(address)
    }

    fn spend(&mut self, us: u8) {
        self.board.spend(us);
    }

    fn expect_port(&mut self, pc: u16, after: u8) {
        self.board.expect_port(pc, after);
    }
}

impl Board {
    /// Runs on for up to one turn of a loop and, if it is one that can be, skips the turns to come.
    #[inline(never)]
    pub fn look_for_loop(&mut self, core: &mut Core, traps: &impl Traps) {
        let mut turn = std::mem::take(&mut self.scratch.patience.turn);
        turn.clear();
        let loop_ends = self.skip_turns(core, &mut turn, traps);

        let patience = &mut self.scratch.patience;
        patience.turn = turn;
        if let Some(end) = loop_ends {
            (patience.failures, patience.wait) = (0, SHORTEST_WAIT);
            (patience.next_hint, patience.next_look) = (end, end + SHORTEST_WAIT * 4);
        } else {
            patience.failures = patience.failures.saturating_add(1);
            patience.wait = (patience.wait * 2).clamp(SHORTEST_WAIT, LONGEST_WAIT);
            // One failure is usually a loop that was just ending, so the next may start at once.
            let calm = if patience.failures > 1 { patience.wait } else { Micros::ZERO };
            patience.next_hint = self.now + Micros(calm.0 / 8);
            patience.next_look = self.now + patience.wait;
        }
    }

    /// If it skipped enough to matter, returns when the loop will have seen its reason to end.
    fn skip_turns(
        &mut self,
        core: &mut Core,
        turn: &mut Vec<Step>,
        traps: &impl Traps,
    ) -> Option<Micros> {
        let (start, head) = (self.now, (core.pc(), core.get(Reg16::SP)));
        let first_fetch = core.fetches();
        let steady_until = self.scratch.deadline;
        let mut watched = Watched { board: self, steady_until, wrote: false };
        while turn.is_empty() || (core.pc(), core.get(Reg16::SP)) != head {
            let pc = core.pc();
            let bytes = [0, 1, 2, 3].map(|offset| watched.code(pc.wrapping_add(offset)));
            let (opcode, entry) = (Opcode::decode(bytes), core.decode(&watched));
            if turn.len() == LONGEST_TURN || !is_repeatable(entry.kind, opcode) {
                return None;
            }
            turn.push(Step { opcode, bytes, registers: core.main_registers() });
            core.execute(entry, &mut watched);
            let limit = watched.steady_until.min(watched.board.scratch.deadline);
            if watched.board.now >= limit || traps.at(core.pc()) {
                return None;
            }
        }

        let Watched { steady_until, wrote, .. } = watched;
        let (period, fetches) = (self.now - start, core.fetches().wrapping_sub(first_fetch));
        let (before, mut after) = (turn[0].registers, core.main_registers());
        let mut turns = (steady_until - self.now).0 / period.0;
        let mut skipped = turns;
        if after != before {
            turns = turns.min(if wrote { 0 } else { counters::like_turns(turn, &after) });
            // Registers other than the counters are stale until one more turn has really run.
            skipped = turns.saturating_sub(1);
            counters::advance(&before, &mut after, skipped);
            core.set_main_registers(after);
        }
        let end = self.now + period * (turns + 1);
        self.now += period * skipped;
        core.refresh(skipped * u64::from(fetches));
        (skipped >= WORTHWHILE_TURNS).then_some(end + Micros(1))
    }
}

/// Whether all that an instruction uses and changes is in view: the main registers and the bus.
fn is_repeatable(kind: Kind, opcode: Opcode) -> bool {
    use Kind::*;
    matches!(kind, Plain | Wait | Conditional | Djnz | Port | IndexedBits) && {
        let form = counters::form(opcode);
        form.mnemonic != Mnemonic::Exx && !form.operands().contains(&Operand::ShadowAf)
    }
}
