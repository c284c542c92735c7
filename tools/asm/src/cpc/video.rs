//! VSYNC, inks, the CRTC and screen addresses.

pub use cpc464_spec::gate_array::PENS;

use super::crtc;
use super::ports::{self, CRTC_SELECT, GATE_ARRAY, PPI_B};
use crate::prelude::*;

/// Where the standard screen starts.
pub const SCREEN: Addr = Addr(0xC000);
/// The bytes of the 16K page that a screen occupies.
pub const SCREEN_SIZE: u16 = 0x4000;
/// The bytes in a line of the standard screen.
pub const BYTES_PER_LINE: u16 = 80;
/// The lines of the standard screen.
pub const LINES: u16 = 200;
/// From one line to the next, within a character row of eight.
pub const LINE_STRIDE: u16 = 0x800;
/// CRTC registers 0 to 13 for the standard 50 Hz screen.
pub const STANDARD_CRTC: [u8; 14] = *cpc464_spec::crtc::STANDARD.first_chunk().unwrap();
/// The bits of an address's high byte that count lines within a character row.
pub const LINE_BITS: u8 = 0x38;

/// A colour for each pen, and one for the border.
const PALETTE_SIZE: u32 = PENS as u32 + 1;

/// The address of byte `x` of line `y` on the standard screen.
pub const fn screen_address(x: u16, y: u16) -> Addr {
    Addr(SCREEN.0 + y / 8 * BYTES_PER_LINE + y % 8 * LINE_STRIDE + x)
}

/// The CRTC's number for the word at `address`, which [`set_start`] takes.
pub const fn crtc_start(address: u16) -> u16 {
    (address & 0xC000) >> 2 | (address % LINE_STRIDE) >> 1
}

/// Waits for the next VSYNC to start. If one is under way, that is a frame later.
pub fn wait_vsync(a: &mut Asm) {
    a.clobbers(A | B);
    a.ld(B, high(PPI_B));
    for vsync in [Condition::C, Condition::Nc] {
        a.repeat_while(vsync, |a| {
            a.in_(A, [C]);
            a.rrca();
        });
    }
    a.ret();
}

/// Gives pen A, or [`ports::BORDER`], the [`ports::ink`] in E.
pub fn set_ink(a: &mut Asm) {
    a.takes(A | E).clobbers(B);
    a.ld(B, high(GATE_ARRAY));
    a.out([C], A);
    a.out([C], E);
    a.ret();
}

/// Sets the 16 pens and the border from the [`palette`] at HL.
pub fn set_palette(a: &mut Asm) {
    a.takes(HL).clobbers(A | B | HL).budget_us(290);
    a.ld(B, high(GATE_ARRAY));
    a.xor(A);
    a.repeat_until(Zero, |a| {
        a.bound(PALETTE_SIZE..=PALETTE_SIZE);
        a.out([C], A);
        // OUTI counts B down before it uses it.
        a.inc(B);
        a.outi();
        a.inc(A);
        a.cp(ports::BORDER + 1);
    });
    a.ret();
}

/// In place: the 17 bytes that [`set_palette`] reads. Pens that are not given are black.
#[track_caller]
pub fn palette(a: &mut Asm, pens: &[Colour], border: Colour) {
    if pens.len() > PENS {
        a.fail(format!("a palette has at most {PENS} pens, not {}", pens.len()));
    }
    let pens = pens.iter().copied().chain([Colour::Black; PENS]).take(PENS);
    a.bytes(pens.chain([border]).map(ports::ink).collect::<Vec<_>>());
}

/// Sets CRTC register D to E.
pub fn set_crtc(a: &mut Asm) {
    a.takes(DE).clobbers(B);
    a.ld(B, high(CRTC_SELECT));
    a.out([C], D);
    a.inc(B);
    a.out([C], E);
    a.ret();
}

/// Makes the CRTC's next frame start at HL, a [`crtc_start`].
pub fn set_start(a: &mut Asm) {
    a.takes(HL).clobbers(B | D);
    a.ld(D, crtc::START_HIGH);
    for byte in [Reg8::H, Reg8::L] {
        a.ld(B, high(CRTC_SELECT));
        a.out([C], D);
        a.inc(B);
        a.out([C], byte);
        if byte == Reg8::H {
            a.inc(D);
        }
    }
    a.ret();
}

/// Sets the CRTC to the standard screen at &C000.
pub fn standard_crtc(a: &mut Asm) {
    a.clobbers(A | B | DE | HL);
    a.ld(HL, standard_crtc_values);
    a.ld(D, 0);
    a.times(A, STANDARD_CRTC.len(), |a| {
        a.ld(E, [HL]);
        a.call(set_crtc);
        a.inc(HL);
        a.inc(D);
    });
    a.ret();
}

fn standard_crtc_values(a: &mut Asm) {
    a.bytes(STANDARD_CRTC);
}

/// Fills the standard screen with the byte in A.
pub fn fill_screen(a: &mut Asm) {
    a.takes(A).clobbers(BC | DE | HL);
    a.ld(HL, SCREEN);
    a.ld(DE, SCREEN + 1);
    a.ld([HL], A);
    a.ld(BC, SCREEN_SIZE - 1);
    a.ldir();
    a.ret();
}

/// Gives in DE the [`screen_address`] of byte E of line D.
pub fn locate(a: &mut Asm) {
    a.takes(DE).returns(DE).clobbers(A | BC | HL);
    a.ld(A, D);
    a.and(!7u8);
    a.ld(L, A);
    a.ld(H, 0);
    a.ld(C, L);
    a.ld(B, H);
    // HL is 8 × the row, and a row is 80 bytes.
    a.add(HL, HL);
    a.add(HL, HL);
    a.add(HL, BC);
    a.add(HL, HL);
    a.xor(D);
    a.add(A, A);
    a.add(A, A);
    a.add(A, A);
    a.or(high(SCREEN));
    a.ld(D, A);
    a.add(HL, DE);
    a.ex(DE, HL);
    a.ret();
}

/// In place: moves the screen address in a pair of registers down a line. It changes A.
pub fn next_line(a: &mut Asm, high_byte: impl Into<Reg8>, low_byte: impl Into<Reg8>) {
    let (high_byte, low_byte) = (high_byte.into(), low_byte.into());
    a.ld(A, high_byte);
    a.add(A, high(LINE_STRIDE));
    a.ld(high_byte, A);
    a.and(LINE_BITS);
    a.when(Zero, |a| next_row(a, high_byte, low_byte));
}

/// In place: turns the ninth line of a character row into the first of the next, within the page.
pub(super) fn next_row(a: &mut Asm, high_byte: Reg8, low_byte: Reg8) {
    a.ld(A, low_byte);
    a.add(A, BYTES_PER_LINE);
    a.ld(low_byte, A);
    a.ld(A, high_byte);
    a.adc(A, high(SCREEN_SIZE.wrapping_neg()));
    // A scrolled screen wraps within its 2K block.
    a.and(!LINE_BITS);
    a.ld(high_byte, A);
}
