//! Records of what Amstrad's ROMs do, which the free ones must match.
//!
//! With `RECORD_FIRMWARE` and `RECORD_DISC_ROM` naming those ROMs, a test writes its record
//! instead of checking it.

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

/// Runs `observe` on a machine, and holds what it says to the record of this name.
pub fn compare_with_amstrad(name: &str, observe: impl Fn(&Config) -> Result<String>) -> Result {
    let path = folder().join("records").join(name);
    if let (Ok(firmware), Ok(disc_rom)) = (env::var("RECORD_FIRMWARE"), env::var("RECORD_DISC_ROM"))
    {
        let mut config = free_config();
        config.firmware = Some(open::firmware(firmware)?);
        config.expansion_roms.insert(Config::DISC_ROM, open::rom(disc_rom)?);
        fs::write(path, observe(&config)?).unwrap();
        return Ok(());
    }
    let (theirs, ours) = (fs::read_to_string(path).unwrap(), observe(&free_config())?);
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
