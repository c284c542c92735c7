//! Music and effects: the files in `assets/music`, which the library's driver plays.

mod library;

pub use cpc464_asm::cpc::music::{EFFECTS_OFF, MUSIC_OFF, play_effect, play_tune, tick};
pub use library::{SOUNDTRACK, effect, tune};
