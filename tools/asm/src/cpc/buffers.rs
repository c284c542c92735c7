//! Double buffering: drawing on one screen while the other is on show.
//!
//! The screens are at &C000 and &8000, so the program's [`Region::CODE`] must reach &BFFF, as that
//! of [`machine::linker`](super::machine::linker) does. [`TURN`] must start at 0.

use super::frame::{self, TICK, Timetable, UPPER_START};
use super::video::{self, SCREEN, SCREEN_SIZE, crtc_start};
use crate::prelude::*;

const SECOND: u16 = SCREEN.0 - SCREEN_SIZE;

ram! {
    /// 0 while the screen at &C000 is on show, and otherwise &40.
    pub static TURN: u8;
    static SECOND_SCREEN: [u8; SCREEN_SIZE as usize] where region(Region::CODE), at(SECOND);
}

/// In place: turns the high byte in A, of an address on the standard screen, into that on the
/// hidden one. It changes L.
#[track_caller]
pub fn to_hidden(a: &mut Asm) {
    a.needs(SECOND_SCREEN);
    a.xor(high(SCREEN.0 ^ SECOND));
    a.ld(L, A);
    a.ld(A, [TURN]);
    a.xor(L);
}

/// Gives in DE the address of byte E of line D of the hidden screen.
pub fn locate(a: &mut Asm) {
    a.takes(DE).returns(DE).clobbers(A | BC | HL);
    a.call(video::locate);
    a.ld(A, D);
    to_hidden(a);
    a.ld(D, A);
    a.ret();
}

/// Fills the hidden screen with the byte in A.
pub fn fill(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL);
    a.ld(C, A);
    a.ld(A, high(SCREEN));
    to_hidden(a);
    a.ld(H, A);
    a.ld(L, 0);
    a.ld([HL], C);
    a.copy_pair(DE, HL);
    a.inc(E);
    a.ld(BC, SCREEN_SIZE - 1);
    a.ldir();
    a.ret();
}

/// Shows the hidden screen from the next frame on, and waits until the beam has finished with the
/// other. So it also keeps a program to the display's pace.
pub fn flip(a: &mut Asm) {
    a.clobbers(A | B | D | HL).needs(SECOND_SCREEN);
    a.ld(A, [TURN]);
    a.xor(high(SCREEN.0 ^ SECOND));
    a.ld([TURN], A);
    a.ld(HL, crtc_start(SCREEN.0));
    a.when(NotZero, |a| a.ld(H, high(crtc_start(SECOND))));
    if a.given::<Timetable>().is_none() {
        a.call(video::set_start);
        return a.jp(video::wait_vsync);
    }
    a.ld([UPPER_START], HL);
    a.repeat_until(Zero, |a| {
        a.call(frame::idle);
        a.ld(A, [TICK]);
        a.or(A);
    });
    a.ret();
}
