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
    /// Passes all but the last of a run of instructions like the one at PC, whose row is `entry`.
    #[inline(always)]
    pub fn skip_repeats(&mut self, core: &mut Core, entry: &Entry, traps: &impl Traps) {
        match entry.kind {
            Kind::Nop => self.skip_nops(core, traps),
            Kind::Djnz => self.skip_countdown(core, entry, traps),
            Kind::CopyOnce | Kind::CopyRepeat => self.copy_in_bulk(core, entry, traps),
            Kind::BlockOut => self.output_in_bulk(core, entry, traps),
            _ => {}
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
