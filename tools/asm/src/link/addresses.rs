//! The value and the name of everything that an expression can refer to.

use std::collections::{HashMap, HashSet};

use cpc464_spec::Addr;
use cpc464_spec::gate_array::MMR;

use super::gather::Items;
use super::names::{distinct, identifier, last_part};
use super::place::Placed;
use crate::dsl::body::Op;
use crate::dsl::expr::{Expr, Label, Operator, Term};
use crate::dsl::region::Measure;
use crate::dsl::variable::PatchName;
use crate::error::Report;

/// An address within an item, and its symbol.
pub(crate) struct Spot {
    pub name: String,
    pub address: Addr,
}

pub(crate) struct Addresses<'a> {
    items: &'a Items,
    pub(super) placed: &'a Placed,
    /// By item and label; `None` for one that was neither placed nor used.
    pub(super) labels: Vec<Vec<Option<Spot>>>,
    /// Each self-modified operand, with the item that holds it.
    pub(super) patches: HashMap<PatchName, (usize, Spot)>,
}

impl<'a> Addresses<'a> {
    pub(super) fn new(items: &'a Items, placed: &'a Placed, report: &mut Report) -> Self {
        let mut taken: HashSet<_> = items.names.iter().cloned().collect();
        let (mut labels, mut patches) = (Vec::new(), HashMap::new());
        for (item, body) in items.bodies.iter().enumerate() {
            let offsets = body.offsets();
            let address = |node: usize| placed.addresses[item] + offsets[node] as u16;
            let spot = |(index, node): (usize, Option<usize>)| {
                let name = body.labels[index].as_deref().map_or(index.to_string(), identifier);
                let name = distinct(format!("{}.{name}", items.names[item]), &mut taken);
                Some(Spot { name, address: address(node?) })
            };
            labels.push(body.label_nodes().into_iter().enumerate().map(spot).collect());

            for (index, node) in body.nodes.iter().enumerate() {
                for (patch, offset, size) in patch_sites(&node.op) {
                    let name = distinct(last_part(patch.path).into(), &mut taken);
                    if size != patch.size {
                        let declared = patch.size;
                        let message =
                            format!("`{name}` is {declared} byte(s), but this operand is {size}");
                        report.add(node.site, message);
                    }
                    let spot = Spot { name, address: address(index) + offset };
                    if patches.insert(patch, (item, spot)).is_some() {
                        let name = last_part(patch.path);
                        report.add(node.site, format!("`{name}` is already another operand"));
                    }
                }
            }
        }
        Self { items, placed, labels, patches }
    }

    pub fn evaluate(&self, value: &Expr) -> Result<i64, String> {
        value.evaluate(&|term| self.look_up(term))
    }

    /// The value as a symbol, or a symbol and an offset, if it is one.
    pub(super) fn symbolic(&self, value: &Expr) -> Option<String> {
        match &value.0 {
            Term::Item(item) | Term::Pointer(_, item) => {
                Some(self.items.names[self.items.index_of(item)].clone())
            }
            Term::PatchSite(_, inner) | Term::Via(_, inner) => self.symbolic(inner),
            Term::Binary(operator @ (Operator::Add | Operator::Sub), sides) => {
                let Term::Number(offset) = sides[1].0 else { return None };
                let offset = if *operator == Operator::Add { offset } else { -offset };
                Some(format!("{}{offset:+}", self.symbolic(&sides[0])?))
            }
            term => Some(self.spot(term).ok()?.name.clone()),
        }
    }

    fn look_up(&self, term: &Term) -> Result<i64, String> {
        Ok(match term {
            Term::Item(item) | Term::Pointer(_, item) => {
                self.placed.addresses[self.items.index_of(item)].0.into()
            }
            Term::SizeOf(item) => self.items.bodies[self.items.index_of(item)].size().into(),
            Term::Region(region, measure) => {
                let filled = self.placed.region(*region);
                let filled = filled.ok_or(format!("the linker was not given region `{region}`"))?;
                match (measure, filled.stored) {
                    (Measure::Start, _) => filled.extent.start.into(),
                    (Measure::Size, _) => filled.extent.len() as i64,
                    (Measure::Paging, _) => {
                        let number = self.placed.ram_bank(*region);
                        (MMR | number.ok_or(format!("region `{region}` is no 128K bank"))?).into()
                    }
                    (Measure::StoredAt, Some((_, address))) => address.0.into(),
                    (Measure::StoredAt, None) => Err(format!("region `{region}` is not stored"))?,
                }
            }
            _ => self.spot(term)?.address.0.into(),
        })
    }

    fn spot(&self, term: &Term) -> Result<&Spot, String> {
        match term {
            Term::Label(label) => {
                self.label(*label).ok_or_else(|| "a label is never placed".into())
            }
            Term::LabelIn(item, name) => {
                let owner = self.items.index_of(item);
                let names = self.items.bodies[owner].labels.iter().enumerate();
                let named = names.filter(|(_, one)| one.as_deref() == Some(name));
                let mut spots = named.filter_map(|(index, _)| self.label(Label { owner, index }));
                let owner = &self.items.names[owner];
                match (spots.next(), spots.next()) {
                    (Some(spot), None) => Ok(spot),
                    (Some(_), _) => Err(format!("`{owner}` has more than one label `{name}`")),
                    (None, _) => Err(format!("`{owner}` has no label `{name}`")),
                }
            }
            Term::Patch(patch) => self.patches.get(patch).map(|(_, spot)| spot).ok_or_else(|| {
                format!("no linked instruction has `{}.operand(..)`", last_part(patch.path))
            }),
            _ => Err(String::new()),
        }
    }

    fn label(&self, label: Label) -> Option<&Spot> {
        self.labels.get(label.owner)?.get(label.index)?.as_ref()
    }
}

/// The self-modified operands of a statement, each with its offset and size.
fn patch_sites(op: &Op) -> Vec<(PatchName, u16, u16)> {
    let (mut offset, sizes) = match op {
        Op::Instruction(instruction) => {
            let sizes = instruction.form.operands().iter().map(|operand| operand.size().into());
            (instruction.opcode.values_offset() as u16, sizes.filter(|&size| size > 0).collect())
        }
        Op::Byte(_) | Op::Word(_) => (0, vec![op.size() as u16]),
        _ => return Vec::new(),
    };
    let site = |(value, size): (&Expr, u16)| {
        offset += size;
        Some((value.patch_site()?, offset - size, size))
    };
    op.values().iter().zip(sizes).filter_map(site).collect()
}
