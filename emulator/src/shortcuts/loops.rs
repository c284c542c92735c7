//! Short loops that only poll and count.
//!
//! The CPU is watched until it comes back to where it was. If that turn changed no memory and
//! wrote no port, each further turn will do the same until an input changes, so the clock can jump
//! to then. If it changed registers, [`super::counters`] decides how far.

use arrayvec::ArrayVec;
use cpc464_isa::{Mnemonic, Opcode, Operand};
use cpc464_spec::Micros;
use iz80::Reg16;

use super::counters::{self, Step};
use super::watch::Watch;
use crate::board::Board;
use crate::traps::Traps;
use crate::z80::{Bus, Core, Kind};

/// The most instructions in a turn.
const LONGEST_TURN: usize = 24;

impl Board {
    /// Runs on for up to one turn, and skips the like ones to come. Returns as [`Watch::skip`].
    pub(super) fn skip_short_loop(
        &mut self,
        core: &mut Core,
        traps: &impl Traps,
    ) -> Option<Micros> {
        let place = |core: &Core| (core.pc(), core.get(Reg16::SP));
        let (head, before) = (place(core), core.main_registers());
        let mut turn = ArrayVec::<Step, LONGEST_TURN>::new();
        let mut watch = Watch::start(self, core);
        while turn.is_empty() || place(core) != head {
            let bytes = watch.code_at(core.pc());
            let (opcode, entry) = (Opcode::decode(bytes), core.decode(&watch));
            is_repeatable(entry.kind, opcode).then_some(())?;
            turn.try_push(Step { opcode, bytes, registers: core.main_registers() }).ok()?;
            watch.step(core, entry, traps)?;
            (!watch.disturbed).then_some(())?;
        }

        let (mut after, turns) = (core.main_registers(), watch.steady_turns());
        if after == before {
            return watch.skip(core, turns, turns);
        }
        let turns = if watch.wrote { 0 } else { turns.min(counters::like_turns(&turn, &after)) };
        // Registers other than the counters are stale until one more turn has really run.
        let skipped = turns.saturating_sub(1);
        counters::advance(&before, &mut after, skipped);
        core.set_main_registers(after);
        watch.skip(core, skipped, turns)
    }
}

/// Whether all that an instruction uses and changes is in view: the main registers and the bus.
fn is_repeatable(kind: Kind, opcode: Opcode) -> bool {
    use Kind::*;
    matches!(kind, Plain | Nop | Conditional | Djnz | Port | IndexedBits) && {
        let form = counters::form(opcode);
        form.mnemonic != Mnemonic::Exx && !form.operands().contains(&Operand::ShadowAf)
    }
}
