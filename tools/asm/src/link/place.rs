//! Giving each item an address.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use cpc464_spec::Addr;

use super::fit::{Block, Contents, fill, total, without};
use super::gather::Items;
use super::layout::{Area, Linker, Pin, Room, Span};
use crate::dsl::body::Op;
use crate::dsl::expr::{Expr, Term};
use crate::dsl::region::{Placement, Region};
use crate::error::Report;

/// The numbers of a 128K machine's extra banks, and where each can be paged in.
const RAM_BANKS: Range<u8> = 4..8;
const BANK_WINDOW: Span = 0x4000..0x8000;

/// Where everything went.
pub(crate) struct Placed {
    /// By item.
    pub addresses: Vec<Addr>,
    pub regions: Vec<Filled>,
}

pub(crate) struct Filled {
    pub region: Region,
    pub spans: Vec<Span>,
    /// From its first item to the end of its last.
    pub extent: Span,
    /// The room that was left when it had been filled.
    pub free: u32,
    /// The region whose address space it is in, unless that is main memory.
    pub bank: Option<Region>,
    /// The region that keeps its bytes, and where.
    pub stored: Option<(Region, Addr)>,
}

impl Placed {
    pub fn region(&self, region: Region) -> Option<&Filled> {
        self.regions.iter().find(|filled| filled.region == region)
    }

    /// The number of the 128K bank that `region` is in, if it is in one.
    pub fn ram_bank(&self, region: Region) -> Option<u8> {
        let bank = self.region(region)?.bank?;
        let in_window =
            |span: &Span| BANK_WINDOW.start <= span.start && span.end <= BANK_WINDOW.end;
        let is_ram_bank = |it: &&Filled| {
            it.bank == Some(it.region) && it.stored.is_none() && it.spans.iter().all(in_window)
        };
        let banks: Vec<_> = self.regions.iter().filter(is_ram_bank).map(|it| it.region).collect();
        let named = |bank: &Region| bank.last_digit().filter(|digit| RAM_BANKS.contains(digit));
        let spare = RAM_BANKS.filter(|&number| banks.iter().all(|it| named(it) != Some(number)));
        let unnamed = banks.iter().filter(|it| named(it).is_none());
        let numbered =
            banks.iter().filter_map(|it| Some((it, named(it)?))).chain(unnamed.zip(spare));
        // Of two that are named alike, the second has no number.
        let mut taken = HashSet::new();
        let mut numbered = numbered.filter(|&(_, number)| taken.insert(number));
        numbered.find(|&(&it, _)| it == bank).map(|(_, number)| number)
    }
}

/// Places every item, or reports why not.
pub(super) fn place(linker: &Linker, items: &Items, report: &mut Report) -> Option<Placed> {
    let mut waiting = chains(items, report);
    let pinned = pinned_items(&linker.pins, items, report)?;
    for block in &mut waiting {
        let Contents::Items(chain) = &block.contents else { continue };
        block.placement.at = block.placement.at.or(pinned.get(&chain[0]).copied());
    }
    let mut placer = Placer {
        linker,
        items,
        waiting,
        taken: HashMap::from([(None, linker.holes.clone())]),
        placed: Placed { addresses: vec![Addr(0); items.bodies.len()], regions: Vec::new() },
        fits: true,
    };
    for area in linker.areas() {
        placer.fill_area(area, report)?;
    }
    let Placer { waiting, placed, fits, .. } = placer;
    for Block { name, placement: Placement { region, .. }, .. } in &waiting {
        report
            .add(None, format!("`{name}` is in region `{region}`, which the linker was not given"));
    }
    let mut moved = pinned.iter().filter(|&(&item, &address)| placed.addresses[item] != address);
    if let Some((&item, address)) = moved.next().filter(|_| fits) {
        let (name, found) = (&items.names[item], placed.addresses[item]);
        report.add(None, format!("`{name}` is pinned at {address}, but has to be at {found}"));
    }
    (fits && waiting.is_empty()).then_some(placed)
}

struct Placer<'a> {
    linker: &'a Linker,
    items: &'a Items,
    waiting: Vec<Block>,
    /// For main memory and each bank, the holes and what has been placed.
    taken: HashMap<Option<Region>, Vec<Span>>,
    placed: Placed,
    /// Whether every region so far had room for its blocks.
    fits: bool,
}

