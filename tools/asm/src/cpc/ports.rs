//! I/O addresses, and the command bytes that go to them.
//!
//! The chips decode the high byte, so `a.ld(B, high(PPI_B))` is enough before `in a,(c)`, and
//! [`send`] puts the value in the low byte.

pub use cpc464_spec::gate_array::{
    BORDER, LOWER_ROM_OFF, MMR, RESET_INTERRUPT, RMR, SET_INK, UPPER_ROM_OFF, ink, rmr,
};
pub use cpc464_spec::port::{
    CRTC_SELECT, CRTC_WRITE, DISC_DATA, DISC_MOTOR, DISC_STATUS, GATE_ARRAY, PPI_A, PPI_B, PPI_C,
    PPI_CONTROL, PRINTER, ROM_SELECT,
};
pub use cpc464_spec::ppi::{
    PORT_A_IN, PORT_A_OUT, PSG_IDLE, PSG_READ, PSG_SELECT, PSG_WRITE, TAPE_MOTOR, TAPE_OUT,
};

use crate::prelude::*;

/// In place: sends a constant to a port that ignores its low byte. It takes 7 µs and changes BC.
#[track_caller]
pub fn send(a: &mut Asm, port: u16, value: impl Value) {
    if port & 0xFF != 0 {
        let advice = "use `ld bc` and `out (c),a`";
        a.fail(format!(
            "port &{port:04X} needs its low byte, where `send` puts the value: {advice}"
        ));
    }
    a.ld(BC, pair(high(port), value));
    a.out([C], C);
}
