//! A fast, deterministic Amstrad CPC 464 emulator.
