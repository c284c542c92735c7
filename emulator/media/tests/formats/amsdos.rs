//! AMSDOS's directory and headers.

use cpc464_media::{Disc, Error, File, Format, Kind};

use crate::refusal;
use crate::samples::program;

fn sector(disc: &mut Disc, cylinder: u8, record: u8) -> &mut Vec<u8> {
    let sectors = &mut disc.track_mut(cylinder, 0).unwrap().sectors;
    &mut sectors.iter_mut().find(|sector| sector.id.record == record).unwrap().data
}

fn disc_with(file: &File) -> Disc {
    let mut disc = Disc::formatted(Format::Data);
    disc.add_file(file).unwrap();
    disc
}

#[test]
fn each_format_has_its_documented_room_and_keeps_files() {
    for (format, room) in [(Format::Data, 178), (Format::System, 169), (Format::Ibm, 154)] {
        let mut disc = Disc::formatted(format);
        assert_eq!(disc.directory().unwrap().free_bytes(), room * 1024);
        // Either side of a record, a block and an extent, once the header is counted.
        let lengths = [0, 1, 896, 897, 16_256, 16_257, 65_535];
        let files = lengths.map(|length| program(&format!("F{length}.BIN"), length));
        files.iter().for_each(|file| disc.add_file(file).unwrap());

        let disc = Disc::read(&disc.write()).unwrap();
        assert_eq!(disc.directory().unwrap().format, format);
        for file in files {
            assert_eq!(disc.file(&file.name.to_string().to_lowercase()), Ok(file));
        }
    }
}

#[test]
fn the_directory_and_the_header_are_laid_out_as_documented() {
    let mut disc = disc_with(&program("game.bin", 0x4000));
    let order: Vec<u8> = disc.track(0, 0).unwrap().sectors.iter().map(|s| s.id.record).collect();
    assert_eq!(order, [0xC1, 0xC6, 0xC2, 0xC7, 0xC3, 0xC8, 0xC4, 0xC9, 0xC5]);

    let directory = sector(&mut disc, 0, 0xC1).clone();
    assert_eq!(directory[..18], *b"\0GAME    BIN\0\0\0\x80\x02\x03");
    assert_eq!(directory[32..50], *b"\0GAME    BIN\x01\0\0\x01\x12\0");
    assert_eq!(directory[64], 0xE5);

    let header = sector(&mut disc, 0, 0xC5);
    assert_eq!(header[18..28], [2, 0, 0, 0x00, 0x10, 0, 0x00, 0x40, 0x03, 0x10]);
    assert_eq!(header[64..69], [0x00, 0x40, 0x00, 0x18, 0x03]);
}

#[test]
fn a_file_that_cannot_be_stored_leaves_the_disc_as_it_was() {
    let mut disc = disc_with(&File::ascii("BIG", vec![b'x'; 177 * 1024]));
    let before = disc.clone();
    for (file, cause) in [
        (program("MORE", 1000), "the disc is full"),
        (program("big", 1), "a file of that name"),
        (program("NINELETTS", 1), "up to 8 letters"),
        (program("A B", 1), "up to 8 letters"),
        (program("HUGE", 65_536), "at most 65,535"),
    ] {
        let error = disc.add_file(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(disc, before);

    let mut disc = Disc::formatted(Format::Data);
    let full = (0..65).find_map(|n| Some((n, disc.add_file(&program(&format!("F{n}"), 1)).err()?)));
    assert_eq!(full.unwrap().1.to_string(), "F64 cannot be stored: the directory is full");
}

#[test]
fn saving_over_a_weak_or_faulty_sector_mends_it() {
    let (file, mut disc) = (program("A", 100), Disc::formatted(Format::Data));
    let sectors = &mut disc.track_mut(0, 0).unwrap().sectors;
    let first_free = sectors.iter_mut().find(|sector| sector.id.record == 0xC5).unwrap();
    (first_free.st1, first_free.st2, first_free.data) = (0x20, 0x60, vec![0xE5; 1536]);
    disc.add_file(&file).unwrap();
    assert_eq!(disc, disc_with(&file));
}

#[test]
fn attributes_are_not_part_of_the_name() {
    let mut disc = disc_with(&program("GAME.BIN", 10));
    let slot = sector(&mut disc, 0, 0xC1);
    slot[0] = 3;
    slot[9] |= 0x80;
    slot[10] |= 0x80;
    let entry = disc.directory().unwrap().find("game").unwrap().clone();
    assert_eq!((entry.user, entry.hidden, entry.read_only, entry.size()), (3, true, true, 256));
    assert_eq!(entry.name.to_string(), "GAME.BIN");
}

#[test]
fn zeros_are_not_a_header() {
    let file = disc_with(&File::ascii("ZEROS", [0; 256])).file("ZEROS").unwrap();
    assert_eq!((file.kind, file.data.len()), (Kind::Ascii, 256));
}

#[test]
fn a_length_past_the_data_is_cut_on_a_disc_and_refused_in_a_lone_file() {
    let cut = &program("CUT.BIN", 5000).write()[..128 + 256];
    assert_eq!(disc_with(&File::ascii("CUT.BIN", cut)).file("CUT"), Ok(program("CUT.BIN", 256)));
    assert!(refusal(cut).contains("cut short"));
}

#[test]
fn a_missing_sector_spoils_one_file_only() {
    let mut disc = disc_with(&program("FIRST", 10));
    disc.add_file(&program("SECOND", 9000)).unwrap();
    disc.track_mut(1, 0).unwrap().sectors.clear();
    assert!(disc.file("FIRST").is_ok());
    let error = disc.file("SECOND").unwrap_err();
    assert_eq!(error.to_string(), "SECOND cannot be read: sector &C1 of track 1 is missing");

    disc.track_mut(0, 0).unwrap().sectors.remove(0);
    assert_eq!(disc.directory(), Err(Error::NoDirectory));
}

#[test]
fn a_file_with_no_header_is_cut_at_ctrl_z_only_if_it_is_text() {
    let kept = |start: &[u8], filler| {
        let mut record = start.to_vec();
        record.resize(128, filler);
        File::ascii("X", record).without_padding().data.len()
    };
    for filler in [0x1A, 0, 0xE5] {
        assert_eq!(kept(b"BOB\x1A", filler), 3);
        assert_eq!(kept(b"BOB\x1A\x01\0", filler), 128);
        assert_eq!(kept(b"BOB\x1AALICE\x1A", filler), 128);
        assert_eq!(kept(b"\x01\x02\x1A", filler), 128);
    }
    assert_eq!(kept(b"10 END\r\n\x1A\x01\xC9stale", 0), 8);
    assert_eq!(File::ascii("X", *b"BOB\x1A\x01\0").without_padding().data.len(), 6);
}

#[test]
fn removing_a_file_frees_its_room_and_spares_the_rest() {
    let mut disc = Disc::formatted(Format::Data);
    disc.add_file(&program("KEPT", 100)).unwrap();
    let before = disc.directory().unwrap();
    disc.add_file(&program("BIG", 40_000)).unwrap();
    let entry = disc.directory().unwrap().find("BIG").unwrap().clone();
    disc.remove_file(&entry).unwrap();
    assert_eq!(disc.directory().unwrap().free_bytes(), before.free_bytes());
    assert_eq!(disc.file("KEPT"), Ok(program("KEPT", 100)));
    assert!(disc.remove_file(&entry).is_err());
}
