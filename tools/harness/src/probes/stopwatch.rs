//! Timing one routine each time that a running program uses it.

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, Interests, Observer};
use cpc464_spec::Micros;

use super::Probe;
use super::calls::{CallStack, Crossing, Visit};
use crate::{Error, Place, Result, Rig};

/// The time of every run of one routine: from its first instruction to the end of its `ret`, with
/// what it calls and without the interrupts that fall in it.
#[derive(Clone, Debug)]
pub struct Stopwatch {
    name: String,
    visit: Visit,
    calls: CallStack,
    started: Option<Micros>,
    /// How many handlers were running when it started.
    depth: usize,
    /// How long the run that is under way has taken so far.
    unfinished: Micros,
    times: Vec<Micros>,
}

impl Stopwatch {
    /// A probe that times `routine` in `rig`.
    pub fn new(rig: &Rig, routine: impl Place) -> Result<Self> {
        let routine = routine.locate(rig.names())?;
        let (mut visit, calls) = (Visit::new(routine), CallStack::new(rig.cpc()));
        let started = visit.arrives(rig.cpc()).then(|| calls.own_time(rig.cpc()));
        let name = rig.names().label(routine);
        Ok(Self {
            name,
            visit,
            calls,
            started,
            depth: 0,
            unfinished: Micros::ZERO,
            times: Vec::new(),
        })
    }

    /// The time of each run that has ended.
    pub fn times(&self) -> &[Micros] {
        &self.times
    }

    /// The longest run, counting one that has not ended. Fails if the routine never ran.
    pub fn worst(&self) -> Result<Micros> {
        let unfinished = self.started.map(|_| self.unfinished);
        let never = || Error::unmet(format!("{} to run", self.name), "it never did");
        self.times.iter().copied().chain(unfinished).max().ok_or_else(never)
    }

    /// Fails unless the routine ran, and never for longer than `budget`.
    pub fn expect_within(&self, budget: Micros) -> Result {
        self.expect(&format!("<= {budget}"), |worst| worst <= budget)
    }

    pub(crate) fn expect(&self, condition: &str, holds: impl Fn(Micros) -> bool) -> Result {
        match self.worst()? {
            worst if holds(worst) => Ok(()),
            worst => Err(Error::unmet(
                format!("the worst time of {} {condition}", self.name),
                format!("{worst}, over {} runs", self.times.len()),
            )),
        }
    }
}

impl Observer for Stopwatch {
    fn interests(&self) -> Interests {
        Interests { instructions: true, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        let depth = self.calls.handlers();
        let before = self.calls.own_time(cpc);
        self.calls.follow(cpc, event, drop);
        let now = self.calls.own_time(cpc);
        match (self.visit.follow(cpc, event), self.started) {
            (Some(Crossing::In), _) => {
                (self.started, self.depth) = (Some(now), self.calls.handlers())
            }
            // A handler's own return takes its time off the clock, so read the clock before that.
            (Some(Crossing::Out), Some(started)) => {
                self.times.push(before.saturating_sub(started));
                (self.started, self.unfinished) = (None, Micros::ZERO);
            }
            (_, Some(started)) if depth.max(self.calls.handlers()) == self.depth => {
                self.unfinished = now.saturating_sub(started);
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Stopwatch {}

impl Rig {
    /// Runs for `frames`, timing each run of `routine`.
    pub fn time_routine(&mut self, routine: impl Place, frames: u64) -> Result<Stopwatch> {
        self.watch(Stopwatch::new(self, routine)?, |rig| rig.run_frames(frames))
    }
}
