//! Turning text into tokens. HL points to the text, and DE to where its tokens go.

use super::numbers::{parse_digits, parse_number};
use super::scan::{continues_name, is_digit, is_letter, skip_name, skip_spaces};
use crate::basic::keywords::{SYMBOLS, spellings};
use crate::basic::prelude::*;
use crate::basic::program::{PROGRAM, TOKENS};

/// A number after one of these is a line's, and RENUM changes it.
const BEFORE_LINES: [&str; 13] = [
    "GOTO", "GOSUB", "THEN", "ELSE", "RESTORE", "RESUME", "RUN", "LIST", "DELETE", "EDIT", "AUTO",
    "RENUM", "ERL",
];

ram! {
    static WANTS_LINE: bool;
}

/// Tokenises the text at HL into [`TOKENS`], and gives their length with the closing zero. Two more
/// zeros follow, as at the end of a program.
pub fn tokenise(a: &mut Asm) {
    parser(a).takes(HL).returns(BC).ld(DE, TOKENS);
    a.call(want_no_line);
    a.repeat(|a, items| {
        a.ld(A, [HL]);
        a.or(A);
        a.jump_if(Zero, items.done);
        a.call(item);
    });
    a.times(B, 3, |a| a.call(emit));
    a.ld(HL, (TOKENS + 2).wrapping_neg());
    a.add(HL, DE);
    a.copy_pair(BC, HL);
    a.ret();
}

fn want_no_line(a: &mut Asm) {
    a.clobbers(A).xor(A);
    a.ld([WANTS_LINE], A);
    a.ret();
}

fn copy_character(a: &mut Asm) {
    a.takes(DE | HL).returns(A | DE | HL).ld(A, [HL]);
    a.inc(HL);
    a.fall_into(emit);
}

fn emit(a: &mut Asm) {
    a.takes(A | DE).returns(DE).ld([DE], A);
    a.inc(DE);
    a.saving(HL, |a| {
        a.ld(HL, PROGRAM.wrapping_neg());
        a.add(HL, DE);
    });
    a.ret_if(NoCarry);
    a.set_byte(PROGRAM - 1, 0);
    a.jp(Fault::LineTooLong);
}

/// Emits token A, and then BC.
fn emit_with_word(a: &mut Asm) {
    a.takes(A | BC | DE).returns(DE).clobbers(A).call(emit);
    a.ld(A, C);
    a.call(emit);
    a.ld(A, B);
    a.jp(emit);
}

/// Takes the item that begins with A.
fn item(a: &mut Asm) {
    parser(a).takes(A | DE | HL).returns(DE | HL).cp(b' ' + 1);
    a.when(Carry, |a| {
        a.inc(HL);
        a.ld(A, ' ');
        a.jp(emit);
    });
    branch(a, &[(b'"', &text), (b'.', &number), (b'&', &number), (BAR, &command)]);
    a.call(is_digit);
    a.jp_if(Carry, number);
    a.call(find_keyword);
    a.jp_if(Carry, keyword);
    a.ld(A, [HL]);
    a.call(is_letter);
    a.jp_if(Carry, variable);
    a.inc(HL);
    // Such a character would pass for a token.
    a.or(A);
    a.ret_if(Minus);
    a.cp(':');
    a.jp_if(NotZero, emit);
    a.call(want_no_line);
    a.ld(A, COLON);
    a.jp(emit);
}

fn command(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | C).call(copy_character);
    a.call(want_no_line);
    a.xor(A);
    a.call(emit);
    a.ld(C, true);
    a.fall_into(name);
}

/// Copies a name, in capitals if C is set, and marks its end.
fn name(a: &mut Asm) {
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A);
    a.repeat(|a, letters| {
        a.ld(A, [HL]);
        a.call(continues_name);
        a.jump_if(NoCarry, letters.done);
        a.bit(0, C);
        a.when(Zero, |a| a.ld(A, [HL]));
        a.inc(HL);
        a.call(emit);
    });
    a.dec(DE);
    a.ld(A, [DE]);
    a.or(0x80);
    a.jp(emit);
}

/// The tokens of variables follow the order of these.
pub fn suffixes(a: &mut Asm) {
    a.bytes("%$!");
}

fn variable(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | BC).call(want_no_line);
    a.push(DE);
    a.ld(A, PLAIN_NAME);
    a.ld(BC, 0);
    a.call(emit_with_word);
    a.call(name);
    a.ld(A, [HL]);
    a.saving(HL, |a| {
        a.ld(HL, addr(suffixes) + 2);
        a.ld(C, bytes_in(suffixes));
        a.cpdr();
    });
    a.ld(A, C);
    a.pop(BC);
    a.ret_if(NotZero);
    a.inc(HL);
    a.add(A, INTEGER_NAME);
    a.ld([BC], A);
    a.ret();
}

/// Takes a keyword if one is next, and gives carry and its token, or a function's number, in C.
fn find_keyword(a: &mut Asm) {
    a.takes(HL).returns(HL | Carry).may_return(C).clobbers(A | B);
    a.saving(DE, |a| {
        a.copy_pair(DE, HL);
        a.ld(A, [DE]);
        a.call(is_letter);
        a.when(Carry, |a| a.inc(DE)).otherwise(|a| a.ld(A, SYMBOLS));
        a.saving(HL, |a| a.call(search_group));
        a.when(Carry, |a| a.ex(DE, HL));
    });
    a.ret();
}

