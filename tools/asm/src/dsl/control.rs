//! Structured control, indirect calls and exact time. Each method says what it becomes.

use std::ops::RangeInclusive;

use cpc464_isa::{self as isa, Condition, Flow, Mnemonic, Reg8, Reg16};
use cpc464_spec::Micros;

use super::asm::Asm;
use super::body::{Counter, Lead, Op, Pad};
use super::contract::Interface;
use super::expr::{Expr, Label, Limit, Term, Value, low};
use super::item::{Routine, generated};
use super::legal;
use super::mnemonics::condition;
use super::operand::{Argument, Operand};
use super::registers::NotZero;

/// The passes of a loop that one register counts.
pub(crate) const MOST_PASSES: u64 = 256;
/// The microseconds of a pass of [`Asm::delay_us`]. Loading the counter takes two, and the last
/// pass is one short.
const DELAY_PASS: u64 = 4;

/// The ends of a [`repeat`](Asm::repeat) loop.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// Its top: jump here to start the next pass.
    pub again: Label,
    /// Just after it: jump here to leave.
    pub done: Label,
}

/// A [`when`](Asm::when) that may yet get an `otherwise`.
pub struct When<'a>(&'a mut Asm);

impl When<'_> {
    /// Runs `body` if the condition did not hold.
    #[track_caller]
    pub fn otherwise(self, body: impl FnOnce(&mut Asm)) {
        let a = self.0;
        let skipped_to = a.body.nodes.pop().expect("`when` ends by placing a label");
        a.block(|a, end| {
            if a.runs_on() {
                a.jump(end);
            }
            a.body.nodes.push(skipped_to);
            body(a);
        });
    }
}

/// # Structure
///
/// These jump with `jr` where that has the condition and the reach, and with `jp` elsewhere.
impl Asm {
    /// Makes the structures and `jump`s that follow use `jp` for `jr`: a byte more, and the same
    /// 3 µs whether taken or not.
    pub fn prefer_jp(&mut self) -> &mut Self {
        self.prefers_jp = true;
        self
    }

    /// `jr target` or `jp target`.
    #[track_caller]
    pub fn jump(&mut self, target: impl Value) {
        self.branch(None, target.expr());
    }

    /// `jr condition,target` or `jp condition,target`.
    #[track_caller]
    pub fn jump_if(&mut self, test: impl Into<Condition>, target: impl Value) {
        self.branch(Some(test.into()), target.expr());
    }

    /// Runs `body` if the condition holds.
    #[track_caller]
    pub fn when(&mut self, test: impl Into<Condition>, body: impl FnOnce(&mut Asm)) -> When<'_> {
        let skip = self.new_label(None);
        self.jump_if(test.into().inverse(), skip);
        body(self);
        self.place(skip);
        When(self)
    }

    /// Runs `body`, giving it a label at its end to leave by.
    #[track_caller]
    pub fn block(&mut self, body: impl FnOnce(&mut Asm, Label)) {
        let end = self.new_label(None);
        body(self, end);
        self.place(end);
    }

    /// Runs `body` again and again, until it jumps out or returns.
    #[track_caller]
    pub fn repeat(&mut self, body: impl FnOnce(&mut Asm, Loop)) {
        let ends = Loop { again: self.anonymous_here(), done: self.new_label(None) };
        body(self, ends);
        if self.runs_on() {
            self.jump(ends.again);
        }
        self.place(ends.done);
    }

    /// Runs `body` for ever, or until it returns.
    #[track_caller]
    pub fn forever(&mut self, body: impl FnOnce(&mut Asm)) {
        self.repeat(|a, _| body(a));
    }

    /// Runs `body`, and again while it leaves the condition true.
    #[track_caller]
    pub fn repeat_while(&mut self, test: impl Into<Condition>, body: impl FnOnce(&mut Asm)) {
        let top = self.anonymous_here();
        body(self);
        self.jump_if(test, top);
    }

    /// Runs `body`, and again until it leaves the condition true.
    #[track_caller]
    pub fn repeat_until(&mut self, test: impl Into<Condition>, body: impl FnOnce(&mut Asm)) {
        self.repeat_while(test.into().inverse(), body);
    }

    /// Runs `body` 1 to 256 times: loads `counter`, then does as [`count_down`](Self::count_down).
    #[track_caller]
    pub fn times(
        &mut self,
        counter: impl Into<Reg8>,
        count: impl Value,
        body: impl FnOnce(&mut Asm),
    ) {
        let (counter, count) = (counter.into(), count.expr());
        if count.patch_site().is_some() {
            self.ld(counter, count);
            self.counted(counter, None, body);
        } else {
            self.ld(counter, low(count.clone().within(Limit::Count)));
            self.counted(counter, Some(count), body);
        }
    }

    /// Runs `body` as many times as `counter` says, 0 meaning 256. It ends in `djnz` for B, if
    /// that reaches, and otherwise in `dec` and a jump, which change the flags.
    ///
    /// The build fails if `body` changes the counter, unless it states a [`bound`](Self::bound).
    #[track_caller]
    pub fn count_down(&mut self, counter: impl Into<Reg8>, body: impl FnOnce(&mut Asm)) {
        self.counted(counter.into(), None, body);
    }

    /// Runs on into `next`, which is placed directly after this routine. It costs nothing, and is
    /// checked as a jump is.
    #[track_caller]
    pub fn fall_into(&mut self, next: impl Routine) {
        self.push_op(Op::FallInto(next.item().expr()));
    }

    #[track_caller]
    fn counted(&mut self, register: Reg8, passes: Option<Expr>, body: impl FnOnce(&mut Asm)) {
        let top = self.anonymous_here();
        let counter = Counter { register, top: top.index };
        self.push_op(Op::CountedStart(counter, passes));
        body(self);
        self.push_op(Op::CountedEnd(counter));
        if register == Reg8::B {
            self.emit_leading(Mnemonic::Djnz, vec![top.argument()], Lead::Stretchy);
        } else {
            self.dec(register);
            self.jump_if(NotZero, top);
        }
    }

    #[track_caller]
    fn anonymous_here(&mut self) -> Label {
        let label = self.new_label(None);
        self.place(label);
        label
    }

    #[track_caller]
    fn branch(&mut self, test: Option<Condition>, target: Expr) {
        use Condition::{C, Nc, Nz, Z};
        let short = !self.prefers_jp
            && matches!(test, None | Some(Z | Nz | C | Nc))
            && matches!(target.0, Term::Label(label) if label.owner == self.id);
        let arguments = test.map(condition).into_iter().chain([target.argument()]).collect();
        if short {
            self.emit_leading(Mnemonic::Jr, arguments, Lead::Stretchy);
        } else {
            self.emit(Mnemonic::Jp, arguments);
        }
    }

    /// Whether execution can reach the point after the last statement.
    fn runs_on(&self) -> bool {
        let Some(Op::Instruction(last)) = self.body.nodes.last().map(|node| &node.op) else {
            return true;
        };
        let leaves = matches!(last.form.flow(), Flow::Jump | Flow::JumpIndirect | Flow::Return);
        !leaves || last.form.is_conditional() || last.lead == Lead::Listed
    }
}

