//! Turning a line back into text. HL points to its tokens, and DE to where the text goes.

use super::numbers::{format_bits, format_fully};
use super::scan::{continues_name, is_name, skip_name, skip_token};
use super::tokenise::suffixes;
use crate::basic::expression::constant;
use crate::basic::keywords::{SYMBOLS, spellings};
use crate::basic::prelude::*;
use crate::basic::prompt::{LONGEST_LINE, TEXT};

ram! {
    /// The token before the one being listed.
    static PREVIOUS: u8;
}

/// Starts [`TEXT`] with number DE and a space, and gives its end.
pub fn list_number(a: &mut Asm) {
    parser(a).takes(DE).returns(DE).ex(DE, HL);
    a.call(set_unsigned);
    a.call(format_fully);
    a.ld(DE, TEXT);
    a.call(put_characters);
    a.ld(A, ' ');
    a.fall_into(put);
}

/// Adds A to the text, unless that is full, and ends it with a zero.
fn put(a: &mut Asm) {
    a.takes(A | DE).returns(DE).clobbers(A).ld([DE], A);
    a.ld(A, E);
    a.cp(low(TEXT + LONGEST_LINE));
    a.when(NotZero, |a| a.inc(DE));
    a.xor(A);
    a.ld([DE], A);
    a.ret();
}

/// Adds the B characters at HL.
fn put_characters(a: &mut Asm) {
    a.takes(B | DE | HL).returns(DE | HL).clobbers(A | B);
    a.count_down(B, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.call(put);
    });
    a.ret();
}

/// Adds the name at HL.
fn put_name(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A);
    a.repeat_while(Zero, |a| {
        a.ld(A, [HL]);
        a.and(0x7F);
        a.call_if(NotZero, put);
        a.bit(7, [HL]);
        a.inc(HL);
    });
    a.ret();
}

/// Adds a space if the word that comes next would run into the last.
fn begin_word(a: &mut Asm) {
    a.takes(DE).returns(DE).clobbers(A).ld(A, [PREVIOUS]);
    a.cp(token("FN"));
    a.ret_if(Zero);
    a.dec(DE);
    a.ld(A, [DE]);
    a.inc(DE);
    a.call(continues_name);
    a.ret_if(NoCarry);
    a.ld(A, ' ');
    a.jp(put);
}

/// Writes the line at HL in [`TEXT`]. Reading its numbers moves [`NEXT`].
pub fn list_line(a: &mut Asm) {
    parser(a).takes(HL).inc(HL);
    a.inc(HL);
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.saving(HL, |a| a.call(list_number));
    a.forever(|a| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.push(HL);
        a.call(skip_token);
        a.ex([SP], HL);
        a.pop(BC);
        a.saving(AF | BC, |a| a.call(list_token));
        a.ld([PREVIOUS], A);
        a.copy_pair(HL, BC);
    });
}

/// Adds token A, which runs from HL up to BC.
fn list_token(a: &mut Asm) {
    parser(a).takes(A | BC | DE | HL).returns(DE).cp(' ');
    a.jp_if(Carry, list_item);
    a.cp(BAR);
    a.jp_if(Zero, put_name);
    a.cp(FIRST_KEYWORD);
    a.when(NoCarry, |a| {
        a.inc(HL);
        a.cp(FUNCTION);
        a.when(Zero, |a| {
            a.ld(A, [HL]);
            a.inc(HL);
        });
        a.saving(BC | HL, |a| a.call(list_keyword));
    });
    // The rest is text.
    a.ld(A, C);
    a.sub(L);
    a.ret_if(Zero);
    a.ld(B, A);
    a.jp(put_characters);
}

/// Adds the colon, variable or number whose token A is at HL.
fn list_item(a: &mut Asm) {
    parser(a).takes(A | DE | HL).returns(DE).cp(COLON);
    a.when(Zero, |a| {
        a.inc(HL);
        a.ld(A, [HL]);
        for hidden in ["ELSE", "'"] {
            a.cp(token(hidden));
            a.ret_if(Zero);
        }
        a.ld(A, ':');
        a.jp(put);
    });
    a.call(begin_word);
    a.ld(A, [HL]);
    a.call(is_name);
    a.when(Carry, |a| {
        a.saving(AF, |a| {
            for _ in 0..3 {
                a.inc(HL);
            }
            a.call(put_name);
        });
        a.cp(REAL_NAME + 1);
        a.ret_if(NoCarry);
        a.ld(HL, addr(suffixes) - INTEGER_NAME);
        a.call(index);
        a.ld(A, [HL]);
        a.jp(put);
    });
    a.saving(AF | DE, |a| a.call(constant));
    a.sub(BINARY_WORD);
    a.cp(2);
    a.when(Carry, |a| {
        a.ld(C, A);
        a.ld(A, '&');
        a.call(put);
        a.dec(C);
        a.ld(C, 4);
        a.when(NotZero, |a| {
            a.ld(C, 1);
            a.ld(A, 'X');
            a.call(put);
        });
        a.ld(HL, [VALUE]);
        a.xor(A);
        a.saving(DE, |a| a.call(format_bits));
    })
    .otherwise(|a| a.saving(DE, |a| a.call(format_fully)));
    a.jp(put_characters);
}

/// Adds the keyword with token A, or the function with that number.
fn list_keyword(a: &mut Asm) {
    a.takes(A | DE).returns(DE).clobbers(A | BC | HL).ld(HL, spellings);
    // B is the first letter of the group, and C the low byte of its end.
    a.ld(B, b'A' - 1);
    a.ld(C, L);
    a.push(DE);
    a.ld(D, A);
    a.repeat(|a, entries| {
        a.ld(A, L);
        a.cp(C);
        a.when(Zero, |a| {
            a.add(A, [HL]);
            a.ld(C, A);
            a.inc(HL);
            a.inc(B);
            a.ld(A, SYMBOLS);
            a.cp(B);
            a.jump_if(NoCarry, entries.again);
            a.pop(DE);
            a.ret();
        });
        a.push(HL);
        a.call(skip_name);
        a.ld(A, [HL]);
        a.inc(HL);
        a.cp(D);
        a.jump_if(Zero, entries.done);
        a.pop(AF);
    });
    a.pop(HL);
    a.pop(DE);
    a.ld(A, B);
    a.cp(SYMBOLS);
    a.when(NotZero, |a| {
        a.call(begin_word);
        a.ld(A, B);
        a.call(put);
    });
    a.jp(put_name);
}
