//! Streams, and `PRINT`.

use crate::basic::expression::expression;
use crate::basic::fault::lacks_token;
use crate::basic::number::format::format;
use crate::basic::prelude::*;

/// Streams 0 to 7 are windows.
const PRINTER_STREAM: u8 = 8;
pub const FILE_STREAM: u8 = 9;

ram! {
    /// The stream that this statement named.
    pub static STREAM: u8;
    pub static ZONE: u8;
    /// The characters in the present line of the printer or the file.
    static WRITTEN: u8;
}

/// Takes `#stream,` if that is next.
pub fn optional_stream(a: &mut Asm) {
    accept(parser(a), '#');
    a.ret_if(NotZero);
    a.call(byte);
    below(a, FILE_STREAM + 1);
    a.ld([STREAM], A);
    a.cp(PRINTER_STREAM);
    a.call_if(Carry, TXT_STR_SELECT);
    a.jp(comma);
}

/// Returns to stream 0.
pub fn release_stream(a: &mut Asm) {
    a.clobbers(A | HL);
    a.ld(HL, STREAM);
    a.xor(A);
    a.cp([HL]);
    a.ret_if(Zero);
    a.ld([HL], A);
    a.jp(TXT_STR_SELECT);
}

/// Where the next character will go in the selected window.
pub fn cursor(a: &mut Asm) {
    a.returns(HL).clobbers(A);
    a.call(TXT_GET_CURSOR);
    a.saving(BC, |a| a.call(TXT_VALIDATE));
    a.ret();
}

/// The stream's column, from 1, and its width in E.
fn column(a: &mut Asm) {
    a.returns(A | E).clobbers(D);
    a.ld(A, [STREAM]);
    a.cp(PRINTER_STREAM);
    a.when(NoCarry, |a| {
        a.ld(E, 255);
        a.ld(A, [WRITTEN]);
        a.inc(A);
        a.ret();
    });
    a.saving(HL, |a| {
        a.call(TXT_GET_WINDOW);
        a.ld(A, D);
        a.sub(H);
        a.ld(E, A);
        a.inc(E);
        a.call(cursor);
        a.ld(A, H);
    });
    a.ret();
}

fn put(a: &mut Asm) {
    a.takes(A).clobbers(A);
    a.saving(BC | HL | IX, |a| {
        a.ld(C, A);
        a.ld(A, [STREAM]);
        a.cp(PRINTER_STREAM);
        a.ld(A, C);
        a.when(Carry, |a| a.call(TXT_OUTPUT)).otherwise(|a| {
            a.when(Zero, |a| {
                a.repeat_until(Carry, |a| {
                    a.ld(A, C);
                    a.call(MC_PRINT_CHAR);
                    a.ld(A, Key::Esc.number());
                    a.saving(AF | BC, |a| {
                        a.call(KM_TEST_KEY);
                        a.jp_if(NotZero, Fault::Broken);
                    });
                });
            })
            .otherwise(|a| {
                a.call(CAS_OUT_CHAR);
                a.call(super::files::check_file);
            });
            a.ld(HL, WRITTEN);
            a.inc([HL]);
        });
    });
    a.ret();
}

fn new_line(a: &mut Asm) {
    a.clobbers(A);
    for character in ['\r', '\n'] {
        a.ld(A, character);
        a.call(put);
    }
    a.set_byte(WRITTEN, 0);
    a.ret();
}

fn spaces(a: &mut Asm) {
    a.takes(A).clobbers(A | B);
    a.or(A);
    a.ret_if(Zero);
    a.ld(B, A);
    a.count_down(B, |a| {
        a.ld(A, ' ');
        a.call(put);
    });
    a.ret();
}

/// Prints the B characters at HL. Plain text that would overrun its line starts a new one.
pub fn print_text(a: &mut Asm) {
    a.takes(B | HL).clobbers(A | BC | DE | HL);
    a.inc(B);
    a.dec(B);
    a.ret_if(Zero);
    a.ld(C, ' ');
    a.saving(HL, |a| {
        a.ld(D, B);
        a.count_down(D, |a| {
            a.ld(A, [HL]);
            a.inc(HL);
            a.cp(C);
            a.when(Carry, |a| a.ld(C, 0));
        });
    });
    a.block(|a, placed| {
        a.inc(C);
        a.dec(C);
        a.jump_if(Zero, placed);
        a.call(column);
        a.dec(A);
        a.jump_if(Zero, placed);
        a.inc(E);
        a.jump_if(Zero, placed);
        a.add(A, B);
        a.when(NoCarry, |a| a.cp(E)).otherwise(|a| a.or(A));
        a.call_if(NoCarry, new_line);
    });
    a.count_down(B, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.call(put);
    });
    a.ret();
}

pub fn print_items(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.forever(|a| {
        a.call(peek);
        a.jp_if(Carry, new_line);
        a.call(print_item);
        // A statement that ends in a separator leaves the line open.
        a.when(Zero, |a| {
            a.call(peek);
            a.ret_if(Carry);
        });
    });
}

/// Takes what begins with token A, and gives Z if it is a separator.
fn print_item(a: &mut Asm) {
    parser(a).takes(A).returns(Zero);
    a.inc(IY);
    a.cp(';');
    a.ret_if(Zero);
    a.cp(token("USING"));
    a.jp_if(Zero, lacks_token);
    let separators: [(u8, &dyn Routine); 3] =
        [(b',', &next_zone), (token("SPC"), &spc), (token("TAB"), &tab)];
    for (separator, routine) in separators {
        a.cp(separator);
        a.when(Zero, |a| {
            a.call(routine);
            a.xor(A);
            a.ret();
        });
    }
    a.dec(IY);
    a.call(expression);
    is_of_type(a, STRING);
    a.when(Zero, |a| a.call(to_string)).otherwise(|a| {
        a.call(format);
        a.saving(HL, |a| {
            a.ld(A, B);
            a.call(index);
            a.ld([HL], ' ');
        });
        a.inc(B);
    });
    a.call(print_text);
    a.xor(A);
    a.inc(A);
    a.ret();
}

fn next_zone(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(column);
    a.dec(A);
    a.ld(C, A);
    a.ld(HL, ZONE);
    a.repeat_until(Carry, |a| a.sub([HL]));
    a.neg();
    a.ld(B, A);
    // A zone must fit the line.
    a.add(A, C);
    a.add(A, [HL]);
    a.dec(A);
    a.cp(E);
    a.jp_if(NoCarry, new_line);
    a.ld(A, B);
    a.jp(spaces);
}

/// Takes `(number)`, and gives it within 1 to the stream's width, unless it is less.
fn within_line(a: &mut Asm) {
    expect(parser(a).returns(A), '(');
    a.call(integer);
    a.call(close_bracket);
    a.dec(HL);
    a.bit(7, H);
    a.ld(A, 0);
    a.ret_if(NotZero);
    a.call(column);
    a.ld(D, 0);
    a.call(divide);
    a.ld(A, E);
    a.inc(A);
    a.ret();
}

fn spc(a: &mut Asm) {
    parser(a).call(within_line);
    a.jp(spaces);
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
    a.jp_if(NoCarry, spaces);
    a.call(new_line);
    a.ld(A, C);
    a.dec(A);
    a.jp(spaces);
}

pub fn zone(a: &mut Asm) {
    parser(a).call(byte);
    a.or(A);
    a.jp_if(Zero, Fault::ImproperArgument);
    a.ld([ZONE], A);
    a.ret();
}
