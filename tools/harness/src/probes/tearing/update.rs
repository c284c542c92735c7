//! One update: what it did to each byte, and what the beam showed of that.

use cpc464::{Scan, Written};
use cpc464_spec::{Addr, Micros};

use crate::Site;

/// How long before an update its lines are kept from, to have the one above its first.
const LEAD: Micros = Micros(2 * Micros::LINE.0);

/// How many bytes have been shown half-updated, and the first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tears {
    pub bytes: usize,
    pub first: Option<Tear>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tear {
    pub frame: u64,
    pub address: Addr,
    pub how: &'static str,
    /// The last instruction to write it.
    pub by: Site,
}

#[derive(Clone, Copy)]
struct Change {
    address: u16,
    before: u8,
    after: u8,
    by: Site,
}

#[derive(Clone)]
pub(super) struct Update {
    /// When the first change was made.
    began: Micros,
    changes: Vec<Change>,
    /// A bit for each byte of the base 64K that has a change, with room to read past the end.
    changed: Box<[u8; 0x10000 / 8 + 16]>,
    /// For each such byte, its place in `changes`.
    places: Box<[u16; 0x10000]>,
    /// What the beam has shown since just before, and in which frame.
    scans: Vec<(u64, Scan)>,
}

/// What the beam showed of the changed bytes of one line: a bit for each, by its column.
#[derive(Clone, Copy, Default)]
struct Shown {
    old: u128,
    new: u128,
    neither: u128,
}

impl Default for Update {
    fn default() -> Self {
        Self {
            began: Micros::ZERO,
            changes: Vec::new(),
            changed: Box::new([0; _]),
            places: vec![0; 0x10000].try_into().expect("the lengths are the same"),
            scans: Vec::new(),
        }
    }
}

impl Update {
    /// How many bytes it has changed.
    pub fn len(&self) -> usize {
        self.changes.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn began(&self) -> Option<Micros> {
        (!self.is_empty()).then_some(self.began)
    }

    pub fn show(&mut self, frame: u64, scans: &[Scan]) {
        self.scans.extend(scans.iter().map(|scan| (frame, scan.clone())));
    }

    /// Counts frames from so many later.
    pub fn renumber(&mut self, frames: u64) {
        self.scans.iter_mut().for_each(|(frame, _)| *frame = frame.saturating_sub(frames));
    }

    #[inline]
    pub fn change(&mut self, address: u16, written: &Written, by: Site, at: Micros) {
        let index = usize::from(address);
        let (bits, bit) = (&mut self.changed[index / 8], 1 << (index % 8));
        if *bits & bit != 0 {
            let change = &mut self.changes[usize::from(self.places[index])];
            (change.after, change.by) = (written.new, by);
            return;
        }
        *bits |= bit;
        if self.changes.is_empty() {
            self.began = at;
        }
        self.places[index] = self.changes.len() as u16;
        self.changes.push(Change { address, before: written.old, after: written.new, by });
    }

    /// Makes way for an update that begins no sooner than `at`.
    pub fn clear(&mut self, at: Micros) {
        self.changes.drain(..).for_each(|it| self.changed[usize::from(it.address) / 8] = 0);
        let past = self.scans.partition_point(|(_, scan)| scan.at + LEAD + Micros::LINE < at);
        self.scans.drain(..past);
    }

    /// Counts what the beam had shown half-done by the time `end`, were the update over.
    pub fn judge(&self, end: Micros, tears: &mut Tears) {
        if self.is_empty() {
            return;
        }
        let start =
            self.scans.partition_point(|(_, scan)| scan.at + LEAD + Micros::LINE < self.began);
        let lines = self.scans[start..].chunk_by(|a, b| (a.0, a.1.y) == (b.0, b.1.y));
        let mut last = ((0, 0), Shown::default());
        for line in lines.take_while(|line| line[0].1.at < end) {
            let (frame, Scan { at, y, .. }) = line[0];
            let mut shown = Shown::default();
            line.iter().for_each(|(_, scan)| self.compare(scan, end, &mut shown));
            if at < self.began {
                // The beam was on this line, or past it, as the update began.
                shown = Shown { old: shown.old | shown.neither, neither: 0, ..shown };
            } else if shown.old | shown.new | shown.neither != 0 {
                let above = if last.0 == (frame, y) { last.1 } else { Shown::default() };
                self.count(line, shown, above, tears);
            }
            last = ((frame, y + 1), shown);
        }
    }

    /// Adds to `shown` the changed bytes of `scan` that were fetched before `end`.
    #[inline]
    fn compare(&self, scan: &Scan, end: Micros, shown: &mut Shown) {
        let (first, bytes) = (scan.address.index(), scan.bytes());
        let count = bytes.len().min(2 * end.saturating_sub(scan.at).0.min(64) as usize);
        let bits = self.changed[first / 8..].first_chunk().expect("there is room past the end");
        let mut changed = u128::from_le_bytes(*bits) >> (first % 8) & ((1 << count) - 1);
        while changed != 0 {
            let offset = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            let Change { before, after, .. } = self.change_at(first + offset);
            let kind = match (bytes[offset] == before, bytes[offset] == after) {
                (true, true) => continue,
                (true, false) => &mut shown.old,
                (false, true) => &mut shown.new,
                (false, false) => &mut shown.neither,
            };
            *kind |= 1 << (scan.columns().start + offset);
        }
    }

    #[inline]
    fn change_at(&self, address: usize) -> Change {
        self.changes[usize::from(self.places[address])]
    }

    fn count(&self, line: &[(u64, Scan)], shown: Shown, above: Shown, tears: &mut Tears) {
        let ways = [
            (shown.neither, "between two of its values"),
            (shown.old & above.new, "old, below a new line"),
            (shown.new & above.old, "new, below an old line"),
            (shown.old & shown.new << 1, "old, beside a new byte"),
            (shown.new & shown.old << 1, "new, beside an old byte"),
        ];
        let torn = ways.iter().fold(0, |all, (columns, _)| all | columns);
        tears.bytes += torn.count_ones() as usize;
        let column = torn.trailing_zeros() as usize;
        if tears.first.is_none()
            && let Some((frame, scan)) = line.iter().find(|(_, it)| it.columns().contains(&column))
            && let Some((_, how)) = ways.into_iter().find(|(columns, _)| columns >> column & 1 != 0)
        {
            let address = scan.address + (column - scan.columns().start) as u16;
            let by = self.change_at(address.index()).by;
            tears.first = Some(Tear { frame: *frame, address, how, by });
        }
    }
}
