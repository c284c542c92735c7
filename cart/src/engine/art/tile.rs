//! The numbers of the tiles that every kind of level shares.

use cpc464_asm::cpc::Picture;
use cpc464_asm::cpc::blit::TILE_HEIGHT;

use super::pen;
use crate::engine::asset::{Drawing, NotationError, Sheet, asset};

/// A tile's width and height in pixels.
pub const PIXELS: u8 = TILE_HEIGHT as u8;

const DYES: u8 = pen::DYES.len() as u8;

/// The first shared tile. Those below it are terrain.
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
pub const HEART: u8 = FLASK + DYES;
/// A sword.
pub const SWORD: u8 = HEART + 1;
/// Gold.
pub const GOLD: u8 = SWORD + 1;
/// Four keys.
pub const KEY: u8 = GOLD + 1;
/// Their four locks.
pub const LOCK: u8 = KEY + DYES;
/// A wall that hides a passage.
pub const SECRET: u8 = LOCK + DYES;
/// The corpses of the hero, a skeleton, a bat and a slinger.
pub const CORPSE: u8 = SECRET + 1;
/// How many tiles there are, terrain included.
pub const COUNT: u8 = CORPSE + 4;

/// The drawings in `items.txt` of the tiles from [`OBJECTS`] on, and whether each stands for a tile
/// in every dye.
const DRAWINGS: [(&str, bool); 15] = [
    ("stairs-shut", false),
    ("stairs-open", false),
    ("potion", false),
    ("armour", false),
    ("flask", true),
    ("heart", false),
    ("sword", false),
    ("gold", false),
    ("key", true),
    ("lock", true),
    ("secret", false),
    ("hero-corpse", false),
    ("skeleton-corpse", false),
    ("bat-corpse", false),
    ("slinger-corpse", false),
];

/// Reads a drawing that must be the size of a tile.
pub(super) fn read(drawing: &Drawing) -> Result<Picture, NotationError> {
    drawing.picture(PIXELS.into(), PIXELS.into())
}

/// The pictures of the tiles from [`OBJECTS`] on, transparent where the floor shows.
pub(crate) fn objects() -> Vec<Picture> {
    asset!("items.txt").read(|text| {
        let (sheet, mut pictures) = (Sheet::parse(text)?, Vec::new());
        for (name, is_dyed) in DRAWINGS {
            let red = read(sheet.drawing(name)?)?;
            let dyed = |&dye| red.map(|pen| if pen == Some(pen::RED) { Some(dye) } else { pen });
            pictures.extend(if is_dyed { &pen::DYES[..] } else { &[pen::RED] }.iter().map(dyed));
        }
        Ok(pictures)
    })
}

/// The picture of one tile from [`OBJECTS`] on.
pub(crate) fn object(number: u8) -> Picture {
    objects().swap_remove(usize::from(number - OBJECTS))
}
