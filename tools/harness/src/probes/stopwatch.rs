//! Timing one routine each time that a running program uses it.

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, Follower, Interests, Observer, Skip, Step, StepKind, Trace};
use cpc464_spec::Micros;

use super::Probe;
use super::assertion::Assertion;
use super::calls::CallStack;
use super::visit::{Crossing, Visit};
use crate::{Error, Names, Place, Result, Rig, Site};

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
        Ok(Self::watching(rig.cpc(), rig.names(), routine.locate(rig.names())?))
    }

    pub(crate) fn watching(cpc: &Cpc, names: &Names, routine: Site) -> Self {
        let mut stopwatch = Self {
            name: names.label(routine),
            visit: Visit::new(routine, cpc),
            calls: CallStack::new(cpc),
            under_way: None,
            times: Vec::new(),
            runs: 0,
            longest: None,
        };
        if stopwatch.visit.is_inside() {
            stopwatch.start(cpc.now());
        }
        stopwatch
    }

    /// The time of each run that has ended.
    pub fn times(&self) -> &[Micros] {
        &self.times
    }

    /// The longest run, counting one that has not ended. Fails if the routine never ran.
    pub fn worst(&self) -> Result<Micros> {
        let never = || Error::unmet(format!("{} to run", self.name), "it never did");
        self.worst_so_far().ok_or_else(never)
    }

    pub(crate) fn worst_so_far(&self) -> Option<Micros> {
        self.longest.max(self.under_way.map(|run| run.so_far))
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

    fn start(&mut self, at: Micros) {
        let (started, handlers) = (self.calls.own_time(at), self.calls.handlers());
        self.under_way = Some(Run { started, so_far: Micros::ZERO, handlers });
    }

    fn stop(&mut self, at: Micros) {
        let Some(run) = self.under_way.take() else { return };
        let took = at.saturating_sub(run.started);
        self.times.push(took);
        self.runs += 1;
        self.longest = self.longest.max(Some(took));
    }

    /// Moves the run that is under way on to `now`, unless an interrupt has broken into it.
    fn run_on(&mut self, now: Micros) {
        if let Some(run) = self.under_way.as_mut().filter(|it| it.handlers == self.calls.handlers())
        {
            run.so_far = self.calls.own_time(now).saturating_sub(run.started);
        }
    }
}

impl Follower for Stopwatch {
    #[inline(always)]
    fn step(&mut self, step: &Step) {
        if step.kind == StepKind::Interrupt {
            self.run_on(step.at);
        }
        // A handler's own return takes its time off the clock, so read the clock before that.
        let now = self.calls.own_time(step.end());
        self.calls.follow(step, drop);
        if let Some(crossing) = self.visit.follow(step) {
            self.stop(now);
            if crossing == Crossing::In {
                self.start(step.end());
            }
        }
    }

    fn state(&self) -> impl PartialEq + use<> {
        (self.calls.state(), self.visit.state(), self.runs, self.under_way.is_some())
    }

    fn skip(&mut self, skip: &Skip) {
        self.calls.skip(skip);
    }
}

impl Observer for Stopwatch {
    /// The end of a frame moves the clock on while the routine is halted.
    fn interests(&self) -> Interests {
        Interests { trace: true, frames: true, ..Interests::default() }
    }

    fn trace(&mut self, cpc: &Cpc, trace: &Trace) -> ControlFlow<()> {
        trace.replay(self);
        self.run_on(cpc.now());
        ControlFlow::Continue(())
    }

    fn event(&mut self, cpc: &Cpc, _: &Event) -> ControlFlow<()> {
        self.run_on(cpc.now());
        ControlFlow::Continue(())
    }
}

impl Probe for Stopwatch {
    fn finish(&mut self, cpc: &Cpc) {
        self.run_on(cpc.now());
    }
}

impl Assertion for Stopwatch {
    fn resume(&mut self, _: &Rig) -> bool {
        (self.runs, self.longest) = (0, None);
        true
    }

    /// It has no budget of its own.
    fn has_failed(&self) -> bool {
        false
    }

    fn forget(&mut self) {
        self.times.clear();
    }
}

impl Rig {
    /// Runs for `frames`, timing each run of `routine`. A call that directly follows another for
    /// the same routine also times a run that began in that one.
    pub fn time_routine(&mut self, routine: impl Place, frames: u64) -> Result<Stopwatch> {
        self.time_routine_with(routine, frames, |_| {})
    }

    /// [`Rig::time_routine`], handing the probe to `each_frame` at the end of every one.
    pub(crate) fn time_routine_with(
        &mut self,
        routine: impl Place,
        frames: u64,
        mut each_frame: impl FnMut(&mut Stopwatch),
    ) -> Result<Stopwatch> {
        let routine = routine.locate(self.names())?;
        self.forget_span_unless(|last: &Stopwatch| last.visit.routine() == routine);
        self.span(
            |rig| Stopwatch::new(rig, routine),
            |rig| {
                (0..frames).try_for_each(|_| rig.run_frames(1).map(|()| each_frame(rig.watcher())))
            },
        )
    }
}
