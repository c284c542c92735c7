//! Breakpoints, in the form that the hot loop tests.

use cpc464_spec::Addr;

/// Where the CPU must stop. The plain run is compiled apart, so that it pays for no check.
pub(crate) trait Traps {
    fn at(&self, pc: u16) -> bool;
}

pub(crate) struct NoTraps;

impl Traps for NoTraps {
    #[inline(always)]
    fn at(&self, _: u16) -> bool {
        false
    }
}

pub(crate) struct Breakpoints<'a> {
    /// Whether any address has each low byte, which rules out most at one look.
    low_bytes: [bool; 256],
    addresses: &'a [Addr],
}

impl<'a> Breakpoints<'a> {
    pub fn new(addresses: &'a [Addr]) -> Self {
        let mut low_bytes = [false; 256];
        addresses.iter().for_each(|address| low_bytes[address.index() % 256] = true);
        Self { low_bytes, addresses }
    }
}

impl Traps for Breakpoints<'_> {
    #[inline(always)]
    fn at(&self, pc: u16) -> bool {
        self.low_bytes[usize::from(pc) % 256] && self.addresses.contains(&Addr(pc))
    }
}
