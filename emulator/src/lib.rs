//! A fast, deterministic Amstrad CPC 464 emulator.

pub mod disc;
pub mod tape;
