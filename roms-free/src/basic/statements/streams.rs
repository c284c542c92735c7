//! Streams: eight windows, the printer, and the output file.

use super::files::check_file;
use crate::basic::events::serve_events;
use crate::basic::prelude::*;

pub const WINDOWS: u8 = 8;
pub const FILE_STREAM: u8 = 9;
/// The width of a stream that has none.
pub const ENDLESS: u8 = 255;

ram! {
    /// The stream that this statement named.
    pub static STREAM: u8;
    pub static ZONE: u8;
    static PRINTER_WIDTH: u8;
    /// The characters in the present line of the printer, and of the file.
    pub static WRITTEN: [u8; 2];
}

pub fn reset_printing(a: &mut Asm) {
    a.clobbers(A).set_byte(ZONE, 13);
    a.set_byte(PRINTER_WIDTH, 132);
    a.ret();
}

pub fn zone(a: &mut Asm) {
    parser(a).call(count);
    a.ld([ZONE], A);
    a.ret();
}

pub fn width(a: &mut Asm) {
    parser(a).call(count);
    a.ld([PRINTER_WIDTH], A);
    a.ret();
}

/// Takes `#stream,` if that is next, where the stream must be a window.
pub fn optional_window(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.cp(WINDOWS);
    a.jp(check_carry);
}

/// Takes `#stream,` if that is next. Selects the stream, and gives it.
pub fn optional_stream(a: &mut Asm) {
    accept(parser(a).returns(A), '#');
    a.ld(B, 0);
    a.when(Zero, |a| {
        byte_below(a, FILE_STREAM + 1);
        a.ld(B, A);
        a.call(peek);
        a.call_if(NoCarry, expect_comma);
    });
    a.ld(A, B);
    a.call(select_stream);
    a.ld(A, B);
    a.ret();
}

pub fn release_stream(a: &mut Asm) {
    a.clobbers(A | HL).xor(A);
    a.fall_into(select_stream);
}

pub fn select_stream(a: &mut Asm) {
    a.takes(A).clobbers(A | HL).ld([STREAM], A);
    a.cp(WINDOWS);
    a.ret_if(NoCarry);
    a.jp(TXT_STR_SELECT);
}

/// Where the next character will go in the selected window.
pub fn text_cursor(a: &mut Asm) {
    a.returns(HL).clobbers(A).call(TXT_GET_CURSOR);
    a.saving(BC, |a| a.call(TXT_VALIDATE));
    a.ret();
}

/// The stream's column, from 1, and its width in E.
pub fn column(a: &mut Asm) {
    a.returns(A | E).clobbers(D).ld(A, [STREAM]);
    a.cp(WINDOWS);
    a.when(NoCarry, |a| {
        a.ld(DE, [PRINTER_WIDTH]);
        a.ld(A, [WRITTEN]);
        a.when(NotZero, |a| {
            a.ld(E, ENDLESS);
            a.ld(A, [WRITTEN + 1]);
        });
        a.inc(A);
        a.ret();
    });
    a.saving(HL, |a| {
        a.call(TXT_GET_WINDOW);
        a.ld(A, D);
        a.sub(H);
        a.ld(E, A);
        a.inc(E);
        a.call(text_cursor);
        a.ld(A, H);
    });
    a.ret();
}

pub fn new_line(a: &mut Asm) {
    argument(a).ld(A, '\r');
    a.call(put);
    a.ld(A, '\n');
    a.fall_into(put);
}

/// Sends A to the stream.
pub fn put(a: &mut Asm) {
    argument(a).takes(A);
    a.saving(BC | DE | HL, |a| {
        a.ld(C, A);
        a.ld(A, [STREAM]);
        a.cp(WINDOWS);
        a.ld(A, C);
        a.when(Carry, |a| a.call(TXT_OUTPUT)).otherwise(|a| a.call(put_elsewhere));
    });
    a.ret();
}

/// Sends C to the printer if Z is set, and otherwise to the file.
fn put_elsewhere(a: &mut Asm) {
    parser(a).takes(C | Zero).ld(HL, WRITTEN + 1);
    a.when(Zero, |a| {
        a.dec(HL);
        a.ld(A, C);
        a.cp(' ');
        a.when(NoCarry, |a| {
            a.ld(A, [PRINTER_WIDTH]);
            a.cp([HL]);
            a.call_if(Zero, new_line);
        });
        a.repeat(|a, attempts| {
            a.ld(A, C);
            a.call(MC_PRINT_CHAR);
            a.jump_if(Carry, attempts.done);
            a.saving(BC | HL, |a| a.call(serve_events));
        });
    })
    .otherwise(|a| {
        a.ld(A, C);
        a.call(CAS_OUT_CHAR);
        a.call(check_file);
    });
    a.ld(A, C);
    a.cp('\r');
    a.when(Zero, |a| a.ld([HL], 0));
    a.cp(' ');
    a.ret_if(Carry);
    // The count stops short of an endless line's width.
    a.ld(A, [HL]);
    a.cp(ENDLESS - 1);
    a.adc(A, 0);
    a.ld([HL], A);
    a.ret();
}

/// Sends the B characters at HL.
pub fn put_characters(a: &mut Asm) {
    argument(a).takes(B | HL).returns(HL).clobbers(B).inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld(A, [HL]);
        a.inc(HL);
        a.call(put);
    });
}

pub fn put_spaces(a: &mut Asm) {
    argument(a).takes(A).clobbers(B).ld(B, A);
    a.inc(B);
    a.forever(|a| {
        a.dec(B);
        a.ret_if(Zero);
        a.ld(A, ' ');
        a.call(put);
    });
}
