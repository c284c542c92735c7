//! Reading a user's files within a limit, and showing their text safely.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::output::{self, Pending};
use crate::{Error, Result};

/// The largest file that is read whole. A script of a day's recorded play is a tenth of this.
const MAX_BYTES: u64 = 64 << 20;

/// The most characters of a user's line that a message repeats.
const MAX_QUOTED: usize = 200;

/// All of a file of up to 64 MB.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_whole(path, open(path)?, |file| file.read_to_end(&mut bytes)).map(|()| bytes)
}

/// [`read`], as UTF-8 or as whatever a byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let mut text = String::new();
    read_whole(path, open_text(path)?, |file| file.read_to_string(&mut text)).map(|()| text)
}

fn read_whole(
    path: &Path,
    file: impl Read,
    read: impl FnOnce(&mut dyn Read) -> io::Result<usize>,
) -> Result {
    let mut file = file.take(MAX_BYTES + 1);
    let outcome = read(&mut file).map(drop);
    match file.limit() {
        0 => Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20))),
        _ => outcome,
    }
    .map_err(|cause| unreadable(path, cause))
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| unreadable(path, cause))
}

/// What [`read_text`] reads, as a stream of UTF-8.
pub(crate) fn open_text(path: &Path) -> Result<impl Read + use<>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(open(path)?))
}

pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::File { action: "read", path: path.into(), cause }
}

/// Replaces the file whole or not at all, making its folder if need be.
pub(crate) fn write(path: &Path, mut contents: impl Read) -> Result {
    path.parent().map_or(Ok(()), output::create_folder)?;
    let pending = Pending::create(path)?;
    let mut file = pending.writer()?;
    io::copy(&mut contents, &mut file)
        .and_then(|_| file.flush())
        .map_err(|it| pending.failed(it))?;
    drop(file);
    pending.commit()
}

/// The lines of `text`, numbered from 1 and trimmed, whichever system's line ends they have.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const END_OF_FILE: char = '\x1a';
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(END_OF_FILE);
    (1..).zip(text.lines().flat_map(|line| line.trim_end().split('\r')).map(str::trim))
}

/// `text` made safe for a terminal: each tab as a space, and other control codes as escapes.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => safe.push(' '),
            _ if character.is_control() => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe
}

/// `text` as a message quotes it: [`escaped`], and cut short after 200 characters.
pub fn printable(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((cut, _)) => escaped(&text[..cut]) + "…",
        None => escaped(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let lines: Vec<_> = numbered_lines("\u{feff}a\r\n b \n\nc\rd\r\r\ne\x1a").collect();
        assert_eq!(lines, [(1, "a"), (2, "b"), (3, ""), (4, "c"), (5, "d"), (6, "e")]);
    }

    #[test]
    fn control_codes_do_not_reach_the_terminal() {
        assert_eq!(printable("a\x1b[2Jb"), "a\\u{1b}[2Jb");
        assert_eq!(printable(&"x".repeat(1000)).chars().count(), MAX_QUOTED + 1);
    }
}
