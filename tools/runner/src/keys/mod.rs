//! From a host's keyboard, or from text, to the CPC's key switches.

mod keyboard;
mod layout;
mod pacer;
mod table;

pub use keyboard::Stroke;
pub(crate) use keyboard::{Keyboard, changes};
pub use layout::{HostKey, Modes};
pub(crate) use pacer::Pacer;
pub use table::KeyTable;

use crate::Key;

/// How many frames a script's key stays down, and then up. The firmware needs two of each, and a
/// game that reads the keyboard every third frame needs three.
pub const STROKE_FRAMES: u64 = 3;

fn is_modifier(key: Key) -> bool {
    matches!(key, Key::Shift | Key::Control)
}
