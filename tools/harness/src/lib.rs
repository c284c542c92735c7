//! Boot, drive and assert on Amstrad CPC programs from tests and scripts.
