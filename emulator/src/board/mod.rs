//! The circuit board: everything but the CPU, and the buses by which the CPU reaches it.

mod ports;

use cpc464_spec::gate_array::RESET_INTERRUPT;
use cpc464_spec::{Addr, Micros};
use serde::{Deserialize, Serialize};

use crate::keyboard::Keyboard;
use crate::memory::{Memory, Paging};
use crate::ppi::Ppi;
use crate::psg::Psg;
use crate::run::observe::Journal;
use crate::run::skip::Backoff;
use crate::run::trace::Tracer;
use crate::video::{ScanWindow, Video};
use crate::{Config, MissingBank, disc, tape, z80};

/// What matters only while the CPU is running, and is no part of the machine's state.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    /// When the CPU must next stop for the run loop. A chip that needs it sooner brings it forward.
    pub deadline: Micros,
    /// When it next pauses: at the deadline, or sooner to look for a loop.
    pub pause: Micros,
    pub backoff: Backoff,
    /// When the present instruction reaches its port.
    pub port_time: Micros,
    /// How many microseconds before its end it makes its next write to memory.
    pub write_lead: u8,
    /// The [`Memory::rom_index`] of the last instruction.
    pub rom_index: u16,
    pub rom_watcher_stopped: bool,
    pub window: ScanWindow,
    pub journal: Journal,
    pub tracer: Tracer,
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
    pub disc: disc::Fdc,
    pub deck: tape::Deck,
    #[serde(default)]
    pub missing_bank: Option<MissingBank>,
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
            disc: disc::Fdc::default(),
            deck: tape::Deck::default(),
            missing_bank: None,
            scratch: Scratch::default(),
        }
    }

    /// RESET leaves RAM, the inks and the CRTC's registers as they are.
    pub fn reset(&mut self) {
        self.memory.page(Paging::AFTER_RESET);
        self.missing_bank = None;
        self.write_rmr(self.now, RESET_INTERRUPT);
        self.ppi = Ppi::AFTER_RESET;
        self.drive_tape(self.now);
        self.psg.restore(self.now, 0, [0; 16]);
        self.disc.reset(self.now);
    }

    #[inline]
    pub fn catch_up(&mut self, time: Micros) {
        self.video.run_to(time, self.memory.ram());
    }

    /// When the present instruction makes its next write to memory.
    #[inline(always)]
    pub fn write_time(&self) -> Micros {
        Micros(self.now.0.wrapping_sub(self.scratch.write_lead.into()))
    }

    /// Writes RAM. The video shows the new byte if it fetches it at `time` or later.
    #[inline(always)]
    pub fn write_at(&mut self, time: Micros, address: u16, value: u8) {
        let target = self.memory.target(address);
        if self.scratch.window.may_show(time.0, target) {
            self.write_behind_beam(time, target, value);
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
    pub fn end_slice(&mut self) {
        (self.scratch.deadline, self.scratch.pause) = (Micros::ZERO, Micros::ZERO);
    }
}

/// The board, or something that wraps it to see the CPU's accesses. Each is a [`z80::Bus`].
pub(crate) trait Tap {
    fn board(&self) -> &Board;
    fn board_mut(&mut self) -> &mut Board;
    fn before_read(&mut self, _address: u16) {}
    fn before_write(&mut self, _address: u16, _value: u8) {}
    fn before_input(&mut self, _port: u16) {}
    fn before_output(&mut self, _port: u16, _value: u8) {}
    fn after_input(&mut self, _port: u16, _value: u8) {}
    fn after_output(&mut self, _port: u16, _value: u8) {}
}

impl Tap for Board {
    #[inline(always)]
    fn board(&self) -> &Board {
        self
    }

    #[inline(always)]
    fn board_mut(&mut self) -> &mut Board {
        self
    }
}

impl<T: Tap> z80::Bus for T {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.before_read(address);
        self.board().memory.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.before_write(address, value);
        let board = self.board_mut();
        let time = board.write_time();
        board.scratch.write_lead = board.scratch.write_lead.wrapping_sub(1);
        board.write_at(time, address, value);
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.before_input(port);
        let board = self.board_mut();
        let value = board.read_port(board.scratch.port_time, port);
        self.after_input(port, value);
        value
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.before_output(port, value);
        let board = self.board_mut();
        board.write_port(board.scratch.port_time, port, value);
        self.after_output(port, value);
    }

    #[inline(always)]
    fn expect_write(&mut self, lead: u8) {
        self.board_mut().scratch.write_lead = lead;
    }

    #[inline(always)]
    fn code(&self, address: u16) -> u8 {
        self.board().memory.read(address)
    }

    #[inline(always)]
    fn spend(&mut self, us: u8) {
        let now = &mut self.board_mut().now;
        now.0 = now.0.wrapping_add(us.into());
    }

    #[inline(always)]
    fn expect_port(&mut self, pc: u16, after: u8) {
        let board = self.board_mut();
        board.scratch.port_time = board.now + Micros(after.into());
        board.scratch.journal.pc = Addr(pc);
    }

    #[inline(always)]
    fn halted(&mut self) {
        self.board_mut().end_slice();
    }

    #[inline(always)]
    fn enabled_interrupts(&mut self) {
        if self.board().video.gate_array.interrupt_pending() {
            self.board_mut().end_slice();
        }
    }
}
