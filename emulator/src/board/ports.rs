//! IN and OUT: how each chip is wired to the ports, and to the other chips.

use cpc464_spec::{Micros, Mode};

use super::Board;
use super::selects::{self, CrtcPort, DiscPort};
use crate::Config;
use crate::disc::Drive;
use crate::finding::{self, Finding};
use crate::memory::Paging;
use crate::observe::EventKind;
use crate::ppi::{PpiPort, PsgFunction};
use crate::video::{Command, rmr};

/// What a read gives when no chip drives the bus.
const FLOATING: u8 = 0xFF;
/// PPI port B's fixed inputs: no printer ready, 50 Hz, made by Amstrad.
const LINKS: u8 = 0x5E;

impl Board {
    #[inline(always)]
    pub(super) fn read_port(&mut self, now: Micros, port: u16) -> u8 {
        let mut value = FLOATING;
        if selects::crtc(port) {
            value &= self.read_crtc(now, port);
        }
        if selects::ppi(port) {
            value &= self.read_ppi(now, port);
        }
        if selects::disc(port) {
            value &= self.read_disc(now, port);
        }
        if self.scratch.journal.watches_ports() {
            self.report_port(port, value, false);
        }
        value
    }

    #[inline(always)]
    pub(super) fn write_port(&mut self, now: Micros, port: u16, value: u8) {
        if self.scratch.journal.watches_ports() {
            self.report_port(port, value, true);
        }
        if selects::gate_array(port) {
            self.write_gate_array(now, value);
        }
        if selects::ram_expansion(port) && Command::of(value) == Command::Ram {
            self.memory.page(Paging { ram_configuration: value, ..self.memory.paging() });
        }
        if selects::crtc(port) {
            self.write_crtc(now, port, value);
        }
        if selects::upper_rom(port) {
            self.memory.page(Paging { upper_rom_number: value, ..self.memory.paging() });
        }
        if selects::ppi(port) {
            self.write_ppi(now, port, value);
        }
        if selects::disc(port) {
            self.write_disc(now, port, value);
        }
    }

    #[inline(always)]
    pub fn write_gate_array(&mut self, now: Micros, value: u8) {
        match Command::of(value) {
            Command::Pen => self.video.gate_array.select_pen(value),
            Command::Ink => self.video.set_ink(now, value & 0x1F),
            Command::ModeAndRoms => self.write_rmr(now, value),
            Command::Ram => {}
        }
    }

    pub fn write_rmr(&mut self, now: Micros, value: u8) {
        let (lower_rom, upper_rom) =
            (value & rmr::LOWER_ROM_OFF == 0, value & rmr::UPPER_ROM_OFF == 0);
        self.memory.page(Paging { lower_rom, upper_rom, ..self.memory.paging() });
        let mode = Mode::from_bits(value);
        if mode != self.video.gate_array.mode() {
            self.catch_up(now);
            self.video.set_mode(mode);
        }
        if value & rmr::RESET_INTERRUPT != 0 {
            self.catch_up(now);
            self.video.reset_interrupt();
        }
    }

    /// The CRTC's direction is an address line, so even an IN can write it.
    #[inline(never)]
    fn write_crtc(&mut self, now: Micros, port: u16, value: u8) {
        match selects::crtc_port(port) {
            CrtcPort::Select => self.video.crtc.select(value),
            CrtcPort::Write if self.video.crtc.is_changed_by(value) => {
                self.catch_up(now);
                self.check(|board| finding::crtc_write(&board.video.crtc, value));
                self.video.write_crtc(value);
                self.scratch.window = self.video.scan_window();
                if self.video.crtc.selection_times_syncs() {
                    self.recall();
                }
            }
            _ => {}
        }
    }

    fn read_crtc(&mut self, now: Micros, port: u16) -> u8 {
        self.catch_up(now);
        self.write_crtc(now, port, FLOATING);
        match selects::crtc_port(port) {
            CrtcPort::Status => self.video.crtc.status().unwrap_or(FLOATING),
            CrtcPort::Read => self.video.crtc.read(),
            _ => FLOATING,
        }
    }

