//! The sized symbol that holds each address, in a table that can be asked at every instruction.

use cpc464_spec::Addr;

use crate::{Extent, Names, Site};

/// Stands for the symbol that holds an address, or for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Holder(u16);

pub(super) struct Holders {
    /// For each address of RAM and then of ROM, its index in `starts`.
    indices: Box<[u16; 2 << 16]>,
    starts: Vec<Option<Site>>,
}

#[inline(always)]
fn slot(site: Site) -> usize {
    usize::from(site.in_rom) << 16 | site.address.index()
}

impl Holders {
    pub fn new(names: &Names) -> Self {
        let indices = vec![0; 2 << 16].try_into().expect("the lengths are the same");
        let mut holders = Self { indices, starts: vec![None] };
        // The lower ROM may have a table of its own.
        for area in [Site::ram(Addr(0)), Site::rom(Addr(0)), Site::rom(Addr(0xC000))] {
            let table = names.table(area);
            for symbol in table.iter().filter_map(|symbol| table.holding(symbol.address)) {
                let start = Site { address: symbol.address, ..area };
                if let Extent::Bytes(size) = symbol.extent
                    && std::ptr::eq(names.table(start), table)
                {
                    holders.add(start, size);
                }
            }
        }
        holders
    }

    fn add(&mut self, start: Site, size: u16) {
        let Ok(index) = u16::try_from(self.starts.len()) else { return };
        if self.start(self.of(start)) != Some(start) {
            let last = Site { address: Addr(start.address.0.saturating_add(size - 1)), ..start };
            self.indices[slot(start)..=slot(last)].fill(index);
            self.starts.push(Some(start));
        }
    }

    #[inline(always)]
    pub fn of(&self, site: Site) -> Holder {
        Holder(self.indices[slot(site)])
    }

    /// Where the symbol starts.
    #[inline]
    pub fn start(&self, holder: Holder) -> Option<Site> {
        self.starts[usize::from(holder.0)]
    }
}
