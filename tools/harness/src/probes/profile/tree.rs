//! The call tree: a node for each chain of callers, holding the time spent at its end.

use std::collections::BTreeMap;

use cpc464_spec::Micros;

use crate::Site;

/// The longest chain. Runaway recursion piles up on its last node.
const MAX_DEPTH: usize = 64;

pub(super) type NodeId = usize;

/// What time is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Owner {
    Routine(Site),
    /// Code that was not seen to be called, and is in no sized symbol.
    TopLevel,
    Waiting,
}

#[derive(Clone)]
struct Node {
    /// The outermost caller first, and this node's own routine last.
    chain: Vec<Owner>,
    children: Vec<(Owner, NodeId)>,
    time: Micros,
}

#[derive(Clone)]
pub(super) struct Tree(Vec<Node>);

/// Time in a routine itself, and with all that it calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub own: Micros,
    pub total: Micros,
}

impl Default for Tree {
    fn default() -> Self {
        let mut tree = Self(vec![Node { chain: vec![], children: vec![], time: Micros::ZERO }]);
        tree.child(Self::ROOT, Owner::Waiting);
        tree
    }
}

impl Tree {
    pub const ROOT: NodeId = 0;
    pub const WAITING: NodeId = 1;

    pub fn child(&mut self, parent: NodeId, owner: Owner) -> NodeId {
        let fresh = self.0.len();
        let node = &mut self.0[parent];
        if let Some(&(_, child)) = node.children.iter().find(|(known, _)| *known == owner) {
            return child;
        }
        if node.chain.len() == MAX_DEPTH {
            return parent;
        }
        node.children.push((owner, fresh));
        let chain = [&node.chain[..], &[owner]].concat();
        self.0.push(Node { chain, children: Vec::new(), time: Micros::ZERO });
        fresh
    }

    pub fn chain(&self, node: NodeId) -> &[Owner] {
        &self.0[node].chain
    }

    pub fn owner(&self, node: NodeId) -> Owner {
        self.chain(node).last().copied().unwrap_or(Owner::TopLevel)
    }

    pub fn charge(&mut self, node: NodeId, time: Micros) {
        self.0[node].time += time;
    }

    pub fn clear_times(&mut self) {
        self.0.iter_mut().for_each(|node| node.time = Micros::ZERO);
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
