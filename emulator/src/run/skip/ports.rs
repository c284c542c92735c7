//! Which port accesses a skip may leave out or make for itself.

use cpc464_spec::gate_array::{Command, RESET_INTERRUPT};
use cpc464_spec::port::{Device, DiscPort, PpiPort};
use cpc464_spec::{Micros, Mode};

use crate::board::Board;
use crate::ppi::PsgFunction;

/// Whether an OUT does nothing but select a pen or colour it.
#[inline]
pub(super) fn only_sets_palette(port: u16, value: u8) -> bool {
    let others = Device::RomSelect.is_selected_by(port)
        || Device::Ppi.is_selected_by(port)
        || Device::Disc.is_selected_by(port);
    Device::GateArray.is_selected_by(port)
        && !others
        && matches!(Command::of(value), Command::Pen | Command::Ink)
}

impl Board {
    /// Up to when reads of `port` give the same byte and have no effect, VSYNC apart.
    pub(super) fn port_steady_until(&mut self, port: u16) -> Micros {
        if Device::Crtc.is_selected_by(port) {
            return Micros::ZERO;
        }
        let now = self.scratch.port_time;
        let reads_tape = Device::Ppi.is_selected_by(port)
            && PpiPort::of(port) == PpiPort::B
            && self.ppi.b_is_input();
        let tape = if reads_tape { self.deck.next_change(now) } else { Micros::NEVER };
        let reads_disc = Device::Disc.is_selected_by(port) && self.has_disc_interface();
        match DiscPort::of(port) {
            DiscPort::Status if reads_disc => tape.min(self.disc.next_change(now)),
            DiscPort::Data if reads_disc => Micros::ZERO,
            _ => tape,
        }
    }

    /// The settings that leave no trace once they are put back.
    pub(super) fn latches(&self) -> impl PartialEq + use<> {
        let selections = (self.psg.selected(), self.video.gate_array.pen());
        (self.memory.paging(), self.ppi, selections, self.missing_bank)
    }

    /// Whether an OUT would change nothing but [`Board::latches`].
    pub(super) fn only_sets_latches(&self, port: u16, value: u8) -> bool {
        let suits_gate_array = || match Command::of(value) {
            Command::Pen | Command::Mmr => true,
            Command::Ink => false,
            Command::Rmr => {
                Mode::from_bits(value) == self.video.gate_array.mode()
                    && value & RESET_INTERRUPT == 0
            }
        };
        let suits_ppi = || {
            let mut after = self.ppi;
            after.write(PpiPort::of(port), value);
            !after.moves_tape_from(&self.ppi) && after.psg_function() != PsgFunction::Write
        };
        !(Device::Crtc.is_selected_by(port) || Device::Disc.is_selected_by(port))
            && (!Device::GateArray.is_selected_by(port) || suits_gate_array())
            && (!Device::Ppi.is_selected_by(port) || suits_ppi())
    }
}
