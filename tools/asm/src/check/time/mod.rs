//! The least and greatest CPC time of a routine, callees included.

mod cost;
mod paths;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use cpc464_isa::{Flow, Form, Mnemonic, Opcode, Operand, Reg16, Regs};
use cpc464_spec::Micros;

use super::flow::{Callee, Edge, Graph, To};
use crate::dsl::body::{Body, Instruction, Lead, Node, Op, Site};
use crate::dsl::control::MOST_PASSES;
use crate::dsl::expr::Expr;
use crate::link::gather::Items;
use cost::Cost;
use paths::{Bound, Step, Way};

/// The passes of `ldir` when BC is 0.
const MOST_COPIED: u64 = 0x1_0000;

/// How `cost` breaks `budget`, if it does.
pub(super) fn over_budget(cost: Option<Cost>, budget: Micros) -> Option<String> {
    match cost.map(|cost| cost.most) {
        None => Some("never returns".into()),
        Some(Err(endless)) => Some(format!("has no greatest time: {endless}")),
        Some(Ok(most)) => (most > budget.0).then(|| format!("can take {}", Micros(most))),
    }
}

/// Times routines, each once.
pub(crate) struct Timer<'a> {
    items: &'a Items,
    evaluate: &'a dyn Fn(&Expr) -> Option<i64>,
    /// `None` for a routine that never returns.
    known: HashMap<usize, Option<Cost>>,
}

impl<'a> Timer<'a> {
    pub fn new(items: &'a Items, evaluate: &'a dyn Fn(&Expr) -> Option<i64>) -> Self {
        Self { items, evaluate, known: HashMap::new() }
    }

    /// From a routine's first instruction to the end of its `ret`.
    pub(super) fn routine(&mut self, item: usize) -> Option<Cost> {
        if let Some(&known) = self.known.get(&item) {
            return known;
        }
        let body = &self.items.bodies[item];
        let site = body.site.filter(|_| body.is_routine())?;
        // This is what a call back into the routine finds while it is being timed.
        self.known.insert(item, Some(Cost::at_least(0, site, "it is recursive")));
        let way = |to| match to {
            To::Node(node) => Some(Way::Step(node)),
            To::Exit | To::OffTheEnd => Some(Way::Finish),
            To::Nowhere => None,
        };
        let cost = match &body.stated_time {
            Some(time) => Some(Cost::between(*time.start(), *time.end())),
            None => paths::cost(self.steps(item, 0, way, false), 0)
                .map(|cost| cost.then(self.seldom_calls(item))),
        };
        self.known.insert(item, cost);
        cost
    }

    /// The microseconds that bring the span up to the last of `nodes` to `total`.
    pub fn padding(
        &mut self,
        item: usize,
        nodes: RangeInclusive<usize>,
        total: Micros,
    ) -> Result<u32, String> {
        let (first, pad) = nodes.into_inner();
        // A path may leave the span and come back, but to come round to its start begins it anew.
        let way = |to| match to {
            To::Node(node) if node == pad => Some(Way::Finish),
            To::Node(node) if node != first => Some(Way::Step(node)),
            _ => None,
        };
        let cost = paths::cost(self.steps(item, first, way, true), first);
        let fault = match cost.ok_or("this span never reaches its end")? {
            Cost { most: Err(endless), .. } => format!("{endless}"),
            Cost { least, most: Ok(most) } if least != most => {
                format!("it takes {least} to {most} µs")
            }
            Cost { least, .. } if least > total.0 => format!("it takes {least} µs"),
            Cost { least, .. } => return Ok((total.0 - least).min(u16::MAX.into()) as u32),
        };
        Err(format!("this span cannot be padded to {total}: {fault}"))
    }

    /// What all of a routine's seldom calls can add to its time.
    fn seldom_calls(&mut self, item: usize) -> Cost {
        let (body, mut total) = (&self.items.bodies[item], Cost::exactly(0));
        for (index, node) in body.nodes.iter().enumerate() {
            let Op::Instruction(Instruction { lead: Lead::Seldom(times), opcode, .. }) = node.op
            else {
                continue;
            };
            let extra = Cost::exactly((opcode.timing().us_taken - opcode.timing().us).into());
            let callee = Graph::new(self.items, item).0[index].iter().find_map(|edge| edge.callee);
            if let Some(once) = callee.and_then(|callee| self.callee(callee, node.site)) {
                total =
                    total.then(once.then(extra).repeated(Cost::between(1, u64::from(times) + 1)));
            }
        }
        total
    }

