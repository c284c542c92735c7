//! Ctrl-C, put off until files that are being written can be finished or removed.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Makes the first Ctrl-C a request, which [`requested`] reports. A second still ends the process.
pub fn defer() {
    // Without a handler Ctrl-C ends the process at once, which harms no finished file.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            exit();
        }
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Ends the process with the status that shells give an interrupted one.
pub fn exit() -> ! {
    process::exit(130)
}
