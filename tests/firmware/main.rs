//! The free firmware and its disc ROM, run in the emulator.
#![recursion_limit = "4096"]

mod basic;
mod boot;
mod entries;
mod lacking;
mod media;
mod mishaps;
mod pace;
mod prompt;
mod records;
mod tolerance;

use cpc464::Config;
use cpc464::disc::Drive;
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, free_config};
use cpc464_media::disc::Sector;
use cpc464_media::{Disc, File, Format, Medium, Tape, basic::from_listing, tape::Baud};
use cpc464_roms_free::FONT_AT;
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

/// A machine that is at the prompt, and has this disc in its drive.
fn at_prompt(disc: Disc) -> Result<Rig> {
    let mut rig = Rig::new(cpc464::Cpc::new(&free_config()));
    rig.run_until_text("Ready")?;
    rig.insert(Medium::Disc(disc))?;
    Ok(rig)
}

fn disc_in(rig: &Rig) -> &Disc {
    rig.cpc().disc(Drive::A).unwrap()
}

fn names(disc: &Disc) -> Vec<String> {
    disc.directory().unwrap().entries.iter().map(|entry| entry.name.to_string()).collect()
}

/// Types a command, and waits for `reply`. It prints `all done` if it succeeds.
fn command(rig: &mut Rig, text: &str, reply: &str) -> Result {
    rig.type_text(&format!("cls:{text}:print \"all\"+\" done\"\n"))?;
    await_reply(rig, reply)
}

/// Reading the screen is slow, so it is done twice a second.
fn await_reply(rig: &mut Rig, reply: &str) -> Result {
    rig.within(Micros::seconds(90))
        .run_until("the reply", |rig| Ok(rig.cpc().frames() % 25 == 0 && rig.shows(reply)))
        .map(drop)
}

fn sector(disc: &mut Disc, track: u8, record: u8) -> &mut Sector {
    let mut sectors = disc.track_mut(track, 0).unwrap().sectors.iter_mut();
    sectors.find(|sector| sector.id.record == record).unwrap()
}

/// A machine that is about to run `source`, from a text file.
fn running(config: &Config, source: &str) -> Result<Rig> {
    let listing = from_listing("TEST.BAS", format!("1 MODE 2\n{source}").as_bytes())?;
    let disc = disc_of(Format::Data, &[listing]);
    Ok(Rig::start(config, Medium::Disc(disc), Some("TEST"))?.0)
}

/// The mode 2 screen as text, with every space in its place.
fn screen(rig: &Rig) -> String {
    let (ram, font) = (rig.cpc().ram(), &rig.cpc().firmware()[FONT_AT.into()..]);
    let character = |cell: usize| {
        let glyph: Vec<_> = (0..8).map(|line| ram[0xC000 + line * 0x800 + cell]).collect();
        (' '..='~').find(|&code| font[code as usize * 8..][..8] == glyph).unwrap_or('?')
    };
    let line = |row: usize| (row * 80..).take(80).map(character).collect::<String>();
    (0..25).map(|row| format!("{}\n", line(row).trim_end())).collect()
}

/// What the screen shows once the program has ended.
fn output(rig: &mut Rig) -> Result<String> {
    for _ in 0..60 {
        rig.run_frames(50)?;
        if let Some((output, _)) = screen(rig).split_once("Ready\n") {
            return Ok(output.into());
        }
    }
    panic!("the program has not ended:\n{}", screen(rig));
}
