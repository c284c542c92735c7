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
    /// The passes of the loop around it, and whether the author declared them.
    pub bound: Option<(Cost, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Step(usize),
    Finish,
}

/// The cost of going from the first step to the finish, or `None` if no path does.
pub(super) fn cost(steps: &[Step]) -> Option<Cost> {
    let (order, back_edges) = search(steps);
    let mut paths = Paths { steps, order, looping: vec![Cost::exactly(0); steps.len()] };
    let mut sources = vec![Vec::new(); steps.len()];
    for &step in &paths.order {
        successors(&steps[step]).for_each(|next| sources[next].push(step));
    }
    let mut loops: Vec<_> =
        back_edges.iter().map(|(&top, ends)| (top, members(top, ends, &sources))).collect();
    loops.sort_by_key(|(_, members)| members.len());

    let mut claimed = BTreeSet::new();
    for (top, members) in loops {
        let own: Vec<_> = members.iter().filter(|&&step| claimed.insert(step)).collect();
        let bounds = own.iter().filter_map(|&&step| steps[step].bound);
        let site = steps[top].site;
        let mut passes = match bounds.max_by_key(|&(_, declared)| declared) {
            _ if top != 0 && members.contains(&0) => {
                Cost::at_least(1, site, "a loop has two ways in")
            }
            Some((passes, _)) => passes,
            None => Cost::at_least(1, site, "a loop has no `bound`"),
        };
        let leaves = |step: &&usize| {
            let outside = |way| !matches!(way, Way::Step(next) if members.contains(&next));
            steps[**step].ways.iter().any(|&(way, _)| outside(way))
        };
        if members.iter().filter(leaves).count() > 1 {
            // A second way out may be taken on the first pass.
            passes.least = 1;
        }
        let cycle = paths.sum(top, Way::Step(top), |step| members.contains(&step));
        paths.looping[top] = cycle.unwrap_or(Cost::exactly(0)).repeated(passes);
    }
    paths.sum(0, Way::Finish, |_| true)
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

fn successors(step: &Step) -> impl Iterator<Item = usize> {
    step.ways.iter().filter_map(|(way, _)| match way {
        Way::Step(next) => Some(*next),
        Way::Finish => None,
    })
}

/// The steps in reverse postorder, and for the top of each loop, the steps that go back to it.
fn search(steps: &[Step]) -> (Vec<usize>, BTreeMap<usize, Vec<usize>>) {
    let (mut order, mut back_edges) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut seen, mut finished) = (vec![false; steps.len()], vec![false; steps.len()]);
    seen[0] = true;
    let mut path = vec![(0, successors(&steps[0]))];
    while let Some((step, onward)) = path.last_mut() {
        match onward.next() {
            Some(next) if !seen[next] => {
                seen[next] = true;
                path.push((next, successors(&steps[next])));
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
fn members(top: usize, ends: &[usize], sources: &[Vec<usize>]) -> BTreeSet<usize> {
    let mut members = BTreeSet::from([top]);
    let mut work = ends.to_vec();
    while let Some(step) = work.pop() {
        if members.insert(step) {
            work.extend(&sources[step]);
        }
    }
    members
}
