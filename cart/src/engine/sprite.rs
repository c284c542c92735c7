//! The sprites on show. Each is four bytes wide.

use cpc464_asm::cpc::scene::{self, Sprites};
pub use cpc464_asm::cpc::scene::{
    FLASH, LINES, MIRRORED, Page, SPRITES, Sprite, draw_all, draw_one, hide, image, place, reset,
    sort,
};
use cpc464_asm::prelude::*;

use super::art::{pen, sprites};

/// The sprites for the hero and the foes.
pub const ACTORS: u8 = 8;
/// Those for what they throw.
pub const MISSILES: u8 = 2;
/// All of those.
pub const COUNT: u8 = ACTORS + MISSILES;
/// The first slime's sprite, as the low byte of its address.
pub const FIRST_SLIME: u8 = scene::slot(ACTORS);

/// What they are like.
pub(crate) fn sprites() -> Sprites {
    Sprites {
        count: COUNT,
        width: (sprites::WIDTH / Mode::Zero.pixels_per_byte()) as u8,
        tallest: sprites::TALL,
        transparent: pen::FLOOR,
        clipped: false,
        ..Sprites::default()
    }
}
