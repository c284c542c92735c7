//! The emulated chips, driven by small Z80 programs.

mod bus;
mod crtc;
mod gate_array;
mod interlace;
mod interrupts;
mod monitor;
mod programs;
mod roms;
mod sound_and_keys;
mod states;
