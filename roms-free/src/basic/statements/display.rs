//! The screen's mode, inks, windows, characters and graphics.

use super::printing::optional_stream;
use crate::basic::memory::{HIMEM, VARIABLES_END, set_himem};
use crate::basic::prelude::*;

const INKS: u8 = 16;
const COLOURS: u8 = 32;

ram! {
    static GLYPH: [u8; 8];
}

pub fn mode(a: &mut Asm) {
    parser(a).call(byte);
    below(a, 3);
    a.jp(SCR_SET_MODE);
}

fn ink_number(a: &mut Asm) {
    a.takes(IY).returns(IY | A).clobbers(IX).call(byte);
    below(a, INKS);
    a.ret();
}

/// Takes one colour, or two to flash between.
fn colours(a: &mut Asm) {
    a.takes(IY).returns(IY | BC).clobbers(A | IX).call(byte);
    below(a, COLOURS);
    a.ld(B, A);
    a.ld(C, A);
    a.call(comma);
    a.ret_if(NotZero);
    a.call(byte);
    below(a, COLOURS);
    a.ld(C, A);
    a.ret();
}

pub fn ink(a: &mut Asm) {
    parser(a).call(ink_number);
    a.saving(AF, |a| {
        expect(a, ',');
        a.call(colours);
    });
    a.jp(SCR_SET_INK);
}

pub fn border(a: &mut Asm) {
    parser(a).call(colours);
    a.jp(SCR_SET_BORDER);
}

pub fn cls(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.jp(TXT_CLEAR_WINDOW);
}

/// `PEN [#stream,] [ink] [,transparent]`
pub fn pen(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.call(comma);
    a.when(NotZero, |a| {
        a.call(ink_number);
        a.call(TXT_SET_PEN);
        a.call(comma);
        a.ret_if(NotZero);
    });
    a.call(byte);
    a.jp(TXT_SET_BACK);
}

pub fn paper(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.call(ink_number);
    a.jp(TXT_SET_PAPER);
}

/// Takes two bytes into H and L.
pub(super) fn two_bytes(a: &mut Asm) {
    a.takes(IY).returns(IY | HL).clobbers(A | IX).call(byte);
    a.ld(H, A);
    a.call(next_byte);
    a.ld(L, A);
    a.ret();
}

pub fn locate(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.call(two_bytes);
    a.jp(TXT_SET_CURSOR);
}

pub fn window(a: &mut Asm) {
    accept(parser(a), token("SWAP"));
    a.when(Zero, |a| {
        a.call(two_bytes);
        a.copy_pair(BC, HL);
        a.jp(TXT_SWAP_STREAMS);
    });
    a.call(optional_stream);
    a.call(byte);
    for (number, edge) in [Reg8::H, Reg8::D, Reg8::L, Reg8::E].into_iter().enumerate() {
        if number > 0 {
            a.call(next_byte);
        }
        a.dec(A);
        a.when(Minus, |a| a.ld(A, 0x7F));
        a.ld(edge, A);
    }
    a.jp(TXT_WIN_ENABLE);
}

pub fn tag(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.ld(A, true);
    a.jp(TXT_SET_GRAPHIC);
}

pub fn tagoff(a: &mut Asm) {
    parser(a).call(optional_stream);
    a.ld(A, false);
    a.jp(TXT_SET_GRAPHIC);
}

pub fn symbol(a: &mut Asm) {
    accept(parser(a), token("AFTER"));
    a.when(Zero, |a| {
        a.call(word);
        a.ex(DE, HL);
        a.jp(define_symbols_from);
    });
    a.call(byte);
    a.saving(AF, |a| {
        a.ld(HL, GLYPH);
        a.times(B, GLYPH.size(), |a| {
            a.call(comma);
            a.ld(A, 0);
            a.call_if(Zero, byte);
            a.ld([HL], A);
            a.inc(HL);
        });
    });
    a.ld(HL, GLYPH);
    a.call(TXT_SET_MATRIX);
    a.ret_if(Carry);
    a.jp(Fault::ImproperArgument);
}

