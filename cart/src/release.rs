//! The game on disc and tape.

use cpc464_asm::prelude::*;
use cpc464_asm::{Release, ReleaseError, TapeSpeed};

use crate::engine::art;

/// The [linked](crate::link) game, packed, behind its loading picture.
pub fn release(game: &Program) -> Result<Release, ReleaseError> {
    let release = Release::new("ANTIDOTE", game)?;
    Ok(release.with_tape_speed(TapeSpeed::Quick).with_picture(
        &art::loading_picture(),
        Mode::Zero,
        &art::PICTURE_PALETTE,
    ))
}
