//! Idioms of a few instructions, which are expanded in place.

use cpc464_asm::prelude::*;

use super::text::print_inline;

/// Idioms of two or three instructions.
pub trait Idioms {
    /// Copies one pair to another.
    fn copy(&mut self, to: impl Into<Reg16>, from: impl Into<Reg16>);
    /// Sets Z if a pair is zero. Changes A.
    fn test(&mut self, pair: impl Into<Reg16>);
    /// Reads the word at HL, leaving HL at its high byte.
    fn fetch(&mut self, pair: impl Into<Reg16>);
    /// Writes a word at HL, leaving HL at its high byte.
    fn store(&mut self, pair: impl Into<Reg16>);
    /// Subtracts a pair from HL.
    fn subtract(&mut self, pair: impl Into<Reg16>);
    /// Sets a byte of memory. Changes A.
    fn set_byte(&mut self, address: impl Value, value: impl Value);
    /// Runs `body` between pushing and popping `pairs`.
    fn saving(&mut self, pairs: impl Into<Regs>, body: impl FnOnce(&mut Asm));
    /// Runs `body` with interrupts disabled, then enables them.
    fn atomically(&mut self, body: impl FnOnce(&mut Asm));
    /// Copies a whole table. Changes BC, DE and HL.
    fn copy_table(&mut self, to: impl Value, table: impl Routine + Value + Copy);
    /// Prints this text.
    fn say(&mut self, text: &str);
}

fn halves(pair: impl Into<Reg16>) -> (Reg8, Reg8) {
    match pair.into() {
        Reg16::Bc => (Reg8::B, Reg8::C),
        Reg16::De => (Reg8::D, Reg8::E),
        _ => (Reg8::H, Reg8::L),
    }
}

impl Idioms for Asm {
    #[track_caller]
    fn copy(&mut self, to: impl Into<Reg16>, from: impl Into<Reg16>) {
        let (to, from) = (to.into(), from.into());
        if [to, from].iter().any(|pair| matches!(pair, Reg16::Ix | Reg16::Iy)) {
            self.push(from);
            self.pop(to);
        } else {
            self.ld(halves(to).0, halves(from).0);
            self.ld(halves(to).1, halves(from).1);
        }
    }

    #[track_caller]
    fn test(&mut self, pair: impl Into<Reg16>) {
        let (high, low) = halves(pair);
        self.ld(A, high);
        self.or(low);
    }

    #[track_caller]
    fn fetch(&mut self, pair: impl Into<Reg16>) {
        let (high, low) = halves(pair);
        let is_hl = high == Reg8::H;
        self.ld(if is_hl { Reg8::A } else { low }, [HL]);
        self.inc(HL);
        self.ld(high, [HL]);
        if is_hl {
            self.ld(L, A);
        }
    }

    #[track_caller]
    fn store(&mut self, pair: impl Into<Reg16>) {
        let (high, low) = halves(pair);
        self.ld([HL], low);
        self.inc(HL);
        self.ld([HL], high);
    }

    #[track_caller]
    fn subtract(&mut self, pair: impl Into<Reg16>) {
        clear_carry(self);
        self.sbc(HL, pair.into());
    }

    #[track_caller]
    fn set_byte(&mut self, address: impl Value, value: impl Value) {
        self.ld(A, value);
        self.ld([address], A);
    }

    #[track_caller]
    fn saving(&mut self, pairs: impl Into<Regs>, body: impl FnOnce(&mut Asm)) {
        use Reg16::*;
        let wanted = pairs.into();
        let pairs =
            [Af, Bc, De, Hl, Ix, Iy].into_iter().filter(|&pair| wanted.contains(pair.into()));
        for pair in pairs.clone() {
            self.push(pair);
        }
        body(self);
        for pair in pairs.rev() {
            self.pop(pair);
        }
    }

    #[track_caller]
    fn atomically(&mut self, body: impl FnOnce(&mut Asm)) {
        self.di();
        body(self);
        self.ei();
    }

    #[track_caller]
    fn copy_table(&mut self, to: impl Value, table: impl Routine + Value + Copy) {
        self.ld(HL, table);
        self.ld(DE, to);
        self.ld(BC, bytes_in(table));
        self.ldir();
    }

    #[track_caller]
    fn say(&mut self, text: &str) {
        self.call(print_inline);
        self.bytes(text.replace('\n', "\r\n") + "\0");
    }
}

/// Clears carry and keeps A, which need not be set.
#[track_caller]
pub fn clear_carry(a: &mut Asm) {
    a.scf();
    a.ccf();
}
