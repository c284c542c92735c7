//! Turning text into tokens, as Locomotive BASIC stores them.

use super::keywords::spellings;
use super::memory::{PROGRAM, TOKENS};
use super::number::parse::{parse_digits, parse_number};
use super::prelude::*;

const BINARY_WORD: u8 = 0x1B;
const HEX_WORD: u8 = 0x1C;

ram! {
    static NEXT_TOKEN: u16;
    /// Whether a number here is that of a line.
    static WANTS_LINE: bool;
}

/// Tokenises the text at IY into [`TOKENS`], and gives their length with the closing zero.
pub fn tokenise(a: &mut Asm) {
    parser(a).returns(BC);
    a.ld(HL, TOKENS);
    a.ld([NEXT_TOKEN], HL);
    a.set_byte(WANTS_LINE, false);
    a.repeat(|a, items| {
        a.ld(A, [IY + 0]);
        a.or(A);
        a.jump_if(Zero, items.done);
        a.call(item);
    });
    a.call(emit);
    a.ld(HL, [NEXT_TOKEN]);
    a.ld(BC, TOKENS.wrapping_neg());
    a.add(HL, BC);
    a.copy_pair(BC, HL);
    a.ret();
}

fn emit(a: &mut Asm) {
    a.takes(A).keeps(F);
    a.saving(AF | DE | HL, |a| {
        a.ld(HL, [NEXT_TOKEN]);
        a.ld(DE, PROGRAM);
        a.call(compare);
        a.jp_if(NoCarry, Fault::LineTooLong);
        a.ld([HL], A);
        a.inc(HL);
        a.ld([NEXT_TOKEN], HL);
    });
    a.ret();
}

/// Emits token A, and then HL.
fn emit_with_word(a: &mut Asm) {
    a.takes(A | HL).clobbers(A);
    a.call(emit);
    a.ld(A, L);
    a.call(emit);
    a.ld(A, H);
    a.jp(emit);
}

fn item(a: &mut Asm) {
    parser(a).takes(A);
    for (start, routine) in [('.', number.item()), ('&', number.item()), ('"', text.item())] {
        a.cp(start);
        a.jp_if(Zero, routine);
    }
    a.call(is_digit);
    a.jp_if(Carry, number);
    // A tab counts as a space, and a comma may be between the lines of `ON … GOTO`.
    a.cp(b' ' + 1);
    a.when(Carry, |a| a.ld(A, ' '));
    for between in [' ', ','] {
        a.cp(between);
        a.when(Zero, |a| {
            a.inc(IY);
            a.jp(emit);
        });
    }
    a.set_byte(WANTS_LINE, false);
    a.call(find_keyword);
    a.jp_if(Carry, keyword);
    a.ld(A, [IY + 0]);
    a.call(is_letter);
    a.jp_if(Carry, variable);
    take(a, A);
    a.cp(':');
    a.when(Zero, |a| a.ld(A, COLON));
    a.call(emit);
    a.cp(BAR);
    a.ret_if(NotZero);
    a.xor(A);
    a.call(emit);
    a.ld(C, true);
    a.fall_into(name);
}

/// Copies a name, in capitals if C is set, and marks its end.
fn name(a: &mut Asm) {
    a.takes(C | IY).returns(IY).clobbers(A | HL);
    a.repeat(|a, letters| {
        a.ld(A, [IY + 0]);
        a.call(continues_name);
        a.jump_if(NoCarry, letters.done);
        a.bit(0, C);
        a.when(Zero, |a| a.ld(A, [IY + 0]));
        a.inc(IY);
        a.call(emit);
    });
    a.ld(HL, [NEXT_TOKEN]);
    a.dec(HL);
    a.set(7, [HL]);
    a.ret();
}

/// Gives carry, and A as a capital, if it can be part of a name.
fn continues_name(a: &mut Asm) {
    a.takes(A).returns(A | Carry);
    a.call(is_letter);
    a.call_if(NoCarry, is_digit);
    a.ret_if(Carry);
    a.cp('.');
    a.scf();
    a.ret_if(Zero);
    a.or(A);
    a.ret();
}

/// Gives Z, and the token for a name that ends in A, if that is a suffix.
fn suffix(a: &mut Asm) {
    a.takes(A).returns(B | Zero);
    for (suffix, token) in [('%', INTEGER_NAME), ('$', STRING_NAME), ('!', REAL_NAME)] {
        a.ld(B, token);
        a.cp(suffix);
        a.ret_if(Zero);
    }
    a.ret();
}

fn variable(a: &mut Asm) {
    parser(a).ld(DE, [NEXT_TOKEN]);
    a.ld(A, PLAIN_NAME);
    a.ld(HL, 0);
    a.call(emit_with_word);
    a.ld(C, false);
    a.call(name);
    a.ld(A, [IY + 0]);
    a.call(suffix);
    a.ret_if(NotZero);
    a.inc(IY);
    a.ld(A, B);
    a.ld([DE], A);
    a.ret();
}

