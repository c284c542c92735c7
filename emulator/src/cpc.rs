//! The machine as its users see it.

use std::fmt;

use cpc464_spec::{Addr, Key, Micros};
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::keyboard::Keyboard;
use crate::z80::Z80;
use crate::{
    Beam, Config, Crtc, Frame, GateArray, Monitor, Paging, Ppi, Psg, Registers, Run, Stop, disc,
    tape,
};

/// An Amstrad CPC 464. It has a disc interface while it has the disc ROM or a disc.
///
/// It is deterministic: the same calls give the same frames and samples, however a run is divided.
/// A clone is a saved state, and takes microseconds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Cpc {
    pub(crate) cpu: Z80,
    pub(crate) board: Board,
    monitor: Monitor,
    #[serde(skip)]
    canvas: Canvas,
}

/// The frame last painted, kept to save painting it all again. It is not state, and not cloned.
#[derive(Default)]
struct Canvas(Option<Frame>);

impl Clone for Canvas {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl PartialEq for Canvas {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Power and time.
impl Cpc {
    /// A machine just switched on.
    pub fn new(config: &Config) -> Self {
        let (cpu, board) = (Z80::after_reset(), Board::new(config));
        Self { cpu, board, monitor: config.monitor, canvas: Canvas::default() }
    }

    /// Pulls RESET. RAM and media stay, and time goes on.
    pub fn reset(&mut self) {
        self.cpu = Z80::after_reset();
        self.board.reset();
    }

    /// The time since power-on.
    pub fn now(&self) -> Micros {
        self.board.now
    }

    /// How many times the monitor's beam has flown back.
    pub fn frames(&self) -> u64 {
        self.board.video.history.flybacks.count
    }

    /// When it last did.
    pub fn last_flyback(&self) -> Micros {
        self.board.video.history.flybacks.last
    }

    /// Runs for `span`, and on to the end of an instruction.
    pub fn run_for(&mut self, span: Micros) -> Stop {
        self.run(Run::until(self.now().saturating_add(span)))
    }

    /// Runs until the beam flies back, which in a steady picture is at the start of VSYNC.
    pub fn run_frame(&mut self) -> Stop {
        self.run(Run::until(Micros::NEVER).or_frame_end())
    }

    /// Runs one instruction, one interrupt acknowledge, or one microsecond of HALT.
    pub fn step(&mut self) -> Stop {
        self.run_for(Micros(1))
    }
}

/// The CPU and memory.
impl Cpc {
    /// The CPU's registers.
    pub fn registers(&self) -> Registers {
        self.cpu.registers
    }

    /// Sets the CPU's registers. Moving PC ends a HALT.
    pub fn set_registers(&mut self, registers: Registers) {
        self.cpu.halted &= registers.pc == self.cpu.registers.pc;
        self.cpu.registers = registers;
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> Addr {
        Addr(self.cpu.registers.pc)
    }

    /// The stack pointer.
    pub fn sp(&self) -> Addr {
        Addr(self.cpu.registers.sp)
    }

    /// Whether the CPU waits for an interrupt. PC is then just past the HALT.
    pub fn halted(&self) -> bool {
        self.cpu.halted
    }

    /// Makes the CPU wait for an interrupt, or stop waiting.
    pub fn set_halted(&mut self, halted: bool) {
        self.cpu.halted = halted;
    }

    /// The byte that the CPU would read, which may be a ROM's.
    pub fn peek(&self, addr: Addr) -> u8 {
        self.board.memory.read(addr.0)
    }

    /// Writes a byte as the CPU would: to RAM, even beneath a ROM.
    pub fn poke(&mut self, addr: Addr, value: u8) {
        self.board.memory.store(self.ram_offset(addr), value);
    }

    /// Pokes bytes from `start` up, wrapping at &FFFF.
    pub fn load(&mut self, start: Addr, bytes: &[u8]) {
        for (offset, &byte) in bytes.iter().enumerate() {
            self.poke(start + offset as u16, byte);
        }
    }

    /// Where in [`Cpc::ram`] a write to `addr` lands.
    pub fn ram_offset(&self, addr: Addr) -> usize {
        self.board.memory.target(addr.0)
    }

    /// Whether a read of `addr` comes from a ROM.
    pub fn is_rom(&self, addr: Addr) -> bool {
        self.board.memory.source(addr.0) != self.ram_offset(addr)
    }

    /// The lower ROM and then BASIC: 32K.
    pub fn firmware(&self) -> &[u8] {
        self.board.memory.firmware()
    }

    /// All RAM, whatever is paged in: the base 64K, and then any expansion.
    pub fn ram(&self) -> &[u8] {
        self.board.memory.ram()
    }

    /// [`Cpc::ram`], to write.
    pub fn ram_mut(&mut self) -> &mut [u8] {
        self.board.memory.ram_mut()
    }
}

/// Keys, picture, sound and media.
impl Cpc {
    /// Presses or releases a key, or a joystick's switch.
    pub fn set_key(&mut self, key: Key, down: bool) {
        self.board.keyboard.set(key, down);
    }

