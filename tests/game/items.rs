//! Potions, stairs, bonuses, keys, secrets and flasks.

use std::collections::BTreeSet;

use antidote::engine::art::tile;
use antidote::engine::video;
use antidote::level;
use antidote::rules::actor::Actor;
use antidote::rules::flask::{self, brew};
use antidote::rules::items::{self, points};
use antidote::rules::{hero, run};
use cpc464_harness::Key::{Down, Left, Right};
use cpc464_harness::{Result, assert_frame};

use crate::monitor;
use crate::stage::{Game, HERO, RUINS};

#[test]
fn three_potions_each_heal_a_little_and_open_the_stairs() -> Result {
    let mut game = Game::scene("@>!!!")?;
    game.set(HERO, Actor::HEALTH, 10);
    game.walk(&[Right, Right, Right, Left, Left])?;
    assert_eq!((game.byte(run::DEPTH)?, game.tile((1, 0))), (1, tile::STAIRS_SHUT));
    game.walk(&[Right; 3])?;
    assert_eq!(game.byte(hero::POTIONS)?, 3);
    assert_eq!(game.health(HERO), 10 + 3 * items::POTION_HEALS);
    assert_eq!(game.tile((1, 0)), tile::STAIRS_OPEN);
    monitor::watch(&mut game, 2, |_, _| ())?;
    game.walk(&[Left; 3])?;
    game.settle()?;
    assert_eq!((game.byte(run::DEPTH)?, game.byte(hero::POTIONS)?), (2, 0));
    assert_eq!(game.word(run::SCORE)?, 3 * u16::from(points::POTION) + u16::from(points::STAIRS));
    Ok(())
}

#[test]
fn bonuses_are_taken_once() -> Result {
    let mut game = Game::scene("@[h/$")?;
    game.set(HERO, Actor::HEALTH, hero::FULL_HEALTH - items::HEART_HEALS - 1);
    game.walk(&[Right, Right, Right, Right, Left, Left, Left])?;
    assert_eq!(game.get(HERO, Actor::ARMOUR), items::ARMOUR_PIECE);
    assert_eq!(game.health(HERO), hero::FULL_HEALTH - 1);
    assert_eq!(game.get(HERO, Actor::LEAST_DAMAGE), hero::DAMAGE[0] + items::SWORD_DAMAGE);
    assert_eq!(game.word(run::SCORE)?, 3 * u16::from(points::ITEM) + u16::from(points::GOLD));
    Ok(())
}

#[test]
fn health_armour_and_score_stop_at_their_limits() -> Result {
    let mut game = Game::scene("@[h$")?;
    game.set(HERO, Actor::ARMOUR, 95);
    game.write_word(run::SCORE, 65_400)?;
    game.walk(&[Right; 3])?;
    assert_eq!((game.get(HERO, Actor::ARMOUR), game.health(HERO)), (99, hero::FULL_HEALTH));
    assert_eq!(game.word(run::SCORE)?, u16::MAX);
    Ok(())
}

#[test]
fn a_lock_opens_only_to_its_key_which_is_kept() -> Result {
    let mut game = Game::scene("k@+.+.")?;
    game.write_byte(hero::KEYS, 0b1101)?;
    game.walk(&[Right, Right])?;
    assert_eq!(game.cell(HERO), (1, 0));
    game.walk(&[Left])?;
    game.hold(Right).run_frames(80)?;
    assert_eq!((game.cell(HERO), game.byte(hero::KEYS)?), ((5, 0), 0b1111));
    monitor::watch(&mut game, 2, |_, _| ()).map(drop)
}

#[test]
fn a_secret_passage_has_a_tell_and_opens_to_a_push() -> Result {
    let mut game = Game::scene("#@# #%# #.#")?;
    assert_eq!(game.tile((1, 1)), tile::SECRET);
    game.walk(&[Down; 3])?;
    assert_eq!((game.cell(HERO), game.word(run::SCORE)?), ((1, 2), points::SECRET.into()));
    assert!(game.tile((1, 1)) < tile::OBJECTS);
    monitor::watch(&mut game, 2, |_, _| ()).map(drop)
}

#[test]
fn a_region_has_its_own_colours() -> Result {
    let mut game = Game::cave().at_depth(RUINS)?;
    let mut palettes = BTreeSet::new();
    for (x, y) in (0..64).map(|sector| (sector % 8 * 10, sector / 8 * 10)) {
        game.write(hero::CELL, &[x, y])?;
        if game.call(level::room_at).e(x).d(y).run()?.a != 0 {
            game.call(antidote::screens::play::notice_surroundings).run()?;
            palettes.insert(game.bytes(video::PALETTE)?);
        }
    }
    assert_eq!(palettes.len(), 4);
    Ok(())
}

#[test]
fn the_flasks_mean_something_else_each_run() -> Result {
    let mut game = Game::cave();
    let mut deals = BTreeSet::new();
    for seed in 1..=300 {
        game.write_word("SEED_CHOICE", seed)?;
        game.call(run::begin).run()?;
        let deal = game.bytes(flask::BREWS)?;
        assert_eq!(BTreeSet::from_iter(&deal).len(), 4);
        deals.insert(deal);
    }
    assert_eq!(deals.len(), 24);
    Ok(())
}

/// A scene in which the flasks 0 to 3 hold healing, might, stone and acid.
fn with_flasks(scene: &str) -> Result<Game> {
    let mut game = Game::scene(scene)?;
    game.write(flask::BREWS, &[brew::HEALING, brew::MIGHT, brew::STONE, brew::ACID])?;
    Ok(game)
}

#[test]
fn a_flask_is_known_once_drunk_and_acid_takes_armour_below_zero() -> Result {
    let mut game = with_flasks("@01233")?;
    game.set(HERO, Actor::HEALTH, 1);
    game.walk(&[Right])?;
    assert_eq!((game.health(HERO), game.byte(flask::KNOWN)?), (hero::FULL_HEALTH, 0b0001));
    game.walk(&[Right, Right])?;
    assert_eq!(game.get(HERO, Actor::LEAST_DAMAGE), hero::DAMAGE[0] + flask::MIGHT_DAMAGE);
    assert_eq!(game.get(HERO, Actor::ARMOUR), items::ARMOUR_PIECE);
    game.walk(&[Right, Right])?;
    assert_eq!(game.get(HERO, Actor::ARMOUR) as i8, -flask::CORROSION, "the second is left alone");
    assert_eq!((game.byte(flask::KNOWN)?, game.tile((5, 0))), (0b1111, tile::FLASK + 3));
    Ok(())
}

#[test]
fn a_skeleton_fetches_a_flask_and_the_player_learns_it() -> Result {
    let mut game = with_flasks("S...3#.......@")?;
    game.run_frames(150)?;
    assert_eq!(game.byte(flask::KNOWN)?, 0b1000);
    assert_eq!(game.get(game.enemy(), Actor::ARMOUR) as i8, -flask::CORROSION);
    assert!(game.tile((4, 0)) < tile::OBJECTS);
    Ok(())
}

#[test]
fn the_panel_shows_it_all() -> Result {
    let mut game = with_flasks("@!!k$3.>")?;
    game.set(HERO, Actor::HEALTH, 13);
    game.walk(&[Right; 5])?;
    game.run_frames(60)?;
    assert_frame!("panel", game.display().crop(0, 160, 160, 40).scaled(4, 2));
    Ok(())
}