/// Takes a keyword if one is next, and gives carry and its two bytes from the table in DE.
fn find_keyword(a: &mut Asm) {
    a.takes(IY).returns(IY | Carry).may_return(DE).clobbers(A | BC | HL);
    a.ld(HL, spellings);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.copy_pair(DE, IY);
        a.call(spells);
        a.when(Carry, |a| {
            a.copy_pair(IY, DE);
            a.load_pair(DE, [HL]);
            a.ret();
        });
        a.inc(HL);
        a.inc(HL);
    });
}

/// Moves HL past a name, and gives carry if the text at DE is that word, which it then is past.
fn spells(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL | Carry).clobbers(A | B);
    a.repeat(|a, letters| {
        a.ld(A, [DE]);
        a.inc(DE);
        a.call(upper_case);
        a.ld(B, A);
        a.xor([HL]);
        a.add(A, A);
        a.when(NotZero, |a| {
            a.repeat_until(Carry, |a| {
                a.ld(A, [HL]);
                a.inc(HL);
                a.add(A, A);
            });
            a.ccf();
            a.ret();
        });
        a.bit(7, [HL]);
        a.inc(HL);
        a.jump_if(NotZero, letters.done);
    });
    // A word must not be the start of a longer name.
    a.ld(A, B);
    a.call(continues_name);
    a.ccf();
    a.ret_if(Carry);
    a.ld(A, [DE]);
    a.call(suffix);
    a.when(Zero, |a| {
        a.or(A);
        a.ret();
    });
    a.call(continues_name);
    a.ccf();
    a.ret();
}

fn keyword(a: &mut Asm) {
    parser(a).takes(DE);
    a.ld(A, E);
    a.or(A);
    a.when(NotZero, |a| {
        a.call(emit);
        a.ld(A, D);
        a.jp(emit);
    });
    for starts_statement in ["ELSE", "'"] {
        a.ld(A, D);
        a.cp(token(starts_statement));
        a.ld(A, COLON);
        a.call_if(Zero, emit);
    }
    a.ld(A, D);
    a.call(emit);
    // What follows some is kept as text, up to the character in C.
    for (names, end) in [(&["REM", "'"][..], 0), (&["DATA", "DEFINT", "DEFREAL", "DEFSTR"], b':')] {
        a.ld(C, end);
        for name in names {
            a.cp(token(name));
            a.jp_if(Zero, copy_text);
        }
    }
    for name in ["GOTO", "GOSUB", "THEN", "ELSE", "RESTORE", "RESUME", "RUN"] {
        a.cp(token(name));
        a.when(Zero, |a| a.ld([WANTS_LINE], A));
    }
    a.ret();
}

/// Copies up to character C, outside quotes.
fn copy_text(a: &mut Asm) {
    a.takes(C | IY).returns(IY).clobbers(A);
    a.forever(|a| {
        a.ld(A, [IY + 0]);
        a.or(A);
        a.ret_if(Zero);
        a.cp(C);
        a.ret_if(Zero);
        a.cp('"');
        a.when(Zero, |a| a.call(text)).otherwise(|a| {
            a.inc(IY);
            a.call(emit);
        });
    });
}

/// Copies a string with its quotes.
fn text(a: &mut Asm) {
    a.takes(IY).returns(IY).clobbers(A);
    take(a, A);
    a.call(emit);
    a.repeat_until(Zero, |a| {
        a.ld(A, [IY + 0]);
        a.or(A);
        a.ret_if(Zero);
        a.inc(IY);
        a.call(emit);
        a.cp('"');
    });
    a.ret();
}

fn number(a: &mut Asm) {
    parser(a).takes(A);
    a.call(is_digit);
    a.when(Carry, |a| {
        a.ld(A, [WANTS_LINE]);
        a.or(A);
        a.when(NotZero, |a| {
            a.ld(C, 10);
            a.call(parse_digits);
            a.ld(A, LINE_NUMBER);
            a.jp(emit_with_word);
        });
    });
    a.ld(B, [IY + 0]);
    a.ld(C, [IY + 1]);
    a.saving(BC, |a| a.call(parse_number));
    is_of_type(a, REAL);
    a.when(Zero, |a| {
        a.ld(A, REAL_NUMBER);
        a.call(emit);
        a.ld(HL, VALUE);
        a.times(B, REAL, |a| {
            a.ld(A, [HL]);
            a.inc(HL);
            a.call(emit);
        });
        a.ret();
    });
    a.ld(HL, [VALUE]);
    a.ld(A, B);
    a.cp('&');
    a.when(Zero, |a| {
        a.ld(A, C);
        a.call(upper_case);
        a.cp('X');
        a.ld(A, BINARY_WORD);
        a.when(NotZero, |a| a.ld(A, HEX_WORD));
        a.jp(emit_with_word);
    });
    a.inc(H);
    a.dec(H);
    a.ld(A, WORD);
    a.jp_if(NotZero, emit_with_word);
    a.ld(A, L);
    a.cp(10);
    a.when(Carry, |a| {
        a.add(A, DIGIT_0);
        a.jp(emit);
    });
    a.ld(A, BYTE);
    a.call(emit);
    a.ld(A, L);
    a.jp(emit);
}
