//! The actors' pictures, all 8 pixels wide. Those that walk are 12 lines high.

use std::array::from_fn;

use cpc464_asm::cpc::Picture;

use super::sheet::Sheet;

/// For up, right, down and left: two poses of walking, then one of attack.
pub type Poses = [[Picture; 3]; 4];

fn sheet() -> Sheet {
    Sheet::parse(include_str!("../../assets/actors.txt"))
}

fn frames<const N: usize>(name: &str) -> [Picture; N] {
    let sheet = sheet();
    from_fn(|frame| sheet.picture(&format!("{name}-{frame}")))
}

fn poses(actor: &str) -> Poses {
    let [up, right, down] = ["up", "right", "down"].map(|way| frames(&format!("{actor}-{way}")));
    let left = right.each_ref().map(Picture::mirrored);
    [up, right, down, left]
}

/// The scientist. Walking sideways he leaves the last column clear, to be shifted into.
pub fn hero() -> Poses {
    let mut poses = poses("hero");
    for walking_left in &mut poses[3][..2] {
        *walking_left = walking_left.crop(1, 0, walking_left.width(), walking_left.height());
    }
    poses
}

/// The skeleton.
pub fn skeleton() -> Poses {
    poses("skeleton")
}

/// The bat, 8 lines high: two flaps and a bite.
pub fn bat() -> Poses {
    poses("bat")
}

/// The slinger, who looks, sways and throws.
pub fn slinger() -> Poses {
    poses("slinger")
}

/// A bat at rest.
pub fn bat_hanging() -> Picture {
    sheet().picture("bat-hanging")
}

/// A slime in flight, 4 lines high.
pub fn slime() -> [Picture; 2] {
    frames("slime")
}

/// The burst where an enemy dies, 8 lines high.
pub fn spark() -> [Picture; 2] {
    frames("spark")
}
