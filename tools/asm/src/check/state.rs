//! What is known of the registers and the stack at one point of a routine.
//!
//! Values are followed through moves, exchanges and the stack. So saving a register and restoring
//! it is neither a read nor a clobber, however it is done.

use cpc464_isa::Regs;

use crate::dsl::body::Body;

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
    /// The top label of the loop whose count this is, unchanged in this pass on every path.
    pub counts: Option<usize>,
    /// A node that put it there.
    pub written_at: Option<usize>,
}

impl Held {
    pub fn result_of(node: usize) -> Self {
        Self { original: None, unset: None, counts: None, written_at: Some(node) }
    }

    /// This, after something at `node` that may have changed it.
    fn disturbed_at(self, node: usize) -> Self {
        Self { unset: self.unset, ..Self::result_of(node) }
    }

    /// Weakens this to what also holds of `other`, and says whether that changed anything.
    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.original, self.unset, self.counts);
        if self.original.is_some() && self.original != other.original {
            self.written_at = other.written_at.or(self.written_at);
            self.original = None;
        }
        self.unset = self.unset.or(other.unset);
        self.counts = self.counts.filter(|_| self.counts == other.counts);
        before != (self.original, self.unset, self.counts)
    }
}

/// A word on the stack: the high byte, then the low byte once for each flag that it could become.
pub(super) type Word = [Held; 6];

#[derive(Clone)]
pub(super) struct State {
    registers: [Held; Regs::COUNT],
    /// By the index of the register that each stands in for; empty unless the routine uses them.
    shadows: Vec<Held>,
    pub stack: Vec<Word>,
}

impl State {
    pub fn on_entry(body: &Body) -> Self {
        let takes = body.contract.takes;
        let mut registers = [Held::result_of(0); Regs::COUNT];
        for one in Regs::ALL.members() {
            let unset = (!takes.contains(one)).then_some(Unset::NotTaken(one));
            registers[one.index()] =
                Held { original: Some(one), unset, counts: None, written_at: None };
        }
        let given = Held::result_of(0);
        let shadows = if body.uses_shadows { vec![given; Regs::COUNT] } else { Vec::new() };
        // Inline data is found through the return address.
        let stack = if body.takes_inline_data { vec![[given; _]] } else { Vec::new() };
        Self { registers, shadows, stack }
    }

    pub fn get(&self, one: Regs) -> Held {
        self.registers[one.index()]
    }

    /// Why one of `registers` may not be read, if that is so.
    pub fn first_unset(&self, registers: Regs) -> Option<Unset> {
        registers.members().find_map(|one| self.get(one).unset)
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

    pub fn set_word(&mut self, pair: Regs, mut word: Word, node: usize) {
        // A low byte that has been in F is what it was only if every flag is.
        let same = |flag: &Held| (flag.original, flag.counts) == (word[1].original, word[1].counts);
        if pair != Regs::AF && !word[1..].iter().all(same) {
            word[1] = word[1].disturbed_at(node);
        }
        for (one, held) in pair.members().zip(word) {
            self.set(one, Held { written_at: Some(node), ..held });
        }
    }

    /// Exchanges `registers` with their shadows.
    pub fn exchange(&mut self, registers: Regs, node: usize) {
        for index in registers.members().map(Regs::index) {
            std::mem::swap(&mut self.registers[index], &mut self.shadows[index]);
            self.registers[index].written_at = Some(node);
        }
    }

    /// Forgets what the shadow registers hold.
    pub fn disturb_shadows(&mut self, node: usize) {
        self.shadows.iter_mut().for_each(|held| *held = held.disturbed_at(node));
    }

    /// Weakens this to what also holds of `other`, and says whether that changed anything.
    pub fn merge(&mut self, other: &Self) -> bool {
        let mine = self
            .registers
            .iter_mut()
            .chain(&mut self.shadows)
            .chain(self.stack.iter_mut().flatten());
        let theirs =
            other.registers.iter().chain(&other.shadows).chain(other.stack.iter().flatten());
        mine.zip(theirs).fold(false, |changed, (mine, theirs)| mine.merge(theirs) | changed)
    }
}