    /// Whether a key is held.
    pub fn is_key_down(&self, key: Key) -> bool {
        self.board.keyboard.is_down(key)
    }

    /// Releases every key.
    pub fn release_keys(&mut self) {
        self.board.keyboard = Keyboard::default();
    }

    /// The last whole frame; black before the first.
    ///
    /// Pixels are made only here, and only where they differ from the previous call's.
    pub fn frame(&mut self) -> &Frame {
        let frame = self.board.video.paint(self.canvas.0.take(), self.monitor);
        self.canvas.0.insert(frame)
    }

    /// [`Cpc::frame`], painted afresh, for when the machine is only borrowed.
    pub fn screenshot(&self) -> Frame {
        self.board.video.paint(None, self.monitor)
    }

    /// The lines from flyback to flyback in the last whole frame: 312 in a standard one.
    pub fn frame_lines(&self) -> u16 {
        self.board.video.history.frame_lines
    }

    /// The kind of monitor.
    pub fn monitor(&self) -> Monitor {
        self.monitor
    }

    /// Changes the monitor.
    pub fn set_monitor(&mut self, monitor: Monitor) {
        self.monitor = monitor;
    }

    /// Starts making sound at so many samples a second, changes the rate with no click, or stops.
    ///
    /// A new machine makes none. Sound piles up until [`Cpc::take_samples`] is called.
    pub fn set_sample_rate(&mut self, rate: Option<u32>) {
        self.board.psg.set_sample_rate(self.board.now, rate);
    }

    /// The left and right samples made since the last call.
    pub fn take_samples(&mut self) -> Vec<[i16; 2]> {
        self.board.psg.take_samples(self.board.now)
    }

    /// The disc controller and its drives.
    pub fn disc_controller(&self) -> &disc::Controller {
        &self.board.disc
    }

    /// The disc controller, to insert and eject. Give its methods [`Cpc::now`].
    pub fn disc_controller_mut(&mut self) -> &mut disc::Controller {
        &mut self.board.disc
    }

    /// The tape deck.
    pub fn deck(&self) -> &tape::Deck {
        &self.board.deck
    }

    /// The tape deck, to insert and wind. Give its methods [`Cpc::now`].
    pub fn deck_mut(&mut self) -> &mut tape::Deck {
        &mut self.board.deck
    }
}

/// The chips, as they are now.
impl Cpc {
    /// The CRTC.
    pub fn crtc(&self) -> &Crtc {
        &self.board.video.crtc
    }

    /// The Gate Array.
    pub fn gate_array(&self) -> &GateArray {
        &self.board.video.gate_array
    }

    /// The PPI.
    pub fn ppi(&self) -> &Ppi {
        &self.board.ppi
    }

    /// The PSG.
    pub fn psg(&self) -> &Psg {
        &self.board.psg
    }

    /// Which ROMs and RAM the CPU sees.
    pub fn paging(&self) -> Paging {
        self.board.memory.paging()
    }

    /// Where the monitor's beam is.
    pub fn beam(&self) -> Beam {
        self.board.video.beam()
    }
}

impl fmt::Debug for Cpc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cpc")
            .field("now", &self.now())
            .field("cpu", &self.cpu)
            .field("paging", &self.paging())
            .field("crtc", self.crtc())
            .field("gate_array", self.gate_array())
            .finish_non_exhaustive()
    }
}
