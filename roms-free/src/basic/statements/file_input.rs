//! Reading the input file as text. A line ends in a return, which a line feed may follow. As on a
//! CPC, a line feed alone ends none, and nor does a return that follows one.

use super::files::check_file;
use crate::basic::data::strings::set_text;
use crate::basic::data::variables::{store, variable};
use crate::basic::functions::parse_text;
use crate::basic::prelude::*;
use crate::basic::prompt::{LONGEST_LINE, TEXT};

const LINE_END: char = '\r';

/// Gives carry and the next byte, unless the file has ended. It stops at Esc or a disc error, which
/// must not pass for the end. An end-of-text mark stays unread, since what follows it is left over
/// from other files.
fn read_byte(a: &mut Asm) {
    a.returns(A | Carry).clobbers(IX).call(CAS_IN_CHAR);
    a.ret_if(Carry);
    a.call_if(Zero, check_file);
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

/// As [`read_byte`], but a return or a line feed takes the other with it.
fn read_character(a: &mut Asm) {
    a.returns(A | Carry).clobbers(IX).call(read_byte);
    a.ret_if(NoCarry);
    a.cp(LINE_END);
    a.when(NotZero, |a| a.cp('\n'));
    a.scf();
    a.ret_if(NotZero);
    a.saving(AF | BC, |a| {
        a.xor(b'\r' ^ b'\n');
        a.ld(B, A);
        a.call(read_byte);
        a.when(Carry, |a| {
            a.cp(B);
            a.call_if(NotZero, CAS_RETURN);
        });
    });
    a.ret();
}

/// As [`read_character`], for the first that is not a blank.
fn skip_blanks(a: &mut Asm) {
    a.returns(A | Carry).clobbers(IX);
    a.repeat_while(Zero, |a| {
        a.call(read_character);
        a.ret_if(NoCarry);
        a.cp(' ');
        for blank in ['\t', '\n'] {
            a.when(NotZero, |a| a.cp(blank));
        }
    });
    a.scf();
    a.ret();
}

/// Stops unless carry says that there was more to read.
fn check_not_ended(a: &mut Asm) {
    a.takes(A | Carry).keeps(F).ret_if(Carry);
    a.cp(WRONG_STATE);
    a.jp_if(Zero, Fault::FileNotOpen);
    a.jp(Fault::EndOfFile);
}

/// Reads text into [`TEXT`], starting with character A if carry is set, and gives its B characters
/// at DE. It ends with the line, at a character that is L or less than C, or when it is as long as a
/// string can be. A is that character, or else zero.
fn gather(a: &mut Asm) {
    a.takes(A | C | L | Carry).returns(A | B | DE).clobbers(IX).ld(DE, TEXT);
    a.ld(B, 0);
    a.repeat(|a, characters| {
        a.when(NoCarry, |a| {
            a.xor(A);
            a.jump(characters.done);
        });
        a.cp(LINE_END);
        a.jump_if(Zero, characters.done);
        a.cp(L);
        a.jump_if(Zero, characters.done);
        a.cp(C);
        a.jump_if(Carry, characters.done);
        a.ld([DE], A);
        a.inc(DE);
        a.inc(B);
        a.ld(A, B);
        a.cp(LONGEST_LINE);
        a.call_if(Carry, read_character);
    });
    a.ex(DE, HL);
    a.ld([HL], 0);
    a.ex(DE, HL);
    a.ld(DE, TEXT);
    a.ret();
}

/// Reads a line into [`TEXT`], as [`gather`] does. Gives no carry at the file's end.
fn read_line(a: &mut Asm) {
    a.returns(A | Carry).may_return(B | DE).clobbers(C | L | IX).call(read_character);
    a.ret_if(NoCarry);
    a.ld(C, 0);
    a.ld(L, LINE_END);
    a.call(gather);
    a.scf();
    a.ret();
}

/// As [`read_line`], for a line of a program, which may not be split. One that has no end is not read.
pub fn read_program_line(a: &mut Asm) {
    parser(a).returns(Carry).call(read_line);
    a.ret_if(NoCarry);
    a.inc(B);
    a.when(Zero, |a| {
        a.call(read_character);
        a.ret_if(NoCarry);
    });
    a.or(A);
    a.ret_if(Zero);
    a.cp(LINE_END);
    a.scf();
    a.ret_if(Zero);
    a.jp(Fault::LineTooLong);
}

pub fn line_input_from_file(a: &mut Asm) {
    parser(a).call(variable);
    a.saving(BC | HL, |a| {
        a.call(read_line);
        a.call(check_not_ended);
        a.call(set_text);
    });
    a.jp(store);
}

/// Each variable takes one item, and the rest of the line waits for the next.
pub fn input_from_file(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.call(variable);
        a.saving(BC | HL, |a| a.call(read_item));
        a.call(store);
        a.call(comma);
    });
    a.ret();
}

/// Reads a value of type C: a string up to a comma or in quotes, or a number up to a comma or a blank.
fn read_item(a: &mut Asm) {
    parser(a).takes(C).call(skip_blanks);
    a.call(check_not_ended);
    a.ld(L, ',');
    for _ in 0..STRING {
        a.dec(C);
    }
    a.when(NotZero, |a| {
        a.ld(C, b' ' + 1);
        a.call(gather_item);
        a.ex(DE, HL);
        a.jp(parse_text);
    });
    a.cp('"');
    a.scf();
    a.when(Zero, |a| {
        a.ld(L, A);
        a.call(read_character);
    });
    a.call(gather_item);
    a.jp(set_text);
}

/// As [`gather`], and then takes the comma or the line's end, if one comes before the next item.
fn gather_item(a: &mut Asm) {
    let return_at_separator = |a: &mut Asm| {
        for separator in [',', LINE_END] {
            a.cp(separator);
            a.ret_if(Zero);
        }
    };
    a.takes(A | C | L | Carry).returns(B | DE).clobbers(A | IX).call(gather);
    a.or(A);
    a.ret_if(Zero);
    return_at_separator(a);
    a.call(skip_blanks);
    a.ret_if(NoCarry);
    return_at_separator(a);
    a.jp(CAS_RETURN);
}
