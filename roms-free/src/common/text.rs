//! Names and messages.

use cpc464_asm::cpc::firmware::{KM_WAIT_KEY, MC_START_PROGRAM, RAM_LAM, TXT_OUTPUT};
use cpc464_asm::prelude::*;

use super::{Idioms, divide};
use crate::signature::{NOTICE_AT, NOTICE_MARK};

/// The character that the Esc key gives.
pub const ESCAPE: u8 = 0xFC;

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
    a.keeps(F).unchecked("returns past the text that follows the call");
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
    a.call(divide);
    a.push(DE);
    a.test(HL);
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

/// Where the name goes in the notice of something that the firmware lacks.
pub const LACKING: u16 = NOTICE_AT + NOTICE_MARK.len() as u16;

/// Copies the text at HL to DE, and leaves DE at the copy's closing zero.
pub fn append(a: &mut Asm) {
    a.takes(DE | HL).returns(DE).clobbers(A | HL);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.ld([DE], A);
        a.or(A);
        a.ret_if(Zero);
        a.inc(HL);
        a.inc(DE);
    });
}

/// Ends a routine that has the return address of a `call` in HL: reports that call's own address,
/// after `what`, and waits for a key to start afresh.
pub fn stop_at_call(a: &mut Asm, what: &str) {
    let name = a.label("name");
    a.ld(DE, -3);
    a.add(HL, DE);
    a.saving(HL, |a| {
        a.ld(HL, name);
        a.ld(DE, LACKING);
        a.call(append);
    });
    a.times(B, 4, |a| {
        a.xor(A);
        a.times(C, 4, |a| {
            a.add(HL, HL);
            a.rla();
        });
        a.call(hex_digit);
        a.ld([DE], A);
        a.inc(DE);
    });
    a.ex(DE, HL);
    a.ld([HL], B);
    a.call(report_lack);
    a.call(KM_WAIT_KEY);
    a.ld(BC, 0);
    a.copy(HL, BC);
    a.jp(MC_START_PROGRAM);
    a.place(name);
    a.bytes(format!("{what} &\0"));
}

/// Tells the user, and then whatever is running the machine, what is named at [`LACKING`].
pub fn report_lack(a: &mut Asm) {
    fn mark(a: &mut Asm) {
        a.bytes(NOTICE_MARK);
    }
    a.clobbers(A | BC | DE | HL);
    a.say("\nThe free firmware has no\n");
    a.ld(HL, LACKING);
    a.call(print);
    a.say(".\nThis program needs Amstrad's ROMs.\n");
    // The frame that a tool captures on seeing the mark must show the message.
    a.times(B, 18, |a| a.halt());
    a.copy_table(NOTICE_AT, mark);
    a.ret();
}
