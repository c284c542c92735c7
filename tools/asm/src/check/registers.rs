//! Holding a routine to its contract, along every path.

use std::collections::BTreeMap;

use cpc464_isa::{Form, Mnemonic, Operand, Reg8, Regs};

use super::flow::{Callee, Edge, Graph, To};
use super::state::{Held, State, Unset, Word};
use crate::dsl::body::{Body, Counter, Instruction, Lead, Op};
use crate::error::Report;
use crate::link::gather::Items;

const TRICK: &str = "declare `unchecked(\"reason\")`";

pub(super) fn check(items: &Items, item: usize, graph: &Graph, report: &mut Report) {
    let body = &items.bodies[item];
    let mut checker = Checker { items, body, graph, node: 0, faults: BTreeMap::new() };
    let mut states = vec![None; body.nodes.len()];
    states[0] = Some(State::on_entry(body));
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
            &Op::CountedStart(Counter { register, top }, _) => {
                let register = Regs::from(register);
                state.set(register, Held { counts: Some(top), ..state.get(register) });
            }
            &Op::CountedEnd(counter) => self.check_counter(counter, state),
            _ => {}
        }
    }

    /// A counted loop is timed by its counter, so only the loop itself may change that.
    fn check_counter(&mut self, Counter { register, top }: Counter, state: &State) {
        let register = Regs::from(register);
        let held = state.get(register);
        // An unset counter is reported when it is read.
        if held.counts == Some(top) || held.unset.is_some() {
            return;
        }
        let first = self.body.label_nodes()[top].expect("a loop places its top");
        let bounds_this = |node| {
            self.body.bound_of_loop(node).is_some()
                && !self.graph.is_in_inner_loop(node, first, self.node)
        };
        if !(first..self.node).any(bounds_this) {
            let advice = "save it, or state the passes with `bound`";
            let fault = format!("this loop counts in {register}, which its body changes: {advice}");
            self.fault(Fault::Read, fault);
        }
    }

    /// Follows an instruction that only moves values about or clears the carry, and says whether
    /// it was one.
    fn move_values(&mut self, form: &Form, state: &mut State) -> bool {
        let node = self.node;
        match (form.mnemonic, form.operands()) {
            (Mnemonic::Exx, _) | (Mnemonic::Ex, [_, Operand::ShadowAf]) => {
                let exchanged = form.effects().writes;
                if self.body.uses_shadows {
                    state.exchange(exchanged, node);
                } else {
                    self.fault(Fault::Flow, format!("`{form}` needs `uses_shadows`"));
                    state.set(exchanged, Held::result_of(node));
                }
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
                let top = self.pop(form, state);
                if form.mnemonic == Mnemonic::Ex {
                    state.stack.push(state.word(pair.registers()));
                }
                state.set_word(pair.registers(), top, node);
            }
            _ => return false,
        }
        true
    }

    fn pop(&mut self, form: &Form, state: &mut State) -> Word {
        state.stack.pop().unwrap_or_else(|| {
            if !self.body.contract.never_returns {
                let fault = format!("`{form}` takes the return address: push first, or {TRICK}");
                self.fault(Fault::Stack, fault);
            }
            [Held::result_of(self.node); _]
        })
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
        let result = Held::result_of(self.node);
        // What comes of counting down a BC that nobody set is not set either.
        let [low, whole] = [Regs::C, Regs::BC].map(|part| state.first_unset(part));
        state.set(effects.writes, result);
        if incidental(form) == Regs::BC {
            state.set(Regs::C, Held { unset: low, ..result });
            state.set(Regs::B | Regs::PARITY, Held { unset: whole, ..result });
        }
    }

    /// Takes one way on, and gives the node and state that it leads to, if it stays within.
    fn follow(&mut self, edge: &Edge, mut state: State) -> Option<(usize, State)> {
        if let Some(callee) = edge.callee {
            self.check_inline_data(callee, edge.to);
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

    /// Data must follow a call if, and only if, the callee steps over it.
    fn check_inline_data(&mut self, callee: Callee, to: To) {
        let Callee::Routine(item) = callee else { return };
        let has_data = match to {
            To::Node(_) => self.body.has_data_after(self.node),
            To::Exit => self.body.takes_inline_data,
            To::Nowhere | To::OffTheEnd => return,
        };
        let name = callee.name(self.items);
        if !has_data && self.items.bodies[item].takes_inline_data {
            self.fault(Fault::Flow, format!("`{name}` takes inline data, but gets none"));
        } else if has_data && to != To::Exit && !callee.may_skip_data(self.items) {
            let cause = "it does not declare `takes_inline_data`";
            self.fault(
                Fault::Flow,
                format!("`{name}` returns into the data after this call: {cause}"),
            );
        }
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
        if self.body.uses_shadows && callee.may_use_shadows(self.items) {
            state.disturb_shadows(self.node);
        }
        Some(())
    }

    fn leave(&mut self, state: &State) {
        let contract = &self.body.contract;
        if contract.never_returns {
            return self.fault(Fault::Flow, "this returns, despite `never_returns`".into());
        }
        match state.stack.len().checked_sub(self.body.takes_inline_data.into()) {
            Some(0) => {}
            Some(words) => {
                let fault = format!("this returns with {} bytes still pushed", 2 * words);
                return self.fault(Fault::Stack, fault);
            }
            None => return self.fault(Fault::Stack, "this returns with no return address".into()),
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
