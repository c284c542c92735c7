//! Routines and names that any CPC program needs. Only what a program uses is linked.
//!
//! The routines drive the hardware directly, and none changes its own code, so they also run from
//! ROM. Those that use the PPI expect port A to be an output, as the firmware leaves it, and leave
//! it so; an interrupt handler must not use the PPI in the middle of one.

pub mod bits;
pub mod blit;
pub mod crtc;
pub mod firmware;
pub mod keyboard;
pub mod opcodes;
mod picture;
pub mod ports;
pub mod psg;
pub mod random;
pub mod sprite;
pub mod text;
pub mod video;
pub mod zx0;

pub use picture::{Picture, PictureError};
