//! Each format, against bytes laid out by hand from its description.

mod amsdos;
mod basic;
mod cdt;
mod dsk;
mod samples;
mod sna;
mod symbols;
mod tape_files;
mod wav;

use cpc464_media::Medium;

/// Why bytes are refused.
fn refusal(bytes: &[u8]) -> String {
    Medium::read(bytes).expect_err("the bytes were accepted").to_string()
}

#[test]
fn a_wrong_file_is_named_for_what_it_is() {
    for (bytes, what) in [
        (&b""[..], "an empty file"),
        (b"\n\n<!DOCTYPE html>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1", "a Git LFS pointer"),
        (b"RIFF\0\0\0\0AMS!", "a cartridge"),
        (b"HXCHFEV3\0", "an HFE flux image"),
        (b"SCP\x19\x70\x05\0\x53", "an SCP flux image"),
        (b"Creative Voice File\x1A", "a VOC recording"),
        (b"RW - SNR", "an SNR recording"),
        (b"ID3\x04\0\0", "an MP3 recording"),
        (b"\xFF\xFB\x90\x64", "an MP3 recording"),
        (b"fLaC\0", "a FLAC recording"),
        (b"SCPC is a name", "data with no header"),
        (&[0xFF; 500], "data with no header"),
        (&[0; 500], "data with no header"),
    ] {
        assert!(refusal(bytes).starts_with(&format!("this is {what}")), "{}", refusal(bytes));
    }
}

#[test]
fn a_medium_in_another_format_is_told_from_other_files() {
    assert!(Medium::unsupported(b"CAPS\0\0\0\x0C").unwrap().contains("IPF"));
    assert!(Medium::unsupported(b"RIFF\0\0\0\0AMS!").unwrap().contains("CPR"));
    assert_eq!([Medium::unsupported(b"\x89PNG"), Medium::unsupported(b"<html>")], [None; 2]);
}
