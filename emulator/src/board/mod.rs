//! The circuit board: everything but the CPU, and the buses by which the CPU reaches it.

mod ports;

use cpc464_spec::gate_array::RESET_INTERRUPT;
use cpc464_spec::{Addr, Micros};
use serde::{Deserialize, Serialize};

use crate::keyboard::Keyboard;
use crate::memory::{Memory, Paging};
use crate::observe::Journal;
use crate::ppi::Ppi;
use crate::psg::Psg;
use crate::shortcuts::Patience;
use crate::video::{ScanWindow, Video};
use crate::{Config, MissingBank, disc, tape, z80};

/// What matters only while the CPU is running, and is no part of the machine's state.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    /// When the CPU must next stop for the run loop. A chip that needs it sooner brings it forward.
    pub deadline: Micros,
    /// When it next pauses: at the deadline, or sooner to look for a loop.
    pub pause: Micros,
    pub patience: Patience,
    /// When the present instruction reaches its port.
    pub port_time: Micros,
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
    pub disc: disc::Fdc,
    pub deck: tape::Deck,
    #[serde(default)]
    pub last_reset: Option<Micros>,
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
            last_reset: None,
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
        self.read_port(self.scratch.port_time, port)
    }

    fn port_out(&mut self, port: u16, value: u8) {
        self.write_port(self.scratch.port_time, port, value);
    }
}

/// The board, or something that wraps it to watch the CPU's accesses. Each is a [`z80::Bus`].
pub(crate) trait HasBoard: iz80::Machine {
    fn board(&self) -> &Board;
    fn board_mut(&mut self) -> &mut Board;
}

impl HasBoard for Board {
    #[inline(always)]
    fn board(&self) -> &Board {
        self
    }

    #[inline(always)]
    fn board_mut(&mut self) -> &mut Board {
        self
    }
}

impl<T: HasBoard> z80::Bus for T {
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
        self.board_mut().recall();
    }

    #[inline(always)]
    fn enabled_interrupts(&mut self) {
        if self.board().video.gate_array.interrupt_pending() {
            self.board_mut().recall();
        }
    }
}
