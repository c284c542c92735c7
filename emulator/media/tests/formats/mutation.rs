//! No change to a good file may make a reader, or anything done with what it read, panic or hang.
//!
//! `PROPTEST_CASES` makes the search longer, and `PROPTEST_RNG_SEED` makes it another.

use cpc464_media::tape::{Baud, Block, Ticks};
use cpc464_media::{Disc, Format, Medium, Snapshot, Tape};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{cdt, dsk, program, sna, tape_files};

#[derive(Clone, Debug)]
enum Change {
    Set(u8),
    Insert(u8),
    Remove,
    Cut,
}

fn changes() -> impl Strategy<Value = Vec<(Index, Change)>> {
    let byte = || prop_oneof![any::<u8>(), 0..0x36_u8, Just(0), Just(0x80), Just(0xFF)];
    let change = prop_oneof![
        20 => byte().prop_map(Change::Set),
        2 => byte().prop_map(Change::Insert),
        2 => Just(Change::Remove),
        1 => Just(Change::Cut),
    ];
    prop::collection::vec((any::<Index>(), change), 1..12)
}

/// Applies changes to the first `reach` bytes, where the structure is, and uses the result.
fn mutate(mut bytes: Vec<u8>, reach: usize, changes: Vec<(Index, Change)>) {
    for (index, change) in changes {
        let Some(at) = (!bytes.is_empty()).then(|| index.index(reach.min(bytes.len()))) else {
            break;
        };
        match change {
            Change::Set(byte) => bytes[at] = byte,
            Change::Insert(byte) => bytes.insert(at, byte),
            Change::Remove => drop(bytes.remove(at)),
            Change::Cut => bytes.truncate(at),
        }
    }
    let Ok(medium) = Medium::read(&bytes) else { return };
    let written = medium.write();
    match medium {
        Medium::Disc(mut disc) => {
            let sectors = |disc: &Disc| -> Vec<_> {
                disc.tracks().map(|(.., track)| track.sectors.clone()).collect()
            };
            assert_eq!(sectors(&Disc::read(&written).unwrap()), sectors(&disc));
            for entry in disc.directory().map(|directory| directory.entries).unwrap_or_default() {
                assert!(!format!("{}", entry.name).contains(char::is_control));
                assert!(!entry.name.to_host().contains(['/', '\\']));
                let _ = disc.read_file(&entry);
            }
            if disc.add_file(&program("NEW", 3000)).is_ok() {
                assert_eq!(disc.file("NEW"), Ok(program("NEW", 3000)));
            }
        }
        // Listening to the longest tape that is allowed takes a second or so.
        Medium::Tape(tape) if tape.pulses().nth(100_000).is_none() => {
            assert!(Tape::read(&written).unwrap().pulses().eq(tape.pulses()));
            tape.files().for_each(drop);
            tape.samples(44_100).take(1000).for_each(drop);
        }
        Medium::Snapshot(snapshot) => {
            assert_eq!(Snapshot::read(&written).unwrap().ram, snapshot.ram)
        }
        _ => {}
    }
}

fn small_disc() -> Vec<u8> {
    let mut disc = Disc::formatted(Format::Data);
    disc.add_file(&program("A.BIN", 17_000)).unwrap();
    disc.add_file(&program("B.BIN", 100)).unwrap();
    let mut image = disc.write();
    image[0x30] = 6;
    image.truncate(256 + 6 * 0x1300);
    image
}

fn record() -> impl Strategy<Value = Block> {
    let fields = prop::collection::vec(prop_oneof![0..3_u8, any::<u8>()], 12);
    (prop_oneof![Just(0x2C), Just(0x16)], 0..2_u8, fields, 0..2_u16).prop_map(
        |(sync, name, fields, pause_ms)| {
            Block::record(sync, &[vec![b'A' + name; 16], fields].concat(), Baud::FAST, pause_ms)
        },
    )
}

fn config() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match config.rng_seed {
        RngSeed::Random => ProptestConfig { rng_seed: RngSeed::Fixed(464), ..config },
        _ => config,
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn standard_disc(changes in changes()) {
        mutate(small_disc(), 0x260, changes);
    }

    #[test]
    fn extended_disc(changes in changes()) {
        mutate(dsk::protected(), 0x140, changes);
    }

    #[test]
    fn lone_file(changes in changes()) {
        mutate(program("A.BIN", 50).write(), 178, changes);
    }

    #[test]
    fn tape_blocks(changes in changes()) {
        mutate(cdt::every_block(), usize::MAX, changes);
    }

    #[test]
    fn tape_file(changes in changes()) {
        mutate(tape_files::tape_of(&[program("A", 9)], Baud::FAST).write(), 400, changes);
    }

    /// Changes that a CRC would catch do not reach the headers, so these are made whole.
    #[test]
    fn tape_records(records in prop::collection::vec(record(), 0..6)) {
        let tape = Tape::from_iter(records);
        prop_assert!(tape.files().count() <= tape.blocks().len());
        let _ = tape.file("A");
    }

    #[test]
    fn sound(changes in changes()) {
        let tone = Block::Tone { pulse: Ticks(1000), pulses: 40 };
        mutate(Tape::from_iter([tone]).write_wav(), 60, changes);
    }

    #[test]
    fn snapshot(changes in changes()) {
        mutate(sna::compressed(), 0x140, changes);
    }
}
