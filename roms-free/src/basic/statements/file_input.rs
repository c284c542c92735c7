//! Reading the input file as text. A line may end in a return, a line feed, or both.

use super::files::break_off;
use crate::basic::prelude::*;
use crate::basic::prompt::{LONGEST_LINE, TEXT};
use crate::basic::strings::parse_string;
use crate::basic::variables::{store, variable};

/// What any end of a line is read as.
const LINE_END: char = '\r';
/// What some editors begin a file with.
const BYTE_ORDER_MARK: [u8; 3] = [0xEF, 0xBB, 0xBF];

/// Gives carry and the next byte, unless the file has ended. It stops at Esc or a disc error, which
/// must not pass for the end. An end-of-text mark stays unread, since what follows it is left over
/// from other files.
fn read_byte(a: &mut Asm) {
    a.returns(A | Carry).clobbers(IX).call(CAS_IN_CHAR);
    a.ret_if(Carry);
    a.jp_if(Zero, break_off);
    a.saving(AF, |a| {
        a.cp(END_OF_TEXT);
        a.call_if(Zero, CAS_RETURN);
    });
    a.ret();
}

pub fn eof(a: &mut Asm) {
    parser(a).call(read_byte);
    a.call_if(Carry, CAS_RETURN);
    a.ccf();
    a.jp(set_truth);
}

/// As [`read_byte`], with [`LINE_END`] for the end of a line.
fn read_character(a: &mut Asm) {
    a.returns(A | Carry).clobbers(IX).call(read_byte);
    a.ret_if(NoCarry);
    a.block(|a, ended| {
        a.cp('\n');
        a.jump_if(Zero, ended);
        a.cp('\r');
        a.scf();
        a.ret_if(NotZero);
        a.call(read_byte);
        a.jump_if(NoCarry, ended);
        a.cp('\n');
        a.call_if(NotZero, CAS_RETURN);
    });
    a.ld(A, LINE_END);
    a.scf();
    a.ret();
}

/// As [`read_character`], for the first that is not a space or a tab.
fn skip_blanks(a: &mut Asm) {
    a.returns(A | Carry).clobbers(IX);
    a.repeat_while(Zero, |a| {
        a.call(read_character);
        a.ret_if(NoCarry);
        a.cp(' ');
        a.when(NotZero, |a| a.cp('\t'));
    });
    a.scf();
    a.ret();
}

/// Reads text into [`TEXT`], starting with character A if carry is set, and gives its B characters
/// at HL. It ends with the line, at a character that is D or less than C, or when it is as long
/// as a string can be. A is that character, or else [`LINE_END`].
fn gather(a: &mut Asm) {
    a.takes(A | C | D | Carry).returns(A | B | HL).clobbers(IX);
    a.ld(HL, TEXT);
    a.ld(B, 0);
    a.repeat(|a, characters| {
        a.when(NoCarry, |a| a.ld(A, LINE_END));
        a.cp(LINE_END);
        a.jump_if(Zero, characters.done);
        a.cp(D);
        a.jump_if(Zero, characters.done);
        a.cp(C);
        a.jump_if(Carry, characters.done);
        a.ld([HL], A);
        a.inc(HL);
        a.inc(B);
        a.ld(A, B);
        a.cp(LONGEST_LINE);
        a.call_if(Carry, read_character);
    });
    a.ld([HL], 0);
    a.ld(HL, TEXT);
    a.ret();
}

/// Reads a line into [`TEXT`], as [`gather`] does. Gives no carry at the file's end.
fn read_line(a: &mut Asm) {
    a.returns(Carry).may_return(B | HL).clobbers(A | C | D | IX).call(read_character);
    a.ret_if(NoCarry);
    a.ld(C, 0);
    a.ld(D, LINE_END);
    a.call(gather);
    a.scf();
    a.ret();
}

/// As [`read_line`], for a line of a program, which may not be split.
pub fn read_program_line(a: &mut Asm) {
    a.returns(Carry).clobbers(A | BC | D | HL | IX).call(read_line);
    a.ret_if(NoCarry);
    a.inc(B);
    a.call_if(Zero, check_line_ends);
    for byte in BYTE_ORDER_MARK {
        a.ld(A, [HL]);
        a.cp(byte);
        a.scf();
        a.ret_if(NotZero);
        a.ld([HL], ' ');
        a.inc(HL);
    }
    a.ret();
}

fn check_line_ends(a: &mut Asm) {
    a.clobbers(A | IX).call(read_character);
    a.ret_if(NoCarry);
    a.cp(LINE_END);
    a.ret_if(Zero);
    a.jp(Fault::LineTooLong);
}

pub fn line_input_from_file(a: &mut Asm) {
    parser(a).call(variable);
    a.saving(BC | HL, |a| {
        a.call(read_line);
        a.jp_if(NoCarry, Fault::EndOfFile);
        a.call(set_string);
    });
    a.jp(store);
}

/// Each variable takes one item, and the rest of the line waits for the next.
pub fn input_from_file(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.call(variable);
        a.saving(BC | HL, |a| {
            a.ld(A, C);
            a.cp(STRING);
            a.when(Zero, |a| a.call(read_string)).otherwise(|a| a.call(read_number));
        });
        a.call(store);
        a.call(comma);
    });
    a.ret();
}

/// Reads a string up to a comma, or one in quotes.
fn read_string(a: &mut Asm) {
    a.clobbers(A | BC | D | HL | IX).call(skip_blanks);
    a.jp_if(NoCarry, Fault::EndOfFile);
    a.ld(C, 0);
    a.ld(D, ',');
    a.cp('"');
    a.scf();
    a.when(Zero, |a| {
        a.ld(D, A);
        a.call(read_character);
    });
    a.call(gather);
    a.call(end_item);
    a.jp(set_string);
}

/// Reads a number up to a comma or a blank.
fn read_number(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX).call(skip_blanks);
    a.jp_if(NoCarry, Fault::EndOfFile);
    a.ld(C, b' ' + 1);
    a.ld(D, ',');
    a.call(gather);
    a.call(end_item);
    a.jp(parse_string);
}

/// After an item that character A ended, takes the comma or the line's end, if one comes before the
/// next item.
fn end_item(a: &mut Asm) {
    let return_at_separator = |a: &mut Asm| {
        for separator in [',', LINE_END] {
            a.cp(separator);
            a.ret_if(Zero);
        }
    };
    a.takes(A).clobbers(A | IX);
    return_at_separator(a);
    a.call(skip_blanks);
    a.ret_if(NoCarry);
    return_at_separator(a);
    a.jp(CAS_RETURN);
}
