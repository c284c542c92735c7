//! The CRTC's addresses, the palette and its fades, and clearing the screen.

use cpc464_asm::cpc::crtc;
use cpc464_asm::cpc::ports::{BORDER, GATE_ARRAY, ink, send};
use cpc464_asm::cpc::video::{PENS, fill_screen, set_crtc, standard_crtc};
use cpc464_asm::prelude::*;

use crate::engine::maths::scale;
use crate::engine::memory::{LINE_STRIDE, PANEL, PLAY_ROWS, ROW_BYTES, SCREEN};
use crate::engine::screen;

/// The dimness at which every colour is black.
const DARK: u8 = 3;

ram! {
    /// The firmware number of each pen's colour. [`show_palette`] applies a change.
    pub static PALETTE: [u8; PENS];
    /// For how many more frames the border is red.
    pub static BORDER_FLASH: u8;
    /// The CRTC address of the upper 20 rows, from the next frame on.
    pub static UPPER_START: u16;
    /// The CRTC address of the lower five rows.
    pub static LOWER_START: u16;
    /// How far the palette is faded, from 0 to `DARK`.
    static DIMNESS: u8;
    /// The palette as the Gate Array takes it.
    static INKS: [u8; PENS];
    static INKS_CHANGED: bool;
}

/// The CRTC's number for the word at `address`.
pub const fn crtc_start(address: u16) -> u16 {
    (address & 0xC000) >> 2 | (address % LINE_STRIDE) >> 1
}

/// Gives the CRTC the standard screen, and blacks it out.
pub(crate) fn set_up(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(standard_crtc);
    a.ld(A, DARK);
    a.call(set_dimness);
    a.call(send_colours);
    a.jp(clear_full);
}

/// Makes the CRTC's next frame start at HL.
pub(crate) fn write_start(a: &mut Asm) {
    a.takes(HL).clobbers(B | DE);
    a.ld(D, crtc::START_HIGH);
    a.ld(E, H);
    a.call(set_crtc);
    a.inc(D);
    a.ld(E, L);
    a.jp(set_crtc);
}

/// Sends the border, and the palette if it has changed. It is called in the flyback.
pub(crate) fn send_colours(a: &mut Asm) {
    a.clobbers(A | BC | HL);
    send(a, GATE_ARRAY, BORDER);
    a.ld(C, ink(Colour::Black));
    a.ld(HL, BORDER_FLASH);
    a.xor(A);
    a.cp([HL]);
    a.when(NotZero, |a| {
        a.dec([HL]);
        a.ld(C, ink(Colour::BrightRed));
    });
    a.out([C], C);
    a.ld(HL, INKS_CHANGED);
    a.cp([HL]);
    a.ret_if(Zero);
    a.ld([HL], A);
    a.ld(HL, INKS);
    a.repeat_until(Zero, |a| {
        a.bound(PENS as u32..=PENS as u32);
        a.out([C], A);
        a.inc(B);
        a.outi();
        a.inc(A);
        a.cp(PENS);
    });
    a.ret();
}

fn set_dimness(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL);
    a.ld([DIMNESS], A);
    a.fall_into(show_palette);
}

/// Shows [`PALETTE`] from the next frame on.
pub(crate) fn show_palette(a: &mut Asm) {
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
    a.ld([INKS_CHANGED], A);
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

/// Fades to black, and waits until that is on show.
pub(crate) fn fade_out(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.forever(|a| {
        a.ld(A, [DIMNESS]);
        a.cp(DARK);
        a.ret_if(Zero);
        a.inc(A);
        a.call(set_dimness);
        a.repeat_until(Zero, |a| {
            a.call(screen::idle);
            a.ld(A, [INKS_CHANGED]);
            a.or(A);
        });
    });
}

/// Brings a faded palette one step up. The main loop calls it each frame, so play need not wait.
pub(crate) fn brighten(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(A, [DIMNESS]);
    a.sub(1);
    a.jp_if(NoCarry, set_dimness);
    a.ret();
}

/// Shows a blank, unscrolled 160×200 screen at &C000.
pub fn clear_full(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, crtc_start(SCREEN + PLAY_ROWS * ROW_BYTES));
    a.ld([LOWER_START], HL);
    a.jp(clear);
}

/// Shows a blank, unscrolled 160×160 screen at &C000, above the panel.
pub(crate) fn clear_above_panel(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(show_panel);
    a.fall_into(clear);
}

fn clear(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, crtc_start(SCREEN));
    a.ld([UPPER_START], HL);
    a.xor(A);
    a.jp(fill_screen);
}

/// Puts the panel in the lower five rows.
pub(crate) fn show_panel(a: &mut Asm) {
    a.clobbers(HL);
    a.ld(HL, crtc_start(PANEL));
    a.ld([LOWER_START], HL);
    a.ret();
}
