//! Reading a disc, tape, snapshot or binary from a file, which may be a zip archive.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use cpc464_media::{Medium, MediumKind, Tape, limits};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::files::printable;
use crate::{Error, Result};

/// The most files in an archive that are looked at.
const MOST_MEMBERS: usize = 2000;
/// Enough of a file to tell what it is.
const HEAD_BYTES: u64 = 128;
const ZIP: &[u8] = b"PK";

/// A medium, and what is known of the file that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// What the file holds.
    pub medium: Medium,
    /// Its name inside a zip archive, safe to print.
    pub member: Option<String>,
    /// Whether changes cannot be written back: the file is in an archive, or is not writable.
    pub read_only: bool,
}

impl Program {
    /// Reads the file at `path`, telling its format by content.
    ///
    /// Of a zip archive it takes the first disc by name, or else tape, snapshot or binary.
    /// `game.zip/side2.dsk` names another.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = Self::file_of(path);
        let member = path.strip_prefix(file).ok().filter(|member| *member != "");
        let unreadable = |cause| Error::File { action: "read", path: path.into(), cause };

        let mut source = BufReader::new(File::open(file).map_err(unreadable)?);
        let head = read_up_to(&mut source, HEAD_BYTES).map_err(unreadable)?;
        let program = if head.starts_with(ZIP) {
            Self::unzip(source, member)
        } else if member.is_some() {
            return Err(unreadable(io::ErrorKind::NotADirectory.into()));
        } else {
            let read_only = !is_writable(file);
            read_medium(head, source).map(|medium| Self { medium, member: None, read_only })
        };
        program.map_err(|error| error.at(path.display()))
    }

    /// The file on disk that `path` leads to: `game.zip` for `game.zip/side2.dsk`.
    pub fn file_of(path: &Path) -> &Path {
        path.ancestors().skip(1).find(|above| above.is_file()).unwrap_or(path)
    }

    /// Reads a file that is in memory.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(ZIP) {
            return Self::unzip(Cursor::new(bytes), None);
        }
        Ok(Self { medium: Medium::read(bytes)?, member: None, read_only: true })
    }

    fn unzip(source: impl Read + Seek, wanted: Option<&Path>) -> Result<Self> {
        let mut archive = ZipArchive::new(source).map_err(bad_zip)?;
        if archive.len() > MOST_MEMBERS {
            return Err(Error::invalid(format!("the archive has over {MOST_MEMBERS} files")));
        }
        let wanted = wanted.map(|path| path.to_string_lossy().replace('\\', "/"));
        let mut candidates = Vec::new();
        let mut failure = None;
        let mut unclaimed = archive.central_directory_start();
        for index in 0..archive.len() {
            let head = archive.by_index(index).and_then(|mut member| {
                // Files that share their bytes could have the whole archive read once for each.
                let overlap = ZipError::InvalidArchive("its files overlap".into());
                unclaimed = unclaimed.checked_sub(member.compressed_size()).ok_or(overlap)?;
                Ok((member.name()?.to_lowercase(), read_up_to(&mut member, HEAD_BYTES)?))
            });
            match head {
                Ok((name, _)) if wanted.as_ref().is_some_and(|w| w.to_lowercase() != name) => {}
                Ok((name, head)) => candidates.extend(rank(&head).map(|rank| (rank, name, index))),
                Err(error) => failure = Some(bad_zip(error)),
            }
        }
        let Some((.., index)) = candidates.into_iter().min() else {
            let named =
                wanted.map(|name| format!(" named {}", printable(&name))).unwrap_or_default();
            let lacks = format!("the archive has no CPC disc, tape, snapshot or binary{named}");
            return Err(failure.unwrap_or(Error::invalid(lacks)));
        };

        let mut member = archive.by_index(index).map_err(bad_zip)?;
        let (name, size) = (printable(&member.name().map_err(bad_zip)?), member.size());
        let head = read_up_to(&mut member, HEAD_BYTES).map_err(bad_zip)?;
        let limit = if is_wav(&head) { limits::WAV_BYTES } else { limits::IMAGE_BYTES };
        let medium = match size > limit as u64 {
            true => Err(Error::invalid(format!("it unpacks to over {} MiB", limit >> 20))),
            // The size that an archive gives may be a lie.
            false => read_medium(head, member.take(size)),
        };
        let medium = medium.map_err(|error| error.at(&name))?;
        Ok(Self { medium, member: Some(name), read_only: true })
    }
}

fn bad_zip(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip archive cannot be unpacked: {}", printable(&error.to_string())))
}

/// How much a file that begins so is preferred, the lowest first. Sound may only be music.
fn rank(head: &[u8]) -> Option<usize> {
    use MediumKind::{Binary, Disc, Snapshot, Sound, Tape};
    let kind = MediumKind::of(head)?;
    [Disc, Tape, Snapshot, Binary, Sound].iter().position(|&preferred| preferred == kind)
}

fn is_wav(head: &[u8]) -> bool {
    MediumKind::of(head) == Some(MediumKind::Sound)
}

pub(super) fn read_up_to(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}

/// Reads the `rest` of a medium. Sound is decoded as it comes, since it is by far the largest.
fn read_medium(head: Vec<u8>, rest: impl Read) -> Result<Medium> {
    if is_wav(&head) {
        return Ok(Tape::read_wav(head.chain(rest))?.into());
    }
    let bytes = read_up_to(head.chain(rest), limits::IMAGE_BYTES as u64 + 1);
    Ok(Medium::read(&bytes.map_err(Error::invalid)?)?)
}

/// Whether the file can be replaced. Root may open anything, so the permissions count too.
fn is_writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && !file.permissions().readonly())
        && File::options().append(true).open(path).is_ok()
}
