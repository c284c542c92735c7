//! The slinger's behaviour, and its slime.

use std::collections::BTreeSet;

use antidote::engine::input;
use antidote::level::map;
use antidote::rules::actor::Actor;
use antidote::rules::hero;
use antidote::rules::missile::{MISSILES, Missile, SLIME_TICKS, SPEED};
use cpc464_harness::{Key, Result};

use crate::stage::{Cell, Game, HERO, room};

/// The position, in pixels, of each slime in the air.
fn slimes(game: &Game) -> Vec<(u8, u8)> {
    let bytes = game.bytes(MISSILES).unwrap();
    let flying =
        bytes.chunks(Missile::SIZE.into()).filter(|slime| slime[usize::from(Missile::LIFE)] > 0);
    flying
        .map(|slime| (slime[usize::from(Missile::X) + 1], slime[usize::from(Missile::Y) + 1]))
        .collect()
}

/// A slinger in the middle of a view, who faces right, and a hero.
fn range(hero: Cell) -> Result<(Game, u16)> {
    let mut game = Game::scene(&room(20, 20, &[((5, 10), 'Z'), (hero, '@')]))?;
    let slinger = game.enemy();
    game.set(slinger, Actor::FACING, input::RIGHT);
    game.set(slinger, Actor::PARITY, 0);
    Ok((game, slinger))
}

#[test]
fn it_never_moves_and_looks_each_way_in_turn() -> Result {
    let (mut game, slinger) = range((19, 19))?;
    let mut looks = game.record(320, |game| (game.cell(slinger), game.get(slinger, Actor::FACING)));
    looks.dedup();
    assert_eq!(looks, [1, 2, 3, 0, 1].map(|facing| ((5, 10), facing)));
    Ok(())
}

#[test]
fn it_sees_only_ahead_and_is_deaf() -> Result {
    let cells =
        [((10, 10), true), ((9, 13), true), ((6, 14), false), ((3, 10), false), ((16, 10), false)];
    for (hero, seen) in cells {
        let (mut game, slinger) = range(hero)?;
        game.trail(slinger, 10);
        assert_eq!(game.get(slinger, Actor::ALERT) > 0, seen, "at {hero:?}");
    }
    Ok(())
}

#[test]
fn it_turns_when_hit() -> Result {
    let (mut game, slinger) = range((4, 10))?;
    game.set(slinger, Actor::HEALTH, 100);
    game.walk(&[Key::Right])?;
    assert_eq!(game.get(slinger, Actor::FACING), input::LEFT);
    Ok(())
}

#[test]
fn it_throws_one_slime_at_a_time_and_a_view_holds_two() -> Result {
    for (scene, most) in [("Z.......@", 1), ("Z.......@ Z........ Z........ Z........", 2)] {
        let mut game = Game::cave().with_chase(scene, 40)?;
        let counts = game.record(400, |game| {
            game.set(HERO, Actor::HEALTH, hero::FULL_HEALTH);
            slimes(game).len()
        });
        assert_eq!(counts.iter().max(), Some(&most));
    }
    Ok(())
}

#[test]
fn slime_flies_straight_roughly_at_the_hero_for_a_limited_range() -> Result {
    let (mut game, slinger) = range((11, 13))?;
    game.set(slinger, Actor::ALERT, 200);
    let mut ends = BTreeSet::new();
    for _ in 0..6 {
        game.set(HERO, Actor::Y, 13);
        game.run_to("missile::launch")?;
        game.run_frames(1)?;
        game.set(HERO, Actor::Y, 0);
        let mut path = game.record(2 * u32::from(SLIME_TICKS), |game| slimes(game)).concat();
        path.dedup();
        assert_eq!(slimes(&game), []);
        let (x, y) = *path.last().expect("a slime flew");
        assert_eq!(x - 40, (SLIME_TICKS - 1) * SPEED);
        let slope = f64::from(y - 80) / f64::from(x - 40);
        assert!((slope - 0.5).abs() < 0.12, "{path:?}");
        let off_line = |&(x, y): &(u8, u8)| (f64::from(y - 80) - slope * f64::from(x - 40)).abs();
        assert!(path.iter().all(|point| off_line(point) <= 1.0), "{path:?}");
        ends.insert(y);
    }
    assert!(ends.len() > 1, "the throws are all alike");
    Ok(())
}

#[test]
fn a_wall_stops_slime() -> Result {
    let (mut game, _) = range((8, 10))?;
    game.run_to("missile::launch")?;
    game.run_frames(1)?;
    game.set(HERO, Actor::Y, 0);
    let (offset, wall) = map::place_of(9, 10);
    game.write_byte((map::MAPS, offset as u16), wall)?;
    let path = game.record(40, |game| slimes(game)).concat();
    assert_eq!(path.iter().map(|&(x, _)| x / 8).max(), Some(8), "{path:?}");
    assert!(slimes(&game).is_empty(), "{path:?}");
    Ok(())
}

#[test]
fn slime_does_fixed_damage_whatever_the_armour() -> Result {
    for armour in [-40i8, 0, 99] {
        let (mut game, slinger) = range((7, 10))?;
        game.set(HERO, Actor::ARMOUR, armour as u8);
        game.set(slinger, Actor::CRITICAL, 255);
        let mut health = game.record(500, |game| game.health(HERO));
        health.dedup();
        let damage = game.get(slinger, Actor::LEAST_DAMAGE);
        assert!(
            health.len() > 4 && health.windows(2).all(|pair| pair[0] - pair[1] == damage),
            "{health:?}"
        );
    }
    Ok(())
}

#[test]
fn it_aims_ahead_of_a_runner() -> Result {
    let mut game = Game::cave().with_chase(&room(20, 20, &[((4, 8), 'Z'), ((11, 4), '@')]), 1)?;
    game.run_to("enemy::wind_up")?;
    game.hold(Key::Down);
    game.until(80, |game| game.health(HERO) < hero::FULL_HEALTH);
    Ok(())
}
