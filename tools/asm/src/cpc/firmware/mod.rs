//! The firmware's entry points, each with the register contract that Amstrad documents for it.
//!
//! Programs call them, and the free firmware's routines are checked against them.

mod files;
mod graphics;
mod kernel;
mod keys;
mod machine;
mod maths;
mod screen;
mod sound;
mod text;

pub use files::*;
pub use graphics::*;
pub use kernel::*;
pub use keys::*;
pub use machine::*;
pub use maths::*;
pub use screen::*;
pub use sound::*;
pub use text::*;
