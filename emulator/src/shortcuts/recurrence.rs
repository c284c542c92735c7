//! Long loops that put back all that they change, as a wait for a key does.
//!
//! Such a turn calls routines, pages ROMs and drives the PPI, but ends with every register, byte
//! and latch as it found them. So will the next, until an input changes.

use cpc464_spec::Micros;

use super::watch::Watch;
use crate::board::Board;
use crate::traps::Traps;
use crate::z80::{Core, Kind};

/// The most instructions in a turn. A scan of the whole keyboard takes about a hundred.
const LONGEST_TURN: usize = 200;
/// The first turn after an interrupt overwrites what that left on the stack, so it gets a second.
const TRIES: usize = 2;

impl Board {
    /// Runs on for a turn or two, and skips the like ones to come. Returns as [`Watch::skip`].
    pub(super) fn skip_recurrence(
        &mut self,
        core: &mut Core,
        traps: &impl Traps,
    ) -> Option<Micros> {
        for _ in 0..TRIES {
            let (registers, latches) = (core.registers_but_r(), self.latches());
            let mut watch = Watch::start(self, core);
            run_turn(&mut watch, core, traps)?;
            if watch.memory_is_restored()
                && watch.board.latches() == latches
                && core.registers_but_r() == registers
            {
                watch.mind_the_beam();
                let turns = watch.steady_turns();
                return watch.skip(core, turns, turns);
            }
        }
        None
    }
}

/// Runs until PC and the main registers are as they were, unless it is plain that no skip follows.
fn run_turn(watch: &mut Watch<'_>, core: &mut Core, traps: &impl Traps) -> Option<()> {
    let (pc, registers) = (core.pc(), core.main_registers());
    for _ in 0..LONGEST_TURN {
        let entry = core.decode(watch);
        // R is the one register that never recurs.
        if matches!(entry.kind, Kind::ReadSpecial | Kind::WriteRefresh) {
            return None;
        }
        watch.step(core, entry, traps)?;
        if core.pc() == pc && core.main_registers() == registers {
            return Some(());
        }
    }
    None
}
