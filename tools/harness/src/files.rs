//! Finding a user's files, and reading them within a limit.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

pub(crate) use cpc464_runner::text::{escaped, numbered_lines, printable};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::output::{self, Pending};
use crate::{Error, Result};

/// The largest file that is read whole. A script of a day's recorded play is a tenth of this.
const MAX_BYTES: u64 = 64 << 20;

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

/// One name for a file however `path` spells it, whether the file exists or only what holds it.
pub fn full_name(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |known: &Path| {
        let mut name = known.canonicalize().ok()?;
        name.extend(path.strip_prefix(known).ok()?);
        Some(name)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}

/// Where the file `name` is, from `folder`. What was written where letter case does not matter works
/// where it does: a name that is not there stands for the one entry that differs only in case.
pub(crate) fn find(folder: &Path, name: &Path) -> PathBuf {
    name.components().fold(folder.into(), |folder: PathBuf, part| match part {
        Component::Normal(part) if !folder.join(part).exists() => {
            let entries = fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten();
            let mut alike = entries
                .filter_map(|entry| Some(entry.ok()?.file_name()))
                .filter(|entry| entry.eq_ignore_ascii_case(part));
            let only = alike.next().filter(|_| alike.next().is_none());
            folder.join(only.as_deref().unwrap_or(part))
        }
        Component::CurDir => folder,
        _ => folder.join(part),
    })
}
