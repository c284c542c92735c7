//! What a user brings to run: a disc, tape, snapshot, binary or listing, or a set of them.

mod hex;
mod zip;

use std::ffi::OsString;
use std::io::{self, Cursor, Read, Seek};

use cpc464::Config;
use cpc464_media::{Disc, Format, Medium, MediumKind, Tape, basic, limits};

use crate::text::numbered_lines;
use crate::{Error, Result, start};

/// Enough of a file to tell what it is.
const HEAD_BYTES: u64 = 128;
/// The most discs or tapes in a set.
const MOST_IN_SET: usize = 32;

/// A disc, tape, snapshot or lone file, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// What to call it. It is a user's text, so escape it before showing it.
    pub name: String,
    /// What tells it from every other, such as its file's full name.
    pub source: Option<OsString>,
    /// What it holds.
    pub medium: Medium,
    /// Whether a disc goes in the drive write-protected.
    pub read_only: bool,
}

impl Image {
    /// A writable image that came from nowhere.
    pub fn new(name: &str, medium: impl Into<Medium>) -> Self {
        Self { name: name.into(), source: None, medium: medium.into(), read_only: false }
    }

    /// Its disc, if it is one.
    pub fn disc(&self) -> Option<&Disc> {
        if let Medium::Disc(disc) = &self.medium { Some(disc) } else { None }
    }

    /// A checksum that tells one build from another.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.medium.write())
    }
}

/// A program, as one image or a set. With none, the machine starts at its prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Software {
    /// The one to start, and then the discs or tapes that go with it.
    pub images: Vec<Image>,
    /// The file to start from the first, or `|CPM`, where the choice is not to be guessed. An
    /// empty name leaves the machine at its prompt.
    pub start: Option<String>,
    /// Why each other member of a set could not be read.
    pub left_out: Vec<Error>,
}

impl Software {
    /// Reads a file that is in memory, telling its format by content.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::read_from(name, Cursor::new(bytes), None)
    }

    /// Reads a file, which need be able to seek only if it is a zip archive.
    ///
    /// An archive gives all its discs, or else its tapes, with side A first; or else one snapshot,
    /// binary or listing; or the `member` that is named. Its images have their members' names, and
    /// are read-only.
    pub fn read_from(name: &str, mut file: impl Read + Seek, member: Option<&str>) -> Result<Self> {
        let head = read_up_to(&mut file, HEAD_BYTES).map_err(Error::bad_file)?;
        match (head.starts_with(b"PK"), member) {
            (true, _) => zip::read(file, member),
            (false, None) => Ok(Image::new(name, read_medium(head, file)?).into()),
            (false, Some(_)) => Err(Error::bad_file("this is not a folder or a zip archive")),
        }
    }

    /// Whether `bytes` are a program in text: Intel HEX or a listing.
    pub fn is_text_program(bytes: &[u8]) -> bool {
        hex::is_hex(bytes) || basic::is_listing(bytes)
    }

    /// `config` with the RAM and the CRTC of the snapshot, if that is what is to be started.
    pub fn suit(&self, config: Config) -> Config {
        match self.images.first() {
            Some(Image { medium: Medium::Snapshot(snapshot), .. }) => config.suiting(snapshot),
            _ => config,
        }
    }

    /// Makes sure that there is a disc to save on, and says which image it is: the first disc, a new
    /// one that holds a lone file, or a blank one. A tape that starts gets none.
    pub fn disc_for_saves(&mut self) -> Option<usize> {
        if let Some(image) = self.images.first_mut()
            && let Medium::Binary(file) = &image.medium
        {
            image.medium = start::disc_holding(file)?.into();
        }
        let index = match self.images.iter().position(|image| image.disc().is_some()) {
            Some(index) => index,
            None if matches!(self.images.first(), Some(Image { medium: Medium::Tape(_), .. })) => {
                return None;
            }
            None => {
                self.start = self.start.take().or(self.images.is_empty().then(String::new));
                self.images.push(Image::new("the new disc", Disc::formatted(Format::Data)));
                self.images.len() - 1
            }
        };
        self.images[index].read_only = false;
        Some(index)
    }

    /// The files that an M3U list names, and the file to start if it has a `#COMMAND:` line.
    pub fn read_list(text: &str) -> Result<(Vec<String>, Option<String>)> {
        let lines = || numbered_lines(text).map(|(_, line)| line).filter(|line| !line.is_empty());
        let start = lines().find_map(|line| {
            let command = line.strip_prefix("#COMMAND:")?.trim().to_ascii_uppercase();
            let name = command.strip_prefix("RUN").map_or(&*command, str::trim);
            Some(name.trim_matches('"').to_owned())
        });
        // What follows a bar is a label for the disc.
        let file = |line: &str| line.split('|').next().unwrap_or(line).trim().replace('\\', "/");
        let files: Vec<_> = lines().filter(|line| !line.starts_with('#')).map(file).collect();
        match files.len() {
            0 => Err(Error::bad_file("the list names no disc or tape")),
            1..=MOST_IN_SET => Ok((files, start)),
            _ => Err(Error::bad_file(format!("the list names over {MOST_IN_SET} files"))),
        }
    }
}

impl From<Image> for Software {
    fn from(image: Image) -> Self {
        Self { images: vec![image], ..Self::default() }
    }
}

impl From<Medium> for Software {
    fn from(medium: Medium) -> Self {
        Image::new("", medium).into()
    }
}

fn read_up_to(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}

fn is_wav(head: &[u8]) -> bool {
    MediumKind::of(head) == Some(MediumKind::Sound)
}

/// Reads the `rest` of a medium. Sound is decoded as it comes, since it is by far the largest.
fn read_medium(head: Vec<u8>, rest: impl Read) -> Result<Medium> {
    if is_wav(&head) {
        return Ok(Tape::read_wav(head.chain(rest))?.into());
    }
    let bytes = read_up_to(head.chain(rest), limits::IMAGE_BYTES as u64 + 1);
    let bytes = bytes.map_err(Error::bad_file)?;
    Ok(match MediumKind::of(&bytes) {
        None if hex::is_hex(&bytes) => hex::read(&bytes)?.into(),
        None if basic::is_listing(&bytes) => {
            let mut file = basic::from_listing("", &bytes)?;
            // A disc ends text with this mark by itself, and from a tape it would be read as a line.
            file.data.pop_if(|last| *last == 0x1A);
            file.into()
        }
        _ => Medium::read(&bytes)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_may_have_comments_labels_a_command_and_any_line_ends() {
        let text = "\u{feff}#EXTM3U\r\n#COMMAND:run\"menu\r\n\r\ndiscs\\a.dsk|Side A\r\n b.dsk ";
        let files = vec!["discs/a.dsk".into(), "b.dsk".into()];
        assert_eq!(Software::read_list(text), Ok((files, Some("MENU".into()))));
        assert!(Software::read_list("#EXTM3U").is_err());
    }
}
