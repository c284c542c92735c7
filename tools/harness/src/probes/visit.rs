//! Following the CPU into and out of one routine.

use cpc464::{Cpc, Event, EventKind};
use cpc464_isa::Flow;

use super::calls::ReturnAddress;
use crate::{Site, inspect};

/// The most return addresses that are followed for one visit.
const MAX_NESTED: usize = 16;

/// Whether the CPU is inside one routine, however it got there: by a call, a jump or a fall.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    routine: Site,
    /// The routine's return address, while the CPU is inside it. A routine may lift that off the
    /// stack to reach its arguments; the return addresses of the calls and interrupts that come
    /// then are kept after it, since their returns look just like its own.
    returns: Vec<ReturnAddress>,
}

/// A crossing of a routine's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Crossing {
    /// This comes twice running if the routine is called again and has not returned.
    In,
    Out,
}

impl Visit {
    pub fn new(routine: Site) -> Self {
        Self { routine, returns: Vec::new() }
    }

    /// Starts a visit if the CPU is at the routine's first instruction, and says whether it is.
    pub fn arrives(&mut self, cpc: &Cpc) -> bool {
        let arrives = cpc.pc() == self.routine.address && Site::of(cpc, cpc.pc()) == self.routine;
        if arrives {
            self.returns = vec![ReturnAddress::on_top(cpc)];
        }
        arrives
    }

    pub fn follow(&mut self, cpc: &Cpc, event: &Event) -> Option<Crossing> {
        let is_interrupt = match event.kind {
            EventKind::Interrupt { .. } => true,
            EventKind::Instruction { .. } => false,
            _ => return None,
        };
        let Some(innermost) = self.returns.last() else {
            return self.arrives(cpc).then_some(Crossing::In);
        };
        if !is_interrupt && innermost.is_taken_by(cpc, event) {
            self.returns.pop();
            return self.returns.is_empty().then_some(Crossing::Out);
        }
        if innermost.is_lifted(cpc.sp() + 2) && (is_interrupt || has_called(cpc, event)) {
            if self.arrives(cpc) {
                return Some(Crossing::In);
            }
            if self.returns.len() < MAX_NESTED {
                self.returns.push(ReturnAddress::on_top(cpc));
            }
        }
        None
    }
}

fn has_called(cpc: &Cpc, event: &Event) -> bool {
    let instruction = inspect::instruction(cpc, event.pc);
    instruction.form().flow() == Flow::Call && cpc.pc() != instruction.next()
}
