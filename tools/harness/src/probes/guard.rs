//! Guards: probes that stop the machine at the instruction that breaks a rule.

use std::ops::{ControlFlow, RangeInclusive};

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_isa::{Flow, Mnemonic, Operand, Reg16};
use cpc464_spec::Addr;

use super::{Probe, stop_if};
use crate::{Error, Names, Site, inspect};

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

/// Fails a run when a stack grows past its lowest byte, and measures its depth.
///
/// A stack grows by a push, a call or an interrupt, and by the ways in which compilers make room
/// for variables: `dec sp`, and `add hl,sp : ld sp,hl`. Code that loads SP with another address, to
/// fill the screen or to use a second stack, is left alone. Give each stack its own guard.
#[derive(Clone, Debug)]
pub struct StackGuard {
    lowest: Addr,
    highest: Addr,
    deepest: usize,
    /// The last instruction, and the stack pointer after it.
    last: Option<(Addr, Addr)>,
    /// Whether the last growth filled the stack. That tells an overflow from the first push onto a
    /// stack just below.
    is_full: bool,
    broken: Option<Site>,
}

impl StackGuard {
    /// A guard for the stack that may use these bytes, given from either end.
    pub fn new(stack: RangeInclusive<Addr>) -> Self {
        let (one, other) = stack.into_inner();
        let (lowest, highest) = (one.min(other), one.max(other));
        Self { lowest, highest, deepest: 0, last: None, is_full: false, broken: None }
    }

    /// The most bytes that have been in use at once.
    pub fn deepest(&self) -> usize {
        self.deepest
    }

    /// By how many bytes the instruction at `pc` has just grown whichever stack is in use.
    fn growth(&self, cpc: &Cpc, pc: Addr) -> Option<u16> {
        const SP: Operand = Operand::Reg16(Reg16::Sp);
        if self.last.is_some_and(|(_, sp)| sp == cpc.sp()) {
            return None;
        }
        let instruction = inspect::instruction(cpc, pc);
        let form = instruction.form();
        match (form.mnemonic, form.operands()) {
            _ if form.flow() == Flow::Call => (cpc.pc() != instruction.next()).then_some(2),
            (Mnemonic::Push, _) => Some(2),
            (Mnemonic::Dec, [SP]) => Some(1),
            (Mnemonic::Ld, &[SP, pair]) => {
                let (before, sp) = self.last?;
                let sum = inspect::instruction(cpc, before).form();
                let bytes = (sp - cpc.sp().0).0;
                (sum.mnemonic == Mnemonic::Add && sum.operands() == [pair, SP])
                    .then_some(bytes)
                    .filter(|bytes| bytes.cast_signed() > 0)
            }
            _ => None,
        }
    }

    /// Notes growth by `bytes` to `sp`, and returns whether it was an overflow of this stack.
    fn overflows(&mut self, sp: Addr, bytes: u16) -> bool {
        let size = self.highest.index() + 1 - self.lowest.index();
        let room_below = |sp: Addr| (sp - self.lowest.0).index();
        let (had, has) = (room_below(sp + bytes), room_below(sp));
        if has < size {
            self.deepest = self.deepest.max(size - has);
        }
        let was_full = std::mem::replace(&mut self.is_full, has == 0);
        had <= size && had < bytes.into() && (had > 0 || was_full)
    }
}

impl Observer for StackGuard {
    fn interests(&self) -> Interests {
        Interests { instructions: true, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        let growth = match event.kind {
            EventKind::Instruction { .. } => self.growth(cpc, event.pc),
            EventKind::Interrupt { .. } => Some(2),
            _ => return stop_if(self.broken.is_some()),
        };
        self.last = Some((event.pc, cpc.sp()));
        if growth.is_some_and(|bytes| self.overflows(cpc.sp(), bytes)) {
            self.broken = Some(Site::of(cpc, event.pc));
        }
        stop_if(self.broken.is_some())
    }
}

impl Probe for StackGuard {
    fn fault(&mut self, names: &Names) -> Option<Error> {
        let by = names.describe(self.broken.take()?);
        let Self { lowest, highest, .. } = self;
        Some(Error::unmet(
            format!("the stack to stay within {lowest} to {highest}"),
            format!("it overflowed at {by}"),
        ))
    }
}
