//! Everything that the command prints: results on standard output, and messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use cpc464_runner::text::escaped;

/// Writes a command's result to standard output, and fails unless all of it arrives.
pub fn print(result: impl AsRef<[u8]>) -> Result<()> {
    let mut output = io::stdout().lock();
    let written = output.write_all(result.as_ref()).and_then(|()| output.flush());
    written.context("cannot write to standard output")
}

/// Writes a message to standard error, with any control codes but its line ends escaped.
///
/// A terminal that has been closed must not stop files from being saved, so this cannot fail.
pub fn tell(message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(escaped).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}
