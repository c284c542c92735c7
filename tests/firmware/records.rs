//! Records of what Amstrad's ROMs do, which the free ones must match.
//!
//! With `RECORD_ROMS` naming a folder that has `cpc464.rom`, `cpc6128.rom` and `amsdos.rom`, a test
//! writes its record instead of checking it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cpc464::Config;
use cpc464_harness::open;
use cpc464_harness::{Result, free_config};

/// The most differences that a failure shows.
const SHOWN: usize = 70;

/// The folder of this suite.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("firmware")
}

/// The machine whose ROMs a record is made under.
#[derive(Clone, Copy)]
pub enum Model {
    Cpc464,
    /// For BASIC 1.1.
    Cpc6128,
}

/// Gives the record of this name, which is what `observe` says of that model.
pub fn record(
    name: &str,
    model: Model,
    observe: impl Fn(&Config) -> Result<String>,
) -> Result<String> {
    let path = folder().join("records").join(name);
    if let Some(roms) = env::var_os("RECORD_ROMS").map(PathBuf::from) {
        let firmware = match model {
            Model::Cpc464 => "cpc464.rom",
            Model::Cpc6128 => "cpc6128.rom",
        };
        let mut config = free_config();
        config.firmware = Some(open::firmware(roms.join(firmware))?);
        config.expansion_roms.insert(Config::DISC_ROM, open::rom(roms.join("amsdos.rom"))?);
        fs::write(&path, observe(&config)?).unwrap();
    }
    Ok(fs::read_to_string(path).unwrap())
}

/// Holds what `observe` says of the free ROMs to its [`record`].
pub fn compare_with_amstrad(
    name: &str,
    model: Model,
    observe: impl Fn(&Config) -> Result<String>,
) -> Result {
    let (theirs, ours) = (record(name, model, &observe)?, observe(&free_config())?);
    let (theirs, ours) = (paragraphs(&theirs), paragraphs(&ours));
    let mut differences = Vec::new();
    for (theirs, ours) in theirs.iter().zip(&ours) {
        for line in 0..theirs.len().max(ours.len()) {
            let [recorded, seen] = [theirs, ours].map(|lines| *lines.get(line).unwrap_or(&""));
            if recorded != seen {
                differences.push(format!("{}\n  Amstrad: {recorded}\n  free:    {seen}", ours[0]));
            }
        }
    }
    let shown = differences[..differences.len().min(SHOWN)].join("\n");
    assert!(differences.is_empty(), "{} lines of {name} differ:\n{shown}", differences.len());
    assert_eq!(ours.len(), theirs.len(), "{name} has another number of sections");
    Ok(())
}

/// Each section begins with a line of `==` and its title.
fn paragraphs(text: &str) -> Vec<Vec<&str>> {
    text.split("== ").map(|section| section.lines().collect()).collect()
}
