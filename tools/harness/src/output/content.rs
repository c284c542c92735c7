//! Keeping an output from replacing a file of another kind, such as a disc named by a slip.

use std::fs::{self, File};
use std::io::{self, Read};
use std::mem::discriminant;
use std::path::Path;

use cpc464_media::{Medium, MediumKind};

use super::unwritable;
use crate::{Result, Script};

/// Enough of a file to tell what it is.
const HEAD_BYTES: u64 = 1024;

/// What an output holds.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Content {
    Picture,
    Animation,
    /// What a run sounded like, which is not a tape's audio.
    Sound,
    Snapshot,
    Disc,
    Tape,
    Recording,
    /// What to call some kind of text, and a test of its first line.
    Text(&'static str, fn(&str) -> bool),
    /// A file from a disc or tape, or anything else with no form of its own.
    Data,
}

impl Content {
    /// The form of a file that begins so.
    pub fn of(head: &[u8]) -> Self {
        /// A WAV's channels, and then its bits a sample, as a run's sound has them.
        const STEREO_16: [(usize, u8); 2] = [(22, 2), (34, 16)];
        let is_our_sound = || STEREO_16.iter().all(|&(at, byte)| head.get(at) == Some(&byte));
        match MediumKind::of(head) {
            Some(MediumKind::Disc) => Self::Disc,
            Some(MediumKind::Snapshot) => Self::Snapshot,
            Some(MediumKind::Sound) if is_our_sound() => Self::Sound,
            Some(MediumKind::Tape | MediumKind::Sound) => Self::Tape,
            _ if head.starts_with(b"\x89PNG") => Self::Picture,
            _ if head.starts_with(b"GIF8") => Self::Animation,
            _ => Self::Data,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Picture => "a PNG picture",
            Self::Animation => "a GIF",
            Self::Sound => "recorded sound",
            Self::Snapshot => "a snapshot",
            Self::Disc => "a disc image",
            Self::Tape => "a tape",
            Self::Recording => "a recording of keys",
            Self::Text(name, _) => name,
            Self::Data => "plain data",
        }
    }
}

/// Fails if there is a file at `path` that holds something other than `content`.
pub fn check(path: &Path, content: Content) -> Result {
    // A device or a pipe has nothing to lose.
    if !fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0) {
        return Ok(());
    }
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.map_err(|cause| unwritable(path, cause))?;
    let (found, foreign) = (Content::of(&head), Medium::identify(&head));
    let is_data = matches!(found, Content::Data);
    let is_alike = match content {
        Content::Recording => Script::open(path).is_ok_and(|script| script.is_recording()),
        Content::Text(_, test) => String::from_utf8_lossy(&head).lines().next().is_some_and(test),
        Content::Data => is_data && foreign.is_none(),
        _ => discriminant(&found) == discriminant(&content),
    };
    let found = if is_data { foreign.unwrap_or("something else") } else { found.name() };
    let cause = format!("it is {found}, not {}; name another file, or delete it", content.name());
    if is_alike { Ok(()) } else { Err(unwritable(path, io::Error::other(cause))) }
}
