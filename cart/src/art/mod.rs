//! The game's pictures, read from `assets` when it is built.

pub mod pen;
pub(crate) mod sheet;
