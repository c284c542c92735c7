//! Fitting the blocks of one region into its room.

use std::cmp::Reverse;

use super::layout::Span;
use crate::dsl::region::{Placement, Region};

const PAGE: u32 = 0x100;
/// How many items an overflow lists.
const LARGEST: usize = 8;

/// Bytes that are placed as one.
pub(super) struct Block {
    pub name: String,
    /// Decides the order of blocks that have no other claim to a place.
    pub path: String,
    pub size: u32,
    pub placement: Placement,
    pub contents: Contents,
}

#[derive(PartialEq)]
pub(super) enum Contents {
    /// Routines that fall into one another, or just one item.
    Items(Vec<usize>),
    Stored(Region),
}

impl Block {
    fn alignment(&self) -> u32 {
        self.placement.alignment.max(1).into()
    }

    /// Whether `address` suits its alignment, and keeps it within a page if it must be.
    fn may_start_at(&self, address: u32) -> bool {
        let crosses_page = address % PAGE + self.size > PAGE;
        address.is_multiple_of(self.alignment()) && !(self.placement.same_page && crosses_page)
    }
}

/// Finds a span of `room` for each block, and leaves the blocks in the order of the spans.
///
/// The choosiest go first and the rest fill the gaps: by path, which keeps modules together, or
/// if that leaves one out, largest first.
pub(super) fn fill(
    region: Region,
    blocks: &mut [Block],
    room: &[Span],
) -> Result<Vec<Span>, String> {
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
    let alignment = block.alignment();
    let start = match block.placement.at {
        Some(address) => Some(address.0.into()).filter(|&start| block.may_start_at(start)),
        None => (gap.start.next_multiple_of(alignment)..=gap.end)
            .step_by(alignment as usize)
            .find(|&start| block.may_start_at(start)),
    }?;
    let end = start + block.size;
    (gap.start <= start && end <= gap.end).then_some(start..end)
}

fn overflow(region: Region, blocks: &[Block], left_out: usize, room: &[Span]) -> String {
    let Block { name, size, placement, .. } = &blocks[left_out];
    let (needed, available) = (blocks.iter().map(|block| block.size).sum::<u32>(), total(room));
    if let Some(address) = placement.at {
        let cause = if blocks[left_out].may_start_at(address.0.into()) {
            format!("is outside region `{region}`, in a hole, or taken")
        } else {
            "does not suit its `aligned` or `same_page`".into()
        };
        return format!("`{name}` ({size} bytes) cannot be at {address}: that {cause}");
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

/// What is left of `spans` outside `cut`.
pub(super) fn without(spans: &[Span], cut: &Span) -> Vec<Span> {
    if cut.is_empty() {
        return spans.to_vec();
    }
    let sides =
        |span: &Span| [span.start..span.end.min(cut.start), span.start.max(cut.end)..span.end];
    spans.iter().flat_map(sides).filter(|side| !side.is_empty()).collect()
}

pub(super) fn total(spans: &[Span]) -> u32 {
    spans.iter().map(|span| span.len() as u32).sum()
}
