//! Following calls and returns from outside, in code that may treat its stack freely.

use cpc464::{Cpc, Event, EventKind};
use cpc464_isa::{Flow, Instruction};
use cpc464_spec::{Addr, Micros};

use crate::Site;

/// The most calls that are followed at once. Beyond it the oldest are forgotten.
const MAX_DEPTH: usize = 256;

/// The most bytes that a routine is taken to remove from the stack as it returns.
const MAX_POPPED: u16 = 16;

fn flow(cpc: &Cpc, address: Addr) -> Flow {
    Instruction::read(address, |at| cpc.peek(at)).form().flow()
}

/// Whether the instruction of `event` left a routine whose return address was at `slot`.
fn leaves(cpc: &Cpc, event: &Event, slot: Addr) -> bool {
    (1..=MAX_POPPED).contains(&(cpc.sp() - slot.0).0)
        && cpc.pc() != event.pc + 1
        && matches!(flow(cpc, event.pc), Flow::Return | Flow::JumpIndirect)
}

/// A call or an interrupt that has not yet returned.
#[derive(Clone, Copy, Debug)]
struct Activation {
    is_interrupt: bool,
    return_to: Addr,
    /// Where on the stack the return address is.
    slot: Addr,
    since: Micros,
    /// What the stack's `handled` was when it began.
    handled: Micros,
}

/// The routines that are under way, outermost first. It knows only of calls that it has seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct CallStack {
    active: Vec<Activation>,
    interrupts: usize,
    sp: Addr,
    /// The time spent in handlers that have returned.
    handled: Micros,
}

impl CallStack {
    pub fn new(cpc: &Cpc) -> Self {
        Self { sp: cpc.sp(), ..Self::default() }
    }

    /// How many routines are under way.
    pub fn depth(&self) -> usize {
        self.active.len()
    }

    /// How many interrupt handlers are under way.
    pub fn handlers(&self) -> usize {
        self.interrupts
    }

    /// Whether the instruction that has just run, and is not yet followed, popped a word.
    pub fn pops(&self, cpc: &Cpc) -> bool {
        cpc.sp() == self.sp + 2
    }

    pub fn in_handler(&self) -> bool {
        self.interrupts > 0
    }

    /// Takes one event, and for each routine that it ends, innermost first, gives `ended` the
    /// time that it took, interrupts apart. Returns whether a routine began.
    pub fn follow(&mut self, cpc: &Cpc, event: &Event, ended: impl FnMut(Micros)) -> bool {
        let is_interrupt = match event.kind {
            EventKind::Interrupt { .. } => true,
            EventKind::Instruction { .. } => false,
            _ => return false,
        };
        let (before, sp) = (std::mem::replace(&mut self.sp, cpc.sp()), cpc.sp());
        if is_interrupt || sp == before - 2 && flow(cpc, event.pc) == Flow::Call {
            // A return address that is overwritten was abandoned, unless its routine has only
            // lifted it off for a moment and been interrupted.
            let stale = |it: &Activation| it.slot == sp && (it.is_interrupt || !is_interrupt);
            let depth = self.active.iter().position(stale);
            self.unwind(depth, cpc, ended);
            self.begin(cpc, event, is_interrupt);
            return true;
        }
        let depth = if sp == before + 2 && flow(cpc, event.pc) == Flow::Return {
            let found = self.active.iter().rposition(|it| it.slot == before);
            found.or_else(|| self.innermost_if(|it| it.return_to == cpc.pc()))
        } else {
            self.innermost_if(|it| it.return_to == cpc.pc() && leaves(cpc, event, it.slot))
        };
        self.unwind(depth, cpc, ended);
        false
    }

    fn innermost_if(&self, test: impl Fn(&Activation) -> bool) -> Option<usize> {
        test(self.active.last()?).then(|| self.active.len() - 1)
    }

    fn begin(&mut self, cpc: &Cpc, event: &Event, is_interrupt: bool) {
        if self.active.len() == MAX_DEPTH {
            self.interrupts -= usize::from(self.active.remove(0).is_interrupt);
        }
        let slot = cpc.sp();
        self.interrupts += usize::from(is_interrupt);
        self.active.push(Activation {
            is_interrupt,
            return_to: Addr(u16::from_le_bytes(
                [slot, slot + 1].map(|at| crate::rig::ram_byte(cpc, at)),
            )),
            slot,
            since: if is_interrupt { event.at } else { cpc.now() },
            handled: self.handled,
        });
    }

    fn unwind(&mut self, depth: Option<usize>, cpc: &Cpc, mut ended: impl FnMut(Micros)) {
        let Some(depth) = depth else { return };
        for done in self.active.drain(depth..).rev() {
            let took = (cpc.now() - done.since).saturating_sub(self.handled - done.handled);
            if done.is_interrupt {
                self.interrupts -= 1;
                self.handled += took;
            }
            ended(took);
        }
    }

    /// A clock that stands still, once they have returned, for the time that handlers took.
    pub fn own_time(&self, cpc: &Cpc) -> Micros {
        cpc.now() - self.handled
    }
}

/// Whether the CPU is inside one routine, however it got there: by a call, a jump or a fall.
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub routine: Site,
    slot: Option<Addr>,
}

/// A crossing of a routine's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crossing {
    In,
    Out,
}

impl Visit {
    pub fn new(routine: Site) -> Self {
        Self { routine, slot: None }
    }

    /// Notes an arrival, if the CPU is at the routine's start and was not inside it.
    pub fn arrives(&mut self, cpc: &Cpc) -> bool {
        let arrives = self.slot.is_none()
            && cpc.pc() == self.routine.address
            && Site::of(cpc, cpc.pc()) == self.routine;
        if arrives {
            self.slot = Some(cpc.sp());
        }
        arrives
    }

    pub fn follow(&mut self, cpc: &Cpc, event: &Event) -> Option<Crossing> {
        match (&event.kind, self.slot) {
            (EventKind::Instruction { .. }, Some(slot)) if leaves(cpc, event, slot) => {
                self.slot = None;
                Some(Crossing::Out)
            }
            (EventKind::Instruction { .. } | EventKind::Interrupt { .. }, None) => {
                self.arrives(cpc).then_some(Crossing::In)
            }
            _ => None,
        }
    }
}
