//! Building every item that the entry refers to, directly or not.

use std::collections::HashMap;

use super::names;
use crate::Asm;
use crate::dsl::body::{Body, Op, Site};
use crate::dsl::contract::Interface;
use crate::dsl::expr::Term;
use crate::dsl::item::{Identity, Item, Origin};
use crate::error::Report;

/// The items of one link, which know one another by index. The entry is the first.
pub(crate) struct Items {
    pub bodies: Vec<Body>,
    /// Each item's symbol.
    pub names: Vec<String>,
    /// Each routine that was offered under an interface, and where.
    pub offers: Vec<(Interface, usize, Option<Site>)>,
    indices: HashMap<Identity, usize>,
}

impl Items {
    pub fn gather(entry: Item, roots: &[Item], report: &mut Report) -> Self {
        let mut queue = Queue::default();
        for item in std::iter::once(&entry).chain(roots) {
            queue.index_of(item);
        }
        let (mut bodies, mut offers) = (Vec::new(), Vec::new());
        while let Some(item) = queue.items.get(bodies.len()).cloned() {
            let body = build(&item, bodies.len(), report);
            offers.extend(body.implements.iter().map(|&offer| (offer, bodies.len(), body.site)));
            for node in &body.nodes {
                let visit = &mut |term: &Term| match term {
                    Term::Item(item) | Term::SizeOf(item) | Term::LabelIn(item, _) => {
                        queue.index_of(item);
                    }
                    Term::Pointer(interface, item) => {
                        offers.push((*interface, queue.index_of(item), Some(node.site)));
                    }
                    _ => {}
                };
                node.op.values().iter().for_each(|value| value.walk(visit));
            }
            bodies.push(body);
        }
        let names = names::symbols(&bodies.iter().map(|body| &*body.path).collect::<Vec<_>>());
        Self { bodies, names, offers, indices: queue.indices }
    }

    pub fn index_of(&self, item: &Item) -> usize {
        self.indices[&item.0.identity]
    }

    /// The routines that a call under `interface` may reach.
    pub fn implementers(&self, interface: &Interface) -> impl Iterator<Item = usize> {
        self.offers.iter().filter(|offer| offer.0.path == interface.path).map(|offer| offer.1)
    }
}

#[derive(Default)]
struct Queue {
    items: Vec<Item>,
    indices: HashMap<Identity, usize>,
}

impl Queue {
    fn index_of(&mut self, item: &Item) -> usize {
        *self.indices.entry(item.0.identity.clone()).or_insert_with(|| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

fn build(item: &Item, index: usize, report: &mut Report) -> Body {
    let mut a = Asm::new(index, item.0.path.clone());
    match item.0.origin {
        Origin::Builder(ref build) => build(&mut a),
        Origin::Variable { size, placement, site } => {
            a.body = Body { reserved: Some(size), placement, site: Some(site), ..a.body };
        }
    }
    for (site, message) in a.mistakes {
        report.add(site, message);
    }
    check_labels(&a.body, index, report);
    a.body
}

/// Every label that is used must be placed, and only once.
fn check_labels(body: &Body, index: usize, report: &mut Report) {
    let placed = body.label_nodes();
    let name = |label: usize| body.labels[label].as_deref().unwrap_or("(unnamed)");
    for (position, node) in body.nodes.iter().enumerate() {
        if let Op::Label(label) = node.op
            && placed[label] != Some(position)
        {
            report.add(node.site, format!("label `{}` is placed twice", name(label)));
        }
        let visit = &mut |term: &Term| match *term {
            Term::Label(label) if label.owner == index && placed[label.index].is_none() => {
                report.add(node.site, format!("label `{}` is never placed", name(label.index)));
            }
            _ => {}
        };
        node.op.values().iter().for_each(|value| value.walk(visit));
    }
}
