//! Telling a program's work from its waiting.

use cpc464::{Cpc, Skip, Step, StepKind};
use cpc464_spec::port::PpiPort;
use cpc464_spec::{Addr, Micros};

use super::calls::CallStack;
use super::steps;
use super::visit::{Crossing, Visit};
use crate::Site;

/// Less work than this between two waits is only the way from one to the other.
pub(super) const LEAST_WORK: Micros = Micros(128);

/// The longest loop, in bytes, that can be a wait.
const MAX_LOOP: u16 = 32;

/// How long a program may compute, changing nothing, between two signs of one wait.
const GRACE: Micros = Micros::LINE;

const DJNZ: u8 = 0x10;

/// A change between working and waiting, and when it came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shift {
    Waits(Micros),
    Wakes(Micros),
}

/// The main program's look at VSYNC.
#[derive(Clone, Copy, Debug)]
pub(super) struct Poll {
    pub at: Micros,
    pub in_vsync: bool,
}

/// Follows the main program, outside its interrupt handlers, between work and waiting.
#[derive(Clone, Debug)]
pub(super) struct Activity {
    pub calls: CallStack,
    pub waiting: bool,
    /// The program's own routine for waiting, if it has been named.
    named: Option<Visit>,
    guess: Guess,
    /// How many shifts there have been.
    shifts: u64,
}

impl Activity {
    pub fn new(cpc: &Cpc, idle: Option<Site>) -> Self {
        let named = idle.map(|routine| Visit::new(routine, cpc));
        let waiting = named.as_ref().map_or(cpc.halted(), Visit::is_inside);
        let guess = Guess { last_sign: cpc.now(), ..Guess::default() };
        Self { calls: CallStack::new(cpc), waiting, named, guess, shifts: 0 }
    }

    /// The program's own routine for waiting, if it has been named.
    pub fn idle(&self) -> Option<Site> {
        self.named.as_ref().map(Visit::routine)
    }

    #[inline]
    pub fn is_named(&self) -> bool {
        self.named.is_some()
    }

    /// The look at VSYNC that the main program takes in `step`, where that matters.
    #[inline(always)]
    pub fn poll(&self, step: &Step) -> Option<Poll> {
        let input = step.input()?;
        (steps::is_ppi(input.port, PpiPort::B) && !self.is_named() && !self.calls.in_handler())
            .then_some(Poll { at: input.at, in_vsync: input.value & 1 != 0 })
    }

    /// Whether the program has been seen to wait at all.
    pub fn has_waited(&self) -> bool {
        self.waiting || self.shifts > 0
    }

    /// Whether nothing at all is being done: no work, and no handler.
    #[inline]
    pub fn at_rest(&self) -> bool {
        self.waiting && !self.calls.in_handler()
    }

    /// Whether the main program is at work, and no handler is.
    #[inline]
    pub fn works(&self) -> bool {
        !self.waiting && !self.calls.in_handler()
    }

    #[inline(always)]
    pub fn follow(&mut self, step: &Step) -> Option<Shift> {
        self.follow_calls(step, drop).0
    }

    /// Follows `step` if it is plain work that goes straight on, as most steps are, and says whether
    /// it was. The program must not be waiting.
    #[inline(always)]
    pub fn skims(&mut self, step: &Step) -> bool {
        let is_plain = self.calls.is_unmoved_by(step)
            && step.kind == StepKind::Instruction
            && step.input().is_none();
        match &self.named {
            Some(visit) => is_plain && step.next != visit.routine().address,
            None if !is_plain || goes_back(step) => false,
            None => {
                if !self.calls.in_handler() {
                    self.guess.pass.note(step);
                }
                true
            }
        }
    }

