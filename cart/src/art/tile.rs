//! The numbers of the tiles that every kind of level shares.

use cpc464_asm::cpc::Picture;

use super::pen;
use super::sheet::Sheet;

/// The first of them. Tiles below it are terrain.
pub const OBJECTS: u8 = 40;
/// The stairs, behind a grating.
pub const STAIRS_SHUT: u8 = OBJECTS;
/// The stairs, once all three potions are held.
pub const STAIRS_OPEN: u8 = STAIRS_SHUT + 1;
/// A part of the cure.
pub const POTION: u8 = STAIRS_OPEN + 1;
/// Armour.
pub const ARMOUR: u8 = POTION + 1;
/// Four flasks, in the order of [`pen::DYES`].
pub const FLASK: u8 = ARMOUR + 1;
/// A heart.
pub const HEART: u8 = FLASK + 4;
/// A sword.
pub const SWORD: u8 = HEART + 1;
/// Gold.
pub const GOLD: u8 = SWORD + 1;
/// Four keys.
pub const KEY: u8 = GOLD + 1;
/// Their four locks.
pub const LOCK: u8 = KEY + 4;
/// A wall that hides a passage.
pub const SECRET: u8 = LOCK + 4;
/// The corpses of the hero, a skeleton, a bat and a slinger.
pub const CORPSE: u8 = SECRET + 1;
/// How many tiles there are, terrain included.
pub const COUNT: u8 = CORPSE + 4;

/// The pictures of the tiles from [`OBJECTS`] on, transparent where the floor shows.
pub fn objects() -> Vec<Picture> {
    let sheet = Sheet::parse(include_str!("../../assets/items.txt"));
    let plain = |names: &[&str]| names.iter().map(|name| sheet.picture(name)).collect::<Vec<_>>();
    let dyed = |name| {
        let red = sheet.picture(name);
        pen::DYES.map(|dye| red.map(|pen| if pen == Some(pen::RED) { Some(dye) } else { pen }))
    };
    [
        plain(&["stairs-shut", "stairs-open", "potion", "armour"]),
        dyed("flask").into(),
        plain(&["heart", "sword", "gold"]),
        dyed("key").into(),
        dyed("lock").into(),
        plain(&["secret", "hero-corpse", "skeleton-corpse", "bat-corpse", "slinger-corpse"]),
    ]
    .concat()
}

/// The picture of one tile from [`OBJECTS`] on.
pub fn object(number: u8) -> Picture {
    objects().swap_remove(usize::from(number - OBJECTS))
}
