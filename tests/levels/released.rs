//! A seed gives the levels that it has always given, so players can share one.

use std::fmt::Write;

use cpc464_harness::Result;

use crate::solver::Level;
use crate::sweep;

/// The FNV-1a hash of everything in a level but the time that it took.
fn checksum(level: &Level) -> u32 {
    let json = serde_json::to_vec(&(&level.rows, &level.things, &level.rooms)).expect("plain data");
    json.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[test]
fn seeds_keep_their_levels() -> Result {
    let (mut rig, mut table) = (sweep::rig(), String::new());
    for seed in [1, 464, 1984, u16::MAX] {
        for depth in [1, 2, 3, 4, 9, 10, 20, 21, 22, u8::MAX] {
            let level = sweep::build(&mut rig, seed, depth)?;
            writeln!(table, "{:08X} {level}", checksum(&level)).expect("a string has room");
        }
    }
    insta::assert_snapshot!(table);
    Ok(())
}