    /// As `follow`, with what [`CallStack::follow`] takes and returns.
    #[inline(always)]
    pub fn follow_calls(
        &mut self,
        step: &Step,
        ended: impl FnMut(Micros),
    ) -> (Option<Shift>, bool) {
        let in_main = !self.calls.in_handler() || step.kind == StepKind::Halt;
        let began = self.calls.follow(step, ended);
        let shift = match &mut self.named {
            Some(visit) => visit.follow(step).map(|crossing| match crossing {
                Crossing::In => Shift::Waits(step.end()),
                Crossing::Out => Shift::Wakes(step.end()),
            }),
            None if in_main => self.guess.follow(step, self.waiting),
            None => None,
        };
        match shift {
            Some(it) if matches!(it, Shift::Waits(_)) != self.waiting => {
                (self.waiting, self.shifts) = (!self.waiting, self.shifts + 1);
                (shift, began)
            }
            _ => (None, began),
        }
    }

    /// See [`cpc464::Follower::state`]. A loop in which the program both works and waits is never
    /// skipped.
    pub fn state(&self) -> impl PartialEq + use<> {
        let Guess { pass, previous, since_sign, .. } = self.guess;
        let guess = (pass.top, pass.read, pass.wrote, previous, since_sign);
        (self.calls.state(), self.named.as_ref().map(Visit::state), self.shifts, guess)
    }

    pub fn skip(&mut self, skip: &Skip) {
        self.calls.skip(skip);
        skip.carry(&mut self.guess.pass.began);
        skip.carry(&mut self.guess.last_sign);
    }
}

/// Recognises a wait by its look: a `halt`, or a short loop that changes nothing and reads the
/// same places each time round.
#[derive(Clone, Copy, Debug, Default)]
struct Guess {
    pass: Pass,
    /// The last address or port that the pass before read.
    previous: Option<u16>,
    /// When the program was last seen to wait, and how long it has computed since while it still
    /// counted as waiting.
    last_sign: Micros,
    since_sign: Micros,
}

/// One time round a loop.
#[derive(Clone, Copy, Debug, Default)]
struct Pass {
    began: Micros,
    top: Addr,
    /// The last address or port that it read.
    read: Option<u16>,
    wrote: bool,
}

impl Pass {
    #[inline(always)]
    fn note(&mut self, step: &Step) {
        self.read = step.last_read().map_or(self.read, |address| Some(address.0));
        // The push of an interrupt is not the program's doing.
        self.wrote |= step.has_effect() & (step.kind != StepKind::Interrupt);
    }
}

/// Whether `step` may have closed a loop that waits.
#[inline(always)]
fn goes_back(step: &Step) -> bool {
    step.pc.0.checked_sub(step.next.0).is_some_and(|distance| distance <= MAX_LOOP)
}

impl Guess {
    /// What the step shows the program to be doing, whether or not that is news.
    #[inline(always)]
    fn follow(&mut self, step: &Step, waiting: bool) -> Option<Shift> {
        self.pass.note(step);
        if let Some(input) = step.input() {
            self.pass.read = Some(input.port & 0xFF00);
        }
        let waits = match step.kind {
            StepKind::Interrupt => return None,
            StepKind::Halt => Some(step.at),
            StepKind::Instruction if goes_back(step) => self.went_round(step),
            StepKind::Instruction => None,
        };
        if let Some(since) = waits {
            (self.last_sign, self.since_sign) = (step.end(), Micros::ZERO);
            return Some(Shift::Waits(since));
        }
        if !waiting {
            return None;
        }
        if self.since_sign == Micros::ZERO {
            self.last_sign = step.at;
        }
        self.since_sign += step.took();
        (step.has_effect() || self.since_sign > GRACE).then_some(Shift::Wakes(self.last_sign))
    }

    /// If the loop that this step closed is one that waits, when that pass began.
    #[inline]
    fn went_round(&mut self, step: &Step) -> Option<Micros> {
        let top = step.next;
        let pass =
            std::mem::replace(&mut self.pass, Pass { began: step.end(), top, ..Pass::default() });
        let previous = std::mem::replace(&mut self.previous, pass.read);
        if pass.top != top || pass.wrote {
            return None;
        }
        let jumps_to_itself = top == step.pc && step.code[0] != DJNZ && pass.read.is_none();
        let rereads = pass.read.is_some() && pass.read == previous;
        (rereads || jumps_to_itself).then_some(pass.began)
    }
}
