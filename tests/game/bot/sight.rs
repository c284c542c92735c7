//! What a player can see in one frame, and what they remember of a level.

use std::collections::HashMap;

use antidote::engine::art::tile;
use antidote::engine::view::{self, slide};
use antidote::level::map::{MAPS, SIDE, has_wall};
use antidote::rules::actor::{ACTORS, Actor, SLOTS, action, species};
use antidote::rules::enemy::strategy;
use antidote::rules::{flask, hero};
use cpc464_harness::Result;

use crate::stage::{Cell, Game};

/// The cells of the whole map.
pub const CELLS: usize = (SIDE as usize).pow(2);
const VIEW: usize = view::SIZE as usize;

/// Whether a cell is in the view whose top left cell is given first.
fn is_in_view((left, top): Cell, (x, y): Cell) -> bool {
    x.wrapping_sub(left).max(y.wrapping_sub(top)) < view::SIZE
}

/// That view's cell of this number, in reading order.
fn cell_of((left, top): Cell, number: usize) -> Cell {
    (left + (number % VIEW) as u8, top + (number / VIEW) as u8)
}

/// Where things are in RAM. Looking them up once keeps a frame cheap.
pub struct Eyes {
    actors: usize,
    maps: usize,
    cells: usize,
    corner: usize,
    origin: usize,
    slide: usize,
    potions: usize,
    keys: usize,
    brews: usize,
    known: usize,
}

#[derive(Clone, Copy)]
pub struct Enemy {
    pub cell: Cell,
    pub species: u8,
    /// Whether it is seen to be coming, and not strolling, hanging or fleeing.
    pub attacking: bool,
}

/// The screen in one frame.
pub struct Glimpse {
    pub health: u8,
    pub potions: u8,
    pub keys: u8,
    /// The brew of each colour of flask that has been named.
    pub brews: [Option<u8>; 4],
    pub enemies: Vec<Enemy>,
    /// The view's top left cell, and each of its cells' tile and whether it is wall.
    scenery: Option<(Cell, Vec<(u8, bool)>)>,
}

impl Eyes {
    pub fn new(game: &Game) -> Result<Self> {
        Ok(Self {
            actors: game.address(ACTORS)?.index(),
            maps: game.address(MAPS)?.index(),
            cells: game.address(view::CELLS)?.index(),
            corner: game.address(view::CORNER)?.index(),
            origin: game.address(view::ORIGIN)?.index(),
            slide: game.address(slide::STAGE)?.index(),
            potions: game.address(hero::POTIONS)?.index(),
            keys: game.address(hero::KEYS)?.index(),
            brews: game.address(flask::BREWS)?.index(),
            known: game.address(flask::KNOWN)?.index(),
        })
    }

    fn field(&self, ram: &[u8], slot: u16, field: u16) -> u8 {
        ram[self.actors + usize::from(slot * Actor::SIZE + field)]
    }

    pub fn is_sliding(&self, ram: &[u8]) -> bool {
        ram[self.slide] != 0
    }

    /// The hero's cell, if the hero can take a new order in the next frame. Players know the rhythm
    /// of their own steps, so this needs no time to react to.
    pub fn ready_hero(&self, ram: &[u8]) -> Option<Cell> {
        let hero = |field| self.field(ram, 0, field);
        let ends = hero(Actor::PROGRESS).checked_add(hero(Actor::RATE)).is_none();
        let ready = !self.is_sliding(ram) && (hero(Actor::ACTION) == action::STAND || ends);
        ready.then(|| (hero(Actor::X), hero(Actor::Y)))
    }

    /// Looks at the panel and the enemies, and at the tiles too if `closely`. There is nothing to
    /// make out while the view slides.
    pub fn glimpse(&self, ram: &[u8], closely: bool) -> Option<Glimpse> {
        let (left, top) = (ram[self.origin], ram[self.origin + 1]);

        let enemy = |slot| {
            let field = |field| self.field(ram, slot, field);
            let cell = (field(Actor::X), field(Actor::Y));
            (is_in_view((left, top), cell) && field(Actor::HEALTH) > 0).then(|| Enemy {
                cell,
                species: field(Actor::SPECIES),
                attacking: field(Actor::STRATEGY) == strategy::ENGAGE,
            })
        };
        let corner = usize::from(u16::from_le_bytes([ram[self.corner], ram[self.corner + 1]]));
        let cell = |index: usize| {
            let (x, y) = cell_of((left, top), index);
            let wall = has_wall(&ram[self.maps..], x, y);
            (ram[self.cells + (corner + index) % usize::from(view::CELLS.size())], wall)
        };
        let brew = |colour| (ram[self.known] >> colour & 1 == 1).then(|| ram[self.brews + colour]);
        (!self.is_sliding(ram)).then(|| Glimpse {
            health: self.field(ram, 0, Actor::HEALTH),
            potions: ram[self.potions],
            keys: ram[self.keys],
            brews: std::array::from_fn(brew),
            enemies: (1..SLOTS.into()).filter_map(enemy).collect(),
            scenery: closely.then(|| ((left, top), (0..VIEW * VIEW).map(cell).collect())),
        })
    }
}

impl Enemy {
    pub fn is_slinger(&self) -> bool {
        self.species == species::SLINGER
    }
}

/// The cells of this level that have been on the screen.
pub struct Memory {
    walls: Vec<Option<bool>>,
    /// The tiles that are not floor or wall.
    pub objects: HashMap<Cell, u8>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { walls: vec![None; CELLS], objects: HashMap::new() }
    }
}

/// A cell's place in a list of the whole map, if it is on it.
pub fn index((x, y): Cell) -> Option<usize> {
    (x < SIDE && y < SIDE).then(|| usize::from(y) * usize::from(SIDE) + usize::from(x))
}

impl Memory {
    pub fn absorb(&mut self, glimpse: &Glimpse) {
        let Some((origin, cells)) = &glimpse.scenery else { return };
        self.objects.retain(|&cell, _| !is_in_view(*origin, cell));
        for (place, &(tile, wall)) in cells.iter().enumerate() {
            let cell = cell_of(*origin, place);
            self.set_wall(cell, wall);
            if tile >= tile::OBJECTS {
                self.objects.insert(cell, tile);
            }
        }
    }

    pub fn set_wall(&mut self, cell: Cell, wall: bool) {
        self.walls[index(cell).expect("it is on the map")] = Some(wall);
    }

    /// Whether a cell is wall, or `None` if it has not been seen.
    pub fn is_wall(&self, cell: Cell) -> Option<bool> {
        index(cell).map_or(Some(true), |index| self.walls[index])
    }
}
