//! Reading programs and ROMs from the files that users have.

use std::fs;
use std::path::{Path, PathBuf};

use cpc464_harness::{Addr, Result, open};
use cpc464_media::{Disc, File, Format, Medium, Snapshot, limits};
use cpc464_runner::{Image, Software};
use cpc464_tests::{noise, zip_of};
use tempfile::TempDir;

fn file(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn refusal<T>(outcome: Result<T>) -> String {
    outcome.err().expect("the file was accepted").to_string()
}

fn first(path: impl AsRef<Path>) -> Result<Image> {
    Ok(open::software(path)?.images.remove(0))
}

fn read(bytes: &[u8]) -> Result<Software> {
    Ok(Software::read("", bytes)?)
}

#[test]
fn only_a_plain_writable_file_can_take_changes() -> Result {
    let disc = Disc::formatted(Format::Data);
    let (_folder, path) = file(&disc.write());
    assert_eq!((first(&path)?.medium, first(&path)?.read_only), (disc.into(), false));

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(first(&path)?.read_only);
    Ok(())
}

#[test]
fn a_zip_gives_its_discs_in_order_or_the_member_named() -> Result {
    let [data, system] = [Format::Data, Format::System].map(Disc::formatted);
    let (_folder, path) = file(&zip_of(&[
        ("__MACOSX/._a.dsk", b"\0\x05\x16\x07"),
        ("a.sna", &Snapshot::default().write()),
        ("Game/side 2.dsk", &system.write()),
        ("Game/side 3.dsk", &system.write()[..999]),
        ("Game/Side 1\x1B.DSK", &data.write()),
        ("readme.txt", b"RUN\"DISC"),
    ]));
    let set = open::software(&path)?;
    let found: Vec<_> = set.images.iter().map(|it| (it.disc().unwrap(), it.read_only)).collect();
    assert_eq!(found, [(&data, true), (&system, true)]);
    assert!(set.left_out[0].to_string().starts_with("Game/side 3.dsk"));
    assert_eq!(first(path.join("game/SIDE 2.dsk"))?, set.images[1]);
    assert!(matches!(first(path.join("a.sna"))?.medium, Medium::Snapshot(_)));
    assert!(refusal(first(path.join("readme.txt"))).ends_with("named readme.txt"));
    Ok(())
}

#[test]
fn a_format_that_is_not_read_is_named_in_a_zip_too() {
    let archive = zip_of(&[("readme.txt", b"Have fun"), ("game.ipf", b"CAPS\0\0\0\x0C")]);
    assert!(refusal(read(&archive)).contains("game.ipf\n  this is an IPF"));
}

#[test]
fn a_list_gives_its_discs_in_its_own_order_and_in_any_letter_case() -> Result {
    let [data, system] = [Format::Data, Format::System].map(Disc::formatted);
    let (folder, _) = file(&data.write());
    fs::write(folder.path().join("A.dsk"), system.write()).unwrap();
    let list = folder.path().join("game.M3U");
    fs::write(&list, "#EXTM3U\r\nfile\r\na.DSK\r\n").unwrap();
    let discs: Vec<_> = open::software(&list)?.images.into_iter().map(|it| it.medium).collect();
    assert_eq!(discs, [data.into(), system.into()]);
    fs::write(&list, "none.dsk").unwrap();
    assert!(refusal(open::software(&list)).contains("none.dsk"));
    Ok(())
}

#[test]
fn a_zip_that_expands_too_far_is_refused_even_if_it_lies_about_its_size() {
    let mut huge = Disc::formatted(Format::Data).write();
    huge.resize(limits::IMAGE_BYTES + 1, 0);
    let mut bomb = zip_of(&[("huge.dsk", &huge)]);
    assert!(refusal(read(&bomb)).ends_with("it unpacks to over 16 MiB"));

    let size = (huge.len() as u32).to_le_bytes();
    while let Some(at) = bomb.windows(4).position(|window| window == size) {
        bomb[at..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    }
    assert!(refusal(read(&bomb)).contains("huge.dsk"));
    assert!(refusal(read(&bomb[..bomb.len() / 2])).contains("cannot be unpacked"));
}

#[test]
fn files_that_share_their_bytes_in_a_zip_are_not_read() {
    const ENTRY: &[u8] = b"PK\x01\x02";
    let (text, disc) = (noise(9000), Disc::formatted(Format::Data).write());
    let mut archive = zip_of(&[("a.txt", &text), ("b.dsk", &disc)]);
    assert!(read(&archive).is_ok());

    // The first file claims every byte up to the directory.
    let directory = archive.windows(4).position(|window| window == ENTRY).unwrap();
    archive[directory + 20..][..4].copy_from_slice(&(directory as u32 - 35).to_le_bytes());
    assert!(refusal(read(&archive)).ends_with("its files overlap"));
}

#[test]
fn a_zip_with_a_damaged_member_is_refused() {
    let mut archive = zip_of(&[("a.dsk", &Disc::formatted(Format::Data).write())]);
    let crc = archive[14..18].to_vec();
    while let Some(at) = archive.windows(4).position(|window| window == crc) {
        archive[at] ^= 1;
    }
    assert!(refusal(read(&archive)).contains("checksum"));
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    assert!(refusal(first("/dev/zero")).contains("not a CPC disc"));
    assert!(refusal(open::rom("/dev/zero")).contains("must be 1 to 16384 bytes"));
}

#[test]
fn a_rom_may_have_a_header_but_a_wrong_file_is_named() -> Result {
    let mut rom = vec![0x01, 0, 5, 0, 0x72, 0xC0, 0xC3];
    rom.resize(0x4000, 0x55);
    let (_folder, path) =
        file(&File::binary("DISC.ROM", Addr(0xC000), Addr(0), rom.clone()).write());
    assert_eq!(open::rom(&path)?.bytes(), rom);
    assert!(refusal(open::firmware(&path)).ends_with("a disc or expansion ROM, not firmware"));

    for (bytes, cause) in [
        (&b""[..], "this is an empty file, not a ROM"),
        (b"\n<!DOCTYPE html>", "this is a web page"),
        (&[0xF3; 100], "must be 32768 bytes"),
    ] {
        let (_folder, path) = file(bytes);
        let message = refusal(open::firmware(&path));
        assert!(
            message.starts_with(path.to_str().unwrap()) && message.contains(cause),
            "{message}"
        );
    }

    let (_folder, diagnostic) = file(&[0x76; 0x4000]);
    assert_eq!(open::firmware(diagnostic)?.bytes().len(), 0x8000);
    Ok(())
}
