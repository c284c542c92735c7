//! Masked, animated sprites over a [`view`](super::view) of tiles, with no flicker and no second
//! buffer.
//!
//! The program only [`place`]s sprites. [`draw`] then goes down the screen ahead of the returning
//! beam, repainting the tiles that each has left and drawing it afresh, so that the top ones are
//! ready first. Lower sprites cover higher ones.
//!
//! A sprite is named by the low byte of its record's address, which [`slot`] gives. It is placed in
//! bytes and lines from the view's corner.

mod animation;
mod drawing;
mod masked;
mod placing;

pub use animation::{animate, animation};
pub use drawing::{draw, draw_all, draw_one, repaint_touched, sort};
pub use masked::image;
pub use placing::{follow_scroll, hide, place, reset, touching};

use crate::Setting;
use crate::prelude::*;

/// The most sprites in a scene.
pub const MOST: u8 = 13;
/// The bit of a sprite's height that makes it a silhouette in the mode's last pen.
pub const FLASH: u8 = 7;
/// The bit of its height that shows it left for right.
pub const MIRRORED: u8 = 6;
/// The bits of its height that count lines.
pub const LINES: u8 = (1 << MIRRORED) - 1;

/// The most tiles that can be repainted among one frame's sprites.
const PATCHES: u8 = 2;
/// The sort key of a sprite with nothing to draw or erase.
const ABSENT: u8 = 0xFF;

/// What a program's sprites are like. The build fails if a field is out of its range.
#[derive(Clone, Copy, Debug)]
pub struct Sprites {
    /// How many there are, from 1 to [`MOST`]. The default is 8.
    pub count: u8,
    /// The width of each in bytes, from 1 to 8. The default is 4.
    pub width: u8,
    /// The most lines in one, from 1 to 32. The default is 16.
    pub tallest: u8,
    /// The most lines by which one moves in a frame, up to 16. If it moves further, others near
    /// where it was may flicker for that frame. The default is 4.
    pub speed: u8,
    /// The pen that images cannot use, since it stands for transparent. The default is 0.
    pub transparent: u8,
    /// Whether they may cross the view's edges, as by default. Without that the code is smaller.
    pub clipped: bool,
    /// With so many in the top eight rows, a frame's work [starts
    /// early](super::frame::START_EARLY), since they cannot all be drawn before the beam returns.
    /// The default is 5.
    pub crowd: u8,
    /// The bytes and the lines by which two may overlap without [`touching`]. The default is 1 and
    /// 2.
    pub leeway: (u8, u8),
}

impl Setting for Sprites {}

impl Default for Sprites {
    fn default() -> Self {
        Self {
            count: 8,
            width: 4,
            tallest: 16,
            speed: 4,
            transparent: 0,
            clipped: true,
            crowd: 5,
            leeway: (1, 2),
        }
    }
}

impl Sprites {
    /// Those of the program, or the default ones after failing the build.
    fn of(a: &mut Asm) -> Self {
        let sprites = *a.setting::<Self>();
        let ranges = [
            ("count", sprites.count, 1..=MOST),
            ("width", sprites.width, 1..=8),
            ("tallest", sprites.tallest, 1..=32),
            ("speed", sprites.speed, 0..=16),
            ("transparent", sprites.transparent, 0..=a.setting::<Mode>().pens() as u8 - 1),
            ("leeway", sprites.leeway.1, 0..=32),
            ("crowd", sprites.crowd, 1..=u8::MAX),
        ];
        let Some((field, value, range)) = ranges.into_iter().find(|it| !it.2.contains(&it.1))
        else {
            return sprites;
        };
        let (least, most) = range.into_inner();
        a.fail(format!("`Sprites::{field}` is from {least} to {most}, not {value}"));
        Self::default()
    }
}

record! {
    /// A sprite.
    pub struct Sprite {
        /// The line below it, by which sprites are sorted.
        FEET: u8,
        TOP: u8,
        X: u8,
        IMAGE: u16,
        /// With [`FLASH`] and [`MIRRORED`]; 0 if it is hidden.
        HEIGHT: u8,
        /// Of its top left byte on the screen, or the nearest at which it would be whole.
        ADDRESS: Addr,
        /// What [`animate`] last showed, which of its images, and for how many frames.
        ANIMATION: u16,
        STEP: u8,
        AGE: u8,
        SPARE: u8,
        /// The place that it has left, or a height of 0.
        OLD_HEIGHT: u8,
        OLD_ADDRESS: Addr,
    }
}

record! {
    /// The sprites, and the order in which they are drawn.
    pub struct Page {
        SPRITES: [Sprite; MOST as usize],
        /// Sprites that are never shown. Erasing one repaints a tile at a safe moment.
        PATCHES: [Sprite; PATCHES as usize],
        /// The low bytes of their addresses, from the top of the screen down; then one that leads
        /// to what reads as the feet of a sprite that is absent.
        ORDER: [u8; (MOST + PATCHES + 1) as usize],
    }
}

ram! {
    /// Every sprite.
    pub static SPRITES: Page where aligned(256);
}

/// The name of a sprite, from its number.
pub const fn slot(number: u8) -> u8 {
    number * Sprite::SIZE as u8
}

/// In place: moves L from one field of a sprite to another. It may change A.
fn seek(a: &mut Asm, from: u16, to: u16) {
    if from.abs_diff(to) <= 4 {
        (from..to).for_each(|_| a.inc(L));
        (to..from).for_each(|_| a.dec(L));
    } else {
        a.ld(A, L);
        a.add(A, to.wrapping_sub(from) as u8);
        a.ld(L, A);
    }
}

/// In place: stores `registers` in the fields after the one at HL.
fn store(a: &mut Asm, registers: impl IntoIterator<Item = Reg8>) {
    for register in registers {
        a.inc(L);
        a.ld([HL], register);
    }
}

/// In place: loads `registers` from the fields after the one at HL.
fn load(a: &mut Asm, registers: impl IntoIterator<Item = Reg8>) {
    for register in registers {
        a.inc(L);
        a.ld(register, [HL]);
    }
}
