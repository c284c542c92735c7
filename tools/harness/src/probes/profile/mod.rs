//! Where the microseconds go: by routine, over many frames and in the worst one.

mod chart;
mod report;
mod tree;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use cpc464::{Cpc, Event, EventKind, Frame, Interests, Observer};
use cpc464_spec::Micros;

pub use report::RoutineCost;
use tree::{NodeId, Owner, Tree};

use super::Probe;
use super::activity::Activity;
use crate::inspect::{self, JP};
use crate::{Names, Result, Rig, Site};

/// An exact account of CPC time by routine. It prints as a table.
///
/// A routine is a symbol with a size, as the assembler DSL makes them, or else whatever is called.
/// Interrupt handlers are accounted apart from what they interrupt, and so is waiting.
///
/// [`Rig::profile`] records one. To press keys meanwhile, pass [`Profile::new`] to [`Rig::watch`].
#[derive(Clone)]
pub struct Profile {
    names: Arc<Names>,
    activity: Activity,
    tree: Tree,
    /// The node of each routine that is under way.
    path: Vec<NodeId>,
    /// The routine that holds each address of RAM and then of ROM, looked up on first use.
    holders: Vec<Option<Option<Site>>>,
    /// How often each routine has returned, and its longest call.
    calls: HashMap<Owner, (u64, Micros)>,
    /// The time up to which all has been charged.
    accounted: Micros,
    /// What has run in this frame, in order.
    spans: Vec<(NodeId, Micros)>,
    frames: u64,
    worst: Option<WorstFrame>,
}

#[derive(Clone)]
struct WorstFrame {
    number: u64,
    work: Micros,
    lines: usize,
    spans: Vec<(NodeId, Micros)>,
    picture: Frame,
}

impl Profile {
    /// A probe for `rig` as it stands.
    pub fn new(rig: &Rig) -> Self {
        Self {
            names: rig.names().clone(),
            activity: Activity::new(rig),
            tree: Tree::default(),
            path: Vec::new(),
            holders: vec![None; 2 << 16],
            calls: HashMap::new(),
            accounted: rig.now(),
            spans: Vec::new(),
            frames: 0,
            worst: None,
        }
    }

    /// The start of the sized symbol that holds `site`.
    fn holder(&mut self, site: Site) -> Option<Site> {
        *self.holders[usize::from(site.in_rom) << 16 | site.address.index()].get_or_insert_with(
            || {
                let symbol = self.names.table(site).holding(site.address)?;
                Some(Site { address: symbol.address, ..site })
            },
        )
    }

    /// The routine that has just been called. A `jp` with no name, as at &0038, is seen through.
    fn callee(&mut self, cpc: &Cpc) -> Site {
        let mut site = Site::of(cpc, cpc.pc());
        if cpc.peek(site.address) == JP && self.names.table(site).nearest(site.address).is_none() {
            let target = inspect::instruction(cpc, site.address).target();
            site = target.map_or(site, |target| Site::of(cpc, target));
        }
        self.holder(site).unwrap_or(site)
    }

    /// The node that an instruction at `site` is charged to.
    fn node_at(&mut self, site: Site) -> NodeId {
        let called = self.path.last().copied();
        match (self.holder(site), called) {
            (Some(holder), Some(called)) if self.tree.owner(called) == Owner::Routine(holder) => {
                called
            }
            // It got here by a jump, or was here before the profile began.
            (Some(holder), _) => {
                self.tree.child(called.unwrap_or(Tree::ROOT), Owner::Routine(holder))
            }
            (None, Some(called)) => called,
            (None, None) => self.tree.child(Tree::ROOT, Owner::TopLevel),
        }
    }

    fn charge(&mut self, node: NodeId, until: Micros) {
        let time = until.saturating_sub(self.accounted);
        self.accounted += time;
        self.tree.charge(node, time);
        match self.spans.last_mut() {
            Some((last, length)) if *last == node => *length += time,
            _ => self.spans.push((node, time)),
        }
    }

    fn executed(&mut self, cpc: &Cpc, event: &Event) {
        let is_interrupt = matches!(event.kind, EventKind::Interrupt { .. });
        let was_resting = self.activity.at_rest();
        let mut node = self.node_at(Site::of(cpc, event.pc));
        let Self { activity, calls, path, tree, .. } = self;
        let (_, began) = activity.follow_calls(cpc, event, |took| {
            let (count, longest) =
                calls.entry(tree.owner(path.pop().unwrap_or(Tree::ROOT))).or_default();
            (*count, *longest) = (*count + 1, took.max(*longest));
        });
        let resting = if self.activity.is_named() {
            was_resting
        } else {
            was_resting && self.activity.waiting || cpc.halted()
        };
        if event.at > self.accounted {
            self.charge(Tree::WAITING, event.at);
        }
        if began {
            self.path.drain(..(self.path.len() + 1).saturating_sub(self.activity.calls.depth()));
            let routine = Owner::Routine(self.callee(cpc));
            let called = self.tree.child(if is_interrupt { Tree::ROOT } else { node }, routine);
            self.path.push(called);
            if is_interrupt {
                node = called;
            }
        }
        self.charge(if resting && !is_interrupt { Tree::WAITING } else { node }, cpc.now());
    }

    fn end_frame(&mut self, cpc: &Cpc, lines: usize) {
        self.charge(Tree::WAITING, cpc.now());
        self.frames += 1;
        let spans = std::mem::take(&mut self.spans);
        let work =
            spans.iter().filter(|(node, _)| *node != Tree::WAITING).map(|&(_, time)| time).sum();
        if self.worst.as_ref().is_none_or(|worst| work > worst.work) {
            let picture = cpc.screenshot();
            self.worst = Some(WorstFrame { number: self.frames, work, lines, spans, picture });
        }
    }
}

impl Observer for Profile {
    fn interests(&self) -> Interests {
        Interests { timing: true, ..self.activity.interests() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        match event.kind {
            EventKind::Instruction { .. } | EventKind::Interrupt { .. } => {
                self.executed(cpc, event)
            }
            EventKind::FrameEnd { lines } => self.end_frame(cpc, lines.into()),
            _ => _ = self.activity.follow(cpc, event),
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
        let mut profile = self.watch(Profile::new(self), |rig| rig.run_frames(1))?;
        profile.tree.clear_times();
        profile.calls.clear();
        self.watch(Profile { frames: 0, worst: None, ..profile }, |rig| rig.run_frames(frames))
    }
}
