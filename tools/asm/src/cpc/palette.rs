//! A palette that changes between frames, and fades.
//!
//! The program fills [`PALETTE`] and calls [`show`]. The colours reach the screen when [`send`] is
//! next called, which should be [in the flyback](Timetable::in_flyback); or at once, if the program
//! has no task there.

use super::frame::{self, Timetable};
use super::maths::{rotate_down, scale};
use super::ports::{GATE_ARRAY, ink};
use super::table::point_at;
use super::video::PENS;
use crate::prelude::*;

/// The dimness at which every colour is black.
pub const DARK: u8 = 3;

ram! {
    /// The firmware number of each pen's colour. [`show`] applies a change.
    pub static PALETTE: [u8; PENS];
    /// How far the palette is faded, from 0 to [`DARK`].
    pub static DIMNESS: u8;
    /// The palette as the Gate Array takes it.
    static INKS: [u8; PENS];
    static INKS_CHANGED: bool;
}

/// A table called `name`, for [`load`]. Pens that are not given are black.
pub fn colours(name: &str, pens: &[Colour]) -> Item {
    let pens = pens.to_vec();
    generated(name, move |a| {
        if pens.len() > PENS {
            a.fail(format!("a palette has at most {PENS} pens, not {}", pens.len()));
        }
        let pens = pens.iter().copied().chain([Colour::Black; PENS]).take(PENS);
        a.bytes(pens.map(Colour::firmware).collect::<Vec<_>>());
    })
}

/// In place: [`load`]s these colours. It changes A, BC, DE and HL.
#[track_caller]
pub fn set(a: &mut Asm, pens: &[Colour]) {
    let numbers: Vec<_> = pens.iter().map(|colour| colour.firmware()).collect();
    a.ld(HL, colours(&format!("colours {numbers:?}"), pens));
    a.call(load);
}

/// Fills [`PALETTE`] with the [`colours`] at HL, and shows it.
pub fn load(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.ld(DE, PALETTE);
    a.ld(BC, PENS);
    a.ldir();
    a.jp(show);
}

/// Gives pen A the colour whose firmware number is C, from the next frame on. It is much quicker
/// than [`show`].
pub fn set_pen(a: &mut Asm) {
    a.takes(A | C).clobbers(A | DE | HL);
    a.ld(E, A);
    a.ld(D, 0);
    a.ld(HL, PALETTE);
    a.add(HL, DE);
    a.ld([HL], C);
    a.ld(A, C);
    scale(a, DARK + 1);
    a.ld(HL, DIMNESS);
    a.add(A, [HL]);
    point_at(a, faded_inks);
    a.ld(A, [HL]);
    a.ld(HL, INKS);
    a.add(HL, DE);
    a.ld([HL], A);
    note_change(a);
}

/// In place: gives `pen` each of `colours` in turn, a power of two of them, for a power of two of
/// `frames` each. Do it once a frame. It changes A, C, DE and HL.
#[track_caller]
pub fn cycle(a: &mut Asm, pen: u8, colours: &[Colour], frames: u8) {
    if !colours.len().is_power_of_two() || colours.len() * usize::from(frames) > 256 {
        return a.fail("a cycle has 1, 2, 4, 8… colours, and lasts at most 256 frames");
    }
    let numbers: Vec<_> = colours.iter().map(|colour| colour.firmware()).collect();
    a.ld(A, [frame::FRAME]);
    rotate_down(a, frames);
    a.and(numbers.len() - 1);
    point_at(a, generated(format!("cycle {numbers:?}"), move |a| a.same_page().bytes(&numbers)));
    a.ld(C, [HL]);
    a.ld(A, pen);
    a.call(set_pen);
}

/// Gives the Gate Array the palette, if it has changed.
pub fn send(a: &mut Asm) {
    a.clobbers(A | B | HL);
    a.ld(HL, INKS_CHANGED);
    a.xor(A);
    a.cp([HL]);
    a.ret_if(Zero);
    a.ld([HL], A);
    a.ld(HL, INKS);
    a.ld(B, high(GATE_ARRAY));
    a.repeat_until(Zero, |a| {
        a.bound(PENS as u32..=PENS as u32);
        a.out([C], A);
        // OUTI counts B down before it uses it.
        a.inc(B);
        a.outi();
        a.inc(A);
        a.cp(PENS);
    });
    a.ret();
}

/// Shows the palette at dimness A, from 0 to [`DARK`].
pub fn set_dimness(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL);
    a.ld([DIMNESS], A);
    a.fall_into(show);
}

/// Shows [`PALETTE`] from the next frame on.
pub fn show(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(A, [DIMNESS]);
    a.add(A, low(faded_inks));
    a.ld(C, A);
    a.ld(HL, PALETTE);
    a.ld(DE, INKS);
    a.times(B, PENS, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.saving(HL, |a| {
            scale(a, DARK + 1);
            a.add(A, C);
            a.ld(L, A);
            a.ld(H, high(faded_inks));
            a.ld(A, [HL]);
        });
        a.ld([DE], A);
        a.inc(DE);
    });
    note_change(a);
}

/// In place: has the inks sent, and returns. A must not be 0.
fn note_change(a: &mut Asm) {
    a.ld([INKS_CHANGED], A);
    if !a.setting::<Timetable>().uses_flyback() {
        a.saving(BC, |a| a.call(send));
    }
    a.ret();
}

/// Each colour at four dimnesses. Blue goes last, as it does at dusk.
fn faded_inks(a: &mut Asm) {
    a.same_page();
    for colour in Colour::ALL {
        let [red, green, blue] = colour.guns();
        let dim = Colour::ALL[usize::from(9 * (green / 2) + 3 * (red / 2) + blue.min(1))];
        let dimmer = if red + green + blue > 2 { Colour::Blue } else { Colour::Black };
        a.bytes([colour, dim, dimmer, Colour::Black].map(ink));
    }
}

/// Fades to black, a step a frame, and waits until that is on show. Interrupts must be
/// [`install`](frame::install)ed.
pub fn fade_out(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.forever(|a| {
        a.ld(A, [DIMNESS]);
        a.cp(DARK);
        a.ret_if(Zero);
        a.inc(A);
        a.call(set_dimness);
        a.repeat_until(Zero, |a| {
            a.call(frame::idle);
            a.ld(A, [INKS_CHANGED]);
            a.or(A);
        });
    });
}

/// Brings a faded palette one step up. Call it each frame, so that play need not wait.
pub fn brighten(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(A, [DIMNESS]);
    a.sub(1);
    a.jp_if(NoCarry, set_dimness);
    a.ret();
}
