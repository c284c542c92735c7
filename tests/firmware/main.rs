//! The free firmware and its disc ROM, run in the emulator.
#![recursion_limit = "4096"]

mod basic;
mod boot;
mod entries;
mod media;
mod records;

use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, free_config};
use cpc464_media::{Disc, File, Format, Tape, tape::Baud};
use cpc464_tests::{disc_of, noise, tape_of};

/// Where [`payload`] loads, and what it leaves at [`DONE`] once it runs.
const PAYLOAD: Addr = Addr(0x0400);
const DONE: Addr = Addr(0x0100);
const RAN: u8 = 0xA5;

/// A binary of this length that marks [`DONE`] and stops.
fn payload(name: &str, length: usize) -> File {
    let [low, high] = DONE.0.to_le_bytes();
    let code = [0x3E, RAN, 0x32, low, high, 0x18, 0xFE];
    File::binary(name, PAYLOAD, PAYLOAD, [&code, &noise(length - code.len())[..]].concat())
}

/// A machine that was switched on with Shift held, and has this disc in its drive.
fn at_prompt(disc: Disc) -> Result<Rig> {
    let mut rig = Rig::new(cpc464::Cpc::new(&free_config()));
    rig.hold(Key::Shift).run_until_text("Ready")?;
    rig.release(Key::Shift).insert(cpc464_media::Medium::Disc(disc))?;
    Ok(rig)
}
