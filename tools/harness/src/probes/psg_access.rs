//! Following an access to the PSG, which takes several writes to the PPI.

use cpc464::{Finding, Output, PsgFunction, Step};
use cpc464_spec::Addr;
use cpc464_spec::port::PpiPort;

use super::steps;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PsgAccess {
    function: PsgFunction,
    /// Whether port A has been loaded for an access that is not yet over.
    begun: bool,
    /// Where an interrupt during that access put its return address.
    interrupted: Option<Addr>,
    /// Whether the select under way began before a register number was on port A.
    selects_early: bool,
}

impl Default for PsgAccess {
    fn default() -> Self {
        Self { function: PsgFunction::Idle, begun: false, interrupted: None, selects_early: false }
    }
}

impl PsgAccess {
    /// Notes an interrupt that has just been taken.
    pub fn interrupt(&mut self, step: &Step) {
        self.interrupted = self.begun.then_some(step.sp);
    }

    /// Follows a write to a port, and returns whether it is a handler's, breaking into an access.
    pub fn interleaves(&mut self, step: &Step, output: Output) -> bool {
        let before = std::mem::replace(&mut self.function, output.psg);
        if self.function != before {
            self.selects_early = self.function == PsgFunction::Select && !self.begun;
        }
        if self.function == PsgFunction::Write
            || before == PsgFunction::Read && self.function != before
        {
            (self.begun, self.interrupted) = (false, None);
        } else if steps::is_ppi(output.port, PpiPort::A) {
            self.begun = true;
            let in_handler = |slot: Addr| (step.sp - slot.0).0.cast_signed() <= 0 && !step.iff1;
            return self.interrupted.take().is_some_and(in_handler);
        }
        false
    }

    /// Whether `finding` is part of a sound idiom. Music players save two writes a register by
    /// going from write straight to select, and only then putting the number on port A. That relies
    /// on the PSG following its pins, which is what the real one does.
    pub fn excuses(&self, finding: Finding) -> bool {
        use Finding::{PsgDataChangedWhileActive, PsgNotIdleBetweenFunctions};
        self.selects_early
            && matches!(finding, PsgDataChangedWhileActive | PsgNotIdleBetweenFunctions)
    }
}
