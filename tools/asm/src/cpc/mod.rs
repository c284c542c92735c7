//! Routines and names that any CPC program needs. Only what a program uses is linked.
//!
//! | For | Modules |
//! |---|---|
//! | Starting, and a frame's timetable | [`machine`], [`frame`], [`panel`], [`palette`], [`buffers`] |
//! | Maps and the sprites on them | [`view`], [`tilemap`], [`scene`] |
//! | Drawing | [`boxes`], [`sprite`], [`blit`], [`text`], [`video`], [`lines`] |
//! | Art | [`Picture`], [`SpriteSheet`], [`Sheet`] |
//! | Sound and input | [`music`], [`psg`], [`controls`], [`keyboard`] |
//! | Numbers and data | [`maths`], [`random`], [`table`], [`bits`], [`zx0`] |
//! | Names | [`ports`], [`crtc`], [`firmware`], [`opcodes`] |
//!
//! The routines drive the hardware directly. Only those of [`text`] and [`scene`] change their own
//! code, so the rest also run from ROM. Those that use the PPI expect port A to be an output, as
//! the firmware leaves it, and leave it so; an interrupt handler must not use the PPI in the middle
//! of one.

pub mod bits;
pub mod blit;
pub mod boxes;
pub mod buffers;
pub mod controls;
pub mod crtc;
pub mod firmware;
pub mod frame;
pub mod keyboard;
pub mod lines;
pub mod machine;
pub mod maths;
pub mod music;
mod notation;
pub mod opcodes;
pub mod palette;
pub mod panel;
mod picture;
pub mod ports;
pub mod psg;
pub mod random;
pub mod scene;
mod sheet;
pub mod sprite;
mod sprite_sheet;
pub mod table;
pub mod text;
pub mod tilemap;
pub mod video;
pub mod view;
pub mod zx0;

pub use notation::{Entry, NotationError};
pub use picture::{Picture, PictureError};
pub use sheet::{Drawing, Sheet};
pub use sprite_sheet::SpriteSheet;
