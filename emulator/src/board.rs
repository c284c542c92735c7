//! The circuit board: everything but the CPU, and the wiring between the chips.

use cpc464_spec::{Addr, Micros, Mode};
use serde::{Deserialize, Serialize};

use crate::disc::Drive;
use crate::finding::{self, Finding};
use crate::keyboard::Keyboard;
use crate::memory::{Memory, Paging};
use crate::observe::{EventKind, Journal};
use crate::ppi::{Ppi, PsgFunction};
use crate::psg::Psg;
use crate::shortcuts::Patience;
use crate::video::{ScanWindow, Video};
use crate::{Config, disc, tape, z80};

/// Each chip looks at one or two address lines, so a port can select several.
pub(crate) mod selects {
    pub fn gate_array(port: u16) -> bool {
        port & 0xC000 == 0x4000
    }
    pub fn ram_expansion(port: u16) -> bool {
        port & 0x8000 == 0
    }
    pub fn crtc(port: u16) -> bool {
        port & 0x4000 == 0
    }
    pub fn upper_rom(port: u16) -> bool {
        port & 0x2000 == 0
    }
    pub fn ppi(port: u16) -> bool {
        port & 0x0800 == 0
    }
    pub fn disc(port: u16) -> bool {
        port & 0x0480 == 0
    }
    /// Whether an OUT does nothing but select a pen or colour it.
    pub fn only_palette(port: u16, value: u8) -> bool {
        gate_array(port) && !(upper_rom(port) || ppi(port) || disc(port)) && value < 0x80
    }
    /// A9 and A8 choose among the CRTC's and the PPI's registers.
    pub fn register(port: u16) -> usize {
        usize::from(port >> 8 & 3)
    }
    /// A8 tells the disc controller from the motor latch, and A0 its data from its status.
    pub const DISC_CONTROLLER: u16 = 0x0100;
    pub const DISC_DATA: u16 = 0x0001;
}

/// What a read gives when no chip drives the bus.
const FLOATING: u8 = 0xFF;
/// PPI port B's fixed inputs: no printer ready, 50 Hz, made by Amstrad.
const LINKS: u8 = 0x5E;

/// Bits of the Gate Array's mode and ROM register.
pub(crate) mod rmr {
    pub const LOWER_ROM_OFF: u8 = 0x04;
    pub const UPPER_ROM_OFF: u8 = 0x08;
    pub const RESET_INTERRUPT: u8 = 0x10;
}

/// What matters only while the CPU is running, and is no part of the machine's state.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    /// When the CPU must next stop for the run loop. A chip that needs it sooner brings it forward.
    pub deadline: Micros,
    /// When it next pauses: at the deadline, or sooner to look for a loop.
    pub pause: Micros,
    pub patience: Patience,
    /// When the present instruction reaches its port.
    port_time: Micros,
    pub window: ScanWindow,
    pub journal: Journal,
}

impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Board {
    /// The end of the instruction in progress, or of the last one.
    pub now: Micros,
    pub memory: Memory,
    pub video: Video,
    pub ppi: Ppi,
    pub psg: Psg,
    pub keyboard: Keyboard,
    pub disc: disc::Controller,
    pub deck: tape::Deck,
    #[serde(skip)]
    pub scratch: Scratch,
}

impl Board {
    pub fn new(config: &Config) -> Self {
        Self {
            now: Micros::ZERO,
            memory: Memory::new(config),
            video: Video::new(config.crtc),
            ppi: Ppi::AFTER_RESET,
            psg: Psg::default(),
            keyboard: Keyboard::default(),
            disc: disc::Controller::default(),
            deck: tape::Deck::default(),
            scratch: Scratch::default(),
        }
    }

    /// RESET leaves RAM, the inks and the CRTC's registers as they are.
    pub fn reset(&mut self) {
        self.memory.page(Paging::AFTER_RESET);
        self.write_rmr(self.now, rmr::RESET_INTERRUPT);
        self.ppi = Ppi::AFTER_RESET;
        self.drive_tape(self.now);
        self.psg.restore(self.now, 0, [0; 16]);
        self.disc.reset(self.now);
    }

    #[inline]
    pub fn catch_up(&mut self, time: Micros) {
        self.video.run_to(time, self.memory.ram());
    }

