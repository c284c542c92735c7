//! `INPUT` and `LINE INPUT`.

use super::data::parse_item;
use super::file_input::{input_from_file, line_input_from_file};
use super::printing::{accept_separator, print_text};
use super::streams::{FILE_STREAM, WINDOWS, optional_stream, release_stream};
use crate::basic::data::strings::{forget_temporaries, set_text, take_string};
use crate::basic::data::variables::{store, variable};
use crate::basic::events::{arm_break, break_in};
use crate::basic::expression::literal;
use crate::basic::prelude::*;
use crate::basic::prompt::{TEXT, next_row};
use crate::basic::text::scan::skip_line;

/// Reads a line from the keyboard into [`TEXT`]. Esc breaks into the program.
pub fn ask_for_line(a: &mut Asm) {
    parser(a).call(KM_DISARM_BREAK);
    a.ld(HL, TEXT);
    a.ld([HL], 0);
    a.call(EDIT_LINE);
    a.saving(AF, |a| a.call(arm_break));
    a.ret_if(Carry);
    a.jp(break_in);
}

/// Takes the stream of an `INPUT`, and gives Z if it is the file.
fn is_from_file(a: &mut Asm) {
    parser(a).returns(Zero).call(optional_stream);
    a.cp(WINDOWS);
    a.saving(AF, |a| a.call_if(Zero, release_stream));
    a.cp(FILE_STREAM);
    a.ret();
}

/// Takes the prompt of an `INPUT`, and asks for a line.
fn ask(a: &mut Asm) {
    // A semicolon first keeps the cursor on the line afterwards.
    accept(parser(a), ';');
    a.saving(AF, |a| {
        a.cp('"');
        a.when(Zero, |a| {
            a.ld(HL, [NEXT]);
            a.call(literal);
            a.call(take_string);
            a.call(print_text);
            a.call(peek);
            a.saving(AF, |a| {
                a.call(accept_separator);
                a.jp_if(NotZero, Fault::Syntax);
            });
        });
        a.cp(',');
        a.when(NotZero, |a| a.say("? "));
        a.call(ask_for_line);
    });
    a.ret_if(Zero);
    a.jp(next_row);
}

pub fn input(a: &mut Asm) {
    parser(a).call(is_from_file);
    a.jp_if(Zero, input_from_file);
    a.ld(HL, [NEXT]);
    a.forever(|a| {
        a.ld([NEXT], HL);
        a.saving(HL, |a| {
            a.call(forget_temporaries);
            a.call(ask);
            a.call(take_answers);
        });
        a.ret_if(Zero);
        a.say("?Redo from start\n");
    });
}

/// Gives each variable its item of [`TEXT`], and Z if each suits.
fn take_answers(a: &mut Asm) {
    parser(a).returns(Zero).ld(DE, TEXT - 1);
    a.repeat_while(Zero, |a| {
        a.saving(DE, |a| a.call(variable));
        a.saving(BC | HL, |a| {
            a.ex(DE, HL);
            a.call(parse_item);
            a.ex(DE, HL);
        });
        a.sbc(A, A);
        a.inc(A);
        a.ret_if(NotZero);
        a.saving(DE, |a| a.call(store));
        a.call(comma);
        a.ld(A, [DE]);
        a.when(NotZero, |a| {
            a.or(A);
            a.ret();
        });
        a.cp(',');
    });
    a.ret();
}

pub fn line_input(a: &mut Asm) {
    expect(parser(a), token("INPUT"));
    a.call(is_from_file);
    a.jp_if(Zero, line_input_from_file);
    a.call(ask);
    a.call(variable);
    a.saving(BC | HL, |a| {
        a.call(measure_text);
        a.ex(DE, HL);
        a.call(set_text);
    });
    a.jp(store);
}

/// Gives [`TEXT`], as B characters at HL.
pub fn measure_text(a: &mut Asm) {
    a.returns(B | HL).clobbers(A).ld(HL, TEXT);
    a.saving(HL, |a| {
        a.call(skip_line);
        a.ld(A, L);
    });
    a.sub(L);
    a.ld(B, A);
    a.ret();
}
