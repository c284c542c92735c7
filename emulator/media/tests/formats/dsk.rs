//! DSK images, in the forms that real ones take.

use cpc464_media::disc::{Sector, Track};
use cpc464_media::{Disc, Format};

use crate::refusal;
use crate::samples::{dsk_track, extended_dsk, protected_disc};

#[test]
fn a_protected_disc_is_read_as_it_is_and_written_back_whole() {
    let disc = Disc::read(&protected_disc()).unwrap();
    assert_eq!((disc.cylinders(), disc.sides()), (2, 2));
    let [weak, short, padded, empty] = &disc.track(0, 0).unwrap().sectors[..] else { panic!() };
    assert_eq!([0, 1, 2, 3].map(|nth| weak.reading(nth)[0]), [1, 2, 3, 1]);
    assert!(weak.has_data_error() && !weak.has_id_error());
    assert_eq!(short.reading(1), [4; 700]);
    assert!(padded.is_deleted() && padded.readings() == 1);
    assert_eq!(empty.reading(0), []);
    assert_eq!(disc.track(0, 1), Some(&Track::default()));
    assert_eq!(disc.track(1, 1).unwrap().sector(34).unwrap().data, [6; 128]);
    assert_eq!(disc.write(), protected_disc());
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
fn offsets_and_second_readings_are_not_lost_to_a_standard_image() {
    let changes: [fn(&mut Track); 3] = [
        |track| track.length = 6000,
        |track| track.sectors[0].offset = 150,
        |track| track.sectors[0].id.size_code = 1,
    ];
    for change in changes {
        let mut disc = Disc::formatted(Format::Data);
        change(disc.track_mut(3, 0).unwrap());
        assert!(Disc::read(&disc.write()).unwrap().tracks().eq(disc.tracks()));
    }
}

#[test]
fn a_track_that_could_not_be_written_back_is_refused() {
    let mut image = Disc::formatted(Format::Data).write();
    image[0x30..0x34].copy_from_slice(&[1, 1, 0xFF, 0xFF]);
    assert!(refusal(&image).ends_with("track 0 is longer than a track can be"));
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
    assert_eq!(Disc::read(&extended_dsk(1, &[])).unwrap().cylinders(), 0);
}

#[test]
fn a_table_of_offsets_is_read_and_kept_in_step() {
    let tracks = [dsk_track(&[([0, 0, 1, 0, 0, 0], &[0; 128])])];
    let image = [extended_dsk(1, &tracks), b"Offset-Info\r\n\0\0\x6A\x18\x92\0".to_vec()].concat();
    let mut disc = Disc::read(&image).unwrap();
    assert_eq!(disc.write(), image);
    let track = disc.track_mut(0, 0).unwrap();
    assert_eq!((track.length, track.sectors[0].offset), (6250, 146));
    track.sectors.insert(0, Sector::new([0, 0, 2, 0].into(), vec![0; 128]));
    assert!(disc.write().ends_with(b"\x6A\x18\0\0\x92\0"));
}

#[test]
fn a_trailer_that_was_not_a_table_of_offsets_does_not_become_one() {
    let trailer = [&b"Offset-Info\r\n\0\0"[..], &[1; 1000]].concat();
    let mut disc = Disc::read(&[Disc::formatted(Format::Data).write(), trailer].concat()).unwrap();
    disc.track_mut(0, 0).unwrap().sectors.pop();
    assert!(Disc::read(&disc.write()).unwrap().tracks().eq(disc.tracks()));
}