impl Placer<'_> {
    /// Fills the regions of `area`, unless it follows one that has not been filled.
    fn fill_area(&mut self, area: Area, report: &mut Report) -> Option<()> {
        let (bank, spans) = match area.room {
            Room::Shared(spans) => (None, spans),
            Room::Bank(spans) => (Some(area.regions[0]), spans),
            Room::After(previous) => {
                let Some(previous) = self.placed.region(previous) else {
                    let fault =
                        format!("region `{previous}` must be declared before what follows it");
                    report.add(None, fault);
                    return None;
                };
                (previous.bank, without(&previous.spans, &(0..previous.extent.end)))
            }
        };
        let taken = self.taken.entry(bank).or_default();
        let room = taken.iter().fold(spans.clone(), |room, span| without(&room, span));
        for &region in &area.regions {
            if area.regions.len() > 1 {
                refuse_bytes_in_overlay(region, self.items, report);
            }
            let used = self.fill_region(region, &room, report);
            let start = used.iter().map(|span| span.start).min();
            let start = start.or(room.first().map(|span| span.start)).unwrap_or(0);
            let extent = start..used.iter().map(|span| span.end).max().unwrap_or(start);
            if let Some(&(_, store)) = self.linker.stores.iter().find(|(one, _)| *one == region) {
                self.waiting.push(stored_block(region, store, extent.len() as u32));
            }
            let (free, spans) = (total(&room) - total(&used), spans.clone());
            self.placed.regions.push(Filled { region, spans, extent, free, bank, stored: None });
            self.taken.entry(bank).or_default().extend(used);
        }
        Some(())
    }

    /// Places the blocks of `region` in `room`, and gives the spans that they take.
    fn fill_region(&mut self, region: Region, room: &[Span], report: &mut Report) -> Vec<Span> {
        let mut blocks: Vec<_> =
            self.waiting.extract_if(.., |block| block.placement.region == region).collect();
        let used = fill(region, &mut blocks, room).unwrap_or_else(|message| {
            report.add(None, message);
            self.fits = false;
            Vec::new()
        });
        for (block, span) in blocks.iter().zip(&used) {
            record(block, span.start, self.items, &mut self.placed);
        }
        used
    }
}

/// The address of each pinned item, unless one is missing or has another size.
fn pinned_items(pins: &[Pin], items: &Items, report: &mut Report) -> Option<BTreeMap<usize, Addr>> {
    let mut pinned = BTreeMap::new();
    for Pin { name, address, size } in pins {
        let item = items.names.iter().position(|linked| linked == name);
        match item.map(|item| (item, items.bodies[item].size())) {
            Some((item, found)) if found == u32::from(*size) => _ = pinned.insert(item, *address),
            Some((_, found)) => {
                report.add(None, format!("`{name}` is pinned with {size} bytes, but has {found}"));
            }
            None => report.add(None, format!("`{name}` is pinned, but is not linked")),
        }
    }
    (pinned.len() == pins.len()).then_some(pinned)
}

/// Overlays share addresses, so the image has no place for their bytes.
fn refuse_bytes_in_overlay(region: Region, items: &Items, report: &mut Report) {
    for (body, name) in items.bodies.iter().zip(&items.names) {
        if body.placement.region == region && body.reserved.is_none() {
            let message =
                format!("`{name}` has bytes, but overlay `{region}` holds only variables");
            report.add(body.site, message);
        }
    }
}

fn stored_block(region: Region, store: Region, size: u32) -> Block {
    Block {
        name: format!("the bytes of region {region}"),
        // After every Rust path, so that the store's own items come first.
        path: format!("~{region}"),
        size,
        placement: Placement::anywhere_in(store),
        contents: Contents::Stored(region),
    }
}

fn record(block: &Block, mut address: u32, items: &Items, placed: &mut Placed) {
    match &block.contents {
        Contents::Items(chain) => {
            for &item in chain {
                placed.addresses[item] = Addr(address as u16);
                address += items.bodies[item].size();
            }
        }
        Contents::Stored(region) => {
            for filled in placed.regions.iter_mut().filter(|filled| filled.region == *region) {
                filled.stored = Some((block.placement.region, Addr(address as u16)));
            }
        }
    }
}

/// Joins routines that fall into one another.
fn chains(items: &Items, report: &mut Report) -> Vec<Block> {
    let mut next = vec![None; items.bodies.len()];
    let mut follows = vec![false; items.bodies.len()];
    for (index, body) in items.bodies.iter().enumerate() {
        for (position, node) in body.nodes.iter().enumerate() {
            let Op::FallInto(Expr(Term::Item(target))) = &node.op else { continue };
            let target = items.index_of(target);
            let free = Placement::anywhere_in(body.placement.region);
            let fault = if body.nodes[position..].iter().any(|later| later.op.size() > 0) {
                "more bytes follow"
            } else if follows[target] {
                "another routine does"
            } else if items.bodies[target].placement != free {
                "it has a region, address or alignment of its own"
            } else if std::iter::successors(Some(target), |&one| next[one]).any(|one| one == index)
            {
                "it falls into this"
            } else {
                (next[index], follows[target]) = (Some(target), true);
                continue;
            };
            report.add(node.site, format!("cannot fall into `{}`: {fault}", items.names[target]));
        }
    }
    let block = |head: usize| {
        let chain: Vec<_> = std::iter::successors(Some(head), |&one| next[one]).collect();
        Block {
            name: items.names[head].clone(),
            path: items.bodies[head].path.clone(),
            size: chain.iter().map(|&item| items.bodies[item].size()).sum(),
            placement: items.bodies[head].placement,
            contents: Contents::Items(chain),
        }
    };
    (0..items.bodies.len()).filter(|&item| !follows[item]).map(block).collect()
}
