//! Opaque rectangles at any byte of any line: plain sprites, solid boxes, and copies of the screen.
//!
//! They work on bytes, so in every mode, on a screen of 80 bytes a line in any 16K page. On a
//! scrolled screen, no line may straddle the end of its 2K block. A routine that is made for one
//! size is the quicker, and has a time that suits a budget.

use super::lines;
use super::video::{BYTES_PER_LINE, LINE_BITS, LINE_STRIDE, LINES, next_row};
use crate::prelude::*;

/// A routine that draws the sprite at HL, of `width` bytes and `height` lines, to the screen at DE.
///
/// The sprite is as [`Picture::bytes`](super::Picture::bytes) gives it. The routine clobbers A, BC,
/// DE and HL.
pub fn sprite(width: usize, height: usize) -> Item {
    copier("sprite", width, height, Screen::De)
}

/// A routine that copies `width` bytes of `height` lines from the screen at HL to DE, as a
/// [`sprite`] that can restore them. It clobbers A, BC, DE and HL.
pub fn grab(width: usize, height: usize) -> Item {
    copier("grab", width, height, Screen::Hl)
}

/// A routine that fills `width` bytes of `height` lines at HL with the byte in C. It clobbers A, B,
/// DE and HL.
pub fn solid(width: usize, height: usize) -> Item {
    generated(format!("solid_{width}x{height}"), move |a| {
        a.takes(C | HL).clobbers(A | B | DE | HL);
        let Some((width, height)) = checked(a, width, height) else { return a.ret() };
        a.ld(DE, LINE_STRIDE - (width - 1));
        a.times(B, height, |a| {
            a.ld([HL], C);
            for _ in 1..width {
                a.inc(HL);
                a.ld([HL], C);
            }
            a.add(HL, DE);
            a.ld(A, H);
            Screen::Hl.end_line(a, height + 1);
        });
        a.ret();
    })
}

/// Draws the sprite at HL, of C bytes and B lines, to the screen at DE. Neither may be 0.
pub fn draw(a: &mut Asm) {
    a.takes(BC | DE | HL).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(IYH, B);
    a.ld(IYL, C);
    a.xor(A);
    a.sub(C);
    a.add(A, A);
    any_size(a, Reg8::Iyh, Asm::ldi, |a| {
        Screen::De.step_back(a, |a| a.sub(IYL));
        Screen::De.end_line(a, LINES);
    });
}

/// Fills C bytes of B lines at HL with the byte in A. Neither may be 0.
pub fn fill(a: &mut Asm) {
    a.takes(A | BC | HL).clobbers(A | BC | DE | HL | IX);
    a.ld(D, A);
    a.xor(A);
    a.sub(C);
    a.ld(E, A);
    a.add(A, A);
    a.ld(C, D);
    a.ld(D, high(LINE_STRIDE) - 1);
    let store = |a: &mut Asm| {
        a.ld([HL], C);
        a.inc(HL);
    };
    any_size(a, Reg8::B, store, |a| {
        a.add(HL, DE);
        a.ld(A, H);
        Screen::Hl.end_line(a, LINES);
    });
}

/// In place: does as many `lines` as that register says, each by a run of `byte` and then `down`.
/// `byte` makes two bytes of code, and A is minus the bytes of it that a line needs.
fn any_size(a: &mut Asm, lines: Reg8, byte: fn(&mut Asm), down: fn(&mut Asm)) {
    let [first, last, end, line] = ["first", "last", "end", "line"].map(|name| a.label(name));
    a.same_page();
    a.ld(IXH, high(end));
    a.add(A, low(end));
    a.ld(IXL, A);
    a.jp(line);
    a.place(first);
    (1..BYTES_PER_LINE).for_each(|_| byte(a));
    a.place(last);
    byte(a);
    a.place(end);
    a.dec(lines);
    a.ret_if(Zero);
    down(a);
    a.place(line);
    a.bound(1..=LINES.into());
    // The build need only know the longest way and the shortest.
    a.jp_among(IX, &[first, last]);
}

fn copier(name: &str, width: usize, height: usize, screen: Screen) -> Item {
    generated(format!("{name}_{width}x{height}"), move |a| {
        a.takes(DE | HL).clobbers(A | BC | DE | HL);
        let Some((width, height)) = checked(a, width, height) else { return a.ret() };
        a.ld(BC, width * height);
        a.forever(|a| {
            a.bound(height.into()..=height.into());
            (0..width).for_each(|_| a.ldi());
            a.ret_if(ParityOdd);
            screen.step_back(a, |a| a.sub(width));
            screen.end_line(a, height);
        });
    })
}

fn checked(a: &mut Asm, width: usize, height: usize) -> Option<(u16, u16)> {
    let fits = (1..=BYTES_PER_LINE.into()).contains(&width) && (1..=LINES.into()).contains(&height);
    if !fits {
        a.fail(format!(
            "a box is 1 to {BYTES_PER_LINE} bytes by 1 to {LINES} lines, not {width}×{height}"
        ));
    }
    fits.then_some((width as u16, height as u16))
}

/// The pair that points at the screen.
#[derive(Clone, Copy, Debug)]
enum Screen {
    De,
    Hl,
}

impl Screen {
    fn halves(self) -> (Reg8, Reg8) {
        match self {
            Self::De => (Reg8::D, Reg8::E),
            Self::Hl => (Reg8::H, Reg8::L),
        }
    }

    /// In place: moves back by what `subtract` takes from A, and down a line within the character
    /// row. A becomes the high byte.
    fn step_back(self, a: &mut Asm, subtract: impl FnOnce(&mut Asm)) {
        let (high_byte, low_byte) = self.halves();
        a.ld(A, low_byte);
        subtract(a);
        a.ld(low_byte, A);
        a.ld(A, high_byte);
        a.sbc(A, high(LINE_STRIDE.wrapping_neg()));
        a.ld(high_byte, A);
    }

    /// In place: given the high byte in A, enters the next character row if it is time. A routine
    /// reaches so many `lines` in all.
    fn end_line(self, a: &mut Asm, lines: u16) {
        let enter = generated(format!("enter_row_{self:?}").to_lowercase(), move |a| {
            let (high_byte, low_byte) = self.halves();
            let pair = Regs::from(high_byte) | low_byte;
            a.takes(pair).returns(pair).clobbers(A);
            next_row(a, high_byte, low_byte);
            a.ret();
        });
        a.and(LINE_BITS);
        a.call_seldom(Zero, enter, (lines - 1).div_ceil(lines::COUNT as u16).into());
    }
}
