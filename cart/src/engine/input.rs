//! The game's eight controls, as bits of [`HELD`] and [`PRESSED`].

pub use cpc464_asm::cpc::controls::*;
use cpc464_asm::prelude::*;

/// Show the map.
pub const MAP: u8 = 5;
/// Pause.
pub const PAUSE: u8 = 6;
/// Leave a screen. Its key cannot be changed.
pub const BACK: u8 = 7;

/// The keys that the game starts with.
pub(crate) fn controls() -> Controls {
    Controls::new([Key::Up, Key::Right, Key::Down, Key::Left, Key::Space, Key::M, Key::P])
        .with_fixed(Key::Return, FIRE)
        .with_fixed(Key::Esc, BACK)
}
