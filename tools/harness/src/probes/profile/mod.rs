//! Where the microseconds go: by routine, over many frames and in the worst one.

mod chart;
mod report;

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Follower, Frame, Interests, Observer, Skip, Step, Trace};
use cpc464_spec::Micros;

pub use report::RoutineCost;

use super::Probe;
use super::activity::Activity;
use super::ledger::{Ledger, Span, Tree};
use crate::{Result, Rig};

/// An exact account of CPC time by routine. It prints as a table.
///
/// A routine is a symbol with a size, as the assembler DSL makes them, or else whatever is called.
/// Interrupt handlers are accounted apart from what they interrupt, and so is waiting.
///
/// [`Rig::profile`] records one. To press keys meanwhile, pass [`Profile::new`] to [`Rig::watch`].
#[derive(Clone)]
pub struct Profile {
    activity: Activity,
    /// Its spans are those of the frame under way.
    ledger: Ledger,
    frames: u64,
    worst: Option<WorstFrame>,
}

#[derive(Clone)]
struct WorstFrame {
    number: u64,
    work: Micros,
    lines: usize,
    spans: Vec<Span>,
    /// The machine at its end, which is quicker to keep than its picture is to paint.
    cpc: Box<Cpc>,
}

impl WorstFrame {
    fn picture(&self) -> Frame {
        self.cpc.screenshot()
    }
}

impl Profile {
    /// A probe for `rig` as it stands.
    pub fn new(rig: &Rig) -> Self {
        Self {
            activity: Activity::new(rig.cpc(), rig.idle()),
            ledger: Ledger::new(rig.names(), rig.now()),
            frames: 0,
            worst: None,
        }
    }

    fn end_frame(&mut self, cpc: &Cpc, lines: usize) {
        self.ledger.pause(cpc.now());
        self.frames += 1;
        let spans = self.ledger.spans();
        let work =
            spans.iter().filter(|(node, _)| *node != Tree::WAITING).map(|&(_, time)| time).sum();
        if self.worst.as_ref().is_none_or(|worst| work > worst.work) {
            let (number, spans, cpc) = (self.frames, spans.into(), Box::new(cpc.clone()));
            self.worst = Some(WorstFrame { number, work, lines, spans, cpc });
        }
        self.ledger.forget_before(cpc.now());
    }
}

impl Follower for Profile {
    #[inline(always)]
    fn step(&mut self, step: &Step) {
        self.ledger.follow(step, &mut self.activity);
    }

    fn state(&self) -> impl PartialEq + use<> {
        (self.activity.state(), self.ledger.state())
    }

    fn skip(&mut self, skip: &Skip) {
        self.activity.skip(skip);
        self.ledger.skip(skip);
    }
}

impl Observer for Profile {
    fn interests(&self) -> Interests {
        Interests { trace: true, frames: true, ..Interests::default() }
    }

    fn trace(&mut self, cpc: &Cpc, trace: &Trace) -> ControlFlow<()> {
        trace.replay(self);
        self.ledger.pause(cpc.now());
        ControlFlow::Continue(())
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        if let EventKind::FrameEnd { lines } = event.kind {
            self.end_frame(cpc, lines.into());
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Profile {}

impl Rig {
    /// Runs to the end of this frame, then profiles `frames` whole ones.
    pub fn profile(&mut self, frames: u64) -> Result<Profile> {
        self.profile_during(|rig| rig.run_frames(frames))
    }

    /// Runs to the end of this frame, then profiles all that `steps` runs.
    pub fn profile_during<T>(
        &mut self,
        steps: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Profile> {
        // A run before the count begins shows the probe which routines are under way.
        self.run_to_idle()?;
        let mut profile = self.watch(Profile::new(self), |rig| rig.run_frames(1))?;
        profile.ledger.tree.clear();
        self.watch(Profile { frames: 0, worst: None, ..profile }, steps)
    }
}
