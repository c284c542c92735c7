//! Which port accesses a shortcut may leave out or make for itself.

use cpc464_spec::{Micros, Mode};

use crate::board::Board;
use crate::board::selects::{self, DiscPort};
use crate::ppi::{PpiPort, PsgFunction};
use crate::video::{Command, rmr};

/// Whether an OUT does nothing but select a pen or colour it.
#[inline]
pub(super) fn only_sets_palette(port: u16, value: u8) -> bool {
    let others = selects::upper_rom(port) || selects::ppi(port) || selects::disc(port);
    selects::gate_array(port)
        && !others
        && matches!(Command::of(value), Command::Pen | Command::Ink)
}

impl Board {
    /// Up to when reads of `port` give the same byte and have no effect, VSYNC apart.
    pub(super) fn port_steady_until(&mut self, port: u16) -> Micros {
        if selects::crtc(port) {
            return Micros::ZERO;
        }
        let now = self.scratch.port_time;
        let reads_tape =
            selects::ppi(port) && selects::ppi_port(port) == PpiPort::B && self.ppi.b_is_input();
        let tape = if reads_tape { self.deck.next_change(now) } else { Micros::NEVER };
        let reads_disc = selects::disc(port) && self.has_disc_interface();
        match selects::disc_port(port) {
            DiscPort::Status if reads_disc => tape.min(self.disc.next_change(now)),
            DiscPort::Data if reads_disc => Micros::ZERO,
            _ => tape,
        }
    }

    /// The settings that leave no trace once they are put back.
    pub(super) fn latches(&self) -> impl PartialEq + use<> {
        (self.memory.paging(), self.ppi, self.psg.selected(), self.video.gate_array.pen())
    }

    /// Whether an OUT would change nothing but [`Board::latches`].
    pub(super) fn only_sets_latches(&self, port: u16, value: u8) -> bool {
        let suits_gate_array = || match Command::of(value) {
            Command::Pen | Command::Ram => true,
            Command::Ink => false,
            Command::ModeAndRoms => {
                Mode::from_bits(value) == self.video.gate_array.mode()
                    && value & rmr::RESET_INTERRUPT == 0
            }
        };
        let suits_ppi = || {
            let mut after = self.ppi;
            after.write(selects::ppi_port(port), value);
            !after.moves_tape_from(&self.ppi) && after.psg_function() != PsgFunction::Write
        };
        !(selects::crtc(port) || selects::disc(port))
            && (!selects::gate_array(port) || suits_gate_array())
            && (!selects::ppi(port) || suits_ppi())
    }
}
