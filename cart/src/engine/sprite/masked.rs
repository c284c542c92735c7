//! Drawing a masked image anywhere on a scrolled screen.
//!
//! Whole compiled sprites would not fit in memory, and masking every byte is too slow for ten of
//! them. So only the *shapes* of lines are compiled, and shared: a shape's code skips its clear
//! bytes, copies its solid ones and masks the rest. An image is a list of shapes, which run as
//! threaded code, followed by the bytes that they use.
//!
//! BC walks the list and HL the bytes. DE is the screen, and IX is where a shape goes when it ends.

use cpc464_asm::cpc::Picture;
use cpc464_asm::prelude::*;

use super::FLASH;
use crate::engine::art::{pen, sprites};
use crate::engine::lines;
use crate::engine::memory::ROW_BYTES;

/// An image's width in bytes.
const WIDTH: usize = sprites::WIDTH / 2;
const THREADED: &str = "threaded code";

ram! {
    /// A line that crosses a page, and so perhaps the end of the 2K block, is drawn here instead.
    static LINE: [u8; WIDTH] where same_page();
    /// Where that line is on the screen.
    static LINE_ADDRESS: Addr;
}

patch! {
    static LEFT_EDGE: u8;
}

/// The image of `picture`, which is four bytes wide.
pub(crate) fn image(name: String, picture: &Picture) -> Item {
    let picture = picture.map(|pixel| pixel.filter(|&pen| pen != pen::FLOOR));
    let masked = picture.masked_bytes(Mode::Zero);
    generated(name, move |a| {
        a.same_page();
        for line in masked.chunks(2 * WIDTH) {
            a.dw(shape(std::array::from_fn(|byte| !line[2 * byte])));
        }
        a.dw(last_shape);
        for pair in masked.chunks(2).filter(|pair| pair[0] != u8::MAX) {
            a.db(pair[0] | pair[1]);
        }
    })
}

/// The code for a line that covers these bits. A clear pixel's bits are set in its byte, and a
/// covered one's are set on the screen first, so bytes of &FF draw the shape in white.
fn shape(covered: [u8; WIDTH]) -> Item {
    generated(format!("shape_{:08x}", u32::from_be_bytes(covered)), move |a| {
        a.unchecked(THREADED);
        let length = covered.iter().rposition(|&bits| bits != 0).map_or(0, |last| last + 1);
        for (byte, &bits) in covered[..length].iter().enumerate() {
            if byte > 0 {
                a.inc(E);
            }
            match bits {
                0 => continue,
                u8::MAX => a.ld(A, [HL]),
                _ => {
                    a.ld(A, [DE]);
                    a.or(bits);
                    a.and([HL]);
                }
            }
            a.ld([DE], A);
            a.inc(L);
        }
        a.jp([IX]);
    })
}

/// Ends every image, by returning from [`draw`].
fn last_shape(a: &mut Asm) {
    a.ret();
}

/// The bytes for any image that flashes.
fn white(a: &mut Asm) {
    a.same_page().bytes([u8::MAX; WIDTH * sprites::TALL as usize]);
}

/// In place: runs the next shape.
fn next_shape(a: &mut Asm) {
    for half in [Reg8::Iyl, Reg8::Iyh] {
        a.ld(A, [BC]);
        a.inc(C);
        a.ld(half, A);
    }
    a.jp([IY]);
}

/// Draws the image at BC at screen address DE. A is its height, and has the [`FLASH`] bit.
pub(crate) fn draw(a: &mut Asm) {
    a.takes(A | BC | DE).clobbers(A | BC | DE | HL | IX | IY).unchecked(THREADED);
    let [row, next_row, plain, split, split_done] =
        ["row", "next_row", "plain", "split", "split_done"].map(|name| a.label(name));
    a.ld(HL, white);
    a.bit(FLASH, A);
    a.jump_if(NotZero, row);
    a.inc(A);
    a.add(A, A);
    a.add(A, C);
    a.ld(L, A);
    a.ld(H, B);

    a.place(row);
    a.ld(A, E);
    a.cp(256 - (WIDTH - 1));
    a.jump_if(NoCarry, split);
    a.ld([LEFT_EDGE], A);
    a.ld(IX, plain);
    next_shape(a);

    a.place(plain);
    a.ld(E, LEFT_EDGE.operand(0));
    lines::down(a);
    a.jump_if(Carry, next_row);
    next_shape(a);

    a.place(split_done);
    a.saving(HL, |a| {
        a.ld(HL, [LINE_ADDRESS]);
        copy_line(a, |a| {
            a.ld(A, [DE]);
            a.ld([HL], A);
        });
    });
    a.ld(DE, [LINE_ADDRESS]);
    lines::down(a);
    a.jump_if(Carry, next_row);

    a.place(split);
    a.ld([LINE_ADDRESS], DE);
    a.saving(HL, |a| {
        a.ex(DE, HL);
        copy_line(a, |a| {
            a.ld(A, [HL]);
            a.ld([DE], A);
        });
    });
    a.ld(E, low(LINE));
    a.ld(IX, split_done);
    next_shape(a);

    a.place(next_row);
    a.ld(A, E);
    a.add(A, ROW_BYTES);
    a.ld(E, A);
    a.ld(A, D);
    a.adc(A, 0);
    lines::to_top(a);
    a.ld(D, A);
    a.jump(row);
}

/// In place: does `copy` for each byte of a line, with HL on the screen and DE in [`LINE`].
fn copy_line(a: &mut Asm, copy: fn(&mut Asm)) {
    a.ld(DE, LINE);
    copy(a);
    for _ in 1..WIDTH {
        a.inc(E);
        a.inc(L);
        a.call_if(Zero, next_page);
        copy(a);
    }
}

/// Moves H to the next page of its 2K block.
fn next_page(a: &mut Asm) {
    a.takes(H).returns(H).clobbers(A);
    a.ld(A, H);
    a.inc(A);
    a.xor(H);
    a.and(lines::WITHIN_BLOCK);
    a.xor(H);
    a.ld(H, A);
    a.ret();
}
