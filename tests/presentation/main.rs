//! Antidote's screens, art and sound.

#![recursion_limit = "4096"]

mod screens;
mod sound;
