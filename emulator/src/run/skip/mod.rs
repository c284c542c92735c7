//! Skipping: ways to reach the state that stepping would, sooner. None knows any particular
//! program.
//!
//! Each leaves one pass of what it skips to the CPU, which therefore still produces every flag.

mod backoff;
mod blocks;
mod counters;
mod iteration;
mod long_loops;
mod padding;
mod ports;
mod short_loops;
#[cfg(test)]
mod tests;

pub(crate) use self::backoff::Backoff;
use crate::board::Board;
use crate::run::traps::Traps;
use crate::z80::{Core, Entry, Kind};

impl Board {
    /// Runs the instruction at PC, whose row is `entry`, and any repeats of it that follow.
    ///
    /// Each common kind has an arm of its own, so that its code is reached by a single indirect
    /// jump.
    #[inline(always)]
    pub fn execute_with_repeats(&mut self, core: &mut Core, entry: &Entry, traps: &impl Traps) {
        use Kind::*;
        match entry.kind {
            Plain => core.execute_as(Plain, entry, self),
            Conditional => core.execute_as(Conditional, entry, self),
            Port => core.execute_as(Port, entry, self),
            Nop => {
                self.skip_nops(core, traps);
                core.execute_as(Nop, entry, self);
            }
            Djnz => {
                self.skip_countdown(core, entry, traps);
                core.execute_as(Djnz, entry, self);
            }
            Copy => {
                self.copy_in_bulk(core, entry, traps);
                core.execute_as(Copy, entry, self);
            }
            BlockOut => {
                self.output_in_bulk(core, entry, traps);
                core.execute_as(BlockOut, entry, self);
            }
            _ => core.execute(entry, self),
        }
    }

    /// Whether a skip must not pass over the instruction at `pc`.
    #[inline(always)]
    fn must_look_at(&self, pc: u16, traps: &impl Traps) -> bool {
        traps.is_breakpoint(pc) || !self.stays_in_rom_or_ram(pc)
    }

    /// Watches the CPU run on for a while and, if it is only waiting, skips the iterations to come.
    #[inline(never)]
    pub fn look_for_loop(&mut self, core: &mut Core, traps: &impl Traps) {
        let mut loop_ends = self.skip_short_loop(core, traps);
        if loop_ends.is_none()
            && self.scratch.backoff.allows_long_look(self.now)
            && !self.must_stop(core, traps)
        {
            loop_ends = self.skip_long_loop(core, traps);
            self.scratch.backoff.took_long_look(self.now, loop_ends.is_some());
        }
        self.scratch.backoff.took_look(self.now, loop_ends);
    }
}
