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
/// The first missile's sprite, as the low byte of its address.
pub const FIRST_MISSILE: u8 = scene::slot(ACTORS);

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

/// With so many sprites whose feet are above such a line, the beam would catch their drawing up.
/// The library's own rule, for the top of the view, comes first.
const CROWDS: [(u16, u8); 2] = [(7, 92), (9, 136)];

/// Sorts the sprites, and decides when the next frame's work must start.
pub(crate) fn sort_and_plan(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(sort);
    for (count, line) in CROWDS {
        a.ld(HL, SPRITES + Page::ORDER + (count - 1));
        a.ld(L, [HL]);
        a.ld(A, [HL]);
        a.cp(line);
        a.when(Carry, |a| {
            a.sbc(A, A);
            a.ld([super::interrupt::START_EARLY], A);
        });
    }
    a.ret();
}
