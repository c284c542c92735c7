//! The free firmware in MAME, whose disc controller, deck and keyboard are not ours.

use cpc464_harness::{Addr, Key};
use cpc464_images::{DISC_ROM, FIRMWARE};
use cpc464_media::basic::from_listing;
use cpc464_media::tape::Baud;
use cpc464_media::{File, Format};
use cpc464_tests::{disc_of, noise, tape_of};

use crate::outside::Mame;

const LOAD: Addr = Addr(0x4000);
const DONE: Addr = Addr(0x3000);

/// A binary that marks [`DONE`] and stops, followed by bytes that show where they landed.
fn binary(name: &str, length: usize) -> File {
    let code = [0x3E, 0xA5, 0x32, 0x00, 0x30, 0x18, 0xFE];
    File::binary(name, LOAD, LOAD, [&code, &noise(length)[..]].concat())
}

fn expect_running(mame: Mame, frames: u32, file: &File) {
    let captures = mame.wait_for(DONE, &[0xA5], frames).capture().run();
    assert!(captures[0].ram[LOAD.index()..].starts_with(&file.data));
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_binary_starts_from_a_system_disc() {
    let file = binary("DISC.BIN", 20_000);
    let dsk = disc_of(Format::System, std::slice::from_ref(&file)).write();
    expect_running(Mame::new(FIRMWARE).disc(DISC_ROM, &dsk), 600, &file);
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_basic_loader_waits_for_a_key_and_saves_and_loads() {
    let file = binary("CODE.BIN", 3000);
    let loader = "10 MEMORY &2FFF:LOAD\"CODE\",&6000:SAVE\"COPY\",B,&6000,3007\n\
                  20 POKE &3000,1:WHILE INKEY$<>\"k\":WEND:LOAD\"COPY\",&4000:CALL &4000\n";
    let loader = from_listing("DISC.BAS", loader.as_bytes()).unwrap();
    let dsk = disc_of(Format::Data, &[loader, file.clone()]).write();
    let mame = Mame::new(FIRMWARE).disc(DISC_ROM, &dsk).wait_for(DONE, &[1], 900).press(Key::K, 4);
    expect_running(mame, 300, &file);
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_binary_starts_from_tape() {
    let file = binary("GAME", 2100);
    let tape = tape_of(Baud::FAST, std::slice::from_ref(&file));
    expect_running(Mame::new(FIRMWARE).tape(&tape.write()), 1800, &file);
}
