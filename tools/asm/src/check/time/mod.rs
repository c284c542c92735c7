//! The least and greatest CPC time of a routine, callees included.

mod cost;
mod paths;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use cpc464_isa::{Flow, Form, Mnemonic, Opcode, Operand, Reg16, Regs};
use cpc464_spec::Micros;

use super::flow::{Callee, Edge, Graph, To};
use crate::dsl::body::{Body, Bound, Instruction, Lead, Op, Site};
use crate::dsl::expr::Expr;
use crate::link::gather::Items;
use cost::Cost;
use paths::{Step, Way};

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
        let cost = paths::cost(&self.steps(item, 0..body.nodes.len(), way));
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
        let way = |to| match to {
            To::Node(node) if node == pad => Some(Way::Finish),
            To::Node(node) if (first..pad).contains(&node) => Some(Way::Step(node - first)),
            _ => None,
        };
        let cost = paths::cost(&self.steps(item, first..pad, way));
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

    fn steps(
        &mut self,
        item: usize,
        nodes: std::ops::Range<usize>,
        way: impl Fn(To) -> Option<Way>,
    ) -> Vec<Step> {
        let (body, graph) = (&self.items.bodies[item], Graph::new(self.items, item));
        let step = |node: usize| {
            let ways = graph.0[node].iter().filter_map(|edge| {
                let way = way(edge.to)?;
                let callee = match edge.callee {
                    Some(callee) => self.callee(callee, body.nodes[node].site)?,
                    None => Cost::exactly(0),
                };
                Some((way, self.statement(body, node, edge).then(callee)))
            });
            let ways = ways.collect();
            let bound = match &body.nodes[node].op {
                Op::Bound(bound) if !(bound.declared && is_repeat(body, node + 1)) => {
                    self.passes(bound).map(|passes| (passes, bound.declared))
                }
                _ => None,
            };
            Step { site: body.nodes[node].site, ways, bound }
        };
        nodes.map(step).collect()
    }

    fn callee(&mut self, callee: Callee, site: Site) -> Option<Cost> {
        let candidates = callee.candidates(self.items);
        if candidates.is_empty() {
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
        if let Some(Op::Bound(bound)) = node.checked_sub(1).map(|before| &body.nodes[before].op)
            && let Some(passes) = self.passes(bound).filter(|_| bound.declared)
        {
            return passes;
        }
        match (repeat.form.mnemonic, self.counter_before(body, node)) {
            (Ldir | Lddr, Some(count)) => Cost::exactly(count),
            (Ldir | Lddr | Cpir | Cpdr, count) => Cost::between(1, count.unwrap_or(0x1_0000)),
            _ => Cost::between(1, 0x100),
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

    fn passes(&self, bound: &Bound) -> Option<Cost> {
        let [least, most] = bound.passes.each_ref().map(|passes| self.count(passes));
        match (least, most) {
            (_, Some(most)) => Some(Cost::between(least.unwrap_or(1), most)),
            _ => (!bound.declared).then_some(Cost::between(1, 0x100)),
        }
    }

    /// A positive count that the program does not rewrite.
    fn count(&self, value: &Expr) -> Option<u64> {
        let count = (self.evaluate)(value).filter(|_| value.patch_site().is_none())?;
        u64::try_from(count).ok().filter(|&count| count > 0)
    }
}

fn is_repeat(body: &Body, node: usize) -> bool {
    let op = body.nodes.get(node).map(|node| &node.op);
    matches!(op, Some(Op::Instruction(one)) if one.form.flow() == Flow::Repeat)
}
