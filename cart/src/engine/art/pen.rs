//! The pens. Black and those from 6 up never change. In play, 1, 3 and 4 belong to the scenery,
//! and the other two cycle.

use cpc464_asm::cpc::video::PENS;
use cpc464_asm::prelude::*;

/// Black.
pub const BLACK: u8 = 0;
/// The plain floor, and the first of the scenery's pens. In a sprite it is transparent.
pub const FLOOR: u8 = 1;
/// In play, the light on water.
pub const RIPPLE: u8 = 2;
/// In play, fire, and the glow of an attack that is coming.
pub const FLAME: u8 = 5;
/// Bright red.
pub const RED: u8 = 6;
/// Orange.
pub const ORANGE: u8 = 7;
/// Pink, and skin.
pub const PINK: u8 = 8;
/// Pastel yellow, and bone.
pub const YELLOW: u8 = 9;
/// Dark green.
pub const GREEN: u8 = 10;
/// Lime.
pub const LIME: u8 = 11;
/// Sky blue.
pub const BLUE: u8 = 12;
/// Pastel magenta.
pub const VIOLET: u8 = 13;
/// Grey.
pub const GREY: u8 = 14;
/// White, the brightest.
pub const WHITE: u8 = 15;

/// The pens of flasks, keys and locks, by number. A green monitor tells them apart too.
pub const DYES: [u8; 4] = [RED, BLUE, VIOLET, YELLOW];

/// The bits of a screen byte that hold its left pixel.
pub(crate) const LEFT_PIXEL: u8 = Mode::Zero.pack(&[WHITE, BLACK]);
/// Those of its right pixel.
pub(crate) const RIGHT_PIXEL: u8 = !LEFT_PIXEL;

/// The colours of pens 1 to 5.
pub type Inks = [Colour; 5];

/// The whole palette, given the scenery's part of it.
pub const fn palette([one, two, three, four, five]: Inks) -> [Colour; PENS] {
    use Colour::*;
    [
        Black,
        one,
        two,
        three,
        four,
        five,
        BrightRed,
        Orange,
        Pink,
        PastelYellow,
        Green,
        Lime,
        SkyBlue,
        PastelMagenta,
        White,
        BrightWhite,
    ]
}

/// The screen byte whose two pixels are both in `pen`.
pub(crate) fn solid(pen: u8) -> u8 {
    Mode::Zero.solid(pen)
}
