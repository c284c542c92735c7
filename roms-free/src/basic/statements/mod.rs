//! The statements. Each starts just past its keyword, and leaves the end of the statement next.

mod data;
mod display;
mod editing;
mod file_input;
mod files;
mod flow;
mod graphics;
mod input;
mod loading;
mod loops;
mod machine;
mod printing;
mod sound;
mod streams;
mod using;

pub use data::*;
pub use display::*;
pub use editing::*;
pub use file_input::eof;
pub use files::*;
pub use flow::*;
pub use graphics::*;
pub use input::*;
pub use loading::*;
pub use loops::*;
pub use machine::*;
pub use printing::*;
pub use sound::*;
pub use streams::*;
pub use using::*;
