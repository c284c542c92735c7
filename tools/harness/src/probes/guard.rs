//! Guards: probes that stop the machine at the instruction that breaks a rule.

use std::ops::{ControlFlow, RangeInclusive};

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::Addr;

use super::{Probe, stop_if};
use crate::{Error, Names, Site};

/// Fails a run at the first write outside the allowed addresses. Pushes are writes too.
#[derive(Clone)]
pub struct WriteGuard {
    allowed: Vec<bool>,
    /// The instruction, the address and the value.
    broken: Option<(Site, Addr, u8)>,
}

impl WriteGuard {
    /// A guard that allows these ranges and nothing else.
    pub fn allowing(ranges: impl IntoIterator<Item = RangeInclusive<Addr>>) -> Self {
        let mut allowed = vec![false; 1 << 16];
        for range in ranges.into_iter().filter(|range| !range.is_empty()) {
            allowed[range.start().index()..=range.end().index()].fill(true);
        }
        Self { allowed, broken: None }
    }
}

impl Observer for WriteGuard {
    fn interests(&self) -> Interests {
        Interests { writes: true, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        if let EventKind::Write { addr, new, .. } = event.kind
            && !self.allowed[addr.index()]
        {
            self.broken.get_or_insert((Site::of(cpc, event.pc), addr, new));
        }
        stop_if(self.broken.is_some())
    }
}

impl Probe for WriteGuard {
    fn fault(&mut self, names: &Names) -> Option<Error> {
        let (by, address, value) = self.broken.take()?;
        let (by, to) = (names.describe(by), names.describe(Site::ram(address)));
        Some(Error::unmet(
            "writes only to the allowed ranges",
            format!("{by} wrote &{value:02X} to {to}"),
        ))
    }
}

/// Fails a run when a push goes below a stack's lowest byte, and measures the stack's depth.
///
/// Code that loads SP with another address, to fill the screen or to use a second stack, is left
/// alone. Give each stack its own guard.
#[derive(Clone, Debug)]
pub struct StackGuard {
    stack: RangeInclusive<Addr>,
    deepest: usize,
    /// Where the last push went, which tells an overflow from the use of a stack just below.
    last_push: Addr,
    broken: Option<Site>,
}

impl StackGuard {
    /// A guard for the stack that may use these bytes.
    pub fn new(stack: RangeInclusive<Addr>) -> Self {
        Self { stack, deepest: 0, last_push: Addr(0), broken: None }
    }

    /// The most bytes that have been in use at once.
    pub fn deepest(&self) -> usize {
        self.deepest
    }
}

impl Observer for StackGuard {
    fn interests(&self) -> Interests {
        Interests { writes: true, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        // The second byte of a push lands where SP then points.
        if let EventKind::Write { addr, .. } = event.kind
            && addr == cpc.sp()
        {
            if self.stack.contains(&addr) {
                self.deepest = self.deepest.max(self.stack.end().index() + 1 - addr.index());
            } else if self.last_push == addr + 2 && self.stack.contains(&self.last_push) {
                self.broken = Some(Site::of(cpc, event.pc));
            }
            self.last_push = addr;
        }
        stop_if(self.broken.is_some())
    }
}

impl Probe for StackGuard {
    fn fault(&mut self, names: &Names) -> Option<Error> {
        let by = names.describe(self.broken.take()?);
        let (lowest, highest) = (self.stack.start(), self.stack.end());
        Some(Error::unmet(
            format!("the stack to stay within {lowest} to {highest}"),
            format!("it overflowed at {by}"),
        ))
    }
}