/// # Indirect calls
impl Asm {
    /// Calls the routine whose address is in `pointer`: a `call` to a shared `jp (hl)`.
    #[track_caller]
    pub fn call_indirect(&mut self, pointer: impl Into<Reg16> + legal::Pointer, to: Interface) {
        let pointer = pointer.into();
        let trampoline = generated(format!("jump_to_{pointer}"), move |a| {
            a.unchecked("each caller states the contract");
            a.jump_through(pointer, Lead::Plain);
        });
        self.emit_leading(Mnemonic::Call, vec![trampoline.argument()], Lead::Indirect(pointer, to));
    }

    /// `jp (hl)` to a routine that keeps the contract `to`.
    #[track_caller]
    pub fn jp_indirect(&mut self, pointer: impl Into<Reg16> + legal::Pointer, to: Interface) {
        let pointer = pointer.into();
        self.jump_through(pointer, Lead::Indirect(pointer, to));
    }

    /// `jp (hl)` to one of this routine's `labels`.
    #[track_caller]
    pub fn jp_among(&mut self, pointer: impl Into<Reg16> + legal::Pointer, labels: &[Label]) {
        if labels.is_empty() {
            self.fail("`jp_among` needs a label to jump to");
        }
        self.jump_through(pointer.into(), Lead::Among(labels.to_vec()));
    }

    #[track_caller]
    fn jump_through(&mut self, pointer: Reg16, lead: Lead) {
        self.emit_leading(Mnemonic::Jp, vec![Argument::bare(isa::Operand::At(pointer))], lead);
    }
}

/// # Time
impl Asm {
    /// States how many times the top of the innermost loop around this point is reached, each
    /// time that the loop is entered. Directly before `ldir` or its kin, it bounds that instead.
    #[track_caller]
    pub fn bound(&mut self, passes: RangeInclusive<u32>) {
        if passes.is_empty() || *passes.end() == 0 {
            self.fail(format!("no number of passes is in {passes:?}"));
        }
        self.push_op(Op::Bound(passes));
    }

    /// As `call_if`, and states that one run of this routine makes the call at most so many
    /// `times`, however often it comes here. That is taken on trust, as a [`bound`](Self::bound)
    /// is.
    #[track_caller]
    pub fn call_seldom(&mut self, test: impl Into<Condition>, target: impl Value, times: u32) {
        let arguments = vec![condition(test.into()), target.argument()];
        self.emit_leading(Mnemonic::Call, arguments, Lead::Seldom(times));
    }

    /// Follows `body` with the `nop`s that bring it to exactly this time. The build fails if
    /// `body` is longer, or if its paths differ in time.
    #[track_caller]
    pub fn exactly_us(&mut self, microseconds: u64, body: impl FnOnce(&mut Asm)) {
        let since = self.anonymous_here().index;
        body(self);
        self.push_op(Op::Pad(Pad { since, total: Micros(microseconds), nops: 0 }));
    }

    /// Passes exactly this time, 5 to 1,028 µs, in a loop on `counter` and up to three `nop`s.
    #[track_caller]
    pub fn delay_us(&mut self, counter: impl Into<Reg8>, microseconds: u64) {
        let passes = microseconds.saturating_sub(1) / DELAY_PASS;
        if !(1..=MOST_PASSES).contains(&passes) {
            return self.fail(format!("`delay_us` passes 5 to 1028 µs, not {microseconds}"));
        }
        let preferred = std::mem::take(&mut self.prefers_jp);
        self.exactly_us(microseconds, |a| a.times(counter, passes, |_| {}));
        self.prefers_jp = preferred;
    }
}
