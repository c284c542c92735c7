//! Antidote in MAME.
