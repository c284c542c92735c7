//! The functions. One of a single argument finds it in the value; the others read their own.

mod machine;
mod numbers;
mod strings;

pub use machine::*;
pub use numbers::*;
pub use strings::*;
