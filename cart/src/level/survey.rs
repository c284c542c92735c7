//! A level read back from the game's memory, as `cpc464 level` prints it.

use std::collections::BTreeMap;

use cpc464_asm::prelude::Micros;
use serde::Serialize;

use super::map::{FEATURE_ROWS, has_wall};
use super::record::{Level, Thing, bonus, kind, rank, species, thing};
use super::sectors::sector;

/// A level, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Survey {
    /// The run's seed.
    pub seed: u16,
    /// The level's number in the run, from 1.
    pub depth: u8,
    /// `cave`, `mine`, `lair` or `ruins`.
    pub kind: &'static str,
    /// The CPC time that the generator took, with nothing else to do.
    pub generation_us: Micros,
    /// The cells: `#` is wall, `.` floor and `%` a secret passage. A lock or a keg stands on
    /// floor.
    pub rows: Vec<String>,
    /// What stands in it, the hero first.
    pub things: Vec<Placed>,
    /// Its rooms. A cave's are its views.
    pub rooms: Vec<Room>,
}

/// A thing on its cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Placed {
    /// `hero`, `stairs`, `potion`, `armour`, `bonus`, `key`, `lock`, `keg`, `corpse`, `water`, `gas`,
    /// or the name of a foe.
    pub kind: &'static str,
    /// Its column.
    pub x: u8,
    /// Its row.
    pub y: u8,
    /// Which key or lock, from 0 to 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u8>,
    /// Which bonus: `flask`, `heart`, `sword` or `gold`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bonus: Option<&'static str>,
    /// Whether it is a foe.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub foe: bool,
    /// A foe's strength, from 0 to 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u8>,
}

/// A room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Room {
    /// What the game calls it.
    pub name: String,
    /// From 0 to 3 in ruins, and 0 elsewhere.
    pub region: u8,
    /// The top left cell, as `[x, y]`, of each square of 10 by 10 cells that it covers.
    pub sectors: Vec<[u8; 2]>,
}

impl Survey {
    /// Reads a level that has just been entered, from the bytes of [`LEVEL`](super::LEVEL) and
    /// [`MAPS`](super::MAPS). `name_at` gives the bytes at the address that
    /// [`room_name_at`](super::room_name_at) returns for a cell.
    pub fn read<E>(
        seed: u16,
        generation_us: Micros,
        level: &[u8],
        maps: &[u8],
        name_at: impl FnMut([u8; 2]) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        let field = |offset: u16| level[usize::from(offset)];
        let side = field(Level::SIDE);
        let row = |y| (0..side).map(|x| if has_wall(maps, x, y) { '#' } else { '.' }).collect();
        let mut rows: Vec<Vec<char>> = (0..side).map(row).collect();

        let mut things = vec![Placed::new("hero", field(Level::START), field(Level::START + 1))];
        for [kind, x, y, argument] in things_in(level) {
            let cell = &mut rows[usize::from(y)][usize::from(x)];
            match (kind, *cell) {
                (thing::LOCK | thing::KEG, '#') => *cell = '.',
                (thing::SECRET, '#') => *cell = '%',
                _ => {}
            }
            things.extend(Placed::of(kind, x, y, argument, field(Level::DEPTH)));
        }
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let is_pool = !has_wall(maps, x, y) && !has_wall(maps, x, y + FEATURE_ROWS);
            if is_pool && things.iter().all(|thing| (thing.x, thing.y) != (x, y)) {
                let number =
                    sector::number(x / sector::SIDE, y / sector::SIDE) | 1 << sector::STYLE_BIT;
                let is_gas = field(Level::SECTORS + u16::from(number)) >> sector::GAS_BIT & 1 == 1;
                things.push(Placed::new(if is_gas { "gas" } else { "water" }, x, y));
            }
        }

        Ok(Self {
            seed,
            depth: field(Level::DEPTH),
            kind: kind::NAMES[usize::from(field(Level::KIND))],
            generation_us,
            rows: rows.into_iter().map(String::from_iter).collect(),
            things,
            rooms: rooms_in(level, name_at)?,
        })
    }
}

/// The kind, x, y and argument of each thing in a copy of [`LEVEL`](super::LEVEL).
pub fn things_in(level: &[u8]) -> impl Iterator<Item = [u8; Thing::SIZE as usize]> {
    let (things, _) = level[Level::THINGS.into()..].as_chunks();
    things[..level[usize::from(Level::THING_COUNT)].into()].iter().copied()
}

/// The rooms of a level, in order of number.
fn rooms_in<E>(
    level: &[u8],
    mut name_at: impl FnMut([u8; 2]) -> Result<Vec<u8>, E>,
) -> Result<Vec<Room>, E> {
    let mut rooms = BTreeMap::<u8, Room>::new();
    for [x, y] in (0..sector::GRID).flat_map(|y| (0..sector::GRID).map(move |x| [x, y])) {
        let room = level[usize::from(Level::SECTORS) + usize::from(sector::number(x, y))];
        let corner = [x * sector::SIDE, y * sector::SIDE];
        if let Some(known) = rooms.get_mut(&(room & sector::ROOM)) {
            known.sectors.push(corner);
        } else if room != 0 {
            let region = (room & sector::REGION) >> sector::REGION_SHIFT;
            let name = crate::engine::words::decode(&name_at(corner)?);
            rooms.insert(room & sector::ROOM, Room { name, region, sectors: vec![corner] });
        }
    }
    Ok(rooms.into_values().collect())
}

impl Placed {
    fn new(kind: &'static str, x: u8, y: u8) -> Self {
        Self { kind, x, y, id: None, bonus: None, foe: false, rank: None }
    }

    fn of(kind: u8, x: u8, y: u8, argument: u8, depth: u8) -> Option<Self> {
        let plain = |kind| Self::new(kind, x, y);
        let numbered = |kind| Self { id: Some(argument), ..plain(kind) };
        let ranked = |kind| Self { foe: true, rank: Some(rank(depth)), ..plain(kind) };
        let bonus = match argument {
            bonus::HEART => "heart",
            bonus::SWORD => "sword",
            bonus::GOLD => "gold",
            _ => "flask",
        };
        Some(match kind {
            thing::STAIRS => plain("stairs"),
            thing::POTION => plain("potion"),
            thing::ARMOUR => plain("armour"),
            thing::BONUS => Self { bonus: Some(bonus), ..plain("bonus") },
            thing::KEY => numbered("key"),
            thing::LOCK => numbered("lock"),
            thing::KEG => plain("keg"),
            thing::CORPSE => plain("corpse"),
            thing::FOES.. => ranked(species::NAMES[usize::from(kind - thing::foe(0))]),
            _ => return None,
        })
    }
}
