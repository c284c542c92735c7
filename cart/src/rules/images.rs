//! The sprites' images, and the table that chooses among an actor's.

use cpc464_asm::cpc::Picture;
use cpc464_asm::prelude::*;

use crate::engine::art::sprites;
use crate::engine::input::{LEFT, RIGHT};
use crate::engine::sprite::image;

/// The pose of an actor at rest, and half of its walk.
pub const STANDING: u8 = 0;
/// The other half.
pub const STRIDING: u8 = 1;
/// The pose of an attack.
pub const ATTACKING: u8 = 2;

/// The row of the table of poses, after the species', in which the hero is a pixel further right.
pub const SHIFTED_HERO: u8 = 4;

/// A named picture.
pub type Frame = (String, Picture);

/// The frames of [`poses`].
fn actors() -> Vec<Frame> {
    let species = [
        ("hero", sprites::hero()),
        ("skeleton", sprites::skeleton()),
        ("bat", sprites::bat()),
        ("slinger", sprites::slinger()),
    ];
    let rows = species.iter().map(|one| (one, false)).chain([(&species[0], true)]);
    let mut frames = Vec::new();
    for ((name, directions), shifted) in rows {
        for (direction, poses) in (0..).zip(directions) {
            for (pose, picture) in (0..).zip(poses) {
                let name = format!("{name}_{direction}_{pose}");
                frames.push(if shifted && matches!(direction, LEFT | RIGHT) && pose != ATTACKING {
                    (name + "_shifted", picture.shifted(1))
                } else {
                    (name, picture.clone())
                });
            }
        }
    }
    frames
}

fn others() -> [Frame; 5] {
    let ([spark_0, spark_1], [slime_0, slime_1]) = (sprites::spark(), sprites::slime());
    [
        ("hanging_bat", sprites::bat_hanging()),
        ("spark_0", spark_0),
        ("spark_1", spark_1),
        ("slime_0", slime_0),
        ("slime_1", slime_1),
    ]
    .map(|(name, picture)| (name.into(), picture))
}

/// Every sprite's picture, with the symbol of its image.
pub fn frames() -> Vec<Frame> {
    [actors(), others().into()].concat()
}

/// The address of each image, by species, direction and pose.
pub(crate) fn poses(a: &mut Asm) {
    a.words(actors().into_iter().map(|(name, picture)| image(name, &picture)));
}

/// One of the images that are no pose: `hanging_bat`, `spark_0`, `spark_1`, `slime_0` or `slime_1`.
///
/// # Panics
/// If it is none of those.
pub(crate) fn named(name: &str) -> Item {
    let found = others().into_iter().find(|(other, _)| other == name);
    let (name, picture) = found.unwrap_or_else(|| panic!("no image is called {name}"));
    image(name, &picture)
}
