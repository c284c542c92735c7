//! The screen's mode, inks, windows and characters.

use super::streams::{WINDOWS, optional_window};
use crate::basic::data::memory::{is_above_himem, move_himem};
use crate::basic::prelude::*;

const INKS: u8 = 16;
const COLOURS: u8 = 32;
/// The firmware reads the user's glyphs with the lower ROM enabled, so they must lie above it.
const LOWEST_GLYPHS: u8 = 0x40;

ram! {
    static GLYPH: [u8; 8];
}

pub fn mode(a: &mut Asm) {
    byte_below(parser(a), 3);
    a.jp(SCR_SET_MODE);
}

pub fn ink_number(a: &mut Asm) {
    byte_below(argument(a).returns(A), INKS);
    a.ret();
}

/// Takes 0 or 1, and gives Z for 0.
pub fn switch(a: &mut Asm) {
    byte_below(argument(a).returns(A | Zero), 2);
    a.or(A);
    a.ret();
}

/// Takes one colour, or two to flash between.
fn colours(a: &mut Asm) {
    byte_below(argument(a).returns(BC), COLOURS);
    a.ld(B, A);
    a.ld(C, A);
    a.call(comma);
    a.ret_if(NotZero);
    byte_below(a, COLOURS);
    a.ld(C, A);
    a.ret();
}

pub fn ink(a: &mut Asm) {
    parser(a).call(ink_number);
    a.ld(D, A);
    a.call(expect_comma);
    a.call(colours);
    a.ld(A, D);
    a.jp(SCR_SET_INK);
}

pub fn border(a: &mut Asm) {
    parser(a).call(colours);
    a.jp(SCR_SET_BORDER);
}

pub fn cls(a: &mut Asm) {
    parser(a).call(optional_window);
    a.jp(TXT_CLEAR_WINDOW);
}

/// Takes `[first][,second]`, with code to take each.
pub fn either_or_both(a: &mut Asm, first: impl FnOnce(&mut Asm), second: impl FnOnce(&mut Asm)) {
    a.call(comma);
    a.when(NotZero, |a| {
        first(a);
        a.call(comma);
        a.ret_if(NotZero);
    });
    second(a);
}

/// `PEN [#stream,][ink][,transparent]`
pub fn pen(a: &mut Asm) {
    parser(a).call(optional_window);
    let ink = |a: &mut Asm| {
        a.call(ink_number);
        a.call(TXT_SET_PEN);
    };
    either_or_both(a, ink, |a| a.call(switch));
    a.jp(TXT_SET_BACK);
}

pub fn paper(a: &mut Asm) {
    parser(a).call(optional_window);
    a.call(ink_number);
    a.jp(TXT_SET_PAPER);
}

/// `CURSOR [#stream,][system][,user]`
pub fn cursor(a: &mut Asm) {
    parser(a).call(optional_window);
    let system = |a: &mut Asm| {
        a.call(switch);
        a.call_if(Zero, TXT_CUR_OFF);
        a.call_if(NotZero, TXT_CUR_ON);
    };
    either_or_both(a, system, |a| a.call(switch));
    a.jp_if(Zero, TXT_CUR_DISABLE);
    a.jp(TXT_CUR_ENABLE);
}

/// Takes two numbers from 1 to 255 into H and L.
pub fn two_counts(a: &mut Asm) {
    argument(a).returns(HL).call(count);
    a.ld(H, A);
    a.call(next_count);
    a.ld(L, A);
    a.ret();
}

pub fn locate(a: &mut Asm) {
    parser(a).call(optional_window);
    a.call(two_counts);
    a.jp(TXT_SET_CURSOR);
}

pub fn window(a: &mut Asm) {
    /// Takes two edges into H and L, which count from 0.
    fn edges(a: &mut Asm) {
        argument(a).returns(HL).call(two_counts);
        a.dec(H);
        a.dec(L);
        a.ret();
    }
    accept(parser(a), token("SWAP"));
    a.when(Zero, |a| {
        byte_below(a, WINDOWS);
        a.ld(B, A);
        a.call(optional_byte);
        below(a, WINDOWS);
        a.ld(C, A);
        a.jp(TXT_SWAP_STREAMS);
    });
    a.call(optional_window);
    a.call(edges);
    a.copy_pair(BC, HL);
    a.call(expect_comma);
    a.call(edges);
    a.ld(E, L);
    a.ld(L, H);
    a.ld(H, B);
    a.ld(D, C);
    a.jp(TXT_WIN_ENABLE);
}

pub fn tag(a: &mut Asm) {
    parser(a).call(optional_window);
    a.ld(A, true);
    a.jp(TXT_SET_GRAPHIC);
}

pub fn tagoff(a: &mut Asm) {
    parser(a).call(optional_window);
    a.xor(A);
    a.jp(TXT_SET_GRAPHIC);
}

pub fn symbol(a: &mut Asm) {
    accept(parser(a), token("AFTER"));
    a.when(Zero, |a| {
        a.call(natural);
        a.jp(define_symbols_from);
    });
    a.call(byte);
    a.ld(C, A);
    a.ld(HL, GLYPH);
    a.times(B, GLYPH.size(), |a| {
        a.call(optional_byte);
        a.ld([HL], A);
        a.inc(HL);
    });
    a.ld(A, C);
    a.ld(HL, GLYPH);
    a.call(TXT_SET_MATRIX);
    a.jp(check_carry);
}

/// The bytes in the glyphs from character HL on, negated.
fn table_size(a: &mut Asm) {
    a.takes(HL).returns(HL).dec(H);
    for _ in 0..GLYPH.size().ilog2() {
        a.add(HL, HL);
    }
    a.ret();
}

/// Lets the characters from HL on be redefined, in memory taken from below `HIMEM`. The former table
/// is given back first, and so must still be next to it.
pub fn define_symbols_from(a: &mut Asm) {
    const NONE: u16 = 256;
    parser(a).takes(HL).ld(DE, NONE + 1);
    a.call(compare);
    a.call(check_carry);
    a.saving(HL, |a| {
        a.call(TXT_GET_M_TABLE);
        a.when(Carry, |a| {
            a.call(is_above_himem);
            a.jp_if(NotZero, Fault::ImproperArgument);
            a.ld(L, A);
            a.ld(H, 0);
            a.call(table_size);
            a.call(negate);
            a.ex(DE, HL);
            a.call(move_himem);
            a.ld(DE, NONE);
            a.call(TXT_SET_M_TABLE);
        });
    });
    a.dec(H);
    a.ret_if(Zero);
    a.inc(H);
    a.push(HL);
    a.call(table_size);
    a.ex(DE, HL);
    a.ld(HL, [crate::basic::data::memory::HIMEM]);
    a.add(HL, DE);
    a.inc(HL);
    a.ld(A, H);
    a.cp(LOWEST_GLYPHS);
    a.jp_if(Carry, Fault::MemoryFull);
    a.call(move_himem);
    a.pop(DE);
    a.jp(TXT_SET_M_TABLE);
}
