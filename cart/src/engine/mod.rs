//! The machine: memory, interrupts, video, sound, input, the view, sprites and the main loop.
//!
//! [`memory`] has the map, [`interrupt`] the frame's timetable and [`screen`] the main loop. Nothing
//! here knows a level or a rule.

pub mod art;
pub(crate) mod asset;
pub mod grid;
pub mod input;
pub mod interrupt;
pub(crate) mod lines;
pub(crate) mod maths;
pub mod memory;
pub mod message;
pub(crate) mod pile;
pub mod screen;
pub mod sound;
pub mod sprite;
pub(crate) mod table;
pub mod text;
pub mod video;
pub mod view;
