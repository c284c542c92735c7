//! Telling a program's work from its waiting.

use cpc464::{Cpc, Event, EventKind, Interests};
use cpc464_spec::{Addr, Micros};

use super::calls::CallStack;
use super::visit::{Crossing, Visit};
use crate::Rig;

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

/// Follows the main program, outside its interrupt handlers, between work and waiting.
#[derive(Clone, Debug)]
pub(super) struct Activity {
    pub calls: CallStack,
    pub waiting: bool,
    /// The program's own routine for waiting, if it has been named.
    named: Option<Visit>,
    guess: Guess,
}

impl Activity {
    pub fn new(rig: &Rig) -> Self {
        let mut named = rig.idle().map(Visit::new);
        let waiting = named.as_mut().map_or(rig.cpc().halted(), |visit| visit.arrives(rig.cpc()));
        let guess = Guess { last_sign: rig.now(), ..Guess::default() };
        Self { calls: CallStack::new(rig.cpc()), waiting, named, guess }
    }

    pub fn interests(&self) -> Interests {
        let guess = self.named.is_none();
        let interests = Interests { instructions: true, ..Interests::default() };
        Interests { reads: guess, writes: guess, ports: guess, ..interests }
    }

    pub fn is_named(&self) -> bool {
        self.named.is_some()
    }

    /// Whether a read of `port` is the main program looking for VSYNC, where that matters.
    pub fn polls_with(&self, port: u16) -> bool {
        super::port::is_ppi_b(port) && !self.is_named() && !self.calls.in_handler()
    }

    /// Whether nothing at all is being done: no work, and no handler.
    pub fn at_rest(&self) -> bool {
        self.waiting && !self.calls.in_handler()
    }

    pub fn follow(&mut self, cpc: &Cpc, event: &Event) -> Option<Shift> {
        self.follow_calls(cpc, event, drop).0
    }

    /// As `follow`, with what [`CallStack::follow`] takes and returns.
    pub fn follow_calls(
        &mut self,
        cpc: &Cpc,
        event: &Event,
        ended: impl FnMut(Micros),
    ) -> (Option<Shift>, bool) {
        let in_main = !self.calls.in_handler() || cpc.halted();
        let began = self.calls.follow(cpc, event, ended);
        let shift = match &mut self.named {
            Some(visit) => visit.follow(cpc, event).map(|crossing| match crossing {
                Crossing::In => Shift::Waits(cpc.now()),
                Crossing::Out => Shift::Wakes(cpc.now()),
            }),
            None if in_main => self.guess.follow(cpc, event),
            None => None,
        };
        let shift = shift.filter(|shift| matches!(shift, Shift::Waits(_)) != self.waiting);
        self.waiting ^= shift.is_some();
        (shift, began)
    }
}

/// Recognises a wait by its look: a `halt`, or a short loop that changes nothing and reads the
/// same places each time round.
#[derive(Clone, Debug, Default)]
struct Guess {
    pass: Pass,
    previous: Pass,
    /// Whether the instruction under way has written to memory or a port.
    wrote: bool,
    /// When the program was last seen to wait, and how long it has computed since.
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

impl Guess {
    /// What the event shows the program to be doing, whether or not that is news.
    fn follow(&mut self, cpc: &Cpc, event: &Event) -> Option<Shift> {
        match event.kind {
            EventKind::Read { addr, .. } => self.pass.read = Some(addr.0),
            EventKind::In { port, .. } => self.pass.read = Some(port & 0xFF00),
            EventKind::Write { .. } | EventKind::Out { .. } => self.wrote = true,
            // The push of an interrupt is not the program's doing.
            EventKind::Interrupt { .. } => self.wrote = false,
            EventKind::Instruction { took } => return self.instruction(cpc, event, took),
            _ => {}
        }
        None
    }

    fn instruction(&mut self, cpc: &Cpc, event: &Event, took: Micros) -> Option<Shift> {
        let wrote = std::mem::take(&mut self.wrote);
        self.pass.wrote |= wrote;
        let waits = if cpc.halted() { Some(event.at) } else { self.went_round(cpc, event) };
        if let Some(since) = waits {
            (self.last_sign, self.since_sign) = (cpc.now(), Micros::ZERO);
            return Some(Shift::Waits(since));
        }
        if self.since_sign == Micros::ZERO {
            self.last_sign = event.at;
        }
        self.since_sign += took;
        (wrote || self.since_sign > GRACE).then_some(Shift::Wakes(self.last_sign))
    }

    /// If this instruction closed a loop that waits, when that pass began.
    fn went_round(&mut self, cpc: &Cpc, event: &Event) -> Option<Micros> {
        let top = cpc.pc();
        if top > event.pc || event.pc.0 - top.0 > MAX_LOOP {
            return None;
        }
        let pass =
            std::mem::replace(&mut self.pass, Pass { began: cpc.now(), top, ..Pass::default() });
        let previous = std::mem::replace(&mut self.previous, pass);
        let jumps_to_itself = top == event.pc && cpc.peek(top) != DJNZ && pass.read.is_none();
        let rereads = pass.read.is_some() && pass.read == previous.read;
        (pass.top == top && !pass.wrote && (rereads || jumps_to_itself)).then_some(pass.began)
    }
}
