//! Music and effects.
//!
//! The files in `assets/music` are compiled with the game. On the Z80, [`tick`] runs once a frame:
//! the sequencer turns a tune into notes, each voice turns its note into a frame of sound, and an
//! effect, while one lasts, takes the harmony's channel.

mod driver;
mod instrument;
mod library;
mod notation;
mod score;
mod sequencer;
mod voice;

pub use driver::{EFFECTS_OFF, MUSIC_OFF, play_effect, play_tune, tick};
pub use instrument::Instrument;
pub use library::{effect, effects, instruments, score, tune};
pub use notation::Pitch;
pub use score::{Event, PARTS, Part, Score};

pub use crate::engine::asset::NotationError;
