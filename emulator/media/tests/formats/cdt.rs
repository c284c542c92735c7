//! Each kind of CDT block, and the pulses that it plays.

use cpc464_media::Tape;
use cpc464_media::tape::{Block, Ticks};

use crate::refusal;
use crate::samples::{BLOCKS, DEFLATED_WAVE, SAMPLES, SQUARE_WAVE, SYMBOLS, TURBO, cdt};

const REMARKS: [&[u8]; 10] = [
    b"\x21\x02hi",
    b"\x22",
    b"\x30\x02hi",
    b"\x31\x05\x02hi",
    b"\x32\x05\0\x01\0\x02hi",
    b"\x33\x01abc",
    b"\x35POKEs           \x01\0\0\0x",
    b"\x2A\0\0\0\0",
    b"ZXTape!\x1A\x01\x14",
    b"\x4B\x02\0\0\0xy",
];

/// The signal, as lengths that are negative while it is low.
fn signal(blocks: &[&[u8]]) -> Vec<i64> {
    let tape = Tape::read(&cdt(blocks)).unwrap();
    let ticks: u64 = tape.pulses().map(|pulse| pulse.ticks).sum();
    assert_eq!(tape.length(), Ticks::to_micros(ticks));
    assert!(Tape::read(&tape.write()).unwrap().pulses().eq(tape.pulses()));
    tape.pulses().map(|pulse| pulse.ticks.cast_signed() * if pulse.high { 1 } else { -1 }).collect()
}

/// One pulse of this length.
const fn pulse(ticks: u8) -> [u8; 4] {
    [0x13, 1, ticks, 0]
}

#[test]
fn a_turbo_block_ends_with_a_partial_byte_and_a_pause() {
    assert_eq!(signal(&[TURBO]), [-50, 50, -50, 11, -12, 20, -20, 10, -10, 20, -20, 3500, -3500]);
}

#[test]
fn the_first_pulse_after_a_pause_begins_with_an_edge() {
    assert_eq!(signal(&[&pulse(1), &pulse(2), &[0x20, 2, 0], &pulse(3)]), [-1, 2, -7000, 3]);
}

#[test]
fn a_standard_block_has_the_spectrum_s_timing() {
    let header = signal(&[&[0x10, 0, 0, 1, 0, 0x00]]);
    assert_eq!((header.len(), &header[8062..8066]), (8063 + 2 + 16, &[-2168, 667, -735, 855][..]));
    let data = signal(&[&[0x10, 0, 0, 1, 0, 0xFF]]);
    assert_eq!((data.len(), data[3225]), (3223 + 2 + 16, 1710));
}

#[test]
fn tones_pulses_and_data_follow_on_with_no_gap() {
    let data = [0x14, 1, 0, 2, 0, 2, 0, 0, 1, 0, 0, 0x40];
    let blocks: [&[u8]; 4] = [&[0x12, 9, 0, 3, 0], &[0x20, 0, 0], &[0x13, 2, 5, 0, 6, 0], &data];
    assert_eq!(signal(&blocks), [-9, 9, -9, 5, -6, 1, -1, 2, -2]);
}

#[test]
fn recordings_and_symbols_set_their_own_levels() {
    assert_eq!(signal(&[SAMPLES]), [15, -20, 10, -5]);
    assert_eq!(signal(&[SQUARE_WAVE]), [-200, 100, -30_000]);
    assert_eq!(signal(&[DEFLATED_WAVE]), [-200, 100, -30_000]);
    assert_eq!(signal(&[SYMBOLS]), [-9, 9, -3, 11]);
    assert_eq!(signal(&[&[0x2B, 1, 0, 0, 0, 1], &pulse(8)]), [8]);
}

#[test]
fn packed_blocks_begin_and_end_with_an_edge_at_either_level() {
    let (odd, pause): (&[u8], &[u8]) = (&pulse(1), &[0x20, 2, 0]);
    assert_eq!(signal(&[odd, SYMBOLS, odd]), [-1, 9, -9, 3, -11, 1]);
    assert_eq!(signal(&[odd, odd, SYMBOLS]), [-1, 1, -9, 9, -3, 11]);
    assert_eq!(signal(&[pause, SYMBOLS]), [-7000, 9, -9, 3, -11]);
    assert_eq!(signal(&[odd, SQUARE_WAVE, odd]), [-1, 200, -100, 30_000, -1]);
}

