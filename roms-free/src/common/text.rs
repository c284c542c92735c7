//! Names and messages.

use cpc464_asm::cpc::firmware::{RAM_LAM, TXT_OUTPUT};
use cpc464_asm::prelude::*;

use super::divide_words;

/// The characters that the Esc and Del keys give.
pub const ESCAPE: u8 = 0xFC;
pub const DELETE: u8 = 0x7F;

/// A name as command tables hold it: with bit 7 set in its last letter.
pub fn command_name(name: impl AsRef<[u8]>) -> Vec<u8> {
    let mut name = name.as_ref().to_vec();
    *name.last_mut().expect("a name has a letter") |= 0x80;
    name
}

/// Makes a letter a capital.
pub fn upper_case(a: &mut Asm) {
    a.takes(A).returns(A);
    a.cp('a');
    a.ret_if(Carry);
    a.cp(b'z' + 1);
    a.ret_if(NoCarry);
    a.sub(b'a' - b'A');
    a.ret();
}

/// Reads the next byte of a name that may lie under a ROM, as a capital.
pub fn next_capital(a: &mut Asm) {
    a.takes(HL).returns(A | HL);
    a.rst(RAM_LAM);
    a.inc(HL);
    a.jp(upper_case);
}

/// Prints the text at HL, and moves past the zero that ends it.
pub fn print(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.or(A);
        a.ret_if(Zero);
        a.call(TXT_OUTPUT);
    });
}

pub(super) fn print_inline(a: &mut Asm) {
    a.keeps(F).takes_inline_data();
    a.ex([SP], HL);
    a.saving(AF, |a| a.call(print));
    a.ex([SP], HL);
    a.ret();
}

/// Prints a character from a file's name, with `?` in place of a control code.
pub fn print_harmless(a: &mut Asm) {
    a.takes(A).clobbers(A);
    a.cp(' ');
    a.when(Carry, |a| a.ld(A, '?'));
    a.jp(TXT_OUTPUT);
}

/// Prints HL in decimal.
pub fn print_decimal(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.ld(DE, 10);
    a.call(divide_words);
    a.push(DE);
    a.test_pair(HL);
    a.call_if(NotZero, print_decimal);
    a.pop(DE);
    a.ld(A, E);
    a.add(A, '0');
    a.jp(TXT_OUTPUT);
}

/// The hexadecimal digit for the low half of A.
pub fn hex_digit(a: &mut Asm) {
    a.takes(A).returns(A);
    a.and(0x0F);
    a.cp(10);
    a.when(NoCarry, |a| a.add(A, b'A' - b'9' - 1));
    a.add(A, '0');
    a.ret();
}
