//! Fixtures that the test suites share.

use std::io::{Cursor, Write};

use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Tape};
use proptest::test_runner::{Config, RngSeed};

/// Bytes that look random, are the same in every run, and have no period that a sector or a block
/// could hide.
pub fn noise(length: usize) -> Vec<u8> {
    let step = |x: &u32| Some(x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(Some(1), step).map(|x| (x >> 24) as u8).take(length).collect()
}

/// A disc that holds `files`.
pub fn disc_of(format: Format, files: &[File]) -> Disc {
    let mut disc = Disc::formatted(format);
    files.iter().for_each(|file| disc.add_file(file).expect("the file fits"));
    disc
}

/// A tape that holds `files`.
pub fn tape_of(baud: Baud, files: &[File]) -> Tape {
    let mut tape = Tape::default();
    files.iter().for_each(|file| tape.add_file(file, baud).expect("the file fits"));
    tape
}

/// A zip archive of these files.
pub fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .expect("it is in memory");
        archive.write_all(bytes).expect("it is in memory");
    }
    archive.finish().expect("it is in memory").into_inner()
}

/// Settings for a property test that tries the same `cases` in every run. Inside `proptest!`,
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override them.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(464), failure_persistence: None, ..Config::default() }
}
