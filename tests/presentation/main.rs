//! Antidote's art, font and sound.

#![recursion_limit = "4096"]

mod art;

mod sound;
mod text;

use cpc464_harness::{Result, Rig};

/// The game, with its title faded in.
fn title() -> Result<Rig> {
    let mut rig = Rig::antidote();
    rig.run_frames(60)?;
    Ok(rig)
}
