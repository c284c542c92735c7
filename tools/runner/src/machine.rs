//! All that goes back when time does: the CPC, the keys that wait, the discs, and what has been seen
//! of the program.

use cpc464::{Cpc, Observer, Run, Stop};
use cpc464_spec::{Addr, Key, Micros};

use crate::Shelf;
use crate::keys::Pacer;
use crate::verdict::Witness;

/// What ends a run before its deadline.
#[derive(Clone, Copy, Debug, Default)]
pub struct Goal<'a> {
    /// The monitor finishing a picture.
    pub frame_end: bool,
    /// The start of VSYNC.
    pub vsync: bool,
    /// The CPU reaching one of these.
    pub breakpoints: &'a [Addr],
    /// A change in one of these bytes of RAM.
    pub watched: &'a [Addr],
}

impl Goal<'_> {
    /// The end of the frame, and nothing else.
    pub const FRAME_END: Self =
        Self { frame_end: true, vsync: false, breakpoints: &[], watched: &[] };
}

#[derive(Clone)]
pub(crate) struct Machine {
    pub cpc: Cpc,
    pub typing: Pacer,
    pub shelf: Shelf,
    pub witness: Witness,
    /// Whether the RAM expansion is fitted when the program first asks for it.
    pub expands: bool,
    /// When it was.
    pub expanded: Option<Micros>,
    /// Frames run. Unlike the CPC's count, it goes on through a change to another machine.
    pub frames: u64,
}

impl Machine {
    pub fn new(cpc: Cpc) -> Self {
        let (typing, shelf, witness) = (Pacer::default(), Shelf::default(), Witness::new(&cpc));
        Self { cpc, typing, shelf, witness, expands: false, expanded: None, frames: 0 }
    }

    pub fn set_key(&mut self, key: Key, down: bool) {
        self.cpc.set_key(key, down);
        self.witness.key(&self.cpc, key, down);
    }

    /// Runs to `until`, the goal, the next queued key or a fault, whichever is first.
    pub fn run(&mut self, until: Micros, goal: Goal, observer: Option<&mut dyn Observer>) -> Stop {
        while let Some((key, down)) = self.typing.take_due(self.cpc.now()) {
            self.set_key(key, down);
        }
        let until = until.min(self.typing.next().unwrap_or(until));
        let mut run = Run::until(until).or_breakpoints(goal.breakpoints).or_change_at(goal.watched);
        if goal.frame_end {
            run = run.or_frame_end();
        }
        if goal.vsync {
            run = run.or_vsync();
        }
        if self.expands {
            run = run.or_missing_bank();
        }
        if let Some(observer) = observer {
            run = run.observed_by(observer);
        }
        let frames = self.cpc.frames();
        let stop = self.cpc.run(run.watching_roms(&mut self.witness));
        self.frames += self.cpc.frames() - frames;
        if let Some(bank) = self.cpc.missing_bank().filter(|_| self.expands) {
            self.expanded = Some(bank.at);
            self.cpc.fit_ram_expansion();
        }
        self.witness.look(&self.cpc);
        stop
    }
}
