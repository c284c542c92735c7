//! How an error becomes a message and an exit status.

use std::process::ExitCode;
use std::{fmt, io};

/// The program under test did not do what was expected of it: exit status 1.
///
/// Every other error is bad input or usage: exit status 2.
#[derive(Debug)]
pub struct Unmet(pub String);

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unmet {}

/// Prints `error` with its causes, and gives the exit status for it.
pub fn report(error: &anyhow::Error) -> ExitCode {
    // `cpc464 ls disc.dsk | head` has not failed when its reader leaves.
    if error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<Unmet>() { 1 } else { 2 })
}
