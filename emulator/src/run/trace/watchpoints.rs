//! The steps after which an observer wants its trace at once.

use std::ops::RangeInclusive;

use cpc464_spec::Addr;

use super::Step;

/// Steps that end a [`Trace`](super::Trace), so that the observer gets the machine just as such a
/// step left it, and can stop the run there.
#[derive(Clone, Debug, Default)]
pub struct Watchpoints {
    reads: Addresses,
    writes: Addresses,
    code: Addresses,
    stacks: Vec<RangeInclusive<Addr>>,
    /// Whether there are any of the above.
    any: bool,
    /// The stack pointer after the last step.
    sp: Addr,
}

impl Watchpoints {
    /// Any read of data from these addresses.
    pub fn read(&mut self, addresses: RangeInclusive<Addr>) {
        self.reads.add(addresses);
        self.any = true;
    }

    /// Any write to these addresses.
    pub fn write(&mut self, addresses: RangeInclusive<Addr>) {
        self.writes.add(addresses);
        self.any = true;
    }

    /// Any step that leads to an instruction at these addresses.
    pub fn reach(&mut self, addresses: RangeInclusive<Addr>) {
        self.code.add(addresses);
        self.any = true;
    }

    /// Any step that takes the stack pointer from `first`, `last` or between them, to elsewhere.
    /// The range may wrap from &FFFF to 0.
    pub fn leave_stack(&mut self, first: Addr, last: Addr) {
        self.stacks.push(first..=last);
        self.any = true;
    }

    /// Removes them all, for a run that finds the stack pointer at `sp`.
    pub(super) fn clear(&mut self, sp: Addr) {
        [&mut self.reads, &mut self.writes, &mut self.code].into_iter().for_each(|it| it.0.clear());
        self.stacks.clear();
        (self.any, self.sp) = (false, sp);
    }

    /// Whether `step`, which follows the last one asked about, meets one.
    #[inline(always)]
    pub(super) fn are_met_by(&mut self, step: &Step) -> bool {
        self.any && self.match_step(step)
    }

    #[inline(never)]
    fn match_step(&mut self, step: &Step) -> bool {
        let sp = std::mem::replace(&mut self.sp, step.sp);
        let leaves = |stack: &RangeInclusive<Addr>| {
            let holds = |sp: Addr| sp - stack.start().0 <= *stack.end() - stack.start().0;
            holds(sp) && !holds(step.sp)
        };
        !self.writes.0.is_empty() && step.writes().iter().any(|it| self.writes.has(it.addr))
            || !self.reads.0.is_empty() && step.reads().any(|it| self.reads.has(it))
            || self.code.has(step.next)
            || self.stacks.iter().any(leaves)
    }
}

/// A bit for each address, or nothing while none is set.
#[derive(Clone, Debug, Default)]
struct Addresses(Vec<u64>);

impl Addresses {
    fn add(&mut self, addresses: RangeInclusive<Addr>) {
        if addresses.is_empty() {
            return;
        }
        self.0.resize(0x10000 / 64, 0);
        let (first, last) = (addresses.start().index(), addresses.end().index());
        let (from_first, to_last) = (u64::MAX << (first % 64), u64::MAX >> (63 - last % 64));
        match &mut self.0[first / 64..=last / 64] {
            [head, middle @ .., tail] => {
                middle.fill(u64::MAX);
                (*head, *tail) = (*head | from_first, *tail | to_last);
            }
            only => only[0] |= from_first & to_last,
        }
    }

    #[inline(always)]
    fn has(&self, address: Addr) -> bool {
        self.0.get(address.index() / 64).is_some_and(|bits| bits >> (address.0 % 64) & 1 != 0)
    }
}
