//! A free firmware and disc ROM for the Amstrad CPC 464.

mod signature;

pub use signature::{is_free, unsupported};
