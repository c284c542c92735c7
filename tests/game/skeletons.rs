//! Sight, hearing, and the skeleton's behaviour.

use antidote::engine::input;
use antidote::rules::actor::{Actor, action};
use antidote::rules::enemy::bestiary::FOES;
use antidote::rules::enemy::senses::{IDLE_SIGHT, MEMORY};
use antidote::rules::enemy::strategy;
use antidote::rules::hero;
use antidote::rules::sight;
use cpc464_harness::{Key, Result};

use crate::stage::{Cell, Game, HERO, distance, room};

const SIGHT: u8 = IDLE_SIGHT;
const HEARING: u8 = FOES[0].hearing;

/// Whether the scene's enemy, held on its cell and facing right, notices the hero.
pub fn notices(scene: &str, noisy: bool) -> Result<bool> {
    let mut game = Game::scene(scene)?;
    let enemy = game.enemy();
    game.hold_still(enemy, input::RIGHT);
    if noisy {
        game.make_noise();
    }
    Ok(game.record(9, |game| game.get(enemy, Actor::ALERT)).contains(&MEMORY))
}

fn chase(scene: &str) -> Result<Game> {
    Game::cave().with_chase(scene, 1)
}

#[test]
fn sight_is_a_bresenham_line_that_walls_stop() -> Result {
    let walls: Vec<Cell> = vec![(7, 8), (12, 9), (10, 14), (6, 13), (13, 5), (9, 4), (14, 13)];
    let symbols: Vec<_> = walls.iter().map(|&cell| (cell, '#')).chain([((10, 10), '@')]).collect();
    let mut game = Game::scene(&room(20, 20, &symbols))?;
    for (x, y) in (0..400).map(|cell| (cell % 20, cell / 20)) {
        let (dx, dy): (i32, i32) = (10 - x, 10 - y);
        let length = dx.abs().max(dy.abs());
        // The nearest cell to the true line, with halves going towards the hero.
        let along = |from: i32, by: i32, step| {
            (from + by.signum() * ((2 * by.abs() * step + length) / (2 * length))) as u8
        };
        let clear =
            (1..length).all(|step| !walls.contains(&(along(x, dx, step), along(y, dy, step))));
        let seen = game.call(sight::clear_line_to_hero).e(x as u8).d(y as u8).run()?.carry;
        assert_eq!(seen, clear, "from {x}, {y}");
    }
    Ok(())
}

#[test]
fn it_sees_a_silent_hero_in_range_and_in_the_open() -> Result {
    let line = |gap: u8, middle| format!("S{middle}{}@", ".".repeat(usize::from(gap) - 2));
    assert!(notices(&line(SIGHT, '.'), false)?);
    assert!(!notices(&line(SIGHT + 1, '.'), false)?);
    assert!(!notices(&line(3, '#'), false)?);
    assert!(!notices("@.S", false)?, "it has no eyes in its back");
    Ok(())
}

#[test]
fn it_hears_steps_through_walls_within_a_radius() -> Result {
    let line = |gap: u8| format!("S#{}@", ".".repeat(usize::from(gap) - 2));
    assert!(notices(&line(HEARING), true)?);
    assert!(!notices(&line(HEARING + 1), true)?);
    let mut game = Game::scene("S#..@")?;
    game.hold(Key::Left).run_frames(34)?;
    assert_eq!(game.get(game.enemy(), Actor::STRATEGY), strategy::ENGAGE);
    game.run_frames(8 * u64::from(MEMORY))?;
    game.run_frames(12)?;
    assert_eq!(game.get(game.enemy(), Actor::STRATEGY), strategy::PATROL);
    Ok(())
}

#[test]
fn it_patrols_around_its_potion() -> Result {
    let mut game = Game::scene(&room(20, 20, &[((5, 5), '!'), ((6, 5), 'S'), ((19, 19), '@')]))?;
    let trail = game.trail(game.enemy(), 1400);
    assert!(trail.iter().all(|&(x, y)| x.abs_diff(5) <= 5 && y.abs_diff(5) <= 5), "{trail:?}");
    for (left, above) in [(true, true), (true, false), (false, true), (false, false)] {
        assert!(trail.iter().any(|&(x, y)| (x < 6, y < 5) == (left, above)), "{trail:?}");
    }
    Ok(())
}

#[test]
fn after_losing_the_hero_it_patrols_where_it_lost_them() -> Result {
    let mut game = chase(&room(20, 20, &[((0, 2), 'S'), ((6, 2), '@')]))?;
    let skeleton = game.enemy();
    game.hold(Key::Right).run_frames(90)?;
    game.release(Key::Right).run_frames(10)?;
    game.set(HERO, Actor::X, 0);
    game.set(HERO, Actor::Y, 19);
    game.set(skeleton, Actor::ALERT, 0);
    game.run_frames(20)?;
    let lost = game.cell(skeleton);
    assert!(lost.0 > 9);
    assert_eq!(game.get(skeleton, Actor::STRATEGY), strategy::PATROL);
    let trail = game.trail(skeleton, 500);
    assert!(trail.len() > 10 && trail.iter().all(|cell| cell.0.abs_diff(lost.0) <= 5), "{trail:?}");
    Ok(())
}

