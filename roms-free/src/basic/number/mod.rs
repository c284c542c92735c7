//! Numbers.

pub mod maths;
pub mod real;
pub mod text;
