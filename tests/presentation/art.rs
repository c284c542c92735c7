//! The pictures, as the Z80 unpacks them and as a player must be able to tell them apart.

use antidote::engine::art::{self, Scenery, panel, pen, sprites, tile};
use antidote::level::kind;
use cpc464_asm::cpc::Picture;
use cpc464_asm::cpc::blit::TILE_SIZE;
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

const KINDS: [u8; 4] = [kind::CAVE, kind::MINE, kind::LAIR, kind::RUINS];

fn pens(picture: &Picture) -> Vec<u8> {
    let pixels = (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y)));
    pixels.filter_map(|(x, y)| picture.pen(x, y)).collect()
}

fn actors() -> Vec<Picture> {
    sprites::names().filter(|name| *name != "bomb").map(sprites::picture).collect()
}

#[test]
fn each_kind_unpacks_its_tiles_rules_and_inks_in_time() -> Result {
    fn scenery(a: &mut Asm) {
        a.needs(art::load_scenery);
        a.needs(art::scenery_inks);
        a.needs(art::use_inks);
        a.ret();
    }
    let mut rig = Rig::load(&assemble(scenery)?);
    for kind in KINDS {
        let scenery = Scenery::of(kind);
        assert!(rig.call(art::load_scenery).a(kind).run()?.time < Micros(70_000));
        assert_eq!(rig.bytes(art::TILE_RULES)?, scenery.rules.as_flattened());
        let tiles = rig.bytes(art::TILES)?;
        for number in 0..tile::COUNT {
            let unpacked = &tiles[usize::from(number) * TILE_SIZE..][..TILE_SIZE];
            assert_eq!(unpacked, scenery.tile(number).bytes(Mode::Zero), "tile {number}");
        }
        for region in 0..scenery.inks.len() as u8 {
            let inks = rig.call(art::scenery_inks).a(kind).c(region).run()?.hl;
            rig.call(art::use_inks).hl(inks).run()?;
            let palette = scenery.palette(region).map(Colour::firmware);
            assert_eq!(rig.bytes(antidote::engine::video::PALETTE)?, palette);
        }
    }
    Ok(())
}

/// The mean brightness of these pens on a green monitor, where it goes with the firmware's number
/// for a colour: from 0 to 26.
fn brightness(pens: &[u8], palette: &[Colour]) -> f64 {
    let levels = pens.iter().map(|&pen| f64::from(palette[usize::from(pen)].firmware()));
    levels.sum::<f64>() / pens.len() as f64
}

/// Checks that each picture, its shadows apart, is well above the brightest floor tile of every
/// region of every kind of level.
fn assert_stand_out(pictures: &[Picture]) {
    const LEAST_CONTRAST: f64 = 7.0;
    for scenery in KINDS.map(Scenery::of) {
        for palette in scenery.inks.iter().map(|&inks| pen::palette(inks)) {
            let floors = scenery.rules[..scenery.rules.len() / 2].as_flattened().iter();
            let floors = floors.map(|&floor| brightness(&pens(&scenery.tile(floor)), &palette));
            let brightest = floors.fold(0.0, f64::max);
            for (number, picture) in pictures.iter().enumerate() {
                let mut lit = pens(picture);
                lit.retain(|pen| ![pen::BLACK, pen::FLOOR].contains(pen));
                let contrast = brightness(&lit, &palette) - brightest;
                assert!(
                    contrast >= LEAST_CONTRAST,
                    "picture {number}: {contrast:.1} on {palette:?}"
                );
            }
        }
    }
}

#[test]
fn every_actor_stands_out_from_every_floor_on_a_green_monitor() {
    assert_stand_out(&actors());
}

#[test]
fn so_do_the_stairs_and_all_that_can_be_picked_up() {
    let scenery = Scenery::of(kind::CAVE);
    assert_stand_out(
        &(tile::OBJECTS..tile::LOCK).map(|number| scenery.tile(number)).collect::<Vec<_>>(),
    );
}

#[test]
fn actors_and_the_panel_keep_their_colours_on_every_level() {
    for picture in actors().into_iter().chain([panel::picture()]) {
        assert!(pens(&picture).iter().all(|pen| ![pen::FLOOR, 3, 4].contains(pen)));
    }
}

#[test]
fn no_tile_goes_unused() {
    for scenery in KINDS.map(Scenery::of) {
        for number in 0..tile::LANDMARK {
            let is_blank = pens(&scenery.tile(number)).iter().all(|&pen| pen == pen::BLACK);
            assert!(is_blank || scenery.rules.as_flattened().contains(&number), "tile {number}");
        }
    }
}
