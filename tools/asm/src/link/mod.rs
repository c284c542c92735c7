//! From an entry routine to a [`Program`]: gather, size, check, place, encode.

pub(crate) mod addresses;
mod encode;
mod extent;
mod fit;
pub(crate) mod gather;
mod layout;
pub(crate) mod names;
mod place;
mod settle;

pub use layout::Linker;

use crate::dsl::item::Item;
use crate::error::{BuildError, Report};
use crate::output::Program;
use crate::{Asm, check};
use addresses::Addresses;
use gather::Items;

/// Links `entry` and all that it refers to from &4000 up, with variables after the code.
pub fn assemble(entry: impl Fn(&mut Asm) + 'static) -> Result<Program, BuildError> {
    Linker::new().link(entry)
}

impl Linker {
    /// Builds, checks and places `entry` and all that it refers to. Unless it is placed
    /// otherwise, `entry` comes first in its region.
    pub fn link(&self, entry: impl Fn(&mut Asm) + 'static) -> Result<Program, BuildError> {
        self.link_item(Item::function(entry))
    }

    /// As [`link`](Self::link), for a [`generated`](crate::generated) entry.
    pub fn link_item(&self, entry: Item) -> Result<Program, BuildError> {
        let report = &mut Report::default();
        let mut items = Items::gather(entry, self, report);
        report.verdict()?;
        settle::settle(&mut items, report);
        check::contracts(&items, report);
        let Some(placed) = place::place(self, &items, report) else {
            return Err(report.verdict().expect_err("a failed placing says why"));
        };
        let addresses = Addresses::new(&items, &placed, report);
        let costs = check::costs(&items, &addresses, report);
        let program = encode::encode(&items, &addresses, costs, report);
        report.verdict().map(|()| program)
    }
}
