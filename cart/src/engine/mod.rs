//! The machine: memory, interrupts, video, sound, input, the view, sprites and the main loop.
//!
//! [`memory`] has the map, [`interrupt`] the frame's timetable and [`screen`] the main loop. Nothing
//! here knows a level or a rule.

pub mod ambience;
pub mod art;
pub(crate) mod asset;
pub mod grid;
pub mod input;
pub mod interrupt;
pub(crate) mod maths;
pub mod memory;
pub mod message;
pub(crate) mod pile;
pub mod screen;
pub mod sound;
pub mod sprite;
pub mod text;
pub mod video;
pub mod view;
pub mod words;

use cpc464_asm::cpc::view::Tileset;
pub(crate) use cpc464_asm::cpc::{lines, table};
use cpc464_asm::prelude::*;

/// A linker that knows the memory map, and all that the library's routines need to. `background`
/// gets the spare time.
pub(crate) fn linker(background: impl Routine) -> Linker {
    memory::linker()
        .with(interrupt::timetable(background))
        .with(input::controls())
        .with(sound::SOUNDTRACK.clone())
        .with(text::FONT.clone())
        .with(Tileset::at(art::TILES))
        .with(sprite::sprites())
}
