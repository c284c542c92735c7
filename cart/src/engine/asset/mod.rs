//! The text files in `assets`, and how a mistake in one fails the build.

mod sheet;

pub use sheet::{Drawing, Sheet};

/// A mistake in one of the game's text files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct NotationError {
    /// The line on which the faulty entry begins, or the last line if something is missing.
    pub line: usize,
    /// What is wrong with it.
    pub problem: String,
}

impl NotationError {
    /// A mistake of the whole of `text`, and not of any one line.
    pub(crate) fn at_end(text: &str, problem: String) -> Self {
        Self { line: text.lines().count(), problem }
    }
}

/// A text file that is compiled with the game.
#[derive(Clone, Copy)]
pub struct Asset {
    /// Its path within `assets`.
    pub name: &'static str,
    pub text: &'static str,
}

/// The [`Asset`] at this path within `assets`.
macro_rules! asset {
    ($name:literal) => {
        $crate::engine::asset::Asset {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name)),
        }
    };
}
pub(crate) use asset;

impl Asset {
    /// What `parse` makes of it.
    ///
    /// # Panics
    /// If it holds a mistake.
    pub fn read<T>(self, parse: impl FnOnce(&'static str) -> Result<T, NotationError>) -> T {
        parse(self.text).unwrap_or_else(|error| panic!("assets/{}, {error}", self.name))
    }
}

/// The words of a line, and of any lines that continue it.
pub struct Entry<'a> {
    pub line: usize,
    pub words: Vec<&'a str>,
}

impl Entry<'_> {
    pub fn error(&self, problem: String) -> NotationError {
        NotationError { line: self.line, problem }
    }
}

/// The lines of a file, numbered from 1, without a byte order mark.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.trim_start_matches('\u{FEFF}').lines())
}