/// Looks for the text at DE among the spellings that begin with A. Moves past one that it finds.
fn search_group(a: &mut Asm) {
    a.takes(A | DE).returns(DE | Carry).may_return(C).clobbers(A | B | HL);
    a.sub(b'A' - 1);
    a.ld(HL, spellings);
    a.ld(BC, 0);
    a.count_down(A, |a| {
        a.add(HL, BC);
        a.ld(C, [HL]);
    });
    a.dec(C);
    a.ret_if(Zero);
    // B is the low byte of the group's end.
    a.inc(HL);
    a.ld(A, L);
    a.add(A, C);
    a.ld(B, A);
    a.repeat_until(Zero, |a| {
        a.push(DE);
        a.saving(HL, |a| a.call(spells));
        a.saving(AF, |a| a.call(skip_name));
        a.ld(C, [HL]);
        a.inc(HL);
        a.call_if(Carry, ends_word);
        a.when(Carry, |a| {
            a.pop(HL);
            a.ret();
        });
        a.pop(DE);
        a.ld(A, L);
        a.cp(B);
    });
    a.ret();
}

/// Gives carry, and moves past it, if the text at DE is the spelling at HL. A space there stands for
/// any number of them.
fn spells(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | Carry).clobbers(A | HL);
    a.repeat_while(Zero, |a| {
        a.ld(A, [HL]);
        a.cp(' ');
        a.when(Zero, |a| {
            a.inc(HL);
            a.ex(DE, HL);
            a.call(skip_spaces);
            a.ex(DE, HL);
        });
        a.ld(A, [DE]);
        a.inc(DE);
        a.call(upper_case);
        a.xor([HL]);
        a.and(0x7F);
        a.ret_if(NotZero);
        a.bit(7, [HL]);
        a.inc(HL);
    });
    a.scf();
    a.ret();
}

/// Gives carry unless keyword C, which ends before DE, is only the start of a longer name.
fn ends_word(a: &mut Asm) {
    a.takes(C | DE).returns(DE | Carry).clobbers(A).ld(A, C);
    a.cp(token("FN"));
    a.scf();
    a.ret_if(Zero);
    a.dec(DE);
    a.ld(A, [DE]);
    a.inc(DE);
    a.call(continues_name);
    a.ld(A, [DE]);
    a.call_if(Carry, continues_name);
    a.ccf();
    a.ret();
}

fn keyword(a: &mut Asm) {
    fn before_lines(a: &mut Asm) {
        a.bytes(BEFORE_LINES.map(token));
    }
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A | BC).ld(A, C);
    // An operator leaves things as they are, for `ERL=10` and `LIST 10-20`.
    a.sub(token(">"));
    a.cp(token("AND") - token(">"));
    a.when(NoCarry, |a| {
        a.ld(A, C);
        a.saving(BC | HL, |a| {
            a.ld(HL, before_lines);
            a.ld(BC, bytes_in(before_lines));
            a.cpir();
        });
        a.ld([WANTS_LINE], A);
        a.call_if(NotZero, want_no_line);
    });
    a.ld(A, FUNCTION);
    a.bit(7, C);
    a.call_if(Zero, emit);
    for starts_statement in ["ELSE", "'"] {
        a.ld(A, C);
        a.cp(token(starts_statement));
        a.ld(A, COLON);
        a.call_if(Zero, emit);
    }
    a.ld(A, C);
    a.call(emit);
    // What follows some is kept as text.
    a.ld(C, 0);
    branch(a, &[(token("REM"), &copy_text), (token("'"), &copy_text)]);
    a.ld(C, ':');
    a.cp(token("DATA"));
    a.jp_if(Zero, copy_text);
    a.sub(token("DEFINT"));
    a.cp(token("DEFSTR") - token("DEFINT") + 1);
    a.ret_if(NoCarry);
    a.fall_into(copy_text);
}

/// Copies up to character C, outside quotes.
fn copy_text(a: &mut Asm) {
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.cp(C);
        a.ret_if(Zero);
        a.cp('"');
        a.when(Zero, |a| a.call(text)).otherwise(|a| a.call(copy_character));
    });
}

/// Copies a string with its quotes.
fn text(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A).call(copy_character);
    a.repeat_until(Zero, |a| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.call(copy_character);
        a.cp('"');
    });
    a.ret();
}

/// What is no number after all stays as text, and is a syntax error when it is run.
fn number(a: &mut Asm) {
    parser(a).takes(A | DE | HL).returns(DE | HL).call(is_digit);
    a.ld(A, [WANTS_LINE]);
    a.ld(B, A);
    a.sbc(A, A);
    a.and(B);
    a.push(HL);
    a.saving(DE, |a| {
        a.when(Zero, |a| a.call(parse_number)).otherwise(|a| {
            a.ld(BC, pair(10, LINE_NUMBER));
            a.call(parse_digits);
            a.ex(DE, HL);
            a.call(set_integer);
            a.ex(DE, HL);
        });
    });
    a.when(NoCarry, |a| {
        a.pop(HL);
        a.jp(copy_character);
    });
    a.pop(AF);
    a.call(value_type);
    a.when(NoCarry, |a| {
        a.ld(A, REAL_NUMBER);
        a.call(emit);
        a.saving(HL, |a| {
            a.ld(HL, VALUE);
            a.times(B, REAL, |a| a.call(copy_character));
        });
        a.ret();
    });
    a.ld(A, C);
    a.ld(BC, [VALUE]);
    a.cp(WORD);
    a.when(Zero, |a| {
        a.inc(B);
        a.dec(B);
    });
    a.jp_if(NotZero, emit_with_word);
    a.ld(A, C);
    a.cp(10);
    a.when(Carry, |a| {
        a.add(A, DIGIT_0);
        a.jp(emit);
    });
    a.ld(A, BYTE);
    a.call(emit);
    a.ld(A, C);
    a.jp(emit);
}
