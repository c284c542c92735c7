//! What can go wrong.

use crate::Name;

/// Why a medium or a file on it could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not in the format asked for. The text says what they are, if that is known.
    #[error("this is {found}, not {wanted}")]
    WrongFormat {
        /// What the bytes look like.
        found: &'static str,
        /// What they should have been.
        wanted: &'static str,
    },
    /// The bytes end in the middle of something.
    #[error("the file is cut short: it ends inside {0}; get a whole copy")]
    Truncated(String),
    /// The bytes contradict their format.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// One of the [`limits`](crate::limits) is passed.
    #[error("too large: the limit is {0}")]
    TooLarge(String),
    /// The disc is not in a format that AMSDOS knows.
    #[error("the disc has no AMSDOS directory")]
    NoDirectory,
    /// No file has this name.
    #[error("there is no file named {0}")]
    NoSuchFile(Name),
    /// A file is listed, but its contents cannot be had.
    #[error("{name} cannot be read: {cause}")]
    Unreadable {
        /// The file.
        name: Name,
        /// What is missing or wrong.
        cause: String,
    },
    /// A line of a BASIC listing is not one that a CPC can read.
    #[error("line {line} of the listing: {cause}")]
    Listing {
        /// Its place in the text, from 1.
        line: usize,
        /// The rule that it breaks.
        cause: String,
    },
    /// A file cannot be stored.
    #[error("{name} cannot be stored: {cause}")]
    Unstorable {
        /// The file.
        name: Name,
        /// The rule that it breaks.
        cause: &'static str,
    },
}
