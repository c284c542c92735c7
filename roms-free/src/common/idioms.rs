//! Idioms of a few instructions, which are expanded in place.

use cpc464_asm::prelude::*;

use super::text::print_inline;

/// What these ROMs add to the assembler's own idioms.
pub trait Idioms {
    /// Subtracts a pair from HL. Unlike [`Asm::subtract_pair`], it does not read A.
    fn subtract(&mut self, pair: impl Into<Reg16>);
    /// Sets a byte of memory. Changes A.
    fn set_byte(&mut self, address: impl Value, value: impl Value);
    /// Copies a whole table. Changes BC, DE and HL.
    fn copy_table(&mut self, to: impl Value, table: impl Routine + Value + Copy);
    /// Prints this text.
    fn say(&mut self, text: &str);
}

impl Idioms for Asm {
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
    fn copy_table(&mut self, to: impl Value, table: impl Routine + Value + Copy) {
        self.copy_bytes(to, table, bytes_in(table));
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
