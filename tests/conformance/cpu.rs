//! The CPU against the single-step cases and ZEXALL.
