//! Breakpoints and watched bytes, in the form that the hot loop tests.

use cpc464_spec::Addr;

use crate::memory::Memory;

/// What stops the CPU. The plain run is compiled apart, so that it pays for no check.
pub(crate) trait Traps {
    /// Whether there is a breakpoint at `pc`.
    fn at(&self, _pc: u16) -> bool {
        false
    }

    /// Whether the byte at `address` is watched.
    fn watch(&self, _address: u16) -> bool {
        false
    }

    /// A watched byte that is no longer what it was.
    fn changed(&self, _memory: &Memory) -> Option<Addr> {
        None
    }

    /// Whether the CPU must not go on to the instruction at `pc`.
    #[inline(always)]
    fn sprung(&self, pc: u16, memory: &Memory) -> bool {
        self.at(pc) || self.changed(memory).is_some()
    }
}

pub(crate) struct NoTraps;

impl Traps for NoTraps {}

pub(crate) struct SomeTraps<'a> {
    /// Whether any breakpoint has each low byte, which rules out most addresses at one look.
    low_bytes: [bool; 256],
    breakpoints: &'a [Addr],
    /// Each watched address, and what it held.
    watched: Vec<(Addr, u8)>,
}

impl<'a> SomeTraps<'a> {
    pub fn new(breakpoints: &'a [Addr], watched: &[Addr], memory: &Memory) -> Self {
        let mut low_bytes = [false; 256];
        breakpoints.iter().for_each(|address| low_bytes[address.index() % 256] = true);
        let watched =
            watched.iter().map(|&address| (address, memory.read_ram(address.0))).collect();
        Self { low_bytes, breakpoints, watched }
    }
}

impl Traps for SomeTraps<'_> {
    #[inline(always)]
    fn at(&self, pc: u16) -> bool {
        self.low_bytes[usize::from(pc) % 256] && self.breakpoints.contains(&Addr(pc))
    }

    #[inline(always)]
    fn watch(&self, address: u16) -> bool {
        self.watched.iter().any(|&(watched, _)| watched.0 == address)
    }

    #[inline(always)]
    fn changed(&self, memory: &Memory) -> Option<Addr> {
        let has_changed = |&&(address, old): &&(Addr, u8)| memory.read_ram(address.0) != old;
        self.watched.iter().find(has_changed).map(|&(address, _)| address)
    }
}