#[test]
fn it_has_the_unladen_heros_speed_but_stumbles_now_and_then() -> Result {
    let scene = room(60, 3, &[((0, 1), 'S'), ((4, 1), '@')]);
    let mut gaps = Vec::new();
    for mut game in [chase(&scene)?, Game::scene(&scene)?] {
        let skeleton = game.enemy();
        game.set(skeleton, Actor::ALERT, MEMORY);
        let cells = game.record(400, |game| {
            let (x, y) = game.cell(skeleton);
            game.set(skeleton, Actor::X, x % 10);
            game.write(hero::CELL, &[x % 10 + 2, y]).unwrap();
            x % 10
        });
        let steps = cells.chunk_by(PartialEq::eq).map(<[_]>::len).collect::<Vec<_>>();
        gaps.push(steps[2..steps.len() - 1].to_vec());
    }
    assert!(gaps[0].iter().all(|&frames| frames == 8), "{gaps:?}");
    assert!(gaps[1].contains(&8) && gaps[1].iter().any(|&frames| frames > 8), "{gaps:?}");
    Ok(())
}

#[test]
fn it_alternates_axes() -> Result {
    let mut game = chase(&room(20, 20, &[((5, 5), 'S'), ((10, 10), '@')]))?;
    let trail = game.trail(game.enemy(), 100);
    let sideways: Vec<_> = trail.windows(2).map(|step| step[0].1 == step[1].1).collect();
    assert_eq!(sideways.len(), 9, "{trail:?}");
    assert!(sideways.windows(2).all(|pair| pair[0] != pair[1]), "{trail:?}");
    Ok(())
}

#[test]
fn blocked_by_another_it_flips_its_parity_and_takes_the_other_axis() -> Result {
    let mut game = chase(&room(20, 20, &[((4, 4), 'S'), ((5, 4), 'Z'), ((9, 9), '@')]))?;
    let skeleton = game.enemy_at((4, 4));
    game.set(skeleton, Actor::PARITY, 0);
    game.run_to(antidote::rules::actor::begin_move)?;
    game.run_frames(1)?;
    assert_eq!((game.cell(skeleton), game.get(skeleton, Actor::PARITY) % 2), ((4, 5), 1));
    Ok(())
}

#[test]
fn a_pack_in_single_file_surrounds_the_hero() -> Result {
    let pack = (3..7).map(|x| ((x, 10), 'S'));
    let mut game = chase(&room(20, 20, &pack.chain([((10, 10), '@')]).collect::<Vec<_>>()))?;
    game.record(300, |game| game.set(HERO, Actor::HEALTH, hero::FULL_HEALTH));
    let cells: Vec<_> = game.enemies().into_iter().map(|slot| game.cell(slot)).collect();
    assert!(cells.iter().all(|&cell| distance(cell, (10, 10)) == 1), "{cells:?}");
    Ok(())
}

/// The cell that the scene's enemy makes for, when the hero faces right.
fn aim(scene: &str) -> Result<Cell> {
    let mut game = Game::scene(scene)?;
    game.set(HERO, Actor::FACING, input::RIGHT);
    let enemy = game.actor(game.enemy());
    let target = game.call("quarry").ix(enemy).run()?;
    Ok((target.l, target.h))
}

#[test]
fn it_cuts_off_a_hero_who_is_against_a_wall() -> Result {
    let by_wall = room(20, 20, &[((8, 0), '@'), ((8, 5), 'S')]);
    assert_eq!(aim(&by_wall)?, (10, 0));
    assert_eq!(aim(&room(20, 20, &[((8, 2), '@'), ((8, 7), 'S')]))?, (8, 2));
    let mut game = chase(&by_wall)?;
    game.set(HERO, Actor::FACING, input::RIGHT);
    let trail = game.trail(game.enemy(), 100);
    assert!(trail.iter().any(|&(x, _)| x == 10), "{trail:?}");
    assert_eq!(distance(*trail.last().unwrap(), (8, 0)), 1, "{trail:?}");
    Ok(())
}

#[test]
fn it_never_flees() -> Result {
    let mut game = chase("@S......")?;
    let skeleton = game.enemy();
    game.set(skeleton, Actor::HEALTH, 100);
    game.walk(&[Key::Right])?;
    game.set(skeleton, Actor::HEALTH, 1);
    let actions = game.record(100, |game| game.get(skeleton, Actor::ACTION));
    assert!(actions.contains(&action::STRIKE) && game.cell(skeleton) == (1, 0));
    Ok(())
}
