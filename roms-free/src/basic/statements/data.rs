//! `DATA`, `READ` and `RESTORE`.

use crate::basic::memory::{LINE_HEADER, PROGRAM};
use crate::basic::prelude::*;
use crate::basic::run::{LINE, find_line, next_line};
use crate::basic::strings::parse_string;
use crate::basic::variables::{store, variable};

ram! {
    /// Just past the last item that was read, or zero if the program has no lines.
    static NEXT_DATA: u16;
}

pub fn data(a: &mut Asm) {
    parser(a).jp(skip_data);
}

pub fn restore(a: &mut Asm) {
    parser(a).ld(HL, PROGRAM);
    a.call(peek);
    a.call_if(NoCarry, find_line);
    a.fall_into(restore_to);
}

/// Makes `READ` go on from the line at HL.
pub fn restore_to(a: &mut Asm) {
    a.takes(HL).clobbers(A | DE | HL);
    a.load_pair(DE, [HL]);
    a.test_pair(DE);
    a.when(NotZero, |a| a.ld(DE, LINE_HEADER - 1)).otherwise(|a| a.ex(DE, HL));
    a.when(NotZero, |a| a.add(HL, DE));
    a.ld([NEXT_DATA], HL);
    a.ret();
}

pub fn read(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.call(variable);
        a.saving(IY, |a| {
            a.ld(IY, [NEXT_DATA]);
            a.saving(HL, |a| a.call(find_data));
            a.call(read_item);
            a.jp_if(NotZero, Fault::Syntax);
            a.ld([NEXT_DATA], IY);
        });
        a.call(comma);
    });
    a.ret();
}

/// Moves to the next item, in this `DATA` statement or a later one.
fn find_data(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A | HL);
    a.ld(A, IYH);
    a.or(A);
    a.jp_if(Zero, Fault::DataExhausted);
    a.call(comma);
    a.ret_if(Zero);
    a.ld(HL, [LINE]);
    // `next_line` goes on only from a line of the program, and changes the current one.
    a.ld([LINE], IY);
    a.repeat(|a, tokens| {
        accept(a, token("DATA"));
        a.jump_if(Zero, tokens.done);
        a.call(skip_token);
        a.call_if(Zero, next_line);
        a.when(Zero, |a| {
            a.ld([LINE], HL);
            a.jp(Fault::DataExhausted);
        });
    });
    a.ld([LINE], HL);
    a.ret();
}

/// Takes an item, up to a comma, into the variable of type C at HL. Gives Z unless it should have
/// been a number.
pub fn read_item(a: &mut Asm) {
    parser(a).takes(C | HL).returns(Zero);
    a.saving(BC | HL, |a| {
        a.call(item);
        a.call(set_string);
        a.ld(A, C);
        a.cp(STRING);
        a.call_if(NotZero, parse_string);
    });
    a.ret_if(NotZero);
    a.call(store);
    a.xor(A);
    a.ret();
}

/// Takes a quoted text, or one without its outer spaces, and gives its B characters at HL.
fn item(a: &mut Asm) {
    a.takes(IY).returns(IY | B | HL).clobbers(A | D);
    accept(a, '"');
    a.jp_if(Zero, quoted);
    a.copy_pair(HL, IY);
    a.ld(B, 0);
    a.ld(D, B);
    a.forever(|a| {
        a.ld(A, [IY + 0]);
        a.cp(COLON + 1);
        a.ret_if(Carry);
        a.cp(',');
        a.ret_if(Zero);
        a.inc(IY);
        a.inc(D);
        a.cp(' ');
        a.when(NotZero, |a| a.ld(B, D));
    });
}
