//! Where the microseconds go: by routine, over many frames and in the worst one.

mod chart;
mod lead_in;
mod report;

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Follower, Frame, Interests, Observer, Skip, Step, Trace};
use cpc464_spec::Micros;

use lead_in::LeadIn;
pub use report::RoutineCost;

use super::Probe;
use super::activity::Activity;
use super::ledger::{Ledger, Span, Tree};
use crate::{Result, Rig, Site};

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
    lead_in: LeadIn,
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
            lead_in: LeadIn::Over,
            frames: 0,
            worst: None,
        }
    }

    /// The same, but it counts only what follows the first load: the last movement of the disc or
    /// the tape before both are still for 3 s.
    pub fn after_loading(rig: &Rig) -> Self {
        Self { lead_in: LeadIn::loading(rig.cpc()), ..Self::new(rig) }
    }

    /// The same, but it leaves out so many frames, and then those up to the one in which any `site`
    /// is reached. It leaves out at least the frame that is under way.
    pub fn after(rig: &Rig, frames: u64, site: Option<Site>) -> Self {
        Self { lead_in: LeadIn::Until { frames, site }, ..Self::new(rig) }
    }

    fn end_frame(&mut self, cpc: &Cpc, lines: usize) {
        self.ledger.pause(cpc.now());
        if self.lead_in.end_frame(cpc) {
            (self.frames, self.worst) = (0, None);
            self.ledger.tree.clear();
            return self.ledger.forget_before(cpc.now());
        }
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
        self.lead_in.follow(trace);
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
        // A run before the count begins shows the probe which routines are under way.
        self.run_to_idle()?;
        self.watch(Profile::after(self, 1, None), |rig| rig.run_frames(frames.saturating_add(1)))
    }
}
