//! Antidote's screens, art and sound.
