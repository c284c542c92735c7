//! Drawing a masked image anywhere on a scrolled screen.

use cpc464_asm::prelude::*;

use super::FLASH;
use super::images::masks;
use crate::memory::{LINE_STRIDE, ROW_BYTES, SCREEN};
use crate::view;

const WIDTH: u8 = 4;
const NEXT_LINE: u8 = (LINE_STRIDE >> 8) as u8;
/// The bits of an address's high byte that wrap within a 2K block.
const WITHIN_BLOCK: u8 = NEXT_LINE - 1;
const FIRST_BLOCK: u8 = (SCREEN >> 8) as u8;

/// Draws the image at BC, which is A lines high, at byte E of line D of the view.
///
/// A line whose bytes lie in one page goes by the short way. One that crosses a page, and so
/// perhaps the end of the 2K block, goes by the careful way, as does all of a silhouette.
pub fn draw(a: &mut Asm) {
    a.takes(A | BC | DE).clobbers(A | BC | DE | HL | IX | IY);
    let [choose, careful, next_row] = ["choose", "careful", "next_row"].map(|name| a.label(name));
    a.add(A, A);
    a.ld(L, A);
    a.sbc(A, A);
    a.ld(IYH, A);
    a.ld(A, L);
    a.rrca();
    a.res(FLASH, A);
    a.ld(IXH, A);
    a.call(view::screen_address);
    a.ld(H, high(masks));

    a.place(choose);
    a.ld(IXL, E);
    a.ld(A, E);
    a.or(IYH);
    a.cp(0u8.wrapping_sub(WIDTH - 1));
    a.jump_if(NoCarry, careful);
    a.repeat_until(Carry, |a| {
        for byte in 1..=WIDTH {
            a.ld(A, [BC]);
            a.ld(L, A);
            merge(a, L);
            if byte < WIDTH {
                a.inc(E);
            }
        }
        a.ld(E, IXL);
        end_line(a);
    });

    a.place(next_row);
    a.ld(A, E);
    a.add(A, ROW_BYTES);
    a.ld(E, A);
    a.ld(A, D);
    a.adc(A, 0);
    a.and(WITHIN_BLOCK);
    a.or(FIRST_BLOCK);
    a.ld(D, A);
    a.jump(choose);

    a.place(careful);
    a.repeat_until(Carry, |a| {
        a.push(DE);
        for _ in 0..WIDTH {
            a.ld(A, [BC]);
            a.ld(L, A);
            a.or(IYH);
            a.ld(IYL, A);
            merge(a, IYL);
            a.inc(E);
            a.call_if(Zero, next_page);
        }
        a.pop(DE);
        end_line(a);
    });
    a.jump(next_row);
}

/// Takes the screen's pixels where the mask at HL is set, and those of `pixels` elsewhere.
fn merge(a: &mut Asm, pixels: impl Into<Reg8>) {
    let pixels = pixels.into();
    a.ld(A, [DE]);
    a.xor(pixels);
    a.and([HL]);
    a.xor(pixels);
    a.ld([DE], A);
    a.inc(C);
}

/// Returns after the last line. Otherwise moves DE down, with carry at the end of a row.
fn end_line(a: &mut Asm) {
    a.dec(IXH);
    a.ret_if(Zero);
    a.ld(A, D);
    a.add(A, NEXT_LINE);
    a.ld(D, A);
}

/// Moves D to the next page of its 2K block.
fn next_page(a: &mut Asm) {
    a.takes(D).returns(D).clobbers(A);
    a.ld(A, D);
    a.inc(A);
    a.xor(D);
    a.and(WITHIN_BLOCK);
    a.xor(D);
    a.ld(D, A);
    a.ret();
}
