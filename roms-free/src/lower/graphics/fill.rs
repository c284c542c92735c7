//! Filling an area, a column at a time. It ends at the window's edge, and at pixels in the pen's ink
//! or in the one that it fills with.

use cpc464_asm::cpc::video::LINE_BITS;

use super::{INKS, Inks, Span, UP, cursor_to_base, x_is_outside, y_is_outside};
use crate::lower::kernel::paging::ram_lam;
use crate::lower::prelude::*;
use crate::lower::screen::*;
use crate::services::GRA_FILL;

/// A point that waits to be filled from is its Y, then its X.
const SEED_SIZE: u16 = 3;

ram! {
    /// The filling ink and the pen's, encoded.
    static EDGES: u16;
    /// The seeds, which grow upwards, and the last address at which one fits.
    static FIRST_SEED: u16;
    static NEXT_SEED: u16;
    static LAST_SEED: u16;
}

pub fn gra_fill(a: &mut Asm) {
    a.implements(GRA_FILL);
    a.ld([FIRST_SEED], HL);
    a.ld([NEXT_SEED], HL);
    a.add(HL, DE);
    a.ld(DE, SEED_SIZE.wrapping_neg());
    a.add(HL, DE);
    a.ld([LAST_SEED], HL);
    a.call(scr_ink_encode);
    a.ld(L, A);
    a.ld(A, [INKS + Inks::PEN]);
    a.ld(H, A);
    a.ld([EDGES], HL);
    a.call(cursor_to_base);
    a.call(x_is_outside);
    a.call_if(NoCarry, y_is_outside);
    a.ret_if(Carry);
    a.ld(A, L);
    a.forever(|a| {
        a.call(fill_column);
        a.ld(HL, [NEXT_SEED]);
        a.ld(DE, [FIRST_SEED]);
        a.call(compare);
        a.ret_if(Zero);
        for part in [Reg8::D, Reg8::E, Reg8::A] {
            a.dec(HL);
            a.call(ram_lam);
            if part != Reg8::A {
                a.ld(part, A);
            }
        }
        a.ld([NEXT_SEED], HL);
    });
}

/// Gives Z if the pixel of mask C at HL is an edge of the area, whose inks are D and E. Changes A.
fn is_edge(a: &mut Asm) {
    a.ld(A, E);
    a.xor([HL]);
    a.and(C);
    a.when(NotZero, |a| {
        a.ld(A, D);
        a.xor([HL]);
        a.and(C);
    });
}

/// Moves HL down a line, and row B with it. Changes A.
fn step_down(a: &mut Asm) {
    a.dec(B);
    a.ld(A, H);
    a.add(A, NEXT_BLOCK);
    a.ld(H, A);
    a.and(LINE_BITS);
    a.call_if(Zero, next_row);
}

/// The address and mask of the pixel in column IY and row B, and the inks of the edges.
fn locate(a: &mut Asm) {
    a.takes(B | IY).returns(C | DE | HL).clobbers(A).ld(L, B);
    a.ld(H, 0);
    a.copy_pair(DE, IY);
    a.push(BC);
    a.call(scr_dot_position);
    a.pop(DE);
    a.ld(B, D);
    a.ld(DE, [EDGES]);
    a.ret();
}

/// Fills column DE up and down from row A, and leaves seeds in the columns beside it.
fn fill_column(a: &mut Asm) {
    a.takes(A | DE).clobbers(A | BC | DE | HL | IX | IY).ld(B, A);
    a.copy_pair(IY, DE);
    a.call(locate);
    is_edge(a);
    a.ret_if(Zero);
    a.repeat(|a, rows| {
        a.ld(A, [UP + Span::HIGH]);
        a.cp(B);
        a.jump_if(Zero, rows.done);
        a.call(scr_prev_line);
        a.inc(B);
        is_edge(a);
        a.jump_if(NotZero, rows.again);
        step_down(a);
        a.jump(rows.done);
    });
    // IXH is the top row, and IXL becomes the one below the last.
    a.ld(IXH, B);
    a.ld(A, [UP + Span::LOW]);
    a.dec(A);
    a.ld(IXL, A);
    a.repeat_until(Zero, |a| {
        a.ld(A, E);
        a.xor([HL]);
        a.and(C);
        a.xor([HL]);
        a.ld([HL], A);
        step_down(a);
        a.ld(A, B);
        a.cp(IXL);
        a.when(NotZero, is_edge);
    });
    a.ld(IXL, B);
    a.dec(IY);
    a.call(seed_column);
    a.inc(IY);
    a.inc(IY);
    a.fall_into(seed_column);
}

/// Leaves a seed at the top of each open stretch of column IY, from row IXH down to just above IXL.
fn seed_column(a: &mut Asm) {
    a.takes(IX | IY).clobbers(A | BC | DE | HL).copy_pair(DE, IY);
    a.call(x_is_outside);
    a.ret_if(Carry);
    a.ld(B, IXH);
    a.call(locate);
    let next = |a: &mut Asm| {
        step_down(a);
        a.ld(A, B);
        a.cp(IXL);
        a.ret_if(Zero);
        is_edge(a);
    };
    is_edge(a);
    a.forever(|a| {
        a.when(Zero, |a| a.repeat_while(Zero, next));
        a.call(add_seed);
        a.repeat_until(Zero, next);
    });
}

/// A seed for which there is no room is dropped, and leaves its branch unfilled.
fn add_seed(a: &mut Asm) {
    a.takes(B | IY);
    a.saving(DE | HL, |a| {
        a.ld(HL, [NEXT_SEED]);
        a.ld(DE, [LAST_SEED]);
        a.call(compare);
        a.copy_pair(DE, IY);
        a.when(Carry, |a| {
            a.ld([HL], B);
            a.inc(HL);
            a.store_pair([HL], DE);
            a.inc(HL);
            a.ld([NEXT_SEED], HL);
        });
    });
    a.ret();
}
