//! Fixing the size of each item: stretching jumps, and padding spans to their time.

use cpc464_isa::{Condition, Form, Mnemonic, Operand, Reg8};

use super::gather::Items;
use crate::check::time::Timer;
use crate::dsl::body::{Body, Instruction, Lead, Node, Op};
use crate::dsl::expr::{Expr, Term};
use crate::error::Report;

/// Padding moves labels, and a stretched jump takes another time. Jumps only ever grow and inner
/// spans settle before outer ones, so a few rounds are enough.
const ROUNDS: usize = 64;

pub(super) fn settle(items: &mut Items, report: &mut Report) {
    for _ in 0..ROUNDS {
        items.bodies.iter_mut().for_each(stretch_jumps);
        let pads = measure_pads(items);
        let mut changed = false;
        for (item, node, wanted) in &pads {
            if let Op::Pad(pad) = &mut items.bodies[*item].nodes[*node].op {
                let nops = *wanted.as_ref().unwrap_or(&0);
                changed |= std::mem::replace(&mut pad.nops, nops) != nops;
            }
        }
        if !changed {
            for (item, node, wanted) in pads {
                if let Err(message) = wanted {
                    report.add(items.bodies[item].nodes[node].site, message);
                }
            }
            return;
        }
    }
    report.add(None, "the padding of `exactly_us` spans does not settle".into());
}

/// For each pad: its item, its node, and how many `nop`s it needs.
fn measure_pads(items: &Items) -> Vec<(usize, usize, Result<u32, String>)> {
    let before_placing = |value: &Expr| {
        let size = |term: &Term| match term {
            Term::SizeOf(item) => Ok(items.bodies[items.index_of(item)].size().into()),
            _ => Err(String::new()),
        };
        value.evaluate(&size).ok()
    };
    let mut timer = Timer::new(items, &before_placing);
    let mut pads = Vec::new();
    for (item, body) in items.bodies.iter().enumerate() {
        for (node, Node { op, .. }) in body.nodes.iter().enumerate() {
            if let Op::Pad(pad) = op {
                let since = body.label_nodes()[pad.since].expect("`exactly_us` places it");
                pads.push((item, node, timer.padding(item, since..=node, pad.total)));
            }
        }
    }
    pads
}

fn stretch_jumps(body: &mut Body) {
    while let Some(index) = first_out_of_reach(body) {
        let Node { op: Op::Instruction(short), site } = body.nodes.remove(index) else {
            unreachable!("only instructions stretch")
        };
        let long = long_form(short).map(|one| Node { op: Op::Instruction(one), site });
        body.nodes.splice(index..index, long);
    }
}

fn first_out_of_reach(body: &Body) -> Option<usize> {
    let (offsets, labels) = (body.offsets(), body.label_nodes());
    body.nodes.iter().zip(&offsets).position(|(node, &offset)| {
        let Op::Instruction(jump @ Instruction { lead: Lead::Stretchy, .. }) = &node.op else {
            return false;
        };
        let Term::Label(label) = jump.values[0].0 else { return false };
        labels[label.index].is_some_and(|target| {
            let from = offset + u32::from(jump.size);
            i8::try_from(i64::from(offsets[target]) - i64::from(from)).is_err()
        })
    })
}

/// `jp` for `jr`; `dec b` and `jp nz` for `djnz`.
fn long_form(short: Instruction) -> impl Iterator<Item = Instruction> {
    let counts = short.form.mnemonic == Mnemonic::Djnz;
    let step = Instruction::new(Form::new(Mnemonic::Dec, &[Operand::Reg8(Reg8::B)]), Vec::new());
    let condition = if counts { Some(Condition::Nz) } else { short.form.condition() };
    let operands: Vec<_> =
        condition.map(Operand::Condition).into_iter().chain([Operand::Word]).collect();
    let jump = Instruction::new(Form::new(Mnemonic::Jp, &operands), short.values);
    step.filter(|_| counts).into_iter().chain(jump)
}