    #[inline(never)]
    fn write_ppi(&mut self, now: Micros, port: u16, value: u8) {
        let (port, before) = (selects::ppi_port(port), self.ppi);
        self.ppi.write(port, value);
        self.check(|board| finding::ppi_write(&before, &board.ppi, port, value));
        if self.ppi.moves_tape_from(&before) {
            self.drive_tape(now);
        }
        // The PSG follows the levels on its pins, whichever of them moved.
        let (function, data) = (self.ppi.psg_function(), self.ppi.psg_data());
        if function.listens() && (function, data) != (before.psg_function(), before.psg_data()) {
            if function == PsgFunction::Select {
                self.psg.select(data);
            } else {
                self.psg.write(now, data);
                let register = self.psg.selected();
                self.check(|_| finding::psg_write(register, data));
                self.report(EventKind::PsgWrite { register, value: data });
            }
        }
    }

    pub fn drive_tape(&mut self, now: Micros) {
        self.deck.set_motor(now, self.ppi.tape_motor());
        self.deck.set_output(now, self.ppi.tape_output());
    }

    fn read_ppi(&mut self, now: Micros, port: u16) -> u8 {
        match selects::ppi_port(port) {
            PpiPort::A if !self.ppi.a_is_input() => self.ppi.a(),
            PpiPort::A if self.ppi.psg_function() == PsgFunction::Read => {
                self.psg.read(self.keyboard.read(self.ppi.keyboard_line()))
            }
            PpiPort::B if !self.ppi.b_is_input() => self.ppi.b(),
            PpiPort::B => {
                // VSYNC cannot change before the deadline, so until then the video may lag.
                if now >= self.scratch.deadline {
                    self.catch_up(now);
                }
                self.hint_at_loop(now);
                u8::from(self.deck.level(now)) << 7 | LINKS | u8::from(self.video.crtc.in_vsync())
            }
            PpiPort::C => self.ppi.c() | self.ppi.c_inputs(),
            _ => FLOATING,
        }
    }

    #[inline(never)]
    fn write_disc(&mut self, now: Micros, port: u16, value: u8) {
        if selects::disc_port(port) == DiscPort::Motor {
            self.disc.set_motor(now, value & 1 != 0);
        } else {
            self.disc.write(now, value);
        }
    }

    /// A bare 464 has none, and some tapes refuse to run if they find one.
    pub fn has_disc_interface(&self) -> bool {
        let loaded = |drive| self.disc.disc(drive).is_some();
        loaded(Drive::A) || loaded(Drive::B) || self.memory.has_rom(Config::DISC_ROM)
    }

    fn read_disc(&mut self, now: Micros, port: u16) -> u8 {
        match selects::disc_port(port) {
            _ if !self.has_disc_interface() => FLOATING,
            DiscPort::Motor => FLOATING,
            DiscPort::Status => {
                self.hint_at_loop(now);
                self.disc.status(now)
            }
            DiscPort::Data => self.disc.read(now),
        }
    }

    /// A program that reads a status is probably waiting in a loop.
    fn hint_at_loop(&mut self, now: Micros) {
        if now >= self.scratch.patience.next_hint {
            self.scratch.pause = Micros::ZERO;
        }
    }

    fn report(&mut self, kind: EventKind) {
        if self.scratch.journal.note(self.scratch.port_time, kind) {
            self.recall();
        }
    }

    /// Reports what `check` finds, if anyone is listening.
    #[inline(always)]
    fn check(&mut self, check: impl FnOnce(&Self) -> Option<Finding>) {
        if self.scratch.journal.interests.findings
            && let Some(finding) = check(self)
        {
            self.report(EventKind::Finding(finding));
        }
    }

    #[cold]
    fn report_port(&mut self, port: u16, value: u8, write: bool) {
        self.report(if write {
            EventKind::Out { port, value }
        } else {
            EventKind::In { port, value }
        });
        self.check(|board| finding::port_access(&board.ppi, port, write));
    }
}
