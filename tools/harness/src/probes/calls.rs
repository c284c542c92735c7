//! Following calls and returns from outside, in code that may treat its stack freely.

use cpc464::{Cpc, Event, EventKind};
use cpc464_isa::Flow;
use cpc464_spec::{Addr, Micros};

use crate::inspect::{self, flow};

/// The most calls that are followed at once. Beyond it the oldest are forgotten.
const MAX_DEPTH: usize = 256;

/// The most bytes that a routine is taken to remove from the stack as it returns.
const MAX_POPPED: u16 = 16;

/// The most bytes of data after a call that a routine is taken to skip as it returns.
const MAX_SKIPPED: u16 = 256;

/// What a call or an interrupt left on the stack.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReturnAddress {
    slot: Addr,
    to: Addr,
}

impl ReturnAddress {
    pub fn on_top(cpc: &Cpc) -> Self {
        Self { slot: cpc.sp(), to: inspect::pointer(cpc, cpc.sp()) }
    }

    /// Whether it is off the stack when the stack pointer is `sp`.
    pub fn is_lifted(&self, sp: Addr) -> bool {
        (1..=MAX_POPPED).contains(&(sp - self.slot.0).0)
    }

    /// Whether the instruction of `event` left its routine: by a `ret`, or by a `jp (hl)` to the
    /// caller.
    pub fn is_taken_by(&self, cpc: &Cpc, event: &Event) -> bool {
        self.is_lifted(cpc.sp())
            && cpc.pc() != event.pc + 1
            && match flow(cpc, event.pc) {
                Flow::Return => true,
                Flow::JumpIndirect => (cpc.pc() - self.to.0).0 <= MAX_SKIPPED,
                _ => false,
            }
    }
}

/// A call or an interrupt that has not yet returned.
#[derive(Clone, Copy, Debug)]
struct Activation {
    is_interrupt: bool,
    back: ReturnAddress,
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

    /// When the outermost handler that is under way began.
    pub fn in_handler_since(&self) -> Option<Micros> {
        self.active.iter().find(|it| it.is_interrupt).map(|it| it.since)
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
            let stale = |it: &Activation| it.back.slot == sp && (it.is_interrupt || !is_interrupt);
            let depth = self.active.iter().position(stale);
            self.unwind(depth, cpc, ended);
            self.begin(cpc, event, is_interrupt);
            return true;
        }
        if let Some(Activation { back, .. }) = self.active.last_mut()
            && sp == before - 2
            && back.is_lifted(before)
            && inspect::pointer(cpc, sp) == back.to
        {
            // The routine has taken its arguments, and put its return address where they were.
            back.slot = sp;
        }
        let depth = if sp == before + 2 && flow(cpc, event.pc) == Flow::Return {
            let found = self.active.iter().rposition(|it| it.back.slot == before);
            found.or_else(|| self.innermost_if(|back| back.to == cpc.pc()))
        } else {
            self.innermost_if(|back| back.to == cpc.pc() && back.is_taken_by(cpc, event))
        };
        self.unwind(depth, cpc, ended);
        false
    }

    fn innermost_if(&self, test: impl Fn(&ReturnAddress) -> bool) -> Option<usize> {
        test(&self.active.last()?.back).then(|| self.active.len() - 1)
    }

    fn begin(&mut self, cpc: &Cpc, event: &Event, is_interrupt: bool) {
        if self.active.len() == MAX_DEPTH {
            self.interrupts -= usize::from(self.active.remove(0).is_interrupt);
        }
        self.interrupts += usize::from(is_interrupt);
        self.active.push(Activation {
            is_interrupt,
            back: ReturnAddress::on_top(cpc),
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
