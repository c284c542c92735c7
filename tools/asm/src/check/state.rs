//! What is known of the registers and the stack at one point of a routine.
//!
//! Values are followed through moves, exchanges and the stack. So saving a register and restoring
//! it is neither a read nor a clobber, however it is done.

use cpc464_isa::Regs;

/// Why a value may not be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unset {
    /// It is what this register held on entry, and the contract does not take it.
    NotTaken(Regs),
    /// The callee at this node clobbered it.
    Clobbered(usize),
}

/// What one register or flag holds.
#[derive(Clone, Copy)]
pub(super) struct Held {
    /// The register whose value on entry this is, on every path.
    pub original: Option<Regs>,
    /// Set if it is unreadable on any path.
    pub unset: Option<Unset>,
    /// A node that put it there.
    pub written_at: Option<usize>,
}

impl Held {
    pub fn result_of(node: usize) -> Self {
        Self { original: None, unset: None, written_at: Some(node) }
    }

    /// Weakens this to what also holds of `other`, and says whether that changed anything.
    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.original, self.unset);
        if self.original.is_some() && self.original != other.original {
            self.written_at = other.written_at.or(self.written_at);
            self.original = None;
        }
        self.unset = self.unset.or(other.unset);
        before != (self.original, self.unset)
    }
}

/// A word on the stack: the high byte, then the low byte once for each flag that it could become.
pub(super) type Word = [Held; 6];

#[derive(Clone)]
pub(super) struct State {
    registers: [Held; Regs::COUNT],
    pub stack: Vec<Word>,
}

impl State {
    pub fn on_entry(takes: Regs) -> Self {
        let mut registers = [Held::result_of(0); Regs::COUNT];
        for one in Regs::ALL.members() {
            let unset = (!takes.contains(one)).then_some(Unset::NotTaken(one));
            registers[one.index()] = Held { original: Some(one), unset, written_at: None };
        }
        Self { registers, stack: Vec::new() }
    }

    pub fn get(&self, one: Regs) -> Held {
        self.registers[one.index()]
    }

    pub fn set(&mut self, registers: Regs, held: Held) {
        for one in registers.members() {
            self.registers[one.index()] = held;
        }
    }

    pub fn word(&self, pair: Regs) -> Word {
        let held: Vec<_> = pair.members().map(|one| self.get(one)).collect();
        std::array::from_fn(|index| held[index.min(held.len() - 1)])
    }

    pub fn set_word(&mut self, pair: Regs, word: Word, node: usize) {
        for (one, held) in pair.members().zip(word) {
            self.set(one, Held { written_at: Some(node), ..held });
        }
    }

    /// Weakens this to what also holds of `other`, and says whether that changed anything.
    pub fn merge(&mut self, other: &Self) -> bool {
        let mine = self.registers.iter_mut().chain(self.stack.iter_mut().flatten());
        let theirs = other.registers.iter().chain(other.stack.iter().flatten());
        mine.zip(theirs).fold(false, |changed, (mine, theirs)| mine.merge(theirs) | changed)
    }
}
