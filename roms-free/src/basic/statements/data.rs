//! Reading values from `DATA`, the keyboard and files.

use super::printing::{FILE_STREAM, STREAM, optional_stream, print_text};
use crate::basic::memory::{LINE_HEADER, PROGRAM};
use crate::basic::prelude::*;
use crate::basic::prompt::{TEXT, edit_line};
use crate::basic::run::{LINE, find_line, next_line, stop};
use crate::basic::strings::parse_string;
use crate::basic::variables::{store, variable};

ram! {
    /// Just past the last item that was read, or zero if the program has no lines.
    static NEXT_DATA: u16;
    /// The same, in the line that `INPUT` read.
    static NEXT_INPUT: u16;
}

pub fn data(a: &mut Asm) {
    parser(a).jp(skip_statement);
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
    a.ld([LINE], IY);
    a.repeat_until(Zero, |a| {
        a.call(skip_token);
        a.when(Zero, |a| {
            a.call(next_line);
            a.when(Zero, |a| {
                a.ld([LINE], HL);
                a.jp(Fault::DataExhausted);
            });
            a.xor(A);
        });
        a.cp(token("DATA"));
    });
    a.ld([LINE], HL);
    a.ret();
}

/// Takes an item, up to a comma, into the variable of type C at HL. Gives Z unless it should have
/// been a number.
fn read_item(a: &mut Asm) {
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

/// Reads a line of the input file into [`TEXT`], and gives no carry at the file's end. A line may
/// end in a return, a line feed, or both.
pub fn read_file_line(a: &mut Asm) {
    a.returns(Carry).clobbers(A | B | HL | IX);
    a.ld(HL, TEXT);
    a.call(CAS_IN_CHAR);
    a.ret_if(NoCarry);
    a.ld(B, 0);
    a.repeat(|a, characters| {
        a.cp('\n');
        a.jump_if(Zero, characters.done);
        a.cp('\r');
        a.when(Zero, |a| {
            a.call(CAS_IN_CHAR);
            a.when(Carry, |a| a.cp('\n')).otherwise(|a| a.cp(END_OF_FILE));
            a.call_if(NotZero, CAS_RETURN);
            a.jump(characters.done);
        });
        a.inc(B);
        a.jp_if(Zero, Fault::LineTooLong);
        a.ld([HL], A);
        a.inc(HL);
        a.call(CAS_TEST_EOF);
        a.jump_if(NoCarry, characters.done);
        a.call(CAS_IN_CHAR);
    });
    a.ld([HL], 0);
    a.scf();
    a.ret();
}

/// Takes the stream and the prompt of an `INPUT`, and reads a line into [`TEXT`].
fn ask(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.ld(A, [STREAM]);
    a.cp(FILE_STREAM);
    a.when(Zero, |a| {
        a.call(read_file_line);
        a.ret_if(Carry);
        a.jp(Fault::EndOfFile);
    });
    // A semicolon first keeps the cursor on the line afterwards.
    accept(a, ';');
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
    parser(a).repeat(|a, attempts| {
        a.push(IY);
        a.call(ask);
        a.call(take_answers);
        a.pop(HL);
        a.jump_if(Zero, attempts.done);
        a.ld(A, [STREAM]);
        a.cp(FILE_STREAM);
        a.jp_if(Zero, Fault::TypeMismatch);
        a.say("?Redo from start\n");
        a.copy_pair(IY, HL);
    });
    a.ret();
}

/// Gives each variable its item of [`TEXT`], and Z if each suits. A file's go on in its next line.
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
        a.when(NotZero, |a| {
            a.ld(A, [STREAM]);
            a.cp(FILE_STREAM);
            a.ret_if(NotZero);
            a.call(read_file_line);
            a.jp_if(NoCarry, Fault::EndOfFile);
            a.ld(HL, TEXT);
        });
    });
}

pub fn line_input(a: &mut Asm) {
    expect(parser(a), token("INPUT"));
    a.call(ask);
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