    /// Writes RAM in the last microsecond before `end`, after any fetch that it must not affect.
    #[inline(always)]
    pub fn write(&mut self, end: Micros, address: u16, value: u8) {
        let (time, target) = (end.0.wrapping_sub(1), self.memory.target(address));
        if self.scratch.window.may_show(time, target) {
            self.write_behind_beam(Micros(time), target, value);
        } else {
            self.memory.store(target, value);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_behind_beam(&mut self, time: Micros, target: usize, value: u8) {
        let (window, changes) = (&self.scratch.window, self.memory.ram()[target] != value);
        if window.has_lapsed(time.0) || changes && window.reaches(time.0, target) {
            self.catch_up(time);
            self.scratch.window = self.video.scan_window();
        }
        self.memory.store(target, value);
    }

    /// Stops the CPU after this instruction.
    fn recall(&mut self) {
        (self.scratch.deadline, self.scratch.pause) = (Micros::ZERO, Micros::ZERO);
    }

    /// A program that reads a status is probably waiting in a loop.
    fn hint_at_loop(&mut self, now: Micros) {
        if now >= self.scratch.patience.next_hint {
            self.scratch.pause = Micros::ZERO;
        }
    }

    /// Up to when reads of `port` give the same byte and have no effect, VSYNC apart.
    pub fn port_steady_until(&mut self, port: u16) -> Micros {
        const STATUS_OR_DATA: u16 = selects::DISC_CONTROLLER | selects::DISC_DATA;
        let (now, mut until) = (self.scratch.port_time, Micros::NEVER);
        if selects::crtc(port) || selects::disc(port) && port & STATUS_OR_DATA == STATUS_OR_DATA {
            return Micros::ZERO;
        }
        if selects::ppi(port) && selects::register(port) == 1 && self.ppi.b_is_input() {
            until = self.deck.next_change(now);
        }
        if selects::disc(port) && port & selects::DISC_CONTROLLER != 0 && self.has_disc_interface()
        {
            until = until.min(self.disc.next_change(now));
        }
        until
    }

    /// Whether an OUT would change nothing but [`Board::latches`].
    pub fn only_sets_latches(&self, port: u16, value: u8) -> bool {
        let suits_gate_array = || match value >> 6 {
            1 => false,
            2 => {
                Mode::from_bits(value) == self.video.gate_array.mode()
                    && value & rmr::RESET_INTERRUPT == 0
            }
            _ => true,
        };
        let suits_ppi = || {
            let mut after = self.ppi;
            after.write(selects::register(port), value);
            !after.moves_tape_from(&self.ppi) && after.psg_function() != PsgFunction::Write
        };
        !(selects::crtc(port) || selects::disc(port))
            && (!selects::gate_array(port) || suits_gate_array())
            && (!selects::ppi(port) || suits_ppi())
    }

    /// The settings that leave no trace once they are put back.
    pub fn latches(&self) -> impl PartialEq + use<> {
        (self.memory.paging(), self.ppi, self.psg.selected(), self.video.gate_array.pen())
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

    #[inline(always)]
    pub fn write_gate_array(&mut self, now: Micros, value: u8) {
        match value >> 6 {
            0 => self.video.gate_array.select_pen(value),
            1 => self.video.set_ink(now, value & 0x1F),
            2 => self.write_rmr(now, value),
            _ => {}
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
        match selects::register(port) {
            0 => self.video.crtc.select(value),
            1 if self.video.crtc.is_changed_by(value) => {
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
        match selects::register(port) {
            2 => self.video.crtc.status().unwrap_or(FLOATING),
            3 => self.video.crtc.read(),
            _ => FLOATING,
        }
    }

    #[inline(never)]
    fn write_ppi(&mut self, now: Micros, port: u16, value: u8) {
        let (register, before) = (selects::register(port), self.ppi);
        self.ppi.write(register, value);
        self.check(|board| finding::ppi_write(&before, &board.ppi, register, value));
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
        match selects::register(port) {
            0 if !self.ppi.a_is_input() => self.ppi.a(),
            0 if self.ppi.psg_function() == PsgFunction::Read => {
                self.psg.read(self.keyboard.read(self.ppi.keyboard_line()))
            }
            1 if !self.ppi.b_is_input() => self.ppi.b(),
            1 => {
                // VSYNC cannot change before the deadline, so until then the video may lag.
                if now >= self.scratch.deadline {
                    self.catch_up(now);
                }
                self.hint_at_loop(now);
                u8::from(self.deck.level(now)) << 7 | LINKS | u8::from(self.video.crtc.in_vsync())
            }
            2 => self.ppi.c() | self.ppi.c_inputs(),
            _ => FLOATING,
        }
    }

    #[inline(never)]
    fn write_disc(&mut self, now: Micros, port: u16, value: u8) {
        if port & selects::DISC_CONTROLLER == 0 {
            self.disc.set_motor(now, value & 1 != 0);
        } else {
            self.disc.write(now, value);
        }
    }

    /// A bare 464 has none, and some tapes refuse to run if they find one.
    fn has_disc_interface(&self) -> bool {
        let loaded = |drive| self.disc.disc(drive).is_some();
        loaded(Drive::A) || loaded(Drive::B) || self.memory.has_rom(Config::DISC_ROM)
    }

    fn read_disc(&mut self, now: Micros, port: u16) -> u8 {
        match (port & selects::DISC_CONTROLLER, port & selects::DISC_DATA) {
            (0, _) => FLOATING,
            _ if !self.has_disc_interface() => FLOATING,
            (_, 0) => {
                self.hint_at_loop(now);
                self.disc.status(now)
            }
            _ => self.disc.read(now),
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

impl iz80::Machine for Board {
    #[inline]
    fn peek(&mut self, address: u16) -> u8 {
        self.memory.read(address)
    }

    #[inline]
    fn poke(&mut self, address: u16, value: u8) {
        self.write(self.now, address, value);
    }

    fn port_in(&mut self, port: u16) -> u8 {
        let now = self.scratch.port_time;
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

    fn port_out(&mut self, port: u16, value: u8) {
        let now = self.scratch.port_time;
        if self.scratch.journal.watches_ports() {
            self.report_port(port, value, true);
        }
        if selects::gate_array(port) {
            self.write_gate_array(now, value);
        }
        if selects::ram_expansion(port) && value >> 6 == 3 {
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
}

impl z80::Bus for Board {
    #[inline(always)]
    fn code(&self, address: u16) -> u8 {
        self.memory.read(address)
    }

    #[inline(always)]
    fn spend(&mut self, us: u8) {
        self.now.0 = self.now.0.wrapping_add(us.into());
    }

    #[inline(always)]
    fn expect_port(&mut self, pc: u16, after: u8) {
        self.scratch.port_time = self.now + Micros(after.into());
        self.scratch.journal.pc = Addr(pc);
    }

    #[inline(always)]
    fn halted(&mut self) {
        self.recall();
    }

    #[inline(always)]
    fn enabled_interrupts(&mut self) {
        if self.video.gate_array.interrupt_pending() {
            self.recall();
        }
    }
}
