//! The loading picture. It is stored by columns, which pack a third smaller than the screen's own
//! order, in slices that fit the loader's buffer.

use super::loader::{BUFFER, BUFFER_SIZE, unpack_down};
use super::{Part, ReleaseError};
use crate::cpc::firmware::{MC_WAIT_FLYBACK, SCR_SET_BORDER, SCR_SET_INK, SCR_SET_MODE};
use crate::cpc::video::{self, BYTES_PER_LINE, LINES, SCREEN, screen_address};
use crate::cpc::{Picture, zx0};
use crate::prelude::*;

const SLICE_COLUMNS: u16 = BUFFER_SIZE as u16 / LINES;

#[derive(Clone, Debug)]
pub(super) struct Screen {
    pub part: Part,
    pub mode: Mode,
    /// The picture's width and height.
    pub size: (usize, usize),
    pub palette: Vec<Colour>,
}

impl Screen {
    /// Refuses what could not all be shown.
    pub fn check(&self) -> Result<(), ReleaseError> {
        let ((width, height), mode) = (self.size, self.mode as u8);
        let widest = usize::from(BYTES_PER_LINE) * self.mode.pixels_per_byte();
        let fault = if width > widest || height > LINES.into() {
            format!("{width}×{height}, and the screen in mode {mode} is {widest}×{LINES}")
        } else if self.palette.len() > video::PENS {
            format!("given {} colours, and there are {} pens", self.palette.len(), video::PENS)
        } else {
            return Ok(());
        };
        Err(ReleaseError::Picture(fault))
    }
}

/// The packed slices, the leftmost last, since they are read downwards.
pub(super) fn pack(picture: &Picture, mode: Mode) -> Vec<u8> {
    let screen = &picture.screen(mode);
    let column = |x| (0..LINES).map(move |y| screen[(screen_address(x, y) - SCREEN.0).index()]);
    let by_column: Vec<_> = (0..BYTES_PER_LINE).flat_map(column).collect();
    by_column.chunks(BUFFER_SIZE).rev().flat_map(|slice| zx0::pack_downwards(slice).0).collect()
}

/// In place: wipes the picture in from the left.
pub(super) fn show(a: &mut Asm, screen: &Screen) {
    a.ld(A, screen.mode as u8);
    a.call(SCR_SET_MODE);
    use_inks(a, "picture_inks", &screen.palette);
    a.ld(HL, screen.part.end() - 1);
    a.ld(C, 0);
    a.times(B, BYTES_PER_LINE / SLICE_COLUMNS, |a| {
        a.push(BC);
        a.ld(DE, BUFFER + BUFFER_SIZE - 1);
        a.call(unpack_down);
        a.pop(BC);
        a.push(HL);
        a.ld(HL, BUFFER);
        a.times(IXL, SLICE_COLUMNS, draw_column);
        a.pop(HL);
    });
}

/// In place: draws column C from the bytes at HL, and moves both on.
fn draw_column(a: &mut Asm) {
    a.ld(D, high(SCREEN));
    a.ld(E, C);
    a.push(BC);
    a.times(B, LINES, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.ld([DE], A);
        video::next_line(a, D, E);
    });
    a.pop(BC);
    a.inc(C);
}

/// In place: shows these colours, and black where none is given. `name` is that of their table.
pub(super) fn use_inks(a: &mut Asm, name: &str, palette: &[Colour]) {
    let numbers: [u8; video::PENS] =
        std::array::from_fn(|pen| palette.get(pen).map_or(0, |colour| colour.firmware()));
    a.ld(HL, generated(name, move |a| a.bytes(numbers)));
    a.call(set_inks);
}

/// Sets the 16 colours at HL through the firmware, which would otherwise put its own back, and
/// waits until they show.
fn set_inks(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    let set = |a: &mut Asm, entry| {
        a.ld(B, [HL]);
        a.ld(C, B);
        a.push(HL);
        a.call(entry);
        a.pop(HL);
    };
    set(a, SCR_SET_BORDER);
    a.xor(A);
    a.repeat_until(Zero, |a| {
        a.push(AF);
        set(a, SCR_SET_INK);
        a.pop(AF);
        a.inc(HL);
        a.inc(A);
        a.cp(video::PENS);
    });
    a.times(B, 2, |a| {
        a.call(MC_WAIT_FLYBACK);
        a.halt();
        a.halt();
    });
    a.ret();
}