    /// A step for each node. Only those that `start` leads to are given their ways.
    fn steps(
        &mut self,
        item: usize,
        start: usize,
        way: impl Fn(To) -> Option<Way>,
        makes_seldom_calls: bool,
    ) -> Vec<Step> {
        let (body, graph) = (&self.items.bodies[item], Graph::new(self.items, item));
        let bare = |node: &Node| Step { site: node.site, ways: Vec::new(), bound: None };
        let mut steps: Vec<_> = body.nodes.iter().map(bare).collect();
        let (mut work, mut seen) = (vec![start], vec![false; steps.len()]);
        while let Some(node) = work.pop() {
            if std::mem::replace(&mut seen[node], true) {
                continue;
            }
            let is_seldom = matches!(
                body.nodes[node].op,
                Op::Instruction(Instruction { lead: Lead::Seldom(_), .. })
            );
            let is_counted = |edge: &&Edge| makes_seldom_calls || !(is_seldom && edge.taken);
            let ways = graph.0[node].iter().filter(is_counted).filter_map(|edge| {
                let way = way(edge.to)?;
                let callee = match edge.callee {
                    Some(callee) => self.callee(callee, body.nodes[node].site)?,
                    None => Cost::exactly(0),
                };
                Some((way, self.statement(body, node, edge).then(callee)))
            });
            steps[node].ways = ways.collect();
            steps[node].bound = self.bound(body, node);
            work.extend(steps[node].successors());
        }
        steps
    }

    fn callee(&mut self, callee: Callee, site: Site) -> Option<Cost> {
        let candidates = callee.candidates(self.items);
        let is_linked = !matches!(callee, Callee::External(_))
            && !candidates.is_empty()
            && candidates.iter().all(|&item| self.items.bodies[item].is_routine());
        if !is_linked {
            return Some(Cost::at_least(0, site, "it runs code from elsewhere"));
        }
        candidates.into_iter().filter_map(|item| self.routine(item)).reduce(Cost::or)
    }

    fn statement(&self, body: &Body, node: usize, edge: &Edge) -> Cost {
        let instruction = match &body.nodes[node].op {
            Op::Instruction(instruction) => instruction,
            Op::Pad(pad) => return Cost::exactly(pad.nops.into()),
            _ => return Cost::exactly(0),
        };
        let timing = instruction.opcode.timing();
        let (plain, taken) =
            (Cost::exactly(timing.us.into()), Cost::exactly(timing.us_taken.into()));
        match (instruction.form.flow(), &instruction.lead) {
            _ if instruction.form.mnemonic == Mnemonic::Halt => {
                Cost::at_least(plain.least, body.nodes[node].site, "`halt` waits")
            }
            (Flow::Repeat, _) => taken.repeated(self.repeats(body, node, instruction)).then(plain),
            (Flow::Call, &Lead::Indirect(pointer, _)) => {
                let jump = Opcode::encode(Form::new(Mnemonic::Jp, &[Operand::At(pointer)]));
                taken.then(Cost::exactly(jump.map_or(0, |jump| jump.timing().us.into())))
            }
            _ if edge.taken => taken,
            _ => plain,
        }
    }

    /// The passes of `ldir` or its kin: as declared, or as a plain `ld bc` before it says.
    fn repeats(&self, body: &Body, node: usize, repeat: &Instruction) -> Cost {
        use Mnemonic::{Cpdr, Cpir, Lddr, Ldir};
        if let Some(passes) = body.bound_of_repeat(node) {
            return stated(passes);
        }
        match (repeat.form.mnemonic, self.counter_before(body, node)) {
            (Ldir | Lddr, Some(count)) => Cost::exactly(count),
            (Ldir | Lddr | Cpir | Cpdr, count) => Cost::between(1, count.unwrap_or(MOST_COPIED)),
            _ => Cost::between(1, MOST_PASSES),
        }
    }

    /// What BC holds at `node`, if the straight run of instructions before it loads a constant.
    fn counter_before(&self, body: &Body, node: usize) -> Option<u64> {
        let run = body.nodes[..node].iter().rev().map_while(|before| match &before.op {
            Op::Instruction(one) if one.form.flow() == Flow::Next => Some(one),
            _ => None,
        });
        let mut writers = run.filter(|one| !(one.form.effects().writes & Regs::BC).is_empty());
        let load = writers.next()?;
        let [Operand::Reg16(Reg16::Bc), Operand::Word] = load.form.operands() else { return None };
        self.count(&load.values[0])
    }

    /// What `node` says of the passes of the loop around it.
    fn bound(&self, body: &Body, node: usize) -> Option<Bound> {
        let Op::CountedStart(_, count) = &body.nodes[node].op else {
            return body.bound_of_loop(node).map(|passes| Bound::Stated(stated(passes)));
        };
        let count = count.as_ref().and_then(|count| self.count(count));
        Some(Bound::Counted(count.map_or(Cost::between(1, MOST_PASSES), Cost::exactly)))
    }

    /// A positive count that the program does not rewrite.
    fn count(&self, value: &Expr) -> Option<u64> {
        let count = (self.evaluate)(value).filter(|_| value.patch_site().is_none())?;
        u64::try_from(count).ok().filter(|&count| count > 0)
    }
}

/// Whatever is entered makes at least one pass.
fn stated(passes: &RangeInclusive<u32>) -> Cost {
    Cost::between((*passes.start()).max(1).into(), (*passes.end()).into())
}
