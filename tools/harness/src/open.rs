//! Opening programs and ROMs from the host's files.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;

use cpc464::Rom;
use cpc464_runner::{Software, firmware};

use crate::files::{self, full_name, unreadable};
use crate::{Error, Result};

/// More than any ROM file, so that its size can be told.
const MOST_ROM_BYTES: u64 = 1 << 20;

/// Reads a disc, tape, snapshot, binary, Intel HEX file or listing, telling its format by content;
/// or a zip archive or an `.m3u` list, as a set. `game.zip/side2.dsk` names one member.
///
/// Each image's source is its file's [full name](full_name), with the member's after an archive's.
pub fn software(path: impl AsRef<Path>) -> Result<Software> {
    let path = path.as_ref();
    if !is_list(path) {
        return one_file(path);
    }
    let list = Software::read_list(&files::read_text(path)?);
    let (names, start) = list.map_err(|error| Error::from(error).at(path.display()))?;
    let mut set = Software { start, ..Software::default() };
    for name in names {
        let listed = one_file(&files::find(path.parent().unwrap_or(path), name.as_ref()));
        set.images.extend(listed.map_err(|error| error.at(path.display()))?.images);
    }
    Ok(set)
}

/// Whether `path` names an M3U list. Its lines could be any text, so its content cannot tell.
pub fn is_list(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("m3u") || it.eq_ignore_ascii_case("m3u8"))
}

fn one_file(path: &Path) -> Result<Software> {
    let file = file_of(path);
    let member = path.strip_prefix(file).ok().filter(|member| *member != "");
    let source = File::open(file).map_err(|cause| unreadable(path, cause))?;
    let read = Software::read_from(
        "",
        BufReader::new(source),
        member.map(Path::to_string_lossy).as_deref(),
    );
    let mut software = read.map_err(|error| Error::from(error).at(path.display()))?;
    for image in &mut software.images {
        let within = |file: &Path, member: &str| match member {
            "" => file.as_os_str().to_owned(),
            _ => [file.as_os_str(), member.as_ref()].join("/".as_ref() as &std::ffi::OsStr),
        };
        image.source = Some(within(&full_name(file), &image.name));
        image.name = within(file, &image.name).to_string_lossy().into();
        image.read_only |= !is_writable(file);
    }
    Ok(software)
}

/// The file on disk that `path` leads to: `game.zip` for `game.zip/side2.dsk`.
pub fn file_of(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|above| above.is_file()).unwrap_or(path)
}

/// Whether the file may be changed. Root may open anything, so the permissions count too.
fn is_writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && !file.permissions().readonly())
        && File::options().append(true).open(path).is_ok()
}

/// Reads the 32K of operating system and BASIC, or 16K of a lower ROM that needs no BASIC.
pub fn firmware(path: impl AsRef<Path>) -> Result<Rom> {
    read_rom(path.as_ref(), firmware::read_firmware)
}

/// Reads a disc ROM or another upper ROM, of up to 16K.
pub fn rom(path: impl AsRef<Path>) -> Result<Rom> {
    read_rom(path.as_ref(), firmware::read_rom)
}

fn read_rom(path: &Path, read: fn(&[u8]) -> cpc464_runner::Result<Rom>) -> Result<Rom> {
    let mut bytes = Vec::new();
    let filled =
        File::open(path).and_then(|file| file.take(MOST_ROM_BYTES).read_to_end(&mut bytes));
    filled.map_err(|cause| unreadable(path, cause))?;
    read(&bytes).map_err(|error| Error::from(error).at(path.display()))
}
