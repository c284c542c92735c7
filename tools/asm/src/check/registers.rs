//! Holding a routine to its contract, along every path.

use std::collections::BTreeMap;

use cpc464_isa::{Form, Mnemonic, Operand, Reg8, Regs};

use super::flow::{Callee, Edge, Graph, To};
use super::state::{Held, State, Unset};
use crate::dsl::body::{Body, Instruction, Lead, Op};
use crate::error::Report;
use crate::link::gather::Items;

const TRICK: &str = "declare `unchecked(\"reason\")`";

pub(super) fn check(items: &Items, item: usize, graph: &Graph, report: &mut Report) {
    let body = &items.bodies[item];
    let mut checker = Checker { items, body, graph, node: 0, faults: BTreeMap::new() };
    let mut states = vec![None; body.nodes.len()];
    states[0] = Some(State::on_entry(body.contract.takes));
    let mut work = vec![0];
    while let Some(node) = work.pop() {
        checker.node = node;
        let mut state = states[node].clone().expect("a node is queued with its state");
        checker.execute(&mut state);
        for edge in &graph.0[node] {
            let Some((next, state)) = checker.follow(edge, state.clone()) else { continue };
            match &mut states[next] {
                Some(known) if known.stack.len() != state.stack.len() => {
                    let (one, other) = (2 * known.stack.len(), 2 * state.stack.len());
                    let fault = format!("paths meet with {one} and {other} bytes on the stack");
                    checker.fault(Fault::Stack, fault);
                }
                Some(known) => work.extend(known.merge(&state).then_some(next)),
                unknown => {
                    *unknown = Some(state);
                    work.push(next);
                }
            }
        }
    }
    for ((node, _), message) in checker.faults {
        report.add(body.nodes[node].site, format!("in `{}`: {message}", items.names[item]));
    }
}

/// A statement is visited until nothing more is learnt; its last fault of each kind is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Read,
    Argument,
    Result,
    Clobber,
    Stack,
    Flow,
}

struct Checker<'a> {
    items: &'a Items,
    body: &'a Body,
    graph: &'a Graph,
    node: usize,
    faults: BTreeMap<(usize, Fault), String>,
}

