//! Idioms of a few instructions, for what the Z80 cannot do in one.

use cpc464_isa::{self as isa, Mnemonic, Reg8, Reg16, Regs};

use super::asm::Asm;
use super::expr::Value;
use super::legal;
use super::operand::{Argument, Operand};
use super::registers::{A, BC, DE, HL, L};

/// The pairs that can be pushed, in the order in which [`Asm::saving`] pushes them.
const STACKED: [Reg16; 6] = [Reg16::Af, Reg16::Bc, Reg16::De, Reg16::Hl, Reg16::Ix, Reg16::Iy];

/// # Idioms
///
/// Each is expanded in place, and checked as its instructions are.
impl Asm {
    /// Runs `body` between pushing and popping `pairs`, such as `BC | HL`.
    #[track_caller]
    pub fn saving(&mut self, pairs: impl Into<Regs>, body: impl FnOnce(&mut Asm)) {
        let wanted = pairs.into();
        let pairs = STACKED.into_iter().filter(|&pair| wanted.contains(pair.into()));
        let halves = pairs.clone().fold(wanted, |rest, pair| rest - pair);
        if !halves.is_empty() {
            self.fail(format!("only whole pairs can be saved, not {halves}"));
        }
        for pair in pairs.clone() {
            self.push(pair);
        }
        body(self);
        for pair in pairs.rev() {
            self.pop(pair);
        }
    }

    /// Runs `body` between `di` and `ei`.
    #[track_caller]
    pub fn atomically(&mut self, body: impl FnOnce(&mut Asm)) {
        self.di();
        body(self);
        self.ei();
    }

    /// Copies one pair to another: a half at a time among BC, DE and HL, otherwise by the stack.
    #[track_caller]
    pub fn copy_pair(&mut self, to: impl Into<Reg16>, from: impl Into<Reg16>) {
        let (to, from) = (to.into(), from.into());
        if [to, from].iter().all(|pair| matches!(pair, Reg16::Bc | Reg16::De | Reg16::Hl)) {
            for (to, from) in self.halves(to).into_iter().zip(self.halves(from)) {
                self.ld(to, from);
            }
        } else {
            self.push(from);
            self.pop(to);
        }
    }

    /// Sets Zero if `pair` is 0. It changes A.
    #[track_caller]
    pub fn test_pair(&mut self, pair: impl Into<Reg16>) {
        let [high, low] = self.halves(pair.into());
        self.ld(A, high);
        self.or(low);
    }

    /// Subtracts `pair` from HL: `or a`, then `sbc`.
    #[track_caller]
    pub fn subtract_pair(&mut self, pair: impl Into<Reg16>) {
        self.or(A);
        self.sbc(HL, pair.into());
    }

    /// Reads the word at `[IX + d]` or `[HL]`. HL is left at the word's high byte, unless it is
    /// itself `pair`, and then A is changed.
    #[track_caller]
    pub fn load_pair<T: Operand<Kind: legal::Word>>(&mut self, pair: impl Into<Reg16>, from: T) {
        let ([high, low], from) = (self.halves(pair.into()), from.argument());
        let is_pointer = high == Reg8::H && from.operand == isa::Operand::At(Reg16::Hl);
        let first = if is_pointer { Reg8::A } else { low };
        self.emit(Mnemonic::Ld, vec![first.argument(), from.clone()]);
        let from = self.next_byte(from);
        self.emit(Mnemonic::Ld, vec![high.argument(), from]);
        if is_pointer {
            self.ld(L, A);
        }
    }

    /// Writes `pair` to `[IX + d]` or `[HL]`. HL is left at the word's high byte.
    #[track_caller]
    pub fn store_pair<T: Operand<Kind: legal::Word>>(&mut self, to: T, pair: impl Into<Reg16>) {
        let ([high, low], to) = (self.halves(pair.into()), to.argument());
        if high == Reg8::H && to.operand == isa::Operand::At(Reg16::Hl) {
            self.fail("HL cannot be stored at HL, which changes between the two bytes");
        }
        self.emit(Mnemonic::Ld, vec![to.clone(), low.argument()]);
        let to = self.next_byte(to);
        self.emit(Mnemonic::Ld, vec![to, high.argument()]);
    }

    /// Writes a byte to a variable. It changes A.
    #[track_caller]
    pub fn store_byte(&mut self, variable: impl Value, value: impl Value) {
        self.ld(A, value);
        self.ld([variable.expr()], A);
    }

    /// Writes a word to a variable. It changes HL.
    #[track_caller]
    pub fn store_word(&mut self, variable: impl Value, value: impl Value) {
        self.ld(HL, value);
        self.ld([variable.expr()], HL);
    }

    /// Adds `amount`, a number or a `[variable]`, to a word in memory. HL is left holding the sum,
    /// and DE the amount.
    #[track_caller]
    pub fn add_to_word(&mut self, variable: impl Value, amount: impl Operand) {
        let variable = variable.expr();
        self.ld(HL, [&variable]);
        self.emit(Mnemonic::Ld, vec![DE.argument(), amount.argument()]);
        self.add(HL, DE);
        self.ld([variable], HL);
    }

    /// Copies `count` bytes with `ldir`. It changes BC, DE and HL.
    #[track_caller]
    pub fn copy_bytes(&mut self, to: impl Value, from: impl Value, count: impl Value) {
        self.ld(HL, from);
        self.ld(DE, to);
        self.ld(BC, count);
        self.ldir();
    }

    /// The operand that names the byte after `memory`, once HL has been moved there if need be.
    #[track_caller]
    fn next_byte(&mut self, memory: Argument) -> Argument {
        if memory.value.is_none() {
            self.inc(HL);
        }
        Argument { value: memory.value.map(|displacement| displacement + 1), ..memory }
    }

    /// The high and the low register of `pair`.
    #[track_caller]
    fn halves(&mut self, pair: Reg16) -> [Reg8; 2] {
        match pair {
            Reg16::Bc => [Reg8::B, Reg8::C],
            Reg16::De => [Reg8::D, Reg8::E],
            Reg16::Hl => [Reg8::H, Reg8::L],
            Reg16::Ix => [Reg8::Ixh, Reg8::Ixl],
            Reg16::Iy => [Reg8::Iyh, Reg8::Iyl],
            Reg16::Af | Reg16::Sp => {
                self.fail(format!("the halves of {pair} cannot be used one at a time"));
                [Reg8::A; 2]
            }
        }
    }
}
