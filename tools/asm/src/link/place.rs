//! Giving each item an address.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use cpc464_spec::Addr;

use super::gather::Items;
use super::layout::{Linker, Pin, Room, Span};
use crate::dsl::body::Op;
use crate::dsl::expr::{Expr, Term};
use crate::dsl::region::{Placement, Region};
use crate::error::Report;

const PAGE: u32 = 0x100;
/// How many items an overflow lists.
const LARGEST: usize = 8;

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
}

/// Bytes that are placed as one.
struct Block {
    name: String,
    /// Decides the order of blocks that have no other claim to a place.
    path: String,
    size: u32,
    placement: Placement,
    contents: Contents,
}

#[derive(PartialEq)]
enum Contents {
    /// Routines that fall into one another, or just one item.
    Items(Vec<usize>),
    Stored(Region),
}

/// Places every item, or reports why not.
pub(super) fn place(linker: &Linker, items: &Items, report: &mut Report) -> Option<Placed> {
    let mut waiting = chains(items, report);
    let pinned = pinned_items(&linker.pins, items, report)?;
    for block in &mut waiting {
        let Contents::Items(chain) = &block.contents else { continue };
        block.placement.at = block.placement.at.or(pinned.get(&chain[0]).copied());
    }
    let mut placed = Placed { addresses: vec![Addr(0); items.bodies.len()], regions: Vec::new() };
    let mut taken = HashMap::from([(None, linker.holes.clone())]);
    let mut fits = true;
    for area in linker.areas() {
        let (bank, spans) = match area.room {
            Room::Shared(spans) => (None, spans),
            Room::Bank(spans) => (Some(area.regions[0]), spans),
            Room::After(previous) => {
                let Some(previous) = placed.region(previous) else {
                    report.add(
                        None,
                        format!("region `{previous}` must be declared before what follows it"),
                    );
                    return None;
                };
                (previous.bank, without(&previous.spans, &(0..previous.extent.end)))
            }
        };
        let taken = taken.entry(bank).or_default();
        let room = taken.iter().fold(spans.clone(), |room, span| without(&room, span));
        for &region in &area.regions {
            if area.regions.len() > 1 {
                refuse_bytes_in_overlay(region, items, report);
            }
            let mut blocks: Vec<_> =
                waiting.extract_if(.., |block| block.placement.region == region).collect();
            let used = fill(region, &mut blocks, &room).unwrap_or_else(|message| {
                report.add(None, message);
                fits = false;
                Vec::new()
            });
            for (block, span) in blocks.iter().zip(&used) {
                record(block, span.start, items, &mut placed);
            }
            let start = used.iter().map(|span| span.start).min();
            let start = start.or(room.first().map(|span| span.start)).unwrap_or(0);
            let extent = start..used.iter().map(|span| span.end).max().unwrap_or(start);
            if let Some(&(_, store)) = linker.stores.iter().find(|(one, _)| *one == region) {
                waiting.push(stored_block(region, store, extent.len() as u32));
            }
            let free = total(&room) - total(&used);
            let spans = spans.clone();
            placed.regions.push(Filled { region, spans, extent, free, bank, stored: None });
            taken.extend(used);
        }
    }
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

/// Finds a span of `room` for each block, and leaves the blocks in the order of the spans.
///
/// The choosiest go first and the rest fill the gaps: by path, which keeps modules together, or
/// if that leaves one out, largest first.
fn fill(region: Region, blocks: &mut [Block], room: &[Span]) -> Result<Vec<Span>, String> {
    let rank = |block: &Block| {
        let Placement { at, alignment, same_page, .. } = block.placement;
        let is_entry = matches!(&block.contents, Contents::Items(chain) if chain[0] == 0);
        (at.is_none(), !is_entry, Reverse(alignment), !same_page)
    };
    blocks.sort_by(|one, other| (rank(one), &one.path).cmp(&(rank(other), &other.path)));
    first_fit(blocks, room).or_else(|_| {
        blocks.sort_by_key(|block| (rank(block), Reverse(block.size)));
        first_fit(blocks, room).map_err(|left_out| overflow(region, blocks, left_out, room))
    })
}

/// The blocks' spans, or the index of the first block that has none.
fn first_fit(blocks: &[Block], room: &[Span]) -> Result<Vec<Span>, usize> {
    let mut room = room.to_vec();
    let place = |(index, block): (usize, &Block)| {
        let span = room.iter().find_map(|gap| fit(block, gap)).ok_or(index)?;
        room = without(&room, &span);
        Ok(span)
    };
    blocks.iter().enumerate().map(place).collect()
}

fn fit(block: &Block, gap: &Span) -> Option<Span> {
    let Placement { at, alignment, same_page, .. } = block.placement;
    let crosses_page = |start: u32| same_page && start % PAGE + block.size > PAGE;
    let mut start = gap.start.next_multiple_of(alignment.max(1).into());
    if crosses_page(start) {
        start = start.next_multiple_of(PAGE);
    }
    let start = at.map_or(start, |address| address.0.into());
    let end = start + block.size;
    (gap.start <= start && end <= gap.end && !crosses_page(start)).then_some(start..end)
}

fn overflow(region: Region, blocks: &[Block], left_out: usize, room: &[Span]) -> String {
    let Block { name, size, placement, .. } = &blocks[left_out];
    let (needed, available) = (blocks.iter().map(|block| block.size).sum::<u32>(), total(room));
    if let Some(address) = placement.at {
        return format!(
            "`{name}` ({size} bytes) cannot be at {address}: \
             that is outside region `{region}`, in a hole, or taken"
        );
    }
    let mut message = if needed > available {
        let excess = needed - available;
        format!(
            "region `{region}` overflows by {excess} bytes: it needs {needed} and has {available}"
        )
    } else {
        let spare = available - needed;
        format!(
            "region `{region}` has {spare} bytes to spare, but no gap suits `{name}` ({size} bytes)"
        )
    };
    let mut largest: Vec<_> = blocks.iter().collect();
    largest.sort_by_key(|block| Reverse(block.size));
    message += ". Its largest items:";
    for Block { name, size, .. } in largest.into_iter().take(LARGEST) {
        message += &format!("\n{size:>8}  {name}");
    }
    message
}

fn without(spans: &[Span], cut: &Span) -> Vec<Span> {
    if cut.is_empty() {
        return spans.to_vec();
    }
    let sides =
        |span: &Span| [span.start..span.end.min(cut.start), span.start.max(cut.end)..span.end];
    spans.iter().flat_map(sides).filter(|side| !side.is_empty()).collect()
}

fn total(spans: &[Span]) -> u32 {
    spans.iter().map(|span| span.len() as u32).sum()
}
