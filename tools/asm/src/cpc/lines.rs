//! Moving a screen address among the eight lines of a character row.

use super::video::{BYTES_PER_LINE, LINE_STRIDE, SCREEN};
use crate::prelude::*;

/// The lines of a character row.
pub const COUNT: usize = 8;

/// The lines in Gray-code order: each differs from the one before in one bit of its address, so one
/// `set` or `res` reaches it.
pub const ORDER: [usize; COUNT] = [0, 1, 3, 2, 6, 7, 5, 4];

/// What to add to an address that has run off the foot of its row, for the top of the next.
pub const TO_NEXT_ROW: u16 = BYTES_PER_LINE.wrapping_sub(COUNT as u16 * LINE_STRIDE);

/// The bits of an address's high byte that count within a 2K block, where a scrolled screen wraps.
pub const WITHIN_BLOCK: u8 = ((LINE_STRIDE - 1) >> 8) as u8;

/// The bit of an address's high byte that is worth so many `lines`: 1, 2 or 4.
pub const fn bit(lines: usize) -> u8 {
    (lines * (LINE_STRIDE >> 8) as usize).ilog2() as u8
}

/// The [`bit`] that leads on from entry `index` of [`ORDER`], and whether it is then set. The last
/// entry leads back to the top.
pub fn step(index: usize) -> (u8, bool) {
    let (from, to) = (ORDER[index], ORDER[(index + 1) % COUNT]);
    (bit(from ^ to), to > from)
}

/// In place: moves DE down a line, with carry if that runs off the foot of its row. It changes A.
/// It suits the screen at &C000.
#[track_caller]
pub fn down(a: &mut Asm) {
    a.ld(A, D);
    a.add(A, high(LINE_STRIDE));
    a.ld(D, A);
}

/// In place: brings the high byte in A to the top line of its row, in the screen's first 2K block.
#[track_caller]
pub fn to_top(a: &mut Asm) {
    a.and(WITHIN_BLOCK);
    a.or(high(SCREEN));
}
