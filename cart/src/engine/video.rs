//! The border, and clearing the screen.

pub use cpc464_asm::cpc::frame::{LOWER_START, UPPER_START};
use cpc464_asm::cpc::palette;
pub use cpc464_asm::cpc::palette::{PALETTE, brighten, fade_out, set_pen, show as show_palette};
use cpc464_asm::cpc::ports::{BORDER, GATE_ARRAY, ink, send};
pub use cpc464_asm::cpc::video::crtc_start;
use cpc464_asm::cpc::video::{fill_screen, standard_crtc};
use cpc464_asm::prelude::*;

use super::memory::{PLAY_ROWS, ROW_BYTES, SCREEN, panel_at};

ram! {
    /// For how many more frames the border is red.
    pub static BORDER_FLASH: u8;
}

/// Gives the CRTC the standard screen, and blacks it out.
pub(crate) fn set_up(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(standard_crtc);
    a.ld(A, palette::DARK);
    a.call(palette::set_dimness);
    a.call(send_border);
    a.jp(palette::send);
}

/// Sends the border. It is called in the flyback.
pub(crate) fn send_border(a: &mut Asm) {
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
    a.ld(HL, crtc_start(panel_at(0, 0)));
    a.ld([LOWER_START], HL);
    a.ret();
}
