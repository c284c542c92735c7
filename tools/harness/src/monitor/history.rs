//! Going backwards. The machine is deterministic, so an earlier state is a copy that was kept, run
//! forwards again.

use std::collections::VecDeque;

use cpc464_spec::Micros;

use crate::rig::Goal;
use crate::{Result, Rig};

/// How many copies are kept, at about 200 KB each.
const CAPACITY: usize = 250;

/// How far before the present a replay starts to go instruction by instruction.
const APPROACH: Micros = Micros::LINE;

/// The machine as it was before each command.
#[derive(Default)]
pub(super) struct History(VecDeque<Checkpoint>);

struct Checkpoint {
    rig: Rig,
    /// Whether the command did nothing but let the machine run.
    replays: bool,
}

impl History {
    /// Notes that `rig` is about to run.
    pub fn before_running(&mut self, rig: &Rig) {
        let is_covered =
            |last: &Checkpoint| last.replays && rig.now() - last.rig.now() < Micros::FRAME;
        if !self.0.back().is_some_and(is_covered) {
            self.push(rig.clone(), true);
        }
    }

    /// Notes that `rig` is about to be changed from outside. That is undone as one step.
    pub fn before_changing(&mut self, rig: &Rig) {
        self.push(rig.clone(), false);
    }

    fn push(&mut self, rig: Rig, replays: bool) {
        if self.0.len() == CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(Checkpoint { rig, replays });
    }

    /// The machine one step before `now`, if history goes back so far. A wait in `halt` is one
    /// step.
    pub fn back_from(&mut self, now: &Rig) -> Result<Option<Rig>> {
        while self.0.pop_back_if(|last| last.replays && last.rig.now() >= now.now()).is_some() {}
        if let Some(changed) = self.0.pop_back_if(|last| !last.replays) {
            return Ok(Some(changed.rig));
        }
        let Some(last) = self.0.back() else { return Ok(None) };
        let mut start = last.rig.clone();
        if now.now() - start.now() > Micros::frames(4) {
            // The steps that follow this one need not come so far again.
            start.run_for(now.now() - start.now() - Micros::frames(2))?;
            self.push(start.clone(), true);
        }
        let mut approach = APPROACH;
        loop {
            let mut near = start.clone();
            near.run_for((now.now() - start.now()).saturating_sub(approach))?;
            if near.cpc().halted() && near.now() > start.now() && approach < Micros::FRAME {
                approach = approach * 8;
                continue;
            }
            let (mut walker, mut previous) = (near.clone(), near.now());
            while walker.now() < now.now() {
                previous = walker.now();
                one_step(&mut walker, now.now())?;
            }
            near.run_for(previous - near.now())?;
            return Ok(Some(near));
        }
    }
}

/// Runs one instruction or interrupt, or if the CPU is halted, until it wakes or `deadline` comes.
pub(super) fn one_step(rig: &mut Rig, deadline: Micros) -> Result {
    let was_halted = rig.cpc().halted();
    loop {
        rig.advance(rig.now() + Micros(1), Goal::default())?;
        if !(was_halted && rig.cpc().halted() && rig.now() < deadline) {
            return Ok(());
        }
    }
}
