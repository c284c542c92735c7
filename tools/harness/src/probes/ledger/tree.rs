//! The call tree: a node for each chain of callers, holding the time spent at its end.

use std::collections::BTreeMap;

use cpc464_spec::Micros;

use crate::Site;

/// The longest chain. What is called at its end takes the place of its last routine.
const MAX_DEPTH: usize = 64;

/// How many chains are told apart. After that, a routine reached in a new way starts a chain
/// afresh.
const MAX_CHAINS: usize = 1 << 14;

pub(in crate::probes) type NodeId = usize;

/// What time is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::probes) enum Owner {
    Routine(Site),
    /// Code that was not seen to be called, and is in no sized symbol.
    TopLevel,
    Waiting,
}

#[derive(Clone, Default)]
struct Node {
    /// The outermost caller first, and this node's own routine last.
    chain: Vec<Owner>,
    parent: NodeId,
    children: Vec<(Owner, NodeId)>,
    time: Micros,
    calls: Calls,
}

/// How often a routine has returned, and its longest call.
#[derive(Clone, Copy, Default)]
pub(in crate::probes) struct Calls {
    pub count: u64,
    pub longest: Micros,
}

impl Calls {
    fn add(&mut self, more: Self) {
        *self = Self { count: self.count + more.count, longest: self.longest.max(more.longest) };
    }
}

#[derive(Clone)]
pub(in crate::probes) struct Tree(Vec<Node>);

/// Time in a routine itself, and with all that it calls.
#[derive(Clone, Copy, Default)]
pub(in crate::probes) struct Cost {
    pub own: Micros,
    pub total: Micros,
}

impl Default for Tree {
    fn default() -> Self {
        let mut tree = Self(vec![Node::default()]);
        tree.child(Self::ROOT, Owner::Waiting);
        tree
    }
}

impl Tree {
    pub const ROOT: NodeId = 0;
    pub const WAITING: NodeId = 1;

    #[inline]
    pub fn child(&mut self, parent: NodeId, owner: Owner) -> NodeId {
        match self.0[parent].children.iter().find(|(known, _)| *known == owner) {
            Some(&(_, child)) => child,
            None => self.add_child(parent, owner),
        }
    }

    #[cold]
    fn add_child(&mut self, parent: NodeId, owner: Owner) -> NodeId {
        let fresh = self.0.len();
        let node = &mut self.0[parent];
        if node.chain.len() == MAX_DEPTH {
            let grandparent = node.parent;
            return self.child(grandparent, owner);
        }
        if fresh >= MAX_CHAINS && parent != Self::ROOT {
            return self.child(Self::ROOT, owner);
        }
        node.children.push((owner, fresh));
        let chain = [&node.chain[..], &[owner]].concat();
        self.0.push(Node { chain, parent, ..Node::default() });
        fresh
    }

    pub fn chain(&self, node: NodeId) -> &[Owner] {
        &self.0[node].chain
    }

    #[inline]
    pub fn owner(&self, node: NodeId) -> Owner {
        self.chain(node).last().copied().unwrap_or(Owner::TopLevel)
    }

    #[inline]
    pub fn charge(&mut self, node: NodeId, time: Micros) {
        self.0[node].time += time;
    }

    #[inline]
    pub fn count_calls(&mut self, node: NodeId, calls: Calls) {
        self.0[node].calls.add(calls);
    }

    /// Forgets every time and call.
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|node| (node.time, node.calls) = Default::default());
    }

    /// The calls of each routine, from whichever caller.
    pub fn calls(&self) -> BTreeMap<Owner, Calls> {
        let mut calls = BTreeMap::<_, Calls>::new();
        for (node, Node { calls: more, .. }) in self.0.iter().enumerate() {
            calls.entry(self.owner(node)).or_default().add(*more);
        }
        calls
    }

    /// Each node that has been charged, and how much.
    pub fn times(&self) -> impl Iterator<Item = (NodeId, Micros)> {
        self.0.iter().map(|node| node.time).enumerate().filter(|&(_, time)| time > Micros::ZERO)
    }

    /// Sums `times` by owner. A recursive routine's total counts each microsecond once.
    pub fn costs(&self, times: impl Iterator<Item = (NodeId, Micros)>) -> BTreeMap<Owner, Cost> {
        let mut costs = BTreeMap::<_, Cost>::new();
        for (node, time) in times {
            let chain = self.chain(node);
            costs.entry(self.owner(node)).or_default().own += time;
            for (depth, &owner) in chain.iter().enumerate() {
                if !chain[..depth].contains(&owner) {
                    costs.entry(owner).or_default().total += time;
                }
            }
        }
        costs
    }
}

#[cfg(test)]
mod tests {
    use cpc464_spec::Addr;

    use super::*;

    #[test]
    fn endless_ways_of_calling_fill_only_so_much_and_keep_each_routines_own_time() {
        let routines = [0, 1, 2].map(|address| Owner::Routine(Site::ram(Addr(address))));
        let mut tree = Tree::default();
        for way in 0..2000_usize {
            let callers = (0..100).map(|depth| routines[way >> (depth % 11) & 1]);
            let caller = callers.fold(Tree::ROOT, |parent, owner| tree.child(parent, owner));
            let leaf = tree.child(caller, routines[2]);
            tree.charge(leaf, Micros(1));
        }
        assert!(tree.0.len() <= MAX_CHAINS + routines.len());
        assert_eq!(tree.costs(tree.times())[&routines[2]].own, Micros(2000));
    }
}