/// Lets the characters from DE on be redefined, in memory taken from below `HIMEM`. That of the
/// former table is given back if it is still next to it.
pub fn define_symbols_from(a: &mut Asm) {
    a.takes(DE).clobbers(A | BC | DE | HL);
    a.saving(DE, |a| {
        a.ld(DE, 256);
        a.assume_set(HL);
        a.call(TXT_SET_M_TABLE);
        a.ex(DE, HL);
        a.ld(HL, [HIMEM]);
        a.inc(HL);
        a.when(Carry, |a| {
            a.call(compare);
            a.when(Zero, |a| {
                a.ld(BC, GLYPH.size());
                a.repeat_until(Zero, |a| {
                    a.add(HL, BC);
                    a.inc(A);
                });
            });
        });
    });
    a.inc(D);
    a.dec(D);
    a.when(Zero, |a| {
        a.ld(A, E);
        a.ld(BC, GLYPH.size().wrapping_neg());
        a.repeat_until(Zero, |a| {
            a.add(HL, BC);
            a.inc(A);
        });
        // The firmware reads the table with the lower ROM enabled.
        a.ld(A, H);
        a.cp(0x40);
        a.jp_if(Carry, Fault::MemoryFull);
        a.saving(DE, |a| {
            a.ld(DE, [VARIABLES_END]);
            a.call(compare);
            a.jp_if(Carry, Fault::MemoryFull);
        });
        a.saving(HL, |a| a.call(TXT_SET_M_TABLE));
    });
    a.dec(HL);
    a.jp(set_himem);
}

/// Takes X into DE and Y into HL.
pub fn point(a: &mut Asm) {
    a.takes(IY).returns(IY | DE | HL).clobbers(A | IX).call(word);
    a.ex(DE, HL);
    a.jp(next_word);
}

/// Takes `x, y [,[ink] [,write mode]]`.
fn point_and_ink(a: &mut Asm) {
    parser(a).returns(DE | HL).call(point);
    a.call(comma);
    a.ret_if(NotZero);
    a.call(comma);
    a.when(NotZero, |a| {
        a.call(ink_number);
        a.call(GRA_SET_PEN);
        a.call(comma);
        a.ret_if(NotZero);
    });
    a.call(byte);
    a.saving(DE | HL, |a| a.call(SCR_ACCESS));
    a.ret();
}

fn at_point(a: &mut Asm, entry: impl Value) {
    parser(a).call(point_and_ink);
    a.jp(entry);
}

pub fn plot(a: &mut Asm) {
    at_point(a, GRA_PLOT_ABSOLUTE);
}

pub fn plotr(a: &mut Asm) {
    at_point(a, GRA_PLOT_RELATIVE);
}

pub fn draw(a: &mut Asm) {
    at_point(a, GRA_LINE_ABSOLUTE);
}

pub fn drawr(a: &mut Asm) {
    at_point(a, GRA_LINE_RELATIVE);
}

pub fn move_(a: &mut Asm) {
    at_point(a, GRA_MOVE_ABSOLUTE);
}

pub fn mover(a: &mut Asm) {
    at_point(a, GRA_MOVE_RELATIVE);
}

/// `ORIGIN x, y [,left, right, top, bottom]`
pub fn origin(a: &mut Asm) {
    parser(a).call(point);
    a.call(GRA_SET_ORIGIN);
    a.call(comma);
    a.ret_if(NotZero);
    a.call(point);
    a.call(GRA_WIN_WIDTH);
    expect(a, ',');
    a.call(point);
    a.jp(GRA_WIN_HEIGHT);
}

pub fn clg(a: &mut Asm) {
    parser(a).call(peek);
    a.when(NoCarry, |a| {
        a.call(ink_number);
        a.call(GRA_SET_PAPER);
    });
    a.jp(GRA_CLEAR_WINDOW);
}

pub fn frame(a: &mut Asm) {
    a.jp(MC_WAIT_FLYBACK);
}
