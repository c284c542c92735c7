//! How an error becomes a message and an exit status.

use std::io;
use std::process::ExitCode;

/// Prints `error` with its causes, and gives the exit status: 1 if the program under test did not
/// do what was expected of it, and 2 for bad input or usage.
pub fn report(error: &anyhow::Error) -> ExitCode {
    // `cpc464 ls disc.dsk | head` has not failed when its reader leaves.
    if error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    let unmet = error.downcast_ref().is_some_and(cpc464_harness::Error::is_unmet);
    ExitCode::from(if unmet { 1 } else { 2 })
}
