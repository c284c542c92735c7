//! Assembles the game and the firmware, and leaves their files for the library to include.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use cpc464_media::Snapshot;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo runs this again by itself when the game or the firmware changes.
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes);

    let game = antidote::link()?;
    write("antidote.bin", &game.image().bytes)?;
    write("antidote.asm", game.source().as_bytes())?;
    write("antidote.lst", game.listing().as_bytes())?;
    write("antidote.map", game.map().as_bytes())?;
    write("antidote.sym", game.symbol_file().as_bytes())?;
    write("antidote.sna", &Snapshot::running(&game.binary("ANTIDOTE"))?.write())?;

    let release = antidote::release(&game)?;
    write("antidote.dsk", &release.disc()?.write())?;
    write("antidote.cdt", &release.tape()?.write())?;
    write("antidote-slow.cdt", &release.slow_tape()?.write())?;

    let roms = cpc464_roms_free::build()?;
    write("firmware.rom", &roms.firmware())?;
    write("disc.rom", &roms.disc_rom())?;
    write("firmware.sym", roms.lower.symbol_file().as_bytes())?;
    Ok(())
}
