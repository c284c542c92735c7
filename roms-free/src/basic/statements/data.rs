//! `DATA`, `READ` and `RESTORE`.

use crate::basic::data::strings::set_text;
use crate::basic::data::variables::{store, variable};
use crate::basic::prelude::*;
use crate::basic::program::{PROGRAM, existing_line, optional_line_number};
use crate::basic::run::STATEMENT;
use crate::basic::text::numbers::parse_signed;
use crate::basic::text::scan::*;

ram! {
    /// What follows the last item that was read: a comma, or the end of a statement.
    static NEXT_DATA: u16;
}

pub fn data(a: &mut Asm) {
    parser(a).ld(HL, [NEXT]);
    a.call(skip_data);
    a.jp(read_from);
}

pub fn restore(a: &mut Asm) {
    parser(a).call(peek);
    a.jp_if(Carry, restore_all);
    // A 464 looks for the line each time, which programs feel.
    a.assume_set(DE);
    a.call(optional_line_number);
    a.jp_if(NoCarry, Fault::Syntax);
    a.call(existing_line);
    a.dec(HL);
    a.jp(restore_to);
}

pub fn restore_all(a: &mut Asm) {
    a.clobbers(HL).ld(HL, PROGRAM - 1);
    a.fall_into(restore_to);
}

fn restore_to(a: &mut Asm) {
    a.takes(HL).ld([NEXT_DATA], HL);
    a.ret();
}

/// A bad item is a syntax error in its own line.
pub fn read(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.call(variable);
        a.saving(BC | HL, |a| {
            a.call(find_item);
            a.call(parse_item);
            a.when(NoCarry, |a| {
                a.ld([STATEMENT], HL);
                a.jp(Fault::Syntax);
            });
            a.call(restore_to);
        });
        a.call(store);
        a.call(comma);
    });
    a.ret();
}

/// Gives the byte before the next item, in this `DATA` statement or a later one.
fn find_item(a: &mut Asm) {
    a.returns(HL).clobbers(A).ld(HL, [NEXT_DATA]);
    a.ld(A, [HL]);
    a.cp(',');
    a.repeat(|a, statements| {
        a.jump_if(Zero, statements.done);
        a.call(skip_statement);
        a.call(next_token);
        a.jp_if(Zero, Fault::DataExhausted);
        a.call(skip_spaces);
        a.cp(token("DATA"));
    });
    a.ret();
}

/// Makes the value the item after HL, for a variable of type C. Gives carry if it suits, and points
/// to the comma or the end that follows it.
pub fn parse_item(a: &mut Asm) {
    parser(a).takes(C | HL).returns(HL | Carry).call(next_visible);
    a.ld(A, C);
    a.cp(STRING);
    a.when(Zero, |a| {
        a.call(string_item);
        a.call(set_text);
    })
    .otherwise(|a| {
        a.call(is_separator);
        a.when(Carry, |a| {
            a.xor(A);
            a.saving(HL, |a| a.call(set_unsigned_byte));
        })
        .otherwise(|a| {
            a.call(parse_signed);
            a.ret_if(NoCarry);
        });
    });
    a.call(skip_spaces);
    a.fall_into(is_separator);
}

/// Gives carry if an item ends at HL.
fn is_separator(a: &mut Asm) {
    a.takes(HL).returns(A | Carry).ld(A, [HL]);
    a.cp(COLON + 1);
    a.ret_if(Carry);
    a.cp(',');
    a.scf();
    a.ret_if(Zero);
    a.ccf();
    a.ret();
}

/// Takes a quoted text, or one without the spaces at its end, and gives its B characters at DE.
fn string_item(a: &mut Asm) {
    a.takes(HL).returns(B | DE | HL).clobbers(A | C).ld(A, [HL]);
    a.cp('"');
    a.inc(HL);
    a.jp_if(Zero, quoted);
    a.dec(HL);
    a.copy_pair(DE, HL);
    a.ld(BC, 0);
    a.forever(|a| {
        a.call(is_separator);
        a.ret_if(Carry);
        a.inc(HL);
        a.inc(C);
        a.cp(' ');
        a.when(NotZero, |a| a.ld(B, C));
    });
}
