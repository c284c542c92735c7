//! The text files in `assets`, and how a mistake in one fails the build.

pub use cpc464_asm::cpc::{Drawing, Entry, NotationError, Sheet};

/// A text file that is compiled with the game.
#[derive(Clone, Copy)]
pub struct Asset {
    /// Its path within `assets`.
    pub name: &'static str,
    pub text: &'static str,
}

/// The [`Asset`] at this path within `assets`.
macro_rules! asset {
    ($name:literal) => {
        $crate::engine::asset::Asset {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name)),
        }
    };
}
pub(crate) use asset;

impl Asset {
    /// What `parse` makes of it.
    ///
    /// # Panics
    /// If it holds a mistake.
    pub fn read<T>(self, parse: impl FnOnce(&'static str) -> Result<T, NotationError>) -> T {
        parse(self.text).unwrap_or_else(|error| panic!("assets/{}, {error}", self.name))
    }
}
