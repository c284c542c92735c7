//! `INPUT` and `LINE INPUT`.

use super::data::read_item;
use super::file_input::{input_from_file, line_input_from_file};
use super::printing::{FILE_STREAM, STREAM, optional_stream, print_text};
use crate::basic::prelude::*;
use crate::basic::prompt::{TEXT, edit_line};
use crate::basic::run::stop;
use crate::basic::variables::{store, variable};

ram! {
    /// Just past the last item that was taken from the typed line.
    static NEXT_INPUT: u16;
}

/// Takes the stream of an `INPUT`, and gives Z if it is the file.
fn is_from_file(a: &mut Asm) {
    parser(a).returns(Zero).call(optional_stream);
    a.ld(A, [STREAM]);
    a.cp(FILE_STREAM);
    a.ret();
}

/// Takes the prompt of an `INPUT`, and reads a line from the keyboard into [`TEXT`].
fn ask(a: &mut Asm) {
    // A semicolon first keeps the cursor on the line afterwards.
    accept(parser(a), ';');
    a.saving(AF, |a| {
        accept(a, '"');
        a.when(Zero, |a| {
            a.call(quoted);
            a.call(print_text);
            accept(a, ';');
            a.when(NotZero, |a| expect(a, ','));
            a.ld(A, [IY - 1]);
            a.cp(',');
        });
        a.when(NotZero, |a| a.say("? "));
        a.call(edit_line);
        a.jp_if(NoCarry, stop);
    });
    a.when(NotZero, |a| a.say("\n"));
    a.ret();
}

pub fn input(a: &mut Asm) {
    parser(a).call(is_from_file);
    a.jp_if(Zero, input_from_file);
    a.jp(input_from_keyboard);
}

fn input_from_keyboard(a: &mut Asm) {
    parser(a).repeat(|a, attempts| {
        a.push(IY);
        a.call(ask);
        a.call(take_answers);
        a.pop(HL);
        a.jump_if(Zero, attempts.done);
        a.say("?Redo from start\n");
        a.copy_pair(IY, HL);
    });
    a.ret();
}

/// Gives each variable its item of [`TEXT`], and Z if each suits.
fn take_answers(a: &mut Asm) {
    parser(a).returns(Zero).ld(HL, TEXT);
    a.forever(|a| {
        a.ld([NEXT_INPUT], HL);
        a.call(variable);
        a.saving(IY, |a| {
            a.ld(IY, [NEXT_INPUT]);
            a.call(read_item);
            a.saving(AF, |a| a.call(peek));
            a.copy_pair(HL, IY);
        });
        a.ret_if(NotZero);
        a.call(comma);
        a.ld(A, [HL]);
        a.when(NotZero, |a| {
            a.or(A);
            a.ret();
        });
        a.inc(HL);
        a.cp(',');
        a.ret_if(NotZero);
    });
}

pub fn line_input(a: &mut Asm) {
    expect(parser(a), token("INPUT"));
    a.call(is_from_file);
    a.jp_if(Zero, line_input_from_file);
    a.jp(line_input_from_keyboard);
}

fn line_input_from_keyboard(a: &mut Asm) {
    parser(a).call(ask);
    a.call(variable);
    a.saving(BC | HL, |a| {
        a.ld(HL, TEXT);
        a.ld(BC, 0);
        a.xor(A);
        a.cpir();
        a.ld(A, C);
        a.cpl();
        a.ld(B, A);
        a.ld(HL, TEXT);
        a.call(set_string);
    });
    a.jp(store);
}
