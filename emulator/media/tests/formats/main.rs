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
        (&[0; 500], "data with no header"),
    ] {
        assert!(refusal(bytes).starts_with(&format!("this is {what}")), "{}", refusal(bytes));
    }
}
