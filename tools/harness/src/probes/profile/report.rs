//! A profile as numbers and as text.

use std::cmp::Reverse;
use std::fmt;

use cpc464_spec::Micros;

use super::Profile;
use crate::probes::ledger::{Cost, Owner};

/// One routine's share of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoutineCost {
    /// Its symbol or address; or `(waiting)`; or `(top level)`, for code that nothing called.
    pub name: String,
    /// The time in its own instructions, over all frames.
    pub own: Micros,
    /// The same, with all that it calls or jumps to.
    pub total: Micros,
    /// Its own time in the worst frame.
    pub own_in_worst_frame: Micros,
    /// Its total time in the worst frame.
    pub total_in_worst_frame: Micros,
    /// How many calls of it returned.
    pub calls: u64,
    /// The longest of them, interrupts apart.
    pub longest_call: Micros,
}

impl Profile {
    /// How many frames have ended.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The frame with the most work, counted from 1, and how much that was.
    pub fn worst_frame(&self) -> Option<(u64, Micros)> {
        self.worst.as_ref().map(|worst| (worst.number, worst.work))
    }

    /// Every routine that ran, the greatest own time first.
    pub fn routines(&self) -> Vec<RoutineCost> {
        let (tree, calls) = (&self.ledger.tree, self.ledger.tree.calls());
        let worst = tree.costs(self.worst.iter().flat_map(|worst| worst.spans.iter().copied()));
        let cost = |(owner, all): (Owner, Cost)| {
            let worst = worst.get(&owner).copied().unwrap_or_default();
            let calls = calls.get(&owner).copied().unwrap_or_default();
            RoutineCost {
                name: self.ledger.name(owner),
                own: all.own,
                total: all.total,
                own_in_worst_frame: worst.own,
                total_in_worst_frame: worst.total,
                calls: calls.count,
                longest_call: calls.longest,
            }
        };
        let mut routines: Vec<_> = tree.costs(tree.times()).into_iter().map(cost).collect();
        routines.sort_by_key(|routine| Reverse(routine.own));
        routines
    }

    /// A line for each chain of calls, `main;draw;blit 1950`, as flame graph tools read them.
    pub fn folded_stacks(&self) -> String {
        let line = |(node, time): (_, Micros)| {
            let chain: Vec<_> =
                self.ledger.tree.chain(node).iter().map(|&it| self.ledger.name(it)).collect();
            format!("{} {}\n", chain.join(";"), time.0)
        };
        self.ledger.tree.times().map(line).collect()
    }
}

/// The table. A precision, as in `{:.20}`, keeps only so many routines.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((number, work)) = self.worst_frame() else {
            return writeln!(f, "No frame ended.");
        };
        let routines = self.routines();
        let all: Micros = routines.iter().map(|routine| routine.own).sum();
        let shown = &routines[..f.precision().unwrap_or(usize::MAX).min(routines.len())];
        let width =
            shown.iter().map(|routine| routine.name.chars().count()).max().unwrap_or(0).max(7);
        let mean = |sum: u64| sum as f64 / self.frames as f64;

        writeln!(f, "{} frames. The worst is frame {number}, with {work} of work.\n", self.frames)?;
        writeln!(f, "{:width$}  share       µs a frame      worst frame    calls  longest", "")?;
        writeln!(
            f,
            "{:width$}            self   total     self   total  a frame     call",
            "routine"
        )?;
        for routine in shown {
            let share = 100.0 * routine.own.0 as f64 / all.0.max(1) as f64;
            let (own, total) = (mean(routine.own.0), mean(routine.total.0));
            write!(f, "{:width$} {share:5.1}%  {own:7.0} {total:7.0}", routine.name)?;
            write!(f, "  {:7} {:7}", routine.own_in_worst_frame.0, routine.total_in_worst_frame.0)?;
            match routine.calls {
                0 => writeln!(f)?,
                calls => writeln!(f, "  {:7.2}  {:7}", mean(calls), routine.longest_call.0)?,
            }
        }
        match routines.len() - shown.len() {
            0 => Ok(()),
            more => writeln!(f, "and {more} more"),
        }
    }
}
