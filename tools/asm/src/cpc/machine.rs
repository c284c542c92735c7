//! Taking over the whole machine, for a program that has no more use for the firmware.

use super::frame::Timetable;
use super::ports::{BORDER, GATE_ARRAY, PORT_A_OUT, PPI_CONTROL, ink, rmr, send};
use super::video::{SCREEN, fill_screen, standard_crtc};
use crate::Setting;
use crate::prelude::*;

/// The lowest address above the interrupt's vector.
const FIRST_FREE: u16 = 0x0040;

ram! {
    /// The stack that [`take_over`] sets up, which interrupts share.
    pub static STACK: [u8; 256];
}

/// The screen mode that the program's text, tiles and sprites are made for. The default is mode 0.
impl Setting for Mode {}

/// A linker for all of memory below the screen: variables from &0040, then code and data from
/// `code_start`.
pub fn linker(code_start: u16) -> Linker {
    Linker::new()
        .region(Region::RAM, FIRST_FREE..=code_start.saturating_sub(1))
        .region(Region::CODE, code_start..=SCREEN.0 - 1)
}

/// In place, at the start of a program's entry: interrupts and ROMs off, every variable 0, a stack,
/// and a blank standard screen in the program's [`Mode`] with a black border.
///
/// The build fails if the program and its interrupts could overflow [`STACK`].
#[track_caller]
pub fn take_over(a: &mut Asm) {
    let mode = *a.setting::<Mode>();
    let for_interrupts = a.setting::<Timetable>().stack;
    a.never_returns().budget_stack(STACK.size().saturating_sub(for_interrupts));
    a.di();
    send(a, GATE_ARRAY, rmr(mode));
    send(a, GATE_ARRAY, BORDER);
    send(a, GATE_ARRAY, ink(Colour::Black));
    send(a, PPI_CONTROL, PORT_A_OUT);
    clear_variables(a);
    a.ld(SP, STACK + STACK.size());
    a.call(standard_crtc);
    a.xor(A);
    a.call(fill_screen);
}

/// In place: zeroes all of [`Region::RAM`], which must hold two bytes or more, and no code. It
/// changes BC, DE and HL.
#[track_caller]
pub fn clear_variables(a: &mut Asm) {
    a.ld(HL, Region::RAM.start());
    a.ld(DE, Region::RAM.start() + 1);
    a.ld(BC, Region::RAM.size() - 1);
    a.ld([HL], 0);
    a.ldir();
}
