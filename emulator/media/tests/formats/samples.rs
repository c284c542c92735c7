//! Small files of each format. The fuzzer starts from them too.

use cpc464_media::tape::Baud;
use cpc464_media::{File, Tape};
use cpc464_spec::Addr;

/// A binary whose bytes repeat nowhere within a disc's block or a tape's.
pub fn program(name: &str, length: usize) -> File {
    let data: Vec<u8> = (0..length).map(|i| (i * 7 + i / 251) as u8).collect();
    File::binary(name, Addr(0x1000), Addr(0x1003), data)
}

pub fn tape_of(files: &[File], baud: Baud) -> Tape {
    let mut tape = Tape::default();
    files.iter().for_each(|file| tape.add_file(file, baud).unwrap());
    tape
}

/// A track block that holds sectors, each given as C, H, R, N, ST1, ST2 and its stored bytes.
pub fn dsk_track(sectors: &[([u8; 6], &[u8])]) -> Vec<u8> {
    let mut block = b"Track-Info\r\n\0\0\0\0\0\0\x01\x02\x02".to_vec();
    block.extend([sectors.len() as u8, 0x4E, 0xE5]);
    for (fields, data) in sectors {
        block.extend(fields);
        block.extend((data.len() as u16).to_le_bytes());
    }
    block.resize(block.len().next_multiple_of(256), 0);
    block.extend(sectors.iter().flat_map(|(_, data)| *data));
    block.resize(block.len().next_multiple_of(256), 0);
    block
}

pub fn extended_dsk(sides: u8, tracks: &[Vec<u8>]) -> Vec<u8> {
    let mut image = b"EXTENDED CPC DSK File\r\nDisk-Info\r\ncpc464".to_vec();
    image.resize(0x30, 0);
    image.extend([tracks.len() as u8 / sides, sides, 0, 0]);
    image.extend(tracks.iter().map(|track| (track.len() / 256) as u8));
    image.resize(256, 0);
    image.extend(tracks.concat());
    image
}

/// Weak, short, padded, deleted and duplicate sectors; 35 on a track; a gap; two sides; a trailer.
pub fn protected_disc() -> Vec<u8> {
    let weak = [[1; 512], [2; 512], [3; 512]].concat();
    let odd = dsk_track(&[
        ([0, 0, 0xC5, 2, 0x20, 0x20], &weak),
        ([0, 0, 0xC1, 6, 0x20, 0x20], &[4; 700]),
        ([9, 1, 0xC2, 1, 0, 0x40], &[5; 300]),
        ([0, 0, 0xC2, 12, 0, 0], &[]),
    ]);
    let crowded: Vec<_> = (0..35).map(|r| ([1, 1, r, 0, 0, 0], &[6; 128][..])).collect();
    let mut crowded = dsk_track(&crowded);
    crowded[0x10..0x12].copy_from_slice(&[1, 1]);
    [extended_dsk(2, &[odd, vec![], vec![], crowded]), b"made in 1997".to_vec()].concat()
}

pub fn cdt(blocks: &[&[u8]]) -> Vec<u8> {
    [b"ZXTape!\x1A\x01\x0D".as_slice(), &blocks.concat()].concat()
}

/// Three pilot pulses of 50, syncs of 11 and 12, the bits 101 at 10 and 20, and 2 ms of pause.
pub const TURBO: &[u8] = &[0x11, 50, 0, 11, 0, 12, 0, 10, 0, 20, 0, 3, 0, 3, 2, 0, 1, 0, 0, 0xA0];
/// The levels 1110 0001 10, at 5 ticks each.
pub const SAMPLES: &[u8] = &[0x15, 5, 0, 0, 0, 2, 2, 0, 0, 0xE1, 0x80];
/// Runs of 2, 1 and 300 samples at 35 kHz.
pub const SQUARE_WAVE: &[u8] =
    &[0x18, 17, 0, 0, 0, 0, 0, 0xB8, 0x88, 0, 1, 3, 0, 0, 0, 2, 1, 0, 0x2C, 1, 0, 0];
/// A pilot of one symbol twice, and the data 01 in symbols of which the second keeps the level.
pub const SYMBOLS: &[u8] = &[
    0x19, 31, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 2, 0, 0, 0, 2, 2, // sizes
    0, 9, 0, 0, 2, 0, // the pilot
    0, 3, 0, 4, 0, 1, 7, 0, 0, 0, 0x40, // the data
];
/// The same runs, deflated: as zlib stores what it does not pack.
pub const DEFLATED_WAVE: &[u8] = &[
    0x18, 28, 0, 0, 0, 0, 0, 0xB8, 0x88, 0, 2, 3, 0, 0, 0, // sizes
    0x78, 1, 1, 7, 0, 0xF8, 0xFF, 2, 1, 0, 0x2C, 1, 0, 0, 0, 0xCE, 0, 0x31,
];
/// Blocks of every kind that plays, or decides what does.
pub const BLOCKS: [&[u8]; 11] = [
    TURBO,
    SAMPLES,
    SQUARE_WAVE,
    DEFLATED_WAVE,
    SYMBOLS,
    b"\x32\x05\0\x01\0\x02hi\x2B\x01\0\0\0\x01",
    &[0x24, 3, 0, 0x12, 9, 0, 2, 0, 0x25],
    &[0x23, 1, 0, 0x26, 1, 0, 1, 0, 0x27],
    &[0x13, 2, 5, 0, 6, 0, 0x20, 2, 0],
    &[0x14, 1, 0, 2, 0, 2, 0, 0, 1, 0, 0, 0x40],
    &[0x10, 1, 0, 1, 0, 0xFF],
];

/// A header in which each byte is its own offset.
pub fn sna_header(version: u8, kilobytes: u8) -> Vec<u8> {
    let mut header: Vec<u8> = (0..=255).collect();
    header[..8].copy_from_slice(b"MV - SNA");
    header[0x10] = version;
    header[0x6B..0x6E].copy_from_slice(&[kilobytes, 0, 2]);
    header
}

pub fn sna_chunk(name: &str, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), body].concat()
}

pub fn compressed_snapshot() -> Vec<u8> {
    let base = [&[1, 0xE5, 0, 2][..], &[0xE5, 0xFF, 7].repeat(256), &[0xE5, 253, 8]].concat();
    [
        sna_header(3, 0),
        sna_chunk("DSCA", b"a.dsk"),
        sna_chunk("MEM0", &base),
        sna_chunk("MEM1", &[9]),
    ]
    .concat()
}
