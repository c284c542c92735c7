//! The actors' pictures, from `assets/actors.txt`.

use std::array::from_fn;
use std::sync::LazyLock;

use cpc464_asm::cpc::Picture;

use crate::engine::asset::{Asset, Sheet, asset};
use crate::engine::input::LEFT;

/// The width of every one, in pixels.
pub const WIDTH: usize = 8;
/// The height of those that stand upright. Their heads cover part of the cell above.
pub const TALL: u8 = 12;
/// The height of bats and sparks.
pub const LOW: u8 = 8;
/// The height of slime.
pub const SLIME_HEIGHT: u8 = 4;

/// For up, right, down and left: two poses of walking, then one of attack.
pub type Poses = [[Picture; 3]; 4];

const ACTORS: Asset = asset!("actors.txt");
static SHEET: LazyLock<Sheet> = LazyLock::new(|| ACTORS.read(Sheet::parse));

fn picture(name: &str, height: u8) -> Picture {
    ACTORS.read(|_| SHEET.drawing(name)?.picture(WIDTH, height.into()))
}

fn frames<const N: usize>(name: &str, height: u8) -> [Picture; N] {
    from_fn(|frame| picture(&format!("{name}-{frame}"), height))
}

fn poses(actor: &str, height: u8) -> Poses {
    let [up, right, down] =
        ["up", "right", "down"].map(|way| frames(&format!("{actor}-{way}"), height));
    let left = right.each_ref().map(Picture::mirrored);
    [up, right, down, left]
}

/// The scientist. Walking sideways he leaves the last column clear, to be shifted into.
pub fn hero() -> Poses {
    let mut poses = poses("hero", TALL);
    for (frame, walking_left) in poses[usize::from(LEFT)][..2].iter_mut().enumerate() {
        assert!(
            (0..TALL.into()).all(|y| walking_left.pen(0, y).is_none()),
            "assets/{}: the last column of hero-right-{frame} must be clear",
            ACTORS.name
        );
        *walking_left = walking_left.crop(1, 0, WIDTH, TALL.into());
    }
    poses
}

/// The skeleton.
pub fn skeleton() -> Poses {
    poses("skeleton", TALL)
}

/// The bat: two flaps and a bite.
pub fn bat() -> Poses {
    poses("bat", LOW)
}

/// The slinger, who looks, sways and throws.
pub fn slinger() -> Poses {
    poses("slinger", TALL)
}

/// A bat at rest.
pub fn bat_hanging() -> Picture {
    picture("bat-hanging", LOW)
}

/// A slime in flight.
pub fn slime() -> [Picture; 2] {
    frames("slime", SLIME_HEIGHT)
}

/// The burst where an actor dies.
pub fn spark() -> [Picture; 2] {
    frames("spark", LOW)
}
