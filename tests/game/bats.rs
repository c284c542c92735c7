//! The bat's behaviour.

use antidote::rules::actor::Actor;
use antidote::rules::enemy::bat::{self, SURE_DISTANCE};
use antidote::rules::enemy::bestiary::FOES;
use antidote::rules::enemy::strategy;
use antidote::rules::hero;
use cpc464_harness::{Key, Result};

use crate::skeletons::notices;
use crate::stage::{Game, HERO, room};

const HEARING: u8 = FOES[1].hearing;

#[test]
fn it_hangs_still_by_a_silent_hero() -> Result {
    let mut game = Game::scene(".B.@")?;
    game.run_frames(100)?;
    assert_eq!((game.cell(game.enemy()), game.health(HERO)), ((1, 0), hero::FULL_HEALTH));
    Ok(())
}

#[test]
fn it_hears_within_a_radius() -> Result {
    let line = |gap: u8| format!("B#{}@", ".".repeat(usize::from(gap) - 2));
    assert!(notices(&line(HEARING), true)?);
    assert!(!notices(&line(HEARING + 1), true)?);
    Ok(())
}

#[test]
fn it_heals_while_it_hangs_and_stirs_only_at_full_health() -> Result {
    let mut game = Game::scene("B....@")?;
    let bat = game.enemy();
    game.set(bat, Actor::HEALTH, 1);
    let full = game.get(bat, Actor::FULL_HEALTH);
    let story = game.record(260, |game| {
        game.make_noise();
        (game.health(bat), game.cell(bat) != (0, 0))
    });
    assert!(story.is_sorted_by_key(|&(health, _)| health));
    assert_eq!(story.iter().find(|&&(_, stirred)| stirred), Some(&(full, true)));
    Ok(())
}

#[test]
fn it_flies_through_walls_to_the_sound_and_bites() -> Result {
    let mut game = Game::scene("B###.@")?;
    let trail = game.trail(game.enemy(), 200);
    assert!(trail.iter().any(|&(x, _)| x == 2), "{trail:?}");
    assert!(game.health(HERO) < hero::FULL_HEALTH);
    Ok(())
}

#[test]
fn it_settles_when_the_sound_stops() -> Result {
    let mut game = Game::scene("B......@")?;
    let bat = game.enemy();
    game.trail(bat, 30);
    assert_eq!(game.get(bat, Actor::STRATEGY), strategy::ENGAGE);
    game.until(180, |game| game.get(bat, Actor::STRATEGY) == strategy::PATROL);
    Ok(())
}

#[test]
fn its_error_shrinks_with_distance_and_vanishes_when_close() -> Result {
    for distance in 1..=HEARING {
        let mut game = Game::scene(&room(20, 20, &[((10, 10), '@'), ((10 - distance, 10), 'B')]))?;
        let bat = game.actor(game.enemy());
        let mut worst = 0;
        for _ in 0..100 {
            let aim = game.call(bat::aim).ix(bat).run()?;
            worst = worst.max(aim.l.abs_diff(10)).max(aim.h.abs_diff(10));
        }
        assert_eq!(worst, distance.saturating_sub(SURE_DISTANCE));
    }
    Ok(())
}

#[test]
fn it_too_corners_a_hero_who_is_against_a_wall() -> Result {
    let mut game = Game::scene(&room(20, 20, &[((8, 19), '@'), ((8, 15), 'B')]))?;
    game.set(HERO, Actor::FACING, antidote::engine::input::RIGHT);
    let bat = game.actor(game.enemy());
    let mut total = 0;
    for _ in 0..200 {
        total += u32::from(game.call(bat::aim).ix(bat).run()?.l);
    }
    assert_eq!((total + 100) / 200, 10);
    Ok(())
}

/// A scene whose bat outlives a few blows.
fn sturdy(scene: &str) -> Result<(Game, u16)> {
    let mut game = Game::scene(scene)?;
    let bat = game.enemy();
    game.set(bat, Actor::HEALTH, 100);
    game.set(bat, Actor::FULL_HEALTH, 100);
    Ok((game, bat))
}

#[test]
fn when_hit_it_flees_one_step_into_a_wall_where_it_is_safe() -> Result {
    let (mut game, bat) = sturdy("@B..###")?;
    game.press(Key::Right)?;
    game.set(bat, Actor::HEALTH, 50);
    assert_eq!(game.trail(bat, 60), [(1, 0), (2, 0), (3, 0), (4, 0)]);
    game.hold(Key::Right);
    let health = game.record(100, |game| game.health(bat));
    assert_eq!((game.cell(HERO), game.cell(bat)), ((3, 0), (4, 0)));
    assert!(health.is_sorted() && health[0] < health[99]);
    Ok(())
}

#[test]
fn it_stays_in_the_view() -> Result {
    let (mut game, bat) = sturdy("B@.")?;
    game.press(Key::Left)?;
    assert!(game.trail(bat, 400).iter().all(|&(x, y)| x < 20 && y < 20));
    Ok(())
}
