//! The libFuzzer program that `tests/fuzz/run` builds and drives.
//!
//! It fuzzes the target that `FUZZ_TARGET` names. If that names none, it makes a folder for each
//! target, with its seeds and dictionary, and prints their names.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, io, process};

use cpc464_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    Target::named(&env::var("FUZZ_TARGET").unwrap_or_default()).unwrap_or_else(|| {
        TARGETS.iter().try_for_each(prepare).expect("the current folder must be writable");
        process::exit(0)
    })
});

fn prepare(target: &Target) -> io::Result<()> {
    let folder = Path::new(target.name);
    fs::create_dir_all(folder.join("corpus"))?;
    for (number, seed) in (target.seeds)().iter().enumerate() {
        fs::write(folder.join(format!("corpus/seed-{number}")), seed)?;
    }
    let entry = |word: &[u8]| {
        let escaped: String = word.iter().map(|byte| format!("\\x{byte:02X}")).collect();
        format!("\"{escaped}\"\n")
    };
    fs::write(folder.join("dictionary"), target.words().map(entry).collect::<String>())?;
    println!("{}", target.name);
    Ok(())
}

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&TARGET); }, |input: &[u8]| TARGET.check(input));
