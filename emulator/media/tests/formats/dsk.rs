//! DSK images, in the forms that real ones take.

use cpc464_media::disc::{Sector, Track};
use cpc464_media::{Disc, Format};

use crate::refusal;

/// A track block that holds sectors, each given as C, H, R, N, ST1, ST2 and its stored bytes.
fn track(sectors: &[([u8; 6], &[u8])]) -> Vec<u8> {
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

fn extended(sides: u8, tracks: &[Vec<u8>]) -> Vec<u8> {
    let mut image = b"EXTENDED CPC DSK File\r\nDisk-Info\r\ncpc464".to_vec();
    image.resize(0x30, 0);
    image.extend([tracks.len() as u8 / sides, sides, 0, 0]);
    image.extend(tracks.iter().map(|track| (track.len() / 256) as u8));
    image.resize(256, 0);
    image.extend(tracks.concat());
    image
}

/// Weak, short, padded, deleted and duplicate sectors; 35 on a track; a gap; two sides; a trailer.
pub fn protected() -> Vec<u8> {
    let weak = [[1; 512], [2; 512], [3; 512]].concat();
    let odd = track(&[
        ([0, 0, 0xC5, 2, 0x20, 0x20], &weak),
        ([0, 0, 0xC1, 6, 0x20, 0x20], &[4; 700]),
        ([9, 1, 0xC2, 1, 0, 0x40], &[5; 300]),
        ([0, 0, 0xC2, 12, 0, 0], &[]),
    ]);
    let crowded: Vec<_> = (0..35).map(|r| ([1, 1, r, 0, 0, 0], &[6; 128][..])).collect();
    let mut crowded = track(&crowded);
    crowded[0x10..0x12].copy_from_slice(&[1, 1]);
    [extended(2, &[odd, vec![], vec![], crowded]), b"made in 1997".to_vec()].concat()
}

#[test]
fn a_protected_disc_is_read_as_it_is_and_written_back_whole() {
    let disc = Disc::read(&protected()).unwrap();
    assert_eq!((disc.cylinders(), disc.sides()), (2, 2));
    let [weak, short, padded, empty] = &disc.track(0, 0).unwrap().sectors[..] else { panic!() };
    assert_eq!([0, 1, 2, 3].map(|nth| weak.reading(nth)[0]), [1, 2, 3, 1]);
    assert!(weak.has_data_error() && !weak.has_id_error());
    assert_eq!(short.reading(1), [4; 700]);
    assert!(padded.is_deleted() && padded.readings() == 1);
    assert_eq!(empty.reading(0), []);
    assert_eq!(disc.track(0, 1), Some(&Track::default()));
    assert_eq!(disc.track(1, 1).unwrap().sector(34).unwrap().data, [6; 128]);
    assert_eq!(disc.write(), protected());
}

#[test]
fn a_standard_image_may_have_any_banner_and_filled_lengths() {
    let disc = Disc::formatted(Format::Data);
    let mut image = disc.write();
    assert_eq!(image.len(), 256 + 40 * 0x1300);
    image[8..34].copy_from_slice(b"EMU / 11 Jun 17 12:02\0\0\0\0\0");
    image[256 + 0x18 + 6..][..2].copy_from_slice(&[0x34, 0x12]);
    assert_eq!(Disc::read(&image).unwrap(), disc);
}

#[test]
fn a_standard_image_becomes_extended_only_when_it_must() {
    let mut disc = Disc::formatted(Format::Data);
    disc.track_mut(3, 0).unwrap().sectors[0].data.fill(1);
    assert!(disc.write().starts_with(b"MV - CPC"));

    let sector = Sector::new([42, 0, 1, 3].into(), vec![7; 1024]);
    disc.track_mut(42, 0).unwrap().sectors.push(sector);
    let copy = Disc::read(&disc.write()).unwrap();
    assert!(disc.write().starts_with(b"EXTENDED"));
    assert!(copy.tracks().eq(disc.tracks()));
}

#[test]
fn spare_tracks_may_be_counted_and_absent_but_a_cut_image_is_refused() {
    let mut image = Disc::formatted(Format::Data).write();
    image[0x30] = 42;
    assert_eq!(Disc::read(&image).unwrap().track(41, 0), Some(&Track::default()));
    assert!(refusal(&image[..256 + 7 * 0x1300]).contains("ends inside track 7"));
    assert!(refusal(&image[..100]).contains("ends inside its header"));
    image[256 + 0x1300] = b'X';
    assert_eq!(refusal(&image), "the file is damaged: track 1 has no header");
    image[0x30] = 205;
    assert_eq!(refusal(&image), "too large: the limit is 204 tracks for a disc");
}

#[test]
fn a_disc_may_have_no_tracks() {
    assert_eq!(Disc::read(&extended(1, &[])).unwrap().cylinders(), 0);
}

#[test]
fn a_table_of_offsets_is_read_and_kept_in_step() {
    let tracks = [track(&[([0, 0, 1, 0, 0, 0], &[0; 128])])];
    let image = [extended(1, &tracks), b"Offset-Info\r\n\0\0\x6A\x18\x92\0".to_vec()].concat();
    let mut disc = Disc::read(&image).unwrap();
    assert_eq!(disc.write(), image);
    let track = disc.track_mut(0, 0).unwrap();
    assert_eq!((track.length, track.sectors[0].offset), (6250, 146));
    track.sectors.insert(0, Sector::new([0, 0, 2, 0].into(), vec![0; 128]));
    assert!(disc.write().ends_with(b"\x6A\x18\0\0\x92\0"));
}
