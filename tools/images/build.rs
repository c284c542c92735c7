//! Assembles the firmware and the game, and leaves their files for the library to include.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

type Result = std::result::Result<(), Box<dyn Error>>;

fn main() -> Result {
    // Cargo runs this again by itself when the game or the firmware changes.
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "antidote")]
    game()?;
    firmware()
}

fn write(name: &str, bytes: impl AsRef<[u8]>) -> Result {
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), bytes)?)
}

fn firmware() -> Result {
    let roms = cpc464_roms_free::build()?;
    // Besides its entrances, the firmware is entered wherever one of its calls returns to.
    let lines = roms.lower.lines().iter().chain(roms.upper.lines());
    let calls = lines.filter(|line| line.is_code && line.text.starts_with("call"));
    let mut entrances = [0; 0x2000];
    for address in roms.entrances().chain(calls.map(|call| call.address + 3)) {
        entrances[address.index() / 8] |= 1 << (address.index() % 8);
    }
    write("entrances.bin", entrances)?;
    write("firmware.rom", roms.firmware())?;
    write("disc.rom", roms.disc_rom())?;
    write("firmware.sym", roms.lower.symbol_file())
}

#[cfg(feature = "antidote")]
fn game() -> Result {
    let game = antidote::link()?;
    write("antidote.bin", game.image().bytes)?;
    write("antidote.asm", game.source())?;
    write("antidote.lst", game.listing())?;
    write("antidote.map", game.map())?;
    write("antidote.sym", game.symbol_file())?;
    write("antidote.sna", cpc464_media::Snapshot::running(&game.binary("ANTIDOTE"))?.write())?;
    let release = antidote::release(&game)?;
    write("antidote.dsk", release.disc()?.write())?;
    write("antidote.cdt", release.tape()?.write())?;
    write("antidote-slow.cdt", release.slow_tape()?.write())
}
