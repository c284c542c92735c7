//! Passing over text and tokens at HL, without obeying them.

use crate::basic::prelude::*;

/// Makes A a capital, and gives carry if it is a letter.
pub fn is_letter(a: &mut Asm) {
    a.takes(A).returns(A | Carry).call(upper_case);
    a.cp('A');
    a.ccf();
    a.ret_if(NoCarry);
    a.cp(b'Z' + 1);
    a.ret();
}

/// Makes A a capital, and gives carry if it can be part of a name.
pub fn continues_name(a: &mut Asm) {
    a.takes(A).returns(A | Carry).call(is_letter);
    a.ret_if(Carry);
    a.cp('.');
    a.scf();
    a.ret_if(Zero);
    a.fall_into(is_digit);
}

/// Gives carry if A is a digit.
pub fn is_digit(a: &mut Asm) {
    a.takes(A).returns(Carry).cp('0');
    a.ccf();
    a.ret_if(NoCarry);
    a.cp(b'9' + 1);
    a.ret();
}

/// Gives carry if A is the token of a variable.
pub fn is_name(a: &mut Asm) {
    a.takes(A).returns(Carry).cp(INTEGER_NAME);
    a.ccf();
    a.ret_if(NoCarry);
    a.cp(DIGIT_0);
    a.ret();
}

/// Moves to the first character from HL on that is not a space, and gives it.
pub fn skip_spaces(a: &mut Asm) {
    a.takes(HL).returns(A | HL).dec(HL);
    a.fall_into(next_visible);
}

/// As [`skip_spaces`], from the character after HL.
pub fn next_visible(a: &mut Asm) {
    a.takes(HL).returns(A | HL);
    a.repeat_while(Zero, |a| {
        a.inc(HL);
        a.ld(A, [HL]);
        a.cp(' ');
    });
    a.ret();
}

/// Skips a name, whose last letter has its top bit set.
pub fn skip_name(a: &mut Asm) {
    a.takes(HL).returns(HL);
    a.repeat_while(Zero, |a| {
        a.bit(7, [HL]);
        a.inc(HL);
    });
    a.ret();
}

/// Skips the text after an opening quote, and gives its B characters at DE. The end of the line
/// closes it too, and then its last spaces do not count.
pub fn quoted(a: &mut Asm) {
    a.takes(HL).returns(B | DE | HL).clobbers(A).copy_pair(DE, HL);
    a.ld(B, 0);
    a.repeat(|a, characters| {
        a.ld(A, [HL]);
        a.or(A);
        a.jump_if(Zero, characters.done);
        a.inc(HL);
        a.cp('"');
        a.ret_if(Zero);
        a.inc(B);
    });
    a.saving(HL, |a| {
        a.inc(B);
        a.repeat_while(Zero, |a| {
            a.dec(B);
            a.dec(HL);
            a.ld(A, [HL]);
            a.cp(' ');
        });
    });
    a.ret();
}

/// Moves to the zero that ends a line of text.
pub fn skip_line(a: &mut Asm) {
    a.takes(HL).returns(HL);
    a.saving(AF | BC, |a| {
        a.xor(A);
        a.ld(B, A);
        a.ld(C, A);
        a.cpir();
    });
    a.dec(HL);
    a.ret();
}

/// Moves to the end of the items of `DATA`, which are text, in which no byte is a token.
pub fn skip_data(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.cp(COLON + 1);
        a.ret_if(Carry);
        a.inc(HL);
        a.cp('"');
        a.when(Zero, |a| a.saving(BC | DE, |a| a.call(quoted)));
    });
}

/// Skips a token, with whatever belongs to it, and gives it. It stays at the end of a line.
pub fn skip_token(a: &mut Asm) {
    a.takes(HL).returns(A | HL).ld(A, [HL]);
    a.or(A);
    a.ret_if(Zero);
    a.inc(HL);
    a.when(Minus, |a| {
        branch(a, &[(token("REM"), &skip_line), (token("'"), &skip_line)]);
        a.cp(token("DATA"));
        a.when(Zero, |a| a.saving(AF, |a| a.call(skip_data)));
        a.cp(FUNCTION);
        a.ret_if(NotZero);
        a.inc(HL);
        a.ret();
    });
    a.cp(' ');
    a.ret_if(Zero);
    a.when(NoCarry, |a| {
        a.cp('"');
        a.when(Zero, |a| a.saving(AF | BC | DE, |a| a.call(quoted)));
        a.cp(BAR);
        a.ret_if(NotZero);
        a.jp(skip_name);
    });
    a.cp(DIGIT_0);
    a.when(Carry, |a| {
        a.cp(COLON);
        a.ret_if(Zero);
        a.inc(HL);
        a.inc(HL);
        a.jp(skip_name);
    });
    a.cp(BYTE);
    a.ret_if(Carry);
    a.inc(HL);
    a.ret_if(Zero);
    a.inc(HL);
    a.cp(REAL_NUMBER);
    a.ret_if(NotZero);
    for _ in 2..REAL {
        a.inc(HL);
    }
    a.ret();
}

pub fn skip_statement(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.cp(COLON + 1);
        a.ret_if(Carry);
        a.call(skip_token);
    });
}

/// As [`skip_token`], but goes on to the next line, and gives Z only if there is none.
pub fn next_token(a: &mut Asm) {
    a.takes(HL).returns(A | HL | Zero).call(skip_token);
    a.or(A);
    a.ret_if(NotZero);
    a.inc(HL);
    a.ld(A, [HL]);
    a.inc(HL);
    a.or([HL]);
    for _ in 0..3 {
        a.inc(HL);
    }
    a.ld(A, COLON);
    a.ret();
}
