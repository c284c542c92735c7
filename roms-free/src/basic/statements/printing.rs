//! `PRINT` and `WRITE`.

use super::streams::*;
use super::using::using;
use crate::basic::data::strings::take_string;
use crate::basic::expression::{bracketed, expression};
use crate::basic::prelude::*;
use crate::basic::text::numbers::{format_briefly, format_fully};

pub fn print_items(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.forever(|a| {
        a.call(peek);
        a.jp_if(Carry, new_line);
        // A statement that ends in a separator leaves the line open.
        a.repeat(|a, separators| {
            a.cp(token("USING"));
            a.jp_if(Zero, using);
            a.call(separator);
            a.jump_if(NotZero, separators.done);
            a.call(peek);
            a.ret_if(Carry);
        });
        a.call(expression);
        a.call(value_type);
        a.when(Zero, |a| a.call(take_string)).otherwise(|a| {
            a.call(format_briefly);
            a.saving(HL, |a| {
                a.ld(A, B);
                a.call(index);
                a.ld([HL], ' ');
            });
            a.inc(B);
        });
        a.call(print_text);
    });
}

/// Obeys token A, and gives Z, if it is a separator.
fn separator(a: &mut Asm) {
    parser(a).takes(A).returns(Zero);
    a.block(|a, known| {
        for (separator, routine) in
            [(b';', &nothing as &dyn Routine), (b',', &next_zone), (token("SPC"), &spc)]
        {
            a.ld(HL, PARSER.pointer(routine.item()));
            a.cp(separator);
            a.jump_if(Zero, known);
        }
        a.ld(HL, PARSER.pointer(tab));
        a.cp(token("TAB"));
        a.ret_if(NotZero);
    });
    a.call(advance);
    a.call_indirect(HL, PARSER);
    a.xor(A);
    a.ret();
}

fn nothing(a: &mut Asm) {
    a.ret();
}

/// Prints the B characters at HL. Plain text that would overrun its line starts a new one.
pub fn print_text(a: &mut Asm) {
    parser(a).takes(B | HL).inc(B);
    a.dec(B);
    a.ret_if(Zero);
    a.saving(BC | HL, |a| a.call(would_overrun));
    a.call_if(Carry, new_line);
    a.jp(put_characters);
}

fn would_overrun(a: &mut Asm) {
    a.takes(B | HL).returns(Carry).clobbers(A | BC | DE | HL).ld(C, B);
    a.ld(A, b' ' - 1);
    a.count_down(B, |a| {
        a.cp([HL]);
        a.ret_if(NoCarry);
        a.inc(HL);
    });
    a.call(column);
    a.sub(1);
    a.ret_if(Zero);
    a.inc(E);
    a.ret_if(Zero);
    a.add(A, C);
    a.ret_if(Carry);
    a.cp(E);
    a.ccf();
    a.ret();
}

fn next_zone(a: &mut Asm) {
    parser(a).call(column);
    a.dec(A);
    a.ld(C, A);
    a.ld(HL, ZONE);
    a.repeat_until(Carry, |a| a.sub([HL]));
    a.neg();
    a.ld(B, A);
    // A zone must fit the line, unless that is still empty.
    a.inc(C);
    a.dec(C);
    a.jp_if(Zero, put_spaces);
    a.inc(E);
    a.jp_if(Zero, put_spaces);
    a.add(A, C);
    a.when(NoCarry, |a| a.add(A, [HL]));
    a.jp_if(Carry, new_line);
    a.cp(E);
    a.jp_if(NoCarry, new_line);
    a.ld(A, B);
    a.jp(put_spaces);
}

/// Takes `(number)`, and gives it within 1 to the stream's width, or zero if it is less.
fn within_line(a: &mut Asm) {
    expect(parser(a).returns(A), '(');
    a.call(bracketed);
    a.call(to_integer);
    a.dec(HL);
    a.xor(A);
    a.bit(7, H);
    a.ret_if(NotZero);
    a.call(column);
    a.ld(D, 0);
    a.call(UNSIGNED_DIVIDE);
    a.ld(A, E);
    a.inc(A);
    a.ret();
}

fn spc(a: &mut Asm) {
    parser(a).call(within_line);
    a.jp(put_spaces);
}

fn tab(a: &mut Asm) {
    parser(a).call(within_line);
    a.cp(1);
    a.adc(A, 0);
    a.ld(C, A);
    a.call(column);
    a.ld(B, A);
    a.ld(A, C);
    a.sub(B);
    a.jp_if(NoCarry, put_spaces);
    a.call(new_line);
    a.ld(A, C);
    a.dec(A);
    a.jp(put_spaces);
}

pub fn write(a: &mut Asm) {
    fn put_quote(a: &mut Asm) {
        argument(a).ld(A, '"');
        a.jp(put);
    }
    parser(a).call(optional_stream);
    a.call(peek);
    a.jp_if(Carry, new_line);
    a.forever(|a| {
        a.call(expression);
        a.call(value_type);
        a.saving(AF, |a| {
            a.when(Zero, |a| {
                a.call(put_quote);
                a.call(take_string);
            })
            .otherwise(|a| a.call(format_fully));
            a.call(put_characters);
        });
        a.call_if(Zero, put_quote);
        a.call(accept_separator);
        a.jp_if(NotZero, new_line);
        a.ld(A, ',');
        a.call(put);
    });
}

/// Takes a comma or a semicolon, and gives Z if there is one.
pub fn accept_separator(a: &mut Asm) {
    accept(a.returns(Zero).clobbers(A), ';');
    a.ret_if(Zero);
    a.jp(comma);
}
