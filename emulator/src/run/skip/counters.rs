//! How many more iterations of a counting loop will take the same path.
//!
//! One iteration has been watched, and moved each register by some stride. Those strides are
//! followed through the iteration's instructions. If each register that the iteration depends on
//! comes out with the stride that it went in with, then by induction every iteration moves it so,
//! for as long as no counter reaches a value at which a tested flag would change.

use std::sync::LazyLock;

use cpc464_isa::{Effects, Flow, Form, Mnemonic, Opcode, Operand, Prefix, Reg8, Reg16, Regs};
use cpc464_spec::flag;
use cpc464_spec::port::Device;

use crate::z80::MainRegisters;

/// An instruction of the watched iteration.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub opcode: Opcode,
    pub bytes: [u8; 4],
    /// As the instruction found them.
    pub registers: MainRegisters,
}

/// The decoder's answers, kept because a tape loader asks for them at every pulse.
static DECODED: LazyLock<Vec<(Form, Effects)>> = LazyLock::new(|| {
    let page = |prefix| (0..=u8::MAX).map(move |code| Opcode { prefix, code }.form());
    Prefix::ALL.into_iter().flat_map(page).map(|form| (form, form.effects())).collect()
});

fn decoded(opcode: Opcode) -> &'static (Form, Effects) {
    &DECODED[opcode.prefix as usize * 256 + usize::from(opcode.code)]
}

pub(super) fn form(opcode: Opcode) -> &'static Form {
    &decoded(opcode).0
}

/// The 8-bit registers, in the order that [`MainRegisters`] and [`Regs`] share.
const BYTES: usize = 11;
const FLAGS: [(Regs, u8); 5] = [
    (Regs::CARRY, flag::CARRY),
    (Regs::ZERO, flag::ZERO),
    (Regs::SIGN, flag::SIGN),
    (Regs::PARITY, flag::PARITY),
    (Regs::HALF_CARRY, flag::HALF_CARRY | flag::SUBTRACT),
];

/// A byte that an instruction uses: its value in the watched iteration, and its change per
/// iteration.
#[derive(Clone, Copy)]
struct Value {
    now: u8,
    stride: u8,
}

/// What is known of the registers at one point of the iteration.
#[derive(Clone, Copy)]
struct Strides {
    strides: [u8; BYTES],
    /// Those that change from iteration to iteration by their stride.
    counting: Regs,
    /// Those that change in some other way.
    unknown: Regs,
    /// How many more iterations the knowledge holds for.
    iterations: u64,
}

/// How many iterations after the watched one will take its path, if the inputs stay the same.
pub(super) fn repeating_iterations(iteration: &[Step], after: &MainRegisters) -> u64 {
    let before = &iteration[0].registers;
    let mut start =
        Strides { strides: [0; BYTES], counting: Regs::NONE, unknown: Regs::NONE, iterations: 255 };
    for (register, (new, old)) in Regs::ALL.members().zip(after.bytes.iter().zip(before.bytes)) {
        start.set(register, new.wrapping_sub(old));
    }
    for (flag, bits) in FLAGS {
        if (before.flags ^ after.flags) & bits != 0 {
            start.unknown |= flag;
        }
    }

    let (mut end, mut written, mut needed) = (start, Regs::NONE, Regs::NONE);
    for step in iteration {
        let (form, effects) = decoded(step.opcode);
        needed |= effects.reads - written;
        written |= effects.writes;
        if end.follow(step, form, *effects).is_none() {
            return 0;
        }
    }
    let keeps_stride = |one: Regs| start.strides.get(one.index()) == end.strides.get(one.index());
    let known = (needed & (start.unknown | end.unknown)).is_empty();
    if known && needed.members().all(keeps_stride) { end.iterations } else { 0 }
}

/// Moves each register on by so many more iterations' worth.
pub(super) fn advance(before: &MainRegisters, after: &mut MainRegisters, iterations: u64) {
    for (new, old) in after.bytes.iter_mut().zip(before.bytes) {
        *new = new.wrapping_add(new.wrapping_sub(old).wrapping_mul(iterations as u8));
    }
}