impl Checker<'_> {
    fn fault(&mut self, kind: Fault, message: String) {
        self.faults.insert((self.node, kind), message);
    }

    fn execute(&mut self, state: &mut State) {
        match &self.body.nodes[self.node].op {
            Op::Instruction(instruction) => {
                let moved = self.move_values(&instruction.form, state);
                if !moved {
                    self.compute(instruction, state);
                }
            }
            Op::Assume(registers) => {
                for one in registers.members() {
                    state.set(one, Held { unset: None, ..state.get(one) });
                }
            }
            _ => {}
        }
    }

    /// Follows an instruction that only moves values about or clears the carry, if it is one.
    fn move_values(&mut self, form: &Form, state: &mut State) -> bool {
        let node = self.node;
        match (form.mnemonic, form.operands()) {
            (Mnemonic::Exx, _) | (Mnemonic::Ex, [_, Operand::ShadowAf]) => {
                self.fault(Fault::Flow, format!("`{form}` uses the shadow registers: {TRICK}"));
                state.set(form.effects().writes, Held::result_of(node));
            }
            (Mnemonic::Ld, [Operand::Reg8(Reg8::I | Reg8::R), _])
            | (Mnemonic::Ld, [_, Operand::Reg8(Reg8::I | Reg8::R)]) => return false,
            (Mnemonic::Ld, &[Operand::Reg8(to), Operand::Reg8(from)]) => {
                state.set(to.into(), Held { written_at: Some(node), ..state.get(from.into()) });
            }
            (Mnemonic::Ex, &[Operand::Reg16(one), Operand::Reg16(other)]) => {
                let (first, second) = (state.word(one.into()), state.word(other.into()));
                state.set_word(one.into(), second, node);
                state.set_word(other.into(), first, node);
            }
            (Mnemonic::Or | Mnemonic::And, [Operand::Reg8(Reg8::A)]) => {
                let result = Held::result_of(node);
                state.set(Regs::FLAGS, Held { unset: state.get(Regs::A).unset, ..result });
                state.set(Regs::CARRY, result);
            }
            (Mnemonic::Push, [pair]) => state.stack.push(state.word(pair.registers())),
            (Mnemonic::Pop | Mnemonic::Ex, [.., pair]) => {
                let top = state.stack.pop().unwrap_or_else(|| {
                    let fault =
                        format!("`{form}` takes the return address: push first, or {TRICK}");
                    self.fault(Fault::Stack, fault);
                    [Held::result_of(node); 6]
                });
                if form.mnemonic == Mnemonic::Ex {
                    state.stack.push(state.word(pair.registers()));
                }
                state.set_word(pair.registers(), top, node);
            }
            _ => return false,
        }
        true
    }

    fn compute(&mut self, instruction: &Instruction, state: &mut State) {
        let form = &instruction.form;
        if form.sets_stack_pointer() {
            if form.mnemonic == Mnemonic::Ld && self.body.contract.never_returns {
                state.stack.clear();
            } else {
                self.fault(Fault::Stack, format!("`{form}` moves the stack: {TRICK}"));
            }
        }
        let effects = form.effects();
        let mut reads = effects.reads - incidental(form);
        if let Lead::Indirect(pointer, _) = instruction.lead {
            reads |= pointer.into();
        }
        self.require(state, reads, Fault::Read, || format!("`{form}` reads"));
        // What comes of counting down a register that nobody set is not set either.
        for one in effects.writes.members() {
            let unset = state.get(one).unset.filter(|_| incidental(form).contains(one));
            let unset = unset.filter(|_| form.mnemonic != Mnemonic::In);
            state.set(one, Held { unset, ..Held::result_of(self.node) });
        }
    }

    /// Takes one way on, and gives the node and state that it leads to, if it stays within.
    fn follow(&mut self, edge: &Edge, mut state: State) -> Option<(usize, State)> {
        if let Some(callee) = edge.callee {
            self.call(callee, &mut state)?;
        }
        match edge.to {
            To::Node(next) => return Some((next, state)),
            To::Exit => self.leave(&state),
            To::Nowhere => {}
            To::OffTheEnd => {
                let fault = "execution runs off the end: add `ret`, a jump or `fall_into`";
                self.fault(Fault::Flow, fault.into());
            }
        }
        None
    }

    fn call(&mut self, callee: Callee, state: &mut State) -> Option<()> {
        let Some(contract) = callee.contract(self.items) else {
            let fault =
                format!("the target has no contract: use a routine or an interface, or {TRICK}");
            self.fault(Fault::Flow, fault);
            return None;
        };
        let name = callee.name(self.items);
        self.require(state, contract.takes, Fault::Argument, || format!("`{name}` takes"));
        let result = Held::result_of(self.node);
        state.set(contract.changes(), Held { unset: Some(Unset::Clobbered(self.node)), ..result });
        state.set(contract.results(), result);
        Some(())
    }

    fn leave(&mut self, state: &State) {
        let contract = &self.body.contract;
        if contract.never_returns {
            return self.fault(Fault::Flow, "this returns, despite `never_returns`".into());
        }
        if !state.stack.is_empty() {
            let bytes = 2 * state.stack.len();
            return self
                .fault(Fault::Stack, format!("this returns with {bytes} bytes still pushed"));
        }
        self.require(state, contract.returns, Fault::Result, || "the contract returns".into());
        let changed = |one: &Regs| state.get(*one).original != Some(*one);
        let spoilt: Vec<_> = (Regs::ALL - contract.changes()).members().filter(changed).collect();
        if let Some(&first) = spoilt.first() {
            let all = spoilt.iter().fold(Regs::NONE, |all, &one| all | one);
            let node = state.get(first).written_at.unwrap_or(self.node);
            let fault =
                format!("{all} is changed, but the contract neither clobbers nor returns it");
            self.faults.insert((node, Fault::Clobber), fault);
        }
    }

    fn require(&mut self, state: &State, needed: Regs, kind: Fault, who: impl Fn() -> String) {
        let unset = needed.members().filter_map(|one| Some((one, state.get(one).unset?)));
        let unset: Vec<_> = unset.collect();
        let Some(&(first, cause)) = unset.first() else { return };
        let all = unset.iter().fold(Regs::NONE, |all, &(one, _)| all | one);
        let cause = match cause {
            Unset::NotTaken(one) if one == first => {
                "is not set on every path, nor in `takes`".into()
            }
            Unset::NotTaken(one) => {
                format!("comes from {one}, and that is neither set nor in `takes`")
            }
            Unset::Clobbered(node) => {
                let callee = self.graph.0[node].iter().find_map(|edge| edge.callee);
                let name = callee.map_or("", |callee| callee.name(self.items));
                format!("`{name}` clobbered at line {}", self.body.nodes[node].site.line())
            }
        };
        self.fault(kind, format!("{} {all}, which {cause}", who()));
    }
}

/// Registers that an instruction reads, but that programs rightly leave unset: the low byte of a
/// port, which the CPC's own chips ignore, and the counter of a single block step.
fn incidental(form: &Form) -> Regs {
    use Mnemonic::*;
    match (form.mnemonic, form.operands()) {
        (Out, [_, Operand::Reg8(Reg8::C)]) => Regs::NONE,
        (Out, [Operand::PortC, _]) | (In, [_, Operand::PortC]) | (Ini | Ind | Outi | Outd, _) => {
            Regs::C
        }
        (Ldi | Ldd | Cpi | Cpd, _) => Regs::BC,
        _ => Regs::NONE,
    }
}
