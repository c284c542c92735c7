//! Music and effects, from a notation in plain text.
//!
//! A [`Soundtrack`] is compiled with the program. On the Z80, [`tick`] runs once a frame: the
//! sequencer turns a tune into notes, each voice turns its note into a frame of sound, and an
//! effect, while one lasts, takes the harmony's channel. Its variables must start at 0.
//!
//! ```
//! use cpc464_asm::cpc::music::{self, Soundtrack};
//! use cpc464_asm::prelude::*;
//!
//! let soundtrack = Soundtrack::new("instrument bell = 14 12 10 8\neffect hop = 12@C5 9@G5 0")?
//!     .with_tune("chime", "up = bell C5:4 E5 G5:8\nmelody: up up+5")?;
//! Linker::new().with(soundtrack).link(|a| {
//!     a.clobbers(A | BC | DE | HL | IX);
//!     music::tune(a, "chime");
//!     music::effect(a, "hop");
//!     a.jp(music::tick);
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod driver;
mod instrument;
mod notation;
mod score;
mod sequencer;
mod soundtrack;
mod voice;

pub use driver::{EFFECTS_OFF, MUSIC_OFF, effect, play_effect, play_tune, tick, tune};
pub use instrument::{Instrument, Role};
pub use notation::Pitch;
pub use score::{Event, PARTS, Part, Score};
pub use soundtrack::{SILENCE, Soundtrack};
