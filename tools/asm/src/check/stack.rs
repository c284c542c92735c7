//! The worst depth of the stack.

use cpc464_isa::{Flow, Mnemonic};

use super::flow::{Graph, To};
use crate::dsl::body::Op;
use crate::link::gather::Items;

/// No program without recursion comes near this depth.
const RUNAWAY: u16 = 2048;

/// What one routine does to the stack by itself.
#[derive(Default)]
struct Frame {
    deepest: u16,
    /// Each routine that it may reach, and the depth at which that starts.
    callees: Vec<(usize, u16)>,
}

/// For each item, the bytes that it and its callees can push; `None` if recursion leaves no limit.
pub(super) fn depths(items: &Items) -> Vec<Option<u16>> {
    let frames: Vec<_> = (0..items.bodies.len()).map(|item| frame(items, item)).collect();
    let mut depths: Vec<_> = frames.iter().map(|frame| frame.deepest).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (item, frame) in frames.iter().enumerate().rev() {
            for &(callee, start) in &frame.callees {
                let depth = (start + depths[callee]).min(RUNAWAY);
                if depth > depths[item] {
                    (depths[item], changed) = (depth, true);
                }
            }
        }
    }
    depths.into_iter().map(|depth| (depth < RUNAWAY).then_some(depth)).collect()
}

fn frame(items: &Items, item: usize) -> Frame {
    let (body, mut frame) = (&items.bodies[item], Frame::default());
    if !body.is_routine() {
        return frame;
    }
    frame.deepest = body.stated_stack;
    let graph = Graph::new(items, item);
    let mut seen = vec![false; body.nodes.len()];
    let mut work = vec![(0, 0u16)];
    while let Some((node, before)) = work.pop() {
        if std::mem::replace(&mut seen[node], true) {
            continue;
        }
        let (depth, return_address) = match &body.nodes[node].op {
            Op::Instruction(instruction) => match instruction.form.mnemonic {
                Mnemonic::Push => ((before + 2).min(RUNAWAY), 0),
                Mnemonic::Pop => (before.saturating_sub(2), 0),
                Mnemonic::Ld if instruction.form.sets_stack_pointer() => (0, 0),
                _ => (before, if instruction.form.flow() == Flow::Call { 2 } else { 0 }),
            },
            _ => (before, 0),
        };
        frame.deepest = frame.deepest.max(depth + return_address);
        for edge in &graph.0[node] {
            let callees = edge.callee.iter().flat_map(|callee| callee.candidates(items));
            frame.callees.extend(callees.map(|callee| (callee, depth + return_address)));
            if let To::Node(next) = edge.to {
                work.push((next, depth));
            }
        }
    }
    frame
}
