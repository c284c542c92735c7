//! Disc images, and the AMSDOS files on them.

use std::path::{Component, Path};

use cpc464_media::disc::{Sector, Track};
use cpc464_media::{Disc, File, Format, Kind, Name};
use cpc464_runner::start::candidates;
use cpc464_tests::disc_of;

use crate::samples::{self, program};
use crate::{Target, accepted, assert_printable};

/// The input is a standard or extended DSK.
pub const DSK: Target = Target {
    name: "dsk",
    seeds: dsk_seeds,
    words: b"MV - CPC|EXTENDED|Track-Info\r\n|Offset-Info\r\n\0\0",
    property: dsk,
};

/// The input is a byte that picks the format, the first sector of the directory, and the first
/// records of the files' blocks.
pub const AMSDOS: Target = Target {
    name: "amsdos",
    seeds: amsdos_seeds,
    words: b"\xE5|DISC    |BAS|BIN|COM|../|\\|CON     |10 REM",
    property: amsdos,
};

const FORMATS: [Format; 3] = [Format::Data, Format::System, Format::Ibm];
const SECTOR_BYTES: usize = 512;
/// Where a header keeps the sum of the bytes before.
const HEADER_SUM: usize = 67;

fn dsk_seeds() -> Vec<Vec<u8>> {
    let small = |length| {
        let mut disc = Disc::default();
        for cylinder in 0..3 {
            let sector = |record: u8| Sector {
                offset: length / 4 * u16::from(record),
                ..Sector::new([cylinder, 0, record, 0].into(), vec![record; 128])
            };
            let sectors = vec![sector(1), sector(2)];
            *disc.track_mut(cylinder, 0).unwrap() = Track { sectors, length, ..Track::default() };
        }
        disc
    };
    let mut measured = small(6000);
    measured.track_mut(1, 0).unwrap().sectors.pop();

    let mut one_track = Disc::default();
    let track = one_track.track_mut(0, 0).unwrap();
    track.clone_from(disc_with_files(Format::Data).track(0, 0).unwrap());
    track.sectors.retain(|sector| sector.id.record <= 0xC6);
    vec![small(0).write(), measured.write(), one_track.write(), samples::protected_disc()]
}

fn dsk(input: &[u8]) {
    let Some(disc) = accepted(Disc::read(input)) else { return };
    assert_written_whole(&disc);
    use_files(disc);
}

/// Every sector must come back from the disc's image as it is now.
pub fn assert_written_whole(disc: &Disc) {
    let copy = Disc::read(&disc.write()).expect("our own image is refused");
    assert_eq!((copy.cylinders(), copy.sides()), (disc.cylinders(), disc.sides()));
    for ((cylinder, _, ours), (.., theirs)) in disc.tracks().zip(copy.tracks()) {
        assert!(ours.sectors == theirs.sectors, "track {cylinder} is not written whole");
    }
}

fn disc_with_files(format: Format) -> Disc {
    let files = [File::basic("DISC", [0; 9]), File::ascii("A", "10 REM"), program("B.BIN", 17_000)];
    disc_of(format, &files)
}

/// The parts of a disc that the input of [`AMSDOS`] stands for, in order.
fn parts(format: Format) -> impl Iterator<Item = (u8, u8, usize)> {
    let (reserved, first, per_track) = match format {
        Format::Data => (0, 0xC1, 9),
        Format::System => (2, 0x41, 9),
        Format::Ibm => (1, 0x01, 8),
    };
    let part = move |block: u8, bytes| {
        (reserved + 2 * block / per_track, first + 2 * block % per_track, bytes)
    };
    [part(0, SECTOR_BYTES)].into_iter().chain((2..6).map(move |it| part(it, File::HEADER_BYTES)))
}

fn amsdos_seeds() -> Vec<Vec<u8>> {
    let seed = |(choice, format)| {
        let disc = disc_with_files(format);
        let bytes = parts(format).flat_map(|(cylinder, record, bytes)| {
            &disc.track(cylinder, 0).unwrap().sector(record).unwrap().data[..bytes]
        });
        [choice].into_iter().chain(bytes.copied()).collect()
    };
    (0..).zip(FORMATS).map(seed).collect()
}

fn amsdos(input: &[u8]) {
    let Some((&choice, mut rest)) = input.split_first() else { return };
    let format = FORMATS[usize::from(choice) % FORMATS.len()];
    let mut disc = Disc::formatted(format);
    for (cylinder, record, bytes) in parts(format) {
        let part = rest.split_off(..bytes.min(rest.len())).unwrap();
        let sectors = &mut disc.track_mut(cylinder, 0).unwrap().sectors;
        let data = &mut sectors.iter_mut().find(|it| it.id.record == record).unwrap().data;
        data[..part.len()].copy_from_slice(part);
        // A mutation would seldom leave a header's sum right, so any but 0 is mended.
        if bytes == File::HEADER_BYTES && data[HEADER_SUM] != 0 {
            let sum: u16 = data[..HEADER_SUM].iter().map(|&byte| u16::from(byte)).sum();
            data[HEADER_SUM..][..2].copy_from_slice(&sum.to_le_bytes());
            lone_file(data);
        }
    }
    use_files(disc);
}

fn lone_file(bytes: &[u8]) {
    if let Some(file) = accepted(File::read(bytes)).filter(|file| file.kind != Kind::Ascii) {
        let copy = File::read(&file.write()).expect("our own header is refused");
        assert_eq!(File { name: file.name.clone(), ..copy }, file);
    }
}

/// Lists and reads every file, and saves one more, which must leave the others as they were.
fn use_files(mut disc: Disc) {
    candidates(&disc, "")
        .iter()
        .for_each(|name| assert_printable(String::from_utf8_lossy(name.as_bytes())));
    let Some(directory) = accepted(disc.directory()) else { return };
    let read_all = |disc: &Disc| -> Vec<_> {
        directory.entries.iter().map(|entry| accepted(disc.read_records(entry))).collect()
    };
    let before = read_all(&disc);
    for (entry, records) in directory.entries.iter().zip(&before) {
        assert_harmless(&entry.name);
        assert!(records.as_ref().is_none_or(|records| records.len() == entry.size()));
        accepted(disc.read_file(entry));
    }

    let (new, unchanged) = (program("NEW", 3000), disc.clone());
    match accepted(disc.add_file(&new)) {
        None => assert!(disc == unchanged),
        Some(()) => {
            assert_eq!(disc.file("NEW"), Ok(new));
            // A damaged entry may claim the directory's own blocks, and so change with it.
            let is_directory = |records: &Vec<u8>| records.windows(4).any(|it| it == b"\0NEW");
            for (now, before) in read_all(&disc).iter().zip(&before) {
                assert!(now == before || now.as_ref().is_some_and(is_directory));
            }
        }
    }
}

/// A name must be safe to print, come back when it is typed, and stay in its folder on the host.
pub fn assert_harmless(name: &Name) {
    assert_printable(name);
    assert_eq!(Name::from(name.to_string().as_str()), Name::from_bytes(name.as_bytes()));
    let host = name.to_host();
    assert!(!host.contains(['/', '\\', ':']), "{host}");
    assert!(Path::new(&host).components().eq([Component::Normal(host.as_ref())]), "{host}");
}
