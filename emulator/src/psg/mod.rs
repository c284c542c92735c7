//! The AY-3-8912: its registers here, its generators in [`synth`], its samples in [`steps`].

mod steps;
mod synth;
#[cfg(test)]
mod tests;

use cpc464_spec::Micros;
use cpc464_spec::psg::*;
use serde::{Deserialize, Serialize};

use self::synth::Synth;

/// The AY-3-8912 sound chip, through which the keyboard is also read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Psg {
    selected: u8,
    registers: [u8; 16],
    /// Nothing that the CPU can read depends on the generators, so they run only for a listener.
    synth: Option<Box<Synth>>,
}

impl Psg {
    /// The register number last selected. From 16 up, the chip ignores reads and writes.
    pub fn selected(&self) -> u8 {
        self.selected
    }

    /// The registers, with the bits that they lack as 0.
    pub fn registers(&self) -> [u8; 16] {
        self.registers
    }

    pub(crate) fn select(&mut self, number: u8) {
        self.selected = number;
    }

    /// Reads the selected register, given the levels on the keyboard port.
    pub(crate) fn read(&self, keys: u8) -> u8 {
        let value = self.registers.get(usize::from(self.selected)).copied().unwrap_or(0xFF);
        match self.selected {
            KEYBOARD if self.registers[usize::from(MIXER)] & PORT_IS_OUTPUT == 0 => keys,
            KEYBOARD => keys & value,
            _ => value,
        }
    }

    /// Writes the selected register.
    pub(crate) fn write(&mut self, now: Micros, value: u8) {
        let register = usize::from(self.selected);
        let Some(mask) = MASKS.get(register) else { return };
        let value = value & mask;
        let restart = self.selected == ENVELOPE_SHAPE;
        if restart || value != self.registers[register] {
            self.registers[register] = value;
            if let Some(synth) = &mut self.synth {
                synth.configure(now.0, &self.registers, restart);
            }
        }
    }

    /// Sets every register at once, as a reset or a snapshot does.
    pub(crate) fn restore(&mut self, now: Micros, selected: u8, registers: [u8; 16]) {
        for (number, value) in (0..).zip(registers) {
            self.select(number);
            self.write(now, value);
        }
        self.select(selected);
    }

    pub(crate) fn set_sample_rate(&mut self, now: Micros, rate: Option<u32>) {
        match (&mut self.synth, rate) {
            (Some(synth), Some(rate)) => synth.set_rate(now.0, rate),
            (synth, _) => {
                *synth = rate.map(|rate| Box::new(Synth::new(now.0, rate, &self.registers)));
            }
        }
    }

    /// Turns sound off if a loaded state's generators could not be run.
    pub(crate) fn drop_invalid_sound(&mut self, now: Micros) {
        self.synth.take_if(|synth| !synth.is_valid(now.0));
    }

    pub(crate) fn take_samples(&mut self, now: Micros) -> Vec<[i16; 2]> {
        self.synth.as_mut().map_or_else(Vec::new, |synth| synth.take_samples(now.0))
    }
}
