//! Sprites with transparent pixels, at any byte of any line. [`boxes`](super::boxes) has opaque
//! ones, and [`scene`](super::scene) those that erase themselves.
//!
//! They suit a screen of 80 bytes a line in any 16K page. On a scrolled screen, no line of the
//! sprite may straddle the end of its 2K block.

use super::Picture;
use super::video::{LINE_BITS, LINE_STRIDE, next_line, next_row};
use crate::prelude::*;

/// A routine that draws the sprite at HL, of `width` bytes and `height` lines, to the screen at DE.
///
/// The sprite is as [`Picture::masked_bytes`] gives it. The routine serves every sprite of its
/// size, and clobbers A, B, DE and HL.
pub fn masked(width: usize, height: usize) -> Item {
    generated(format!("masked_sprite_{width}x{height}"), move |a| {
        a.takes(DE | HL).clobbers(A | B | DE | HL);
        a.times(B, height, |a| {
            a.push(DE);
            for column in 0..width {
                if column > 0 {
                    a.inc(DE);
                }
                a.ld(A, [DE]);
                a.and([HL]);
                a.inc(HL);
                a.or([HL]);
                a.inc(HL);
                a.ld([DE], A);
            }
            a.pop(DE);
            next_line(a, D, E);
        });
        a.ret();
    })
}

/// A routine called `name` that draws `picture` to the screen at HL: the picture as code, about
/// twice as quick as [`masked`] and twice as large. It clobbers A, BC and HL.
pub fn compiled(name: &str, picture: &Picture, mode: Mode) -> Item {
    let width = picture.width_in_bytes(mode);
    let bytes = picture.masked_bytes(mode);
    generated(name, move |a| {
        a.takes(HL).clobbers(A | BC | HL);
        a.ld(BC, pair(high(LINE_STRIDE), LINE_BITS));
        let mut column = 0;
        for (y, line) in bytes.chunks(2 * width.max(1)).enumerate() {
            if y > 0 {
                a.ld(A, H);
                a.add(A, B);
                a.ld(H, A);
                a.and(C);
                a.call_if(Zero, enter_next_row);
            }
            for (x, [mask, pixels]) in nearest_first(line, column) {
                (column..x).for_each(|_| a.inc(HL));
                (x..column).for_each(|_| a.dec(HL));
                column = x;
                draw_byte(a, mask, pixels);
            }
        }
        a.ret();
    })
}

/// A line's bytes that show anything, starting from the end that is nearer to `column`.
fn nearest_first(line: &[u8], column: usize) -> Vec<(usize, [u8; 2])> {
    let pairs = line.as_chunks().0.iter().copied().enumerate();
    let mut shown: Vec<_> = pairs.filter(|&(_, [mask, _])| mask != 0xFF).collect();
    if let [(first, _), .., (last, _)] = shown[..]
        && column.abs_diff(last) < column.abs_diff(first)
    {
        shown.reverse();
    }
    shown
}

fn draw_byte(a: &mut Asm, mask: u8, pixels: u8) {
    if mask == 0 {
        return a.ld([HL], pixels);
    }
    a.ld(A, [HL]);
    if mask | pixels != 0xFF {
        a.and(mask);
    }
    if pixels != 0 {
        a.or(pixels);
    }
    a.ld([HL], A);
}

fn enter_next_row(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    next_row(a, Reg8::H, Reg8::L);
    a.ret();
}
