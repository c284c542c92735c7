//! The quickest and the slowest way through a graph that has loops.
//!
//! Innermost first, each loop's cycle is timed, and all its passes but the last are charged to its
//! top. What remains has no cycles, and is summed in topological order.

use std::collections::{BTreeMap, BTreeSet};

use super::cost::Cost;
use crate::dsl::body::Site;

/// A statement, with the cost of each way on from it.
pub(super) struct Step {
    pub site: Site,
    pub ways: Vec<(Way, Cost)>,
    pub bound: Option<Bound>,
}

/// What a step says of the passes of the loop around it.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    /// The author's word, which overrides a counter.
    Stated(Cost),
    /// The count of the loop whose top is the step before.
    Counted(Cost),
}

impl Step {
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        self.ways.iter().filter_map(|(way, _)| match way {
            Way::Step(next) => Some(*next),
            Way::Finish => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    Step(usize),
    Finish,
}

/// The cost of going from `start` to the finish, or `None` if no path does.
pub(super) fn cost(mut steps: Vec<Step>, start: usize) -> Option<Cost> {
    let mut sources = vec![Vec::new(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        step.successors().for_each(|next| sources[next].push(index));
    }
    drop_dead_ends(&mut steps, &sources);
    let (order, back_edges) = search(&steps, start);
    let mut loops: Vec<_> = back_edges
        .into_iter()
        .map(|(top, ends)| Loop { top, members: leading_to(&ends, Some(top), &sources), ends })
        .collect();
    loops.sort_by_key(|one| one.members.len());

    let mut paths = Paths { steps: &steps, order, looping: vec![Cost::exactly(0); steps.len()] };
    let mut claimed = BTreeSet::new();
    for one in loops {
        if one.top != start && one.members.contains(&start) {
            let least = quickest(&steps, start)?;
            return Some(Cost::at_least(least, steps[one.top].site, "a loop has two ways in"));
        }
        let own: Vec<_> =
            one.members.iter().copied().filter(|&step| claimed.insert(step)).collect();
        let cycle = paths.sum(one.top, Way::Step(one.top), |step| one.members.contains(&step));
        paths.looping[one.top] =
            cycle.unwrap_or(Cost::exactly(0)).repeated(one.passes(&own, &steps));
    }
    paths.sum(start, Way::Finish, |_| true)
}

struct Loop {
    top: usize,
    /// The steps that go back to the top.
    ends: Vec<usize>,
    members: BTreeSet<usize>,
}

impl Loop {
    /// How often its top is reached, by the bounds among its `own` steps, outside inner loops.
    fn passes(&self, own: &[usize], steps: &[Step]) -> Cost {
        let inside = |&(way, _): &_| matches!(way, Way::Step(next) if self.members.contains(&next));
        let exits: Vec<_> =
            self.members.iter().filter(|&&step| !steps[step].ways.iter().all(inside)).collect();
        let stated = own.iter().rev().find_map(|&step| match steps[step].bound {
            Some(Bound::Stated(passes)) => Some(passes),
            _ => None,
        });
        let (passes, runs_its_course) =
            match (stated, steps.get(self.top + 1).and_then(|step| step.bound)) {
                (Some(passes), _) => (passes, exits.len() == 1),
                (None, Some(Bound::Counted(passes))) => {
                    (passes, matches!(exits[..], [exit] if self.ends.contains(exit)))
                }
                _ => return Cost::at_least(1, steps[self.top].site, "a loop has no `bound`"),
            };
        // Another way out may be taken on the first pass.
        if runs_its_course { passes } else { Cost { least: 1, ..passes } }
    }
}

struct Paths<'a> {
    steps: &'a [Step],
    /// The reachable steps, each before all that it leads to except by looping back.
    order: Vec<usize>,
    /// For the top of each loop that has been timed, its passes but the last.
    looping: Vec<Cost>,
}

impl Paths<'_> {
    fn sum(&self, start: usize, goal: Way, within: impl Fn(usize) -> bool) -> Option<Cost> {
        let either = |known: Option<Cost>, cost| Some(known.map_or(cost, |known| known.or(cost)));
        let mut arrivals = vec![None; self.steps.len()];
        arrivals[start] = Some(Cost::exactly(0));
        let mut total = None;
        for &step in self.order.iter().filter(|&&step| within(step)) {
            let Some(arrival) = arrivals[step] else { continue };
            for &(way, cost) in &self.steps[step].ways {
                let cost = arrival.then(self.looping[step]).then(cost);
                match way {
                    _ if way == goal => total = either(total, cost),
                    // Looping back reaches a step that has been passed, and so counts for nothing.
                    Way::Step(next) => arrivals[next] = either(arrivals[next], cost),
                    Way::Finish => {}
                }
            }
        }
        total
    }
}

/// The least cost of any path, whatever the bounds. Unlike [`Paths::sum`], it suits any graph.
fn quickest(steps: &[Step], start: usize) -> Option<u64> {
    let mut seen = vec![false; steps.len()];
    let mut arrivals = BTreeSet::from([(0, Way::Step(start))]);
    loop {
        let (time, way) = arrivals.pop_first()?;
        let Way::Step(step) = way else { return Some(time) };
        if !std::mem::replace(&mut seen[step], true) {
            let onward = |&(way, cost): &(Way, Cost)| (time.saturating_add(cost.least), way);
            arrivals.extend(steps[step].ways.iter().map(onward));
        }
    }
}

/// Takes away the ways from which the finish cannot be reached.
fn drop_dead_ends(steps: &mut [Step], sources: &[Vec<usize>]) {
    let finishes = |&step: &usize| steps[step].ways.iter().any(|&(way, _)| way == Way::Finish);
    let last_steps: Vec<_> = (0..steps.len()).filter(finishes).collect();
    let live = leading_to(&last_steps, None, sources);
    for step in steps {
        step.ways.retain(|(way, _)| !matches!(way, Way::Step(next) if !live.contains(next)));
    }
}

/// The steps in reverse postorder, and for the top of each loop, the steps that go back to it.
fn search(steps: &[Step], start: usize) -> (Vec<usize>, BTreeMap<usize, Vec<usize>>) {
    let (mut order, mut back_edges) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut seen, mut finished) = (vec![false; steps.len()], vec![false; steps.len()]);
    seen[start] = true;
    let mut path = vec![(start, steps[start].successors())];
    while let Some((step, onward)) = path.last_mut() {
        match onward.next() {
            Some(next) if !seen[next] => {
                seen[next] = true;
                path.push((next, steps[next].successors()));
            }
            Some(next) if !finished[next] => back_edges.entry(next).or_default().push(*step),
            Some(_) => {}
            None => {
                finished[*step] = true;
                order.push(*step);
                path.pop();
            }
        }
    }
    order.reverse();
    (order, back_edges)
}

/// The steps that lead to one of `ends` without passing `top`, and `top` itself.
fn leading_to(ends: &[usize], top: Option<usize>, sources: &[Vec<usize>]) -> BTreeSet<usize> {
    let mut found = BTreeSet::from_iter(top);
    let mut work = ends.to_vec();
    while let Some(step) = work.pop() {
        if found.insert(step) {
            work.extend(&sources[step]);
        }
    }
    found
}
