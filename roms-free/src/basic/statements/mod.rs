//! The statements. Each starts with IY just past its keyword.

mod data;
mod display;
mod file_input;
mod files;
mod flow;
mod input;
mod loops;
mod machine;
mod printing;
mod sound;
mod timers;

pub use data::*;
pub use display::*;
pub use file_input::eof;
pub use files::*;
pub use flow::*;
pub use input::*;
pub use loops::*;
pub use machine::*;
pub use printing::*;
pub use sound::*;
pub use timers::*;

pub use super::run::{clear, stop};
