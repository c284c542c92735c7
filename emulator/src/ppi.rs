//! The 8255 parallel interface, in mode 0, the only one that the CPC's wiring allows.

use cpc464_spec::port::{FLOATING_BUS, PpiPort};
use cpc464_spec::ppi::*;
use serde::{Deserialize, Serialize};

/// What the top two bits of port C ask of the PSG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PsgFunction {
    /// Nothing.
    Idle,
    /// Drive port A with the selected register.
    Read,
    /// Take port A as the selected register's value.
    Write,
    /// Take port A as a register number.
    Select,
}

impl PsgFunction {
    /// Whether the PSG takes in whatever is on port A.
    pub(crate) fn listens(self) -> bool {
        matches!(self, Self::Write | Self::Select)
    }
}

/// The 8255: three output latches and their directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ppi {
    latches: [u8; 3],
    control: u8,
}

impl Ppi {
    /// Reset makes every port an input.
    pub(crate) const AFTER_RESET: Self = Self { latches: [0; 3], control: 0x9B };

    pub(crate) fn new(latches: [u8; 3], control: u8) -> Self {
        Self { latches, control: control | SET_DIRECTIONS }
    }

    /// The output latch of port A, the PSG's data bus.
    pub fn a(&self) -> u8 {
        self.latches[0]
    }

    /// The output latch of port B, which is normally an input.
    pub fn b(&self) -> u8 {
        self.latches[1]
    }

    /// The output latch of port C: keyboard line, tape motor and output, PSG function.
    pub fn c(&self) -> u8 {
        self.latches[2]
    }

    /// The last control word that set directions.
    pub fn control(&self) -> u8 {
        self.control
    }

    /// Whether port A is an input.
    pub fn a_is_input(&self) -> bool {
        self.control & A_INPUT != 0
    }

    pub(crate) fn b_is_input(&self) -> bool {
        self.control & B_INPUT != 0
    }

    /// What the PSG sees on its data bus.
    pub(crate) fn psg_data(&self) -> u8 {
        if self.a_is_input() { FLOATING_BUS } else { self.a() }
    }

    /// The bits of port C that are inputs.
    pub(crate) fn c_inputs(&self) -> u8 {
        let half = |input, bits| if self.control & input != 0 { bits } else { 0 };
        half(C_HIGH_INPUT, 0xF0) | half(C_LOW_INPUT, 0x0F)
    }

    fn c_pins(&self) -> u8 {
        self.c() & !self.c_inputs()
    }

    /// The keyboard line being scanned.
    pub fn keyboard_line(&self) -> u8 {
        self.c_pins() & KEYBOARD_LINE
    }

    /// Whether the tape motor's relay is closed.
    pub fn tape_motor(&self) -> bool {
        self.c_pins() & TAPE_MOTOR != 0
    }

    /// The level sent to the tape.
    pub fn tape_output(&self) -> bool {
        self.c_pins() & TAPE_OUT != 0
    }

    /// Whether the tape's motor or output is set otherwise than in `before`.
    pub(crate) fn moves_tape_from(&self, before: &Self) -> bool {
        (self.tape_motor(), self.tape_output()) != (before.tape_motor(), before.tape_output())
    }

    /// What the PSG is being asked to do.
    pub fn psg_function(&self) -> PsgFunction {
        match self.c_pins() & PSG_SELECT {
            PSG_IDLE => PsgFunction::Idle,
            PSG_READ => PsgFunction::Read,
            PSG_WRITE => PsgFunction::Write,
            _ => PsgFunction::Select,
        }
    }

    pub(crate) fn write(&mut self, port: PpiPort, value: u8) {
        match port {
            PpiPort::A | PpiPort::B | PpiPort::C => self.latches[port as usize] = value,
            PpiPort::Control if value & SET_DIRECTIONS != 0 => *self = Self::new([0; 3], value),
            PpiPort::Control => {
                let bit = value >> 1 & 7;
                self.latches[PpiPort::C as usize] = self.c() & !(1 << bit) | (value & 1) << bit;
            }
        }
    }
}
