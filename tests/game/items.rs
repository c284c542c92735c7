//! Potions, stairs, bonuses, keys and secrets.

use std::collections::BTreeSet;

use antidote::engine::art::tile;
use antidote::engine::video;
use antidote::level;
use antidote::rules::actor::Actor;

use antidote::rules::items::{self, points};
use antidote::rules::{hero, potions, run};
use cpc464_harness::Key::{Down, Left, Right};
use cpc464_harness::Result;

use crate::monitor;
use crate::stage::{Game, HERO, RUINS};

#[test]
fn three_potions_each_heal_a_little_and_open_the_stairs() -> Result {
    let mut game = Game::scene("@>!!!")?;
    game.set(HERO, Actor::HEALTH, 10);
    game.walk(&[Right])?;
    assert_eq!(
        (game.screen(), game.tile((1, 0))),
        (antidote::engine::screen::PLAY, tile::STAIRS_SHUT)
    );
    game.hold(Right);
    game.until(250, |game| game.byte(potions::HELD).unwrap() == 3);
    game.release(Right).run_frames(4)?;
    assert_eq!(
        (game.health(HERO), game.tile((1, 0))),
        (10 + 3 * potions::HEALS, tile::STAIRS_OPEN)
    );
    monitor::watch(&mut game, 2, |_, _| ())?;
    game.walk(&[Left; 3])?;
    game.run_frames(60)?;
    game.press(cpc464_harness::Key::Space)?;
    game.settle()?;
    assert_eq!((game.byte(run::DEPTH)?, game.byte(potions::HELD)?), (2, 0));
    assert_eq!(game.word(run::SCORE)?, 3 * u16::from(points::POTION) + u16::from(points::STAIRS));
    Ok(())
}

#[test]
fn a_run_stops_on_a_potion_and_a_press_leaves_it_unlifted() -> Result {
    let mut game = Game::scene("@.!..")?;
    game.hold(Right).run_frames(40)?;
    assert_eq!(game.cell(HERO), (2, 0));
    game.release(Right);
    game.walk(&[Left])?;
    game.run_frames(60)?;
    assert_eq!((game.byte(potions::HELD)?, game.tile((2, 0))), (0, tile::POTION));
    Ok(())
}

#[test]
fn the_last_potion_wakes_the_bones_of_other_views() -> Result {
    let mut game = Game::scene(&crate::stage::room(
        40,
        1,
        &[((5, 0), ','), ((18, 0), '@'), ((19, 0), '!'), ((35, 0), ',')],
    ))?;
    game.write_byte(potions::HELD, 2)?;
    game.hold(Right);
    game.until(120, |game| !game.enemies().is_empty());
    assert!(game.cell(game.enemy()).0 > 30);
    Ok(())
}

#[test]
fn a_lock_opens_from_the_next_view() -> Result {
    let mut game =
        Game::scene(&crate::stage::room(40, 1, &[((17, 0), '@'), ((18, 0), 'k'), ((20, 0), '+')]))?;
    game.hold(Right);
    game.until(100, |game| game.cell(HERO).0 == 21);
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
    let mut game = Game::scene("#k@+.+.")?;
    game.write_byte(hero::KEYS, 0b1101)?;
    game.walk(&[Right, Right])?;
    assert_eq!(game.cell(HERO), (2, 0));
    game.walk(&[Left])?;
    game.hold(Right).run_frames(80)?;
    assert_eq!((game.cell(HERO), game.byte(hero::KEYS)?), ((6, 0), 0b1111));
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
    let mut game = Game::cave().steady()?.at_depth(RUINS)?;
    let mut palettes = BTreeSet::new();
    for (x, y) in (0..36).map(|sector| (sector % 6 * 10, sector / 6 * 10)) {
        game.write(hero::CELL, &[x, y])?;
        if game.call(level::room_at).e(x).d(y).run()?.a != 0 {
            game.call(antidote::screens::play::notice_surroundings).run()?;
            palettes.insert(game.bytes(video::PALETTE)?);
        }
    }
    assert_eq!(palettes.len(), 4);
    Ok(())
}
