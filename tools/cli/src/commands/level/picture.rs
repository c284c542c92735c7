//! A whole level in the game's own tiles. The game's Z80 code chooses each one.

use std::collections::HashMap;

use antidote::engine::art::{self, Scenery, sprites};

use antidote::level::{self, LEVEL, Level, Thing, species, thing};
use antidote::rules::ground;
use cpc464_harness::{Picture, Result, Rig};

/// A tile's width and height in CPC pixels, each of which is twice as wide as it is high.
const TILE: usize = 8;

/// Draws the level that `rig` has entered, with each region in its own colours.
pub fn draw(rig: &mut Rig) -> Result<Picture> {
    let record = rig.bytes(LEVEL)?;
    let field = |offset: u16| record[usize::from(offset)];
    let side = usize::from(field(Level::SIDE));
    let index = |x: u8, y: u8| usize::from(y) * side + usize::from(x);
    let scenery = Scenery::of(field(Level::KIND));
    rig.call(art::load_scenery).a(field(Level::KIND)).run()?;

    let (mut tiles, mut regions) = (Vec::new(), Vec::new());
    for cell in (0..side * side).map(|n| (n / side * 256 + n % side) as u16) {
        tiles.push(rig.call(ground::terrain_at).de(cell).run()?.a);
        regions.push(rig.call(level::region_at).de(cell).run()?.a);
    }

    let standing = |species: u8| match species {
        species::BAT => sprites::picture("bat-hanging"),
        species::REAPER => sprites::picture("shade-0"),
        _ => sprites::picture(sprites::portrait(species::NAMES[usize::from(species)])),
    };
    let mut actors = vec![None; side * side];
    actors[index(field(Level::START), field(Level::START + 1))] = Some(standing(species::HERO));
    for number in 0..u16::from(field(Level::THING_COUNT)) {
        let start = Level::THINGS + number * Thing::SIZE;
        let cell = index(field(start + Thing::X), field(start + Thing::Y));
        let lying = rig.call(ground::tile_of).ix((LEVEL, start)).run()?;
        match field(start + Thing::KIND) {
            _ if lying.carry => tiles[cell] = lying.a,
            kind @ thing::FOES.. => actors[cell] = Some(standing(kind - thing::foe(0))),
            _ => {}
        }
    }

    let mut drawings = HashMap::new();
    let picture = Picture::from_fn(side * TILE, side * TILE, |x, y| {
        let (cell, x, y) = (y / TILE * side + x / TILE, x % TILE, y % TILE);
        let tile = drawings.entry(tiles[cell]).or_insert_with(|| scenery.tile(tiles[cell]));
        // An actor's feet are at the bottom of its cell, so its head may be in the cell above.
        let actor_pen = |cells_below: usize| {
            let actor = actors.get(cell + cells_below * side)?.as_ref()?;
            actor.pen(x, (y + actor.height()).checked_sub((cells_below + 1) * TILE)?)
        };
        let pen = actor_pen(1).or(actor_pen(0)).or(tile.pen(x, y));
        scenery.palette(regions[cell])[usize::from(pen.unwrap_or(0))].rgb()
    });
    Ok(picture.scaled(2, 1))
}
