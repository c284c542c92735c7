//! Reading programs and ROMs from the files that users have.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use cpc464_harness::start::{Program, read_firmware, read_rom};
use cpc464_harness::{Addr, Result};
use cpc464_media::{Disc, File, Format, Medium, Snapshot, limits};
use cpc464_tests::noise;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

fn file(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn refusal<T>(outcome: Result<T>) -> String {
    outcome.err().expect("the file was accepted").to_string()
}

#[test]
fn only_a_plain_writable_file_can_take_changes() -> Result {
    let disc = Disc::formatted(Format::Data);
    let (_folder, path) = file(&disc.write());
    assert_eq!(
        Program::open(&path)?,
        Program { medium: disc.into(), member: None, read_only: false }
    );

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(Program::open(&path)?.read_only);
    Ok(())
}

#[test]
fn a_zip_gives_its_first_disc_or_the_member_named() -> Result {
    let [data, system] = [Format::Data, Format::System].map(Disc::formatted);
    let (_folder, path) = file(&zip(&[
        ("__MACOSX/._a.dsk", b"\0\x05\x16\x07"),
        ("a.sna", &Snapshot::default().write()),
        ("Game/side 2.dsk", &system.write()),
        ("Game/Side 1\x1B.DSK", &data.write()),
        ("readme.txt", b"RUN\"DISC"),
    ]));
    let member = Some(r"Game/Side 1\u{1b}.DSK".into());
    assert_eq!(Program::open(&path)?, Program { medium: data.into(), member, read_only: true });
    assert_eq!(Program::open(path.join("game/SIDE 2.dsk"))?.medium, system.into());
    assert!(matches!(Program::open(path.join("a.sna"))?.medium, Medium::Snapshot(_)));
    assert!(refusal(Program::open(path.join("readme.txt"))).ends_with("named readme.txt"));
    Ok(())
}

#[test]
fn a_zip_that_expands_too_far_is_refused_even_if_it_lies_about_its_size() {
    let mut huge = Disc::formatted(Format::Data).write();
    huge.resize(limits::IMAGE_BYTES + 1, 0);
    let mut bomb = zip(&[("huge.dsk", &huge)]);
    assert!(refusal(Program::read(&bomb)).ends_with("it unpacks to over 16 MiB"));

    let size = (huge.len() as u32).to_le_bytes();
    while let Some(at) = bomb.windows(4).position(|window| window == size) {
        bomb[at..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    }
    assert!(refusal(Program::read(&bomb)).contains("huge.dsk"));
    assert!(refusal(Program::read(&bomb[..bomb.len() / 2])).contains("cannot be unpacked"));
}

#[test]
fn files_that_share_their_bytes_in_a_zip_are_not_read() {
    const ENTRY: &[u8] = b"PK\x01\x02";
    let (text, disc) = (noise(9000), Disc::formatted(Format::Data).write());
    let mut archive = zip(&[("a.txt", &text), ("b.dsk", &disc)]);
    assert!(Program::read(&archive).is_ok());

    // The first file claims every byte up to the directory.
    let directory = archive.windows(4).position(|window| window == ENTRY).unwrap();
    archive[directory + 20..][..4].copy_from_slice(&(directory as u32 - 35).to_le_bytes());
    assert!(refusal(Program::read(&archive)).ends_with("its files overlap"));
}

#[test]
fn a_zip_with_a_damaged_member_is_refused() {
    let mut archive = zip(&[("a.dsk", &Disc::formatted(Format::Data).write())]);
    let crc = archive[14..18].to_vec();
    while let Some(at) = archive.windows(4).position(|window| window == crc) {
        archive[at] ^= 1;
    }
    assert!(refusal(Program::read(&archive)).contains("checksum"));
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    assert!(refusal(Program::open("/dev/zero")).contains("not a CPC disc"));
    assert!(refusal(read_rom("/dev/zero")).contains("must be 1 to 16384 bytes"));
}

#[test]
fn a_rom_may_have_a_header_but_a_wrong_file_is_named() -> Result {
    let mut rom = vec![0x01, 0, 5, 0, 0x72, 0xC0, 0xC3];
    rom.resize(0x4000, 0x55);
    let (_folder, path) =
        file(&File::binary("DISC.ROM", Addr(0xC000), Addr(0), rom.clone()).write());
    assert_eq!(read_rom(&path)?.bytes(), rom);
    assert!(refusal(read_firmware(&path)).ends_with("a disc or expansion ROM, not firmware"));

    for (bytes, cause) in [
        (&b""[..], "this is an empty file, not a ROM"),
        (b"\n<!DOCTYPE html>", "this is a web page"),
        (&[0xF3; 100], "must be 32768 bytes"),
    ] {
        let (_folder, path) = file(bytes);
        let message = refusal(read_firmware(&path));
        assert!(
            message.starts_with(path.to_str().unwrap()) && message.contains(cause),
            "{message}"
        );
    }

    let (_folder, diagnostic) = file(&[0x76; 0x4000]);
    assert_eq!(read_firmware(diagnostic)?.bytes().len(), 0x8000);
    Ok(())
}
