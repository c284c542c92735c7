//! The free firmware in MAME.
