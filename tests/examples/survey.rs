//! Starts discs and tapes under Amstrad's ROMs and under the free ones, and compares the pictures.
//!
//! `cargo run -p cpc464-tests --example survey -- FIRMWARE DISC_ROM OUT_DIR FILE...`
//!
//! Amstrad's picture is taken half a minute after a disc starts, or ten seconds after a tape would
//! end. The free firmware loads at its own pace, so the frame of its run that is most like that
//! picture is the one compared. Both are saved, since a difference may be only the font.

use std::path::Path;

use cpc464::{Config, Frame, RamSize};
use cpc464_harness::open;
use cpc464_harness::{Micros, Result, Rig, free_config};
use cpc464_media::Medium;

const DISC_TIME: Micros = Micros::seconds(30);
const AFTER_TAPE: Micros = Micros::seconds(10);
/// How long before Amstrad's picture the search begins, and how long after it ends.
const EARLIER: Micros = Micros::seconds(28);
const LATER: Micros = Micros::seconds(4);

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [firmware, disc_rom, out, files @ ..] = &arguments[..] else {
        panic!("usage: survey FIRMWARE DISC_ROM OUT_DIR FILE...");
    };
    let free = Config { ram: RamSize::K128, ..free_config() };
    let mut amstrad = Config { firmware: Some(open::firmware(firmware)?), ..free.clone() };
    amstrad.expansion_roms.insert(Config::DISC_ROM, open::rom(disc_rom)?);
    for file in files {
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        let verdict =
            compare(file, &amstrad, &free, &Path::new(out).join(&*name).to_string_lossy());
        println!("{name}: {}", verdict.unwrap_or_else(|error| error.to_string()));
    }
    Ok(())
}

fn compare(file: &str, amstrad: &Config, free: &Config, out: &str) -> Result<String> {
    let medium = open::software(file)?.images.remove(0).medium;
    let mut amstrad = amstrad.clone();
    let time = match &medium {
        Medium::Tape(tape) => {
            amstrad.expansion_roms.clear();
            tape.length() + AFTER_TAPE
        }
        _ => DISC_TIME,
    };
    let (mut theirs, report) = Rig::start(&amstrad, &medium, None)?;
    theirs.allow_faults().run_for(time)?;
    theirs.picture().save(format!("{out}.amstrad.png"))?;
    let wanted = theirs.cpc().screenshot();

    let mut ours = Rig::boot_with(free, &medium)?;
    ours.allow_faults().run_for(Micros(time.0.saturating_sub(EARLIER.0)))?;
    let (mut fewest, mut best) = (usize::MAX, ours.clone());
    while fewest > 0 && ours.now() < time + LATER {
        ours.run_frames(1)?;
        let rows = ours.cpc_mut().frame().pixels().chunks(Frame::WIDTH);
        let differing =
            rows.zip(wanted.pixels().chunks(Frame::WIDTH)).filter(|(a, b)| a != b).count();
        if differing <= fewest {
            (fewest, best) = (differing, ours.clone());
        }
    }
    best.picture().save(format!("{out}.free.png"))?;
    Ok(match cpc464_roms_free::unsupported(ours.cpc().ram()) {
        Some(lacking) => format!("{}; lacks {lacking}", report.start),
        None => format!("{}; {fewest} rows differ at {}", report.start, best.now()),
    })
}
