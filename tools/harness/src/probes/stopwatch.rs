//! Timing one routine each time that a running program uses it.

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, Interests, Observer};
use cpc464_spec::Micros;

use super::Probe;
use super::calls::CallStack;
use super::visit::{Crossing, Visit};
use crate::{Error, Place, Result, Rig};

/// The time of every run of one routine: from its first instruction to the end of its `ret`, with
/// what it calls and without the interrupts that fall in it.
#[derive(Clone, Debug)]
pub struct Stopwatch {
    name: String,
    visit: Visit,
    calls: CallStack,
    under_way: Option<Run>,
    times: Vec<Micros>,
    /// How many runs have ended, and the longest of them.
    runs: u64,
    longest: Option<Micros>,
}

/// A run that has not ended. Its times are by [`CallStack::own_time`].
#[derive(Clone, Copy, Debug)]
struct Run {
    started: Micros,
    so_far: Micros,
    /// How many interrupt handlers were running when it started.
    handlers: usize,
}

impl Stopwatch {
    /// A probe that times `routine` in `rig`.
    pub fn new(rig: &Rig, routine: impl Place) -> Result<Self> {
        let routine = routine.locate(rig.names())?;
        let mut stopwatch = Self {
            name: rig.names().label(routine),
            visit: Visit::new(routine),
            calls: CallStack::new(rig.cpc()),
            under_way: None,
            times: Vec::new(),
            runs: 0,
            longest: None,
        };
        if stopwatch.visit.arrives(rig.cpc()) {
            stopwatch.start(rig.cpc());
        }
        Ok(stopwatch)
    }

    /// The time of each run that has ended.
    pub fn times(&self) -> &[Micros] {
        &self.times
    }

    /// Empties [`Stopwatch::times`]. The worst time still counts them.
    pub(crate) fn forget_times(&mut self) {
        self.times.clear();
    }

    /// The longest run, counting one that has not ended. Fails if the routine never ran.
    pub fn worst(&self) -> Result<Micros> {
        let never = || Error::unmet(format!("{} to run", self.name), "it never did");
        self.longest.max(self.under_way.map(|run| run.so_far)).ok_or_else(never)
    }

    /// Fails unless the routine ran, and never for longer than `budget`.
    pub fn expect_within(&self, budget: Micros) -> Result {
        self.expect(&format!("<= {budget}"), |worst| worst <= budget)
    }

    pub(crate) fn expect(&self, condition: &str, holds: impl Fn(Micros) -> bool) -> Result {
        let worst = self.worst()?;
        if holds(worst) {
            return Ok(());
        }
        let actual = match self.longest == Some(worst) {
            true => format!("{worst}, over {} runs", self.runs),
            false => format!("{worst}, in a run that has not ended"),
        };
        Err(Error::unmet(format!("the worst time of {} {condition}", self.name), actual))
    }

    fn start(&mut self, cpc: &Cpc) {
        let (started, handlers) = (self.calls.own_time(cpc), self.calls.handlers());
        self.under_way = Some(Run { started, so_far: Micros::ZERO, handlers });
    }

    fn stop(&mut self, at: Micros) {
        let Some(run) = self.under_way.take() else { return };
        let took = at.saturating_sub(run.started);
        self.times.push(took);
        self.runs += 1;
        self.longest = self.longest.max(Some(took));
    }
}

impl Observer for Stopwatch {
    /// The end of a frame moves the clock on while the routine is halted.
    fn interests(&self) -> Interests {
        Interests { instructions: true, timing: true, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        // A handler's own return takes its time off the clock, so read the clock before that.
        let (handlers, now) = (self.calls.handlers(), self.calls.own_time(cpc));
        self.calls.follow(cpc, event, drop);
        if let Some(crossing) = self.visit.follow(cpc, event) {
            self.stop(now);
            if crossing == Crossing::In {
                self.start(cpc);
            }
        } else if let Some(run) = &mut self.under_way
            && handlers.max(self.calls.handlers()) == run.handlers
        {
            run.so_far = now.saturating_sub(run.started);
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
