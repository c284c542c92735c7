//! Regions, and what an item asks of its place in one.

use std::fmt;

use cpc464_spec::Addr;

use super::expr::{Expr, Term};

/// A named part of memory. The [`Linker`](crate::Linker) says where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(&'static str);

/// A figure that is known once a region is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Start,
    Size,
    StoredAt,
    Paging,
}

impl Region {
    /// Where routines and data go unless they say otherwise.
    pub const CODE: Self = Self("code");
    /// Where variables go unless they say otherwise.
    pub const RAM: Self = Self("ram");

    /// The region of this name.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// The address of its first item.
    pub fn start(self) -> Expr {
        Term::Region(self, Measure::Start).into()
    }

    /// The bytes from the start of its first item to the end of its last.
    pub fn size(self) -> Expr {
        Term::Region(self, Measure::Size).into()
    }

    /// Where its bytes wait to be copied to [`Region::start`]; see
    /// [`Linker::stored`](crate::Linker::stored).
    pub fn stored_at(self) -> Expr {
        Term::Region(self, Measure::StoredAt).into()
    }

    /// What to send to the Gate Array to page it in, if it is a 128K [`bank`](crate::Linker::bank).
    pub fn paging(self) -> Expr {
        Term::Region(self, Measure::Paging).into()
    }

    /// The digit that ends its name.
    pub(crate) fn last_digit(self) -> Option<u8> {
        self.0.chars().last()?.to_digit(10).map(|digit| digit as u8)
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

/// An item's demands on its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub region: Region,
    pub at: Option<Addr>,
    pub alignment: u16,
    pub same_page: bool,
}

impl Placement {
    pub const fn anywhere_in(region: Region) -> Self {
        Self { region, at: None, alignment: 1, same_page: false }
    }
}
