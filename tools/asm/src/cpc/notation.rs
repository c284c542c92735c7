//! What the text files of art and music share: numbered lines, and mistakes that name theirs.

use crate::error::debug_as_display;

/// A mistake in a text file of art or music.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct NotationError {
    /// The line on which the faulty entry begins, or the last line if something is missing.
    pub line: usize,
    /// What is wrong with it.
    pub problem: String,
}

debug_as_display!(NotationError);

impl NotationError {
    /// A mistake of the whole of `text`, and not of any one line.
    pub fn at_end(text: &str, problem: String) -> Self {
        Self { line: text.lines().count(), problem }
    }
}

/// The words of a line, and of any lines that continue it.
pub struct Entry<'a> {
    /// Where it begins, counted from 1.
    pub line: usize,
    /// Its words, without any comment.
    pub words: Vec<&'a str>,
}

impl Entry<'_> {
    /// A mistake in this entry.
    pub fn error(&self, problem: String) -> NotationError {
        NotationError { line: self.line, problem }
    }
}

/// The lines of a file, numbered from 1, without a byte order mark.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.trim_start_matches('\u{FEFF}').lines())
}
