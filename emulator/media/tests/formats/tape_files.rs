//! The firmware's files on tape.

use cpc464_media::tape::{Baud, Block, Ticks, crc};
use cpc464_media::{File, Tape};

use crate::samples::{program, tape_of};

#[test]
fn the_crc_is_that_of_an_original_tape() {
    let mut segment = [0; 256];
    assert_eq!(crc(&segment), 0xBE17);
    segment[..5].copy_from_slice(b"COVER");
    segment[16..26].copy_from_slice(&[1, 0, 0, 0, 8, 0x70, 1, 0xFF, 0x56, 0x14]);
    assert_eq!(crc(&segment), 0xE155);
}

#[test]
fn a_block_s_header_gives_its_own_address_and_length() {
    let tape = tape_of(&[program("game", 2049)], Baud::SLOW);
    let [Block::Pause(3000), _, _, Block::Turbo { bits, pause_ms: 15, .. }, _] = tape.blocks()
    else {
        panic!("{:?}", tape.blocks());
    };
    assert_eq!((bits.zero, bits.one, bits.data.len()), (Ticks(1167), Ticks(2334), 1 + 258 + 4));
    assert_eq!(bits.data[..6], *b"\x2CGAME\0");
    assert_eq!(bits.data[17..29], [2, 0xFF, 2, 1, 0, 0x00, 0x18, 0, 0x01, 0x08, 0x03, 0x10]);
}

#[test]
fn files_are_read_back_at_any_speed() {
    let files =
        [program("EMPTY", 0), program("", 2048), File::ascii("SIXTEEN LETTERS!", [7; 5000])];
    for baud in [700, 1000, 2500, 4000] {
        let tape = tape_of(&files, Baud(baud));
        assert_eq!(tape.files().collect::<Result<Vec<_>, _>>().unwrap(), files);
        assert_eq!(tape.first_name(), Some("EMPTY".into()));
    }
}

#[test]
fn a_file_is_not_added_past_the_longest_tape_that_can_be_read() {
    let mut tape = Tape::from_iter(vec![Block::Pause(60_000); 179]);
    tape.add_file(&program("SHORT", 10), Baud::FAST).unwrap();
    let before = tape.clone();
    let error = tape.add_file(&program("LONG", 20_000), Baud::FAST).unwrap_err();
    assert_eq!(error.to_string(), "too large: the limit is 3 hours for a tape");
    assert_eq!(tape, before);
}

#[test]
fn a_damaged_or_missing_block_spoils_one_file_only() {
    let tape = tape_of(&[program("A", 5000), program("B", 10)], Baud::FAST);
    let outcome = |change: &dyn Fn(&mut Vec<Block>)| {
        let mut blocks = tape.blocks().to_vec();
        change(&mut blocks);
        let files: Vec<_> = Tape::from_iter(blocks).files().collect();
        assert_eq!(files[1..], [Ok(program("B", 10))]);
        files[0].clone().unwrap_err().to_string()
    };
    let flip = |blocks: &mut Vec<Block>| match &mut blocks[4] {
        Block::Turbo { bits, .. } => bits.data[300] ^= 1,
        _ => unreachable!(),
    };
    assert_eq!(outcome(&flip), "A cannot be read: block 2 is damaged");
    assert!(outcome(&|blocks| drop(blocks.remove(4))).ends_with("block 2 is damaged"));
    assert!(outcome(&|blocks| drop(blocks.drain(1..3))).ends_with("first block is missing"));
    assert!(outcome(&|blocks| drop(blocks.drain(3..5))).ends_with("block 2 is missing"));
    assert!(outcome(&|blocks| drop(blocks.drain(5..7))).ends_with("block 3 is missing"));
}

#[test]
fn a_block_may_be_over_2k_and_come_with_no_pause() {
    let file = program("BIG", 30_000);
    let mut header = *b"BIG\0litter\0\0\0\0\0\0\x01\xFF\x02\0\0\0\x10\xFF\0\0\x03\x10";
    header[19..21].copy_from_slice(&30_000_u16.to_le_bytes());
    let records = [(0x2C, &header[..]), (0x16, &file.data)];
    let tape: Tape = records.iter().map(|r| Block::record(r.0, r.1, Baud::FAST, 0)).collect();
    assert_eq!(tape.file("big"), Ok(file));
}

#[test]
fn recorded_pulses_become_a_record_only_if_that_loses_nothing() {
    let record = Block::record(0x16, &[0x5A; 300], Baud::SLOW, 0);
    let tape = Tape::from_iter([record.clone()]);
    let pulses: Vec<Ticks> = tape.pulses().map(|pulse| Ticks(pulse.ticks as u16)).collect();
    assert_eq!(Block::recorded(&pulses), record);
    let noise = [Ticks(300), Ticks(3000)].repeat(200);
    for odd in [[&noise, &pulses[..]].concat(), [&pulses, &noise[..]].concat(), noise] {
        assert_eq!(Block::recorded(&odd), Block::Pulses(odd));
    }
}
