//! Ways to reach the state that stepping would, sooner. None knows any particular program.
//!
//! Each leaves a pass of what it skips to iz80, which so still produces every flag.

mod blocks;
mod counters;
mod loops;
mod padding;
mod patience;
mod ports;
mod recurrence;
#[cfg(test)]
mod tests;
mod watch;

pub(crate) use self::patience::Patience;
use crate::board::Board;
use crate::traps::Traps;
use crate::z80::{Core, Entry, Kind};

impl Board {
    /// Runs the instruction at PC, whose row is `entry`, and any run of its like that follows.
    ///
    /// Each common kind has an arm of its own, so that one jump of the host's reaches its code.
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

    /// Watches the CPU run on for a while and, if it is only waiting, skips the turns to come.
    #[inline(never)]
    pub fn look_for_loop(&mut self, core: &mut Core, traps: &impl Traps) {
        let mut loop_ends = self.skip_short_loop(core, traps);
        if loop_ends.is_none()
            && self.scratch.patience.allows_long_look(self.now)
            && !self.must_stop(core, traps)
        {
            loop_ends = self.skip_recurrence(core, traps);
            self.scratch.patience.took_long_look(self.now, loop_ends.is_some());
        }
        self.scratch.patience.took_look(self.now, loop_ends);
    }
}
