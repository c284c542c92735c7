//! Antidote's screens, art and sound.

#![recursion_limit = "4096"]

mod art;
mod screens;
mod sound;
mod text;