#[test]
fn remarks_and_what_follows_the_last_block_are_silent() {
    for trailer in [&b"Dumped by someone, 1999"[..], b"\r\n", &[0x1A; 100], &[0; 100], b" "] {
        assert_eq!(signal(&[&pulse(1), &REMARKS.concat(), &pulse(2), trailer]), [-1, 2]);
    }
    let tape = Tape::read(&cdt(&[REMARKS[4]])).unwrap();
    assert_eq!(tape.blocks(), [Block::Text(b"hi".into())]);
}

#[test]
fn a_tape_with_every_kind_of_block_plays_each_in_turn() {
    let lengths = |blocks: &[&[u8]]| -> Vec<u64> {
        Tape::read(&cdt(blocks)).unwrap().blocks().iter().map(Block::ticks).collect()
    };
    assert_eq!(lengths(&BLOCKS), BLOCKS.map(|block| lengths(&[block])).concat());
}

#[test]
fn loops_jumps_and_calls_are_followed() {
    assert_eq!(signal(&[&[0x24, 3, 0], &pulse(1), &[0x25], &pulse(2)]), [-1, 1, -1, 2]);
    assert_eq!(signal(&[&[0x23, 2, 0], &pulse(1), &pulse(2)]), [-2]);
    let (call, leave, back) = ([0x26, 2, 0, 5, 0, 3, 0], [0x23, 9, 0], [0x27]);
    assert_eq!(
        signal(&[&call, &pulse(1), &leave, &pulse(2), &back, &pulse(3), &back]),
        [-3, 2, -1]
    );
}

#[test]
fn an_endless_tape_ends_and_a_vast_one_is_refused() {
    assert_eq!(signal(&[&pulse(1), &[0x23, 0xFF, 0xFF]]), [-1, 1]);
    assert_eq!(signal(&[&[0x23, 0, 0], &pulse(1)]), []);

    let looped = |block: &[u8]| refusal(&cdt(&[&[0x24, 0xFF, 0xFF], block, &[0x25]]));
    assert!(looped(&[0x12, 0, 0, 0xFF, 0xFF]).contains("pulses for a tape"));
    assert!(looped(&[0x20, 0xFF, 0xFF]).contains("3 hours"));
    assert!(looped(&[0x22; 10]).contains("blocks for a tape"));
    assert!(looped(&[&[0x32, 0xF4, 1][..], &[0; 500]].concat()).contains("2.1 MiB for a tape"));
    assert!(refusal(&cdt(&[&[0x26, 1, 0, 0, 0]])).contains("blocks for a tape"));
}

#[test]
fn a_few_bytes_may_not_unpack_to_many_megabytes() {
    let square_wave = |compression, runs: &[u8]| {
        let body = [&[0, 0, 0xFF, 0xFF, 0xFF, compression, 1, 0, 0, 0], runs].concat();
        [&[0x18], &(body.len() as u32).to_le_bytes()[..], &body].concat()
    };
    let one_long_run = square_wave(1, &[0, 0, 0, 0, 4]);
    let deflated = square_wave(2, &miniz_oxide::deflate::compress_to_vec_zlib(&[1; 5 << 20], 6));
    // An alphabet of one symbol takes no bits to choose from.
    let symbols = [0x19, 17, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x30, 0, 1, 1, 0, 9, 0];
    let looped = [&[0x24, 0xFF, 0xFF], &pulse(1)[..], &[0x25]].concat();
    for block in [&one_long_run, &deflated, &symbols[..], &looped] {
        let refusal = refusal(&cdt(&[block]));
        assert!(refusal.contains("MiB for a tape of this size"), "{refusal}");
    }
}

#[test]
fn a_cut_block_is_refused() {
    assert!(refusal(&cdt(&[TURBO, &TURBO[..19]])).contains("ends inside block 2"));
}
