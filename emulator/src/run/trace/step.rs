//! The record of one instruction.

use cpc464_isa::{Flow, Instruction};
use cpc464_spec::{Addr, Micros};

use crate::{Paging, PsgFunction};

/// One instruction, one pass of a block instruction, or the taking of an interrupt. It holds all
/// that is needed to make sense of it after the machine has moved on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// When it started.
    pub at: Micros,
    /// Its address. For an interrupt, where the CPU had got to.
    pub pc: Addr,
    /// The address of the instruction that comes next.
    pub next: Addr,
    /// After a call or an interrupt that leads straight to a `jp`, where that goes. Otherwise
    /// `next`.
    pub through: Addr,
    /// The stack pointer that it left.
    pub sp: Addr,
    /// The word that it left on top of the stack, in RAM.
    pub top: Addr,
    /// The instruction's bytes as they were when it ran, and then zeros.
    pub code: [u8; 4],
    /// The paging that it left.
    pub paging: Paging,
    /// What it was.
    pub kind: StepKind,
    /// Where such an instruction sends control, whether or not its condition held. An interrupt is
    /// a call.
    pub flow: Flow,
    /// Whether `pc` was in a ROM.
    pub in_rom: bool,
    /// Whether it left interrupts enabled.
    pub iff1: bool,
    pub(super) took: u8,
    /// How many bytes of data it read, and the last of them.
    pub(super) reads: u8,
    pub(super) last_read: Addr,
    pub(super) writes: u8,
    pub(super) written: [Written; 2],
    pub(super) access: Access,
    pub(super) port: u16,
    pub(super) value: u8,
    /// Microseconds from the start to the port access.
    pub(super) port_after: u8,
}

/// The kinds of [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// Any instruction but HALT.
    Instruction,
    /// HALT. The waiting that follows has no steps.
    Halt,
    /// The acknowledge of an interrupt, up to its handler's first instruction.
    Interrupt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    None,
    In,
    Out(PsgFunction),
}

/// A byte written to RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// Where.
    pub addr: Addr,
    /// What was there.
    pub old: u8,
    /// What is there now, which may be the same.
    pub new: u8,
}

/// A read of a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// When.
    pub at: Micros,
    /// The port. Its low byte is given as &FF unless it selects the disc interface, since no other
    /// device looks at that.
    pub port: u16,
    /// What was read.
    pub value: u8,
}

/// A write to a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// When.
    pub at: Micros,
    /// The port.
    pub port: u16,
    /// What was written.
    pub value: u8,
    /// What the PPI was then asking of the PSG.
    pub psg: PsgFunction,
}

impl Step {
    /// How long it took.
    #[inline(always)]
    pub fn took(&self) -> Micros {
        Micros(self.took.into())
    }

    /// When it ended.
    #[inline(always)]
    pub fn end(&self) -> Micros {
        self.at + self.took()
    }

    /// The instruction, to take apart or to print. That of an interrupt is a `nop`.
    #[inline]
    pub fn instruction(&self) -> Instruction {
        Instruction::decode(self.pc, self.code)
    }

    /// The addresses that it read as data: at most two, the lower first.
    #[inline(always)]
    pub fn reads(&self) -> impl Iterator<Item = Addr> + use<> {
        let last = self.last_read;
        (0..self.reads).rev().map(move |back| last - u16::from(back))
    }

    /// The last of [`Step::reads`].
    #[inline(always)]
    pub fn last_read(&self) -> Option<Addr> {
        (self.reads > 0).then_some(self.last_read)
    }

    /// The bytes that it wrote: at most two, in order.
    #[inline(always)]
    pub fn writes(&self) -> &[Written] {
        &self.written[..usize::from(self.writes).min(2)]
    }

    /// The port that it read.
    #[inline(always)]
    pub fn input(&self) -> Option<Input> {
        let Self { port, value, .. } = *self;
        matches!(self.access, Access::In).then(|| Input { at: self.port_time(), port, value })
    }

    /// The port that it wrote.
    #[inline(always)]
    pub fn output(&self) -> Option<Output> {
        let Self { port, value, access: Access::Out(psg), .. } = *self else { return None };
        Some(Output { at: self.port_time(), port, value, psg })
    }

    /// Whether it wrote to memory or to a port.
    #[inline(always)]
    pub fn has_effect(&self) -> bool {
        (self.writes > 0) | matches!(self.access, Access::Out(_))
    }

    #[inline(always)]
    fn port_time(&self) -> Micros {
        self.at + Micros(self.port_after.into())
    }
}
