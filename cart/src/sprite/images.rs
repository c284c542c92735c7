//! The sprites' images: four bytes a line, each within a page, and with the floor's pen for
//! transparent.

use cpc464_asm::cpc::Picture;
use cpc464_asm::prelude::*;

use crate::art::{pen, sprites};
use crate::input::{LEFT, RIGHT};

/// The pose of an actor at rest, and half of its walk.
pub const STANDING: u8 = 0;
/// The other half.
pub const STRIDING: u8 = 1;
/// The pose of an attack.
pub const ATTACKING: u8 = 2;

/// The height of those that stand upright. Their heads cover part of the cell above.
pub const TALL: u8 = 12;
/// The height of bats and sparks.
pub const LOW: u8 = 8;
/// The height of slime.
pub const SLIME_HEIGHT: u8 = 4;

/// The row of [`poses`], after the species', in which the hero is a pixel further right.
pub const SHIFTED_HERO: u8 = 4;

fn image(name: String, picture: &Picture) -> Item {
    let bytes = picture.map(|pixel| pixel.or(Some(pen::FLOOR))).bytes(Mode::Zero);
    generated(name, move |a| {
        a.same_page().bytes(&bytes);
    })
}

/// The address of each image, by species, direction and pose.
pub fn poses(a: &mut Asm) {
    a.same_page();
    let species = [
        ("hero", sprites::hero()),
        ("skeleton", sprites::skeleton()),
        ("bat", sprites::bat()),
        ("slinger", sprites::slinger()),
    ];
    let rows = species.iter().map(|one| (one, false)).chain([(&species[0], true)]);
    for ((name, directions), shifted) in rows {
        for (direction, poses) in (0..).zip(directions) {
            for (pose, picture) in (0..).zip(poses) {
                let glides = matches!(direction, LEFT | RIGHT) && pose != ATTACKING;
                a.dw(if shifted && glides {
                    image(format!("{name}_{direction}_{pose}_shifted"), &picture.shifted(1))
                } else {
                    image(format!("{name}_{direction}_{pose}"), picture)
                });
            }
        }
    }
}

/// A bat at rest.
pub fn hanging_bat() -> Item {
    image("hanging_bat".into(), &sprites::bat_hanging())
}

/// One of the two frames of a death.
pub fn spark(frame: usize) -> Item {
    image(format!("spark_{frame}"), &sprites::spark()[frame])
}

/// One of the two frames of slime.
pub fn slime(frame: usize) -> Item {
    image(format!("slime_{frame}"), &sprites::slime()[frame])
}

/// For each byte, the bits of its pixels that are in the floor's pen.
pub fn masks(a: &mut Asm) {
    a.aligned(256);
    for byte in 0..=u8::MAX {
        let is_floor = |pixel: &u8| (byte ^ pen::solid(pen::FLOOR)) & pixel == 0;
        a.db([0xAA, 0x55].into_iter().filter(is_floor).sum::<u8>());
    }
}