impl Strides {
    /// Follows one instruction, unless it lets a changing value steer or address something.
    fn follow(&mut self, step: &Step, form: &Form, effects: Effects) -> Option<()> {
        use Mnemonic::*;
        const A: Operand = Operand::Reg8(Reg8::A);
        let old = *self;
        // Only the disc interface looks at a port's low byte, so loaders are free to count in C.
        let port = u16::from(step.registers.bytes[Regs::B.index()]) << 8;
        let ignores_c =
            form.operands().contains(&Operand::PortC) && !Device::Disc.is_selected_by(port);
        let reads = if ignores_c { effects.reads - Regs::C } else { effects.reads };
        let steady = (reads & (old.counting | old.unknown)).is_empty();
        self.counting = old.counting - effects.writes;
        self.unknown =
            if steady { old.unknown - effects.writes } else { old.unknown | effects.writes };
        for register in (old.counting & effects.writes).members() {
            self.strides[register.index()] = 0;
        }
        if steady {
            return Some(());
        }

        let value = |operand: Operand| old.value(step, operand);
        match (form.mnemonic, form.operands()) {
            (Djnz, _) => self.count(Regs::B, value(Operand::Reg8(Reg8::B))?, 1),
            (Ld, &[Operand::Reg8(to), from]) if to != Reg8::I => {
                self.set(to.into(), value(from)?.stride);
            }
            (Inc | Dec, &[register @ Operand::Reg8(_)]) => {
                let to_zero = if form.mnemonic == Inc { 0xFF } else { 1 };
                self.count(register.registers(), value(register)?, to_zero);
                self.unknown = self.unknown - Regs::ZERO;
            }
            // Until the low byte wraps, the high one stands still.
            (Inc | Dec, &[Operand::Reg16(pair)]) => {
                let [high, low] = halves(pair)?;
                (value(Operand::Reg8(high))?.stride == 0).then_some(())?;
                let wraps_at = if form.mnemonic == Inc { 0xFF } else { 0 };
                self.count(low.into(), value(Operand::Reg8(low))?, wraps_at);
                self.set(high.into(), 0);
            }
            (Add, &[A, operand]) | (Sub | Cp | Or, &[operand]) => {
                let (a, other) = (value(A)?, value(operand)?);
                let (moving, fixed) = if a.stride == 0 { (other, a) } else { (a, other) };
                (fixed.stride == 0 || form.mnemonic == Or && operand == A).then_some(())?;
                match form.mnemonic {
                    Add => self.count(Regs::A, moving, fixed.now.wrapping_neg()),
                    Or => self.stay_clear(moving, 0),
                    _ => self.stay_clear(moving, fixed.now),
                }
                if form.mnemonic == Sub {
                    self.set(Regs::A, a.stride.wrapping_sub(other.stride));
                }
                self.unknown = self.unknown - (Regs::ZERO | Regs::CARRY);
            }
            _ => return only_computes(form).then_some(()),
        }
        Some(())
    }

    fn value(&self, step: &Step, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Byte => {
                Some(Value { now: step.bytes[step.opcode.values_offset()], stride: 0 })
            }
            Operand::Reg8(register) => {
                let register = Regs::from(register);
                let now = *step.registers.bytes.get(register.index())?;
                let stride = self.strides[register.index()];
                (!self.unknown.contains(register)).then_some(Value { now, stride })
            }
            _ => None,
        }
    }

    fn set(&mut self, register: Regs, stride: u8) {
        self.strides[register.index()] = stride;
        self.unknown = self.unknown - register;
        self.counting =
            if stride == 0 { self.counting - register } else { self.counting | register };
    }

    /// `register` becomes `value` plus a constant, with flags that change at `pivot`.
    fn count(&mut self, register: Regs, value: Value, pivot: u8) {
        self.stay_clear(value, pivot);
        self.set(register, value.stride);
    }

    /// Keeps to the iterations in which `value` neither reaches `pivot`, passes it nor wraps.
    fn stay_clear(&mut self, Value { now, stride }: Value, pivot: u8) {
        let stride = stride as i8;
        // Counting down is counting up, mirrored.
        let (now, pivot) = if stride < 0 { (!now, !pivot) } else { (now, pivot) };
        let room = match pivot.checked_sub(now) {
            Some(distance) => distance.saturating_sub(1),
            None => u8::MAX - now,
        };
        if let Some(iterations) = room.checked_div(stride.unsigned_abs()) {
            self.iterations = self.iterations.min(iterations.into());
        }
    }
}

fn halves(pair: Reg16) -> Option<[Reg8; 2]> {
    match pair {
        Reg16::Bc => Some([Reg8::B, Reg8::C]),
        Reg16::De => Some([Reg8::D, Reg8::E]),
        Reg16::Hl => Some([Reg8::H, Reg8::L]),
        Reg16::Ix => Some([Reg8::Ixh, Reg8::Ixl]),
        Reg16::Iy => Some([Reg8::Iyh, Reg8::Iyl]),
        Reg16::Af | Reg16::Sp => None,
    }
}

/// Whether an instruction's only effect is on the main registers, from them and constants.
fn only_computes(form: &Form) -> bool {
    use Mnemonic::*;
    let in_view = |operand: &Operand| match operand {
        Operand::Byte | Operand::Number(_) => true,
        other => !other.registers().is_empty(),
    };
    let hides_memory = matches!(form.mnemonic, Push | Rld | Rrd | Cpi | Cpd);
    form.flow() == Flow::Next && !hides_memory && form.operands().iter().all(in_view)
}
