//! The paths through a routine.

use std::collections::HashSet;

use cpc464_isa::Flow;

use crate::dsl::body::{Body, Instruction, Lead, Op};
use crate::dsl::contract::{Contract, Interface};
use crate::dsl::expr::{Expr, Label, Term};
use crate::link::gather::Items;
use crate::link::names::last_part;

/// For each node of a body, the ways on from it.
pub(super) struct Graph(pub Vec<Vec<Edge>>);

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: To,
    /// Whether the instruction's condition held.
    pub taken: bool,
    /// What runs on the way: by a call, or by a jump that returns on this routine's behalf.
    pub callee: Option<Callee>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum To {
    Node(usize),
    /// Back to the routine's caller.
    Exit,
    /// Into a callee that never returns.
    Nowhere,
    /// Past the last instruction, or into data.
    OffTheEnd,
}

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Routine(usize),
    Interface(Interface),
    /// Code outside the program, though a linked routine may share its contract.
    External(Interface),
    Unknown,
}

impl Callee {
    pub fn contract(&self, items: &Items) -> Option<Contract> {
        match self {
            Self::Routine(item) => Some(items.bodies[*item].contract),
            Self::Interface(interface) | Self::External(interface) => Some(interface.contract),
            Self::Unknown => None,
        }
    }

    pub fn name<'a>(&self, items: &'a Items) -> &'a str {
        match self {
            Self::Routine(item) => &items.names[*item],
            Self::Interface(interface) | Self::External(interface) => last_part(interface.path),
            Self::Unknown => "an unknown address",
        }
    }

    /// The linked routines that it may be.
    pub fn candidates(&self, items: &Items) -> Vec<usize> {
        match self {
            Self::Routine(item) => vec![*item],
            Self::Interface(interface) | Self::External(interface) => {
                items.implementers(interface).collect()
            }
            Self::Unknown => Vec::new(),
        }
    }

    /// Whether it may return beyond data that follows its call.
    pub fn may_skip_data(self, items: &Items) -> bool {
        self.may_reach(items, |edge| edge.to == To::Exit, |body| body.takes_inline_data)
    }

    /// Whether it may change the shadow registers.
    pub fn may_use_shadows(self, items: &Items) -> bool {
        self.may_reach(items, |_| true, |body| body.uses_shadows)
    }

    /// Whether it, or a callee along the edges to `follow`, is `wanted` or is beyond checking.
    fn may_reach(
        self,
        items: &Items,
        follow: fn(&Edge) -> bool,
        wanted: fn(&Body) -> bool,
    ) -> bool {
        let (mut work, mut seen) = (vec![self], HashSet::new());
        while let Some(callee) = work.pop() {
            let Self::Routine(item) = callee else { return true };
            if !items.bodies[item].is_checked() || wanted(&items.bodies[item]) {
                return true;
            }
            if seen.insert(item) {
                let edges = Graph::new(items, item).0.into_iter().flatten();
                work.extend(edges.filter(follow).filter_map(|edge| edge.callee));
            }
        }
        false
    }
}

impl Graph {
    pub fn new(items: &Items, item: usize) -> Self {
        let body = &items.bodies[item];
        let tracer = Tracer { items, item, body, labels: body.label_nodes() };
        Self((0..body.nodes.len()).map(|node| tracer.edges(node)).collect())
    }

    /// Whether a loop that starts after `outer` and ends by `last` goes around `node`.
    pub fn is_in_inner_loop(&self, node: usize, outer: usize, last: usize) -> bool {
        let mut later = self.0[node..=last].iter().flatten();
        later.any(|edge| matches!(edge.to, To::Node(top) if outer < top && top <= node))
    }
}

struct Tracer<'a> {
    items: &'a Items,
    item: usize,
    body: &'a Body,
    labels: Vec<Option<usize>>,
}

impl Tracer<'_> {
    fn edges(&self, node: usize) -> Vec<Edge> {
        let onward = Edge { to: self.node(node + 1), taken: false, callee: None };
        match &self.body.nodes[node].op {
            Op::Instruction(instruction) => {
                let mut edges = self.departures(node, instruction);
                if edges.is_empty() || instruction.form.is_conditional() {
                    edges.push(onward);
                }
                edges
            }
            Op::FallInto(next) => vec![self.through(self.callee(next), To::Exit)],
            _ => vec![onward],
        }
    }

    /// The ways in which an instruction goes anywhere but onward.
    fn departures(&self, node: usize, instruction: &Instruction) -> Vec<Edge> {
        let direct = |to| Edge { to, taken: true, callee: None };
        let target = instruction.values.first();
        let callee = || match instruction.lead {
            Lead::Indirect(_, interface) => Callee::Interface(interface),
            _ => target.map_or(Callee::Unknown, |target| self.callee(target)),
        };
        match (instruction.form.flow(), &instruction.lead, target) {
            (Flow::Next | Flow::Repeat, ..) => Vec::new(),
            (Flow::Return, ..) => vec![direct(To::Exit)],
            (Flow::Call, ..) => {
                let rest = &self.body.nodes[node + 1..];
                let arguments = rest.iter().take_while(|next| next.op.is_data()).count();
                vec![self.through(callee(), self.node(node + 1 + arguments))]
            }
            (_, Lead::Among(labels), _) => {
                labels.iter().map(|&label| direct(self.label(label))).collect()
            }
            (_, _, Some(&Expr(Term::Label(label)))) if label.owner == self.item => {
                vec![direct(self.label(label))]
            }
            _ => vec![self.through(callee(), To::Exit)],
        }
    }

    fn through(&self, callee: Callee, to: To) -> Edge {
        let stays = callee.contract(self.items).is_some_and(|contract| contract.never_returns);
        Edge { to: if stays { To::Nowhere } else { to }, taken: true, callee: Some(callee) }
    }

    fn callee(&self, target: &Expr) -> Callee {
        match &target.0 {
            Term::Via(interface, _) => Callee::Interface(*interface),
            Term::External(external) => Callee::External(external.interface),
            Term::Item(item) | Term::Pointer(_, item) => {
                let item = self.items.index_of(item);
                let runs = self.items.bodies[item].is_routine();
                if runs { Callee::Routine(item) } else { Callee::Unknown }
            }
            _ => Callee::Unknown,
        }
    }

    fn label(&self, label: Label) -> To {
        let node = self.labels.get(label.index).filter(|_| label.owner == self.item);
        node.copied().flatten().map_or(To::OffTheEnd, To::Node)
    }

    fn node(&self, node: usize) -> To {
        let runs = self.body.nodes.get(node).is_some_and(|node| !node.op.is_data());
        if runs { To::Node(node) } else { To::OffTheEnd }
    }
}
