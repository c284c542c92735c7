//! Keys, the joystick and the pause menu.

use antidote::engine::sprite::{SPRITES, Sprite};
use antidote::engine::{input, screen, sound};
use antidote::rules::actor::Actor;
use antidote::rules::run;
use cpc464_harness::Key::*;
use cpc464_harness::{Key, Result};

use crate::stage::{Game, HERO, room};

fn hall() -> Result<Game> {
    Game::scene(&room(40, 20, &[((10, 10), '@')]))
}

/// Holds a key for a single frame, and leaves it for another.
fn flick(game: &mut Game, key: Key) -> Result {
    game.hold(key).run_frames(1)?;
    game.release(key).run_frames(1)
}

#[test]
fn cursor_keys_and_the_joystick_step_one_cell_a_tap() -> Result {
    let mut game = hall()?;
    for keys in [[Up, Right, Down, Left], [JoyUp, JoyRight, JoyDown, JoyLeft]] {
        for (key, cell) in keys.into_iter().zip([(10, 9), (11, 9), (11, 10), (10, 10)]) {
            game.walk(&[key])?;
            assert_eq!(game.cell(HERO), cell);
        }
    }
    Ok(())
}

#[test]
fn a_held_key_glides_the_hero_a_line_every_frame() -> Result {
    let mut game = hall()?;
    game.hold(Down);
    game.run_frames(2)?;
    let tops = game.record(40, |game| game.byte((SPRITES, Sprite::TOP)).unwrap());
    assert!(tops.windows(2).all(|pair| pair[1] == pair[0] + 1), "{tops:?}");
    Ok(())
}

#[test]
fn taps_made_during_a_step_or_a_slide_all_count() -> Result {
    let mut game = Game::scene(&room(40, 20, &[((18, 10), '@')]))?;
    game.run_frames(1)?;
    for key in [Right, Up, Up, Right] {
        flick(&mut game, key)?;
    }
    game.run_frames(22)?;
    for key in [Right, Down, Right] {
        flick(&mut game, key)?;
    }
    game.run_frames(60)?;
    assert_eq!(game.cell(HERO), (22, 9));
    Ok(())
}

#[test]
fn of_two_held_keys_the_later_wins_unless_a_wall_stops_it() -> Result {
    let mut game = Game::scene("@..... ####.# ####.#")?;
    game.hold(Right).run_frames(3)?;
    game.hold(Down).run_frames(70)?;
    assert_eq!(game.cell(HERO), (4, 2));
    Ok(())
}

#[test]
fn each_potion_slows_the_hero() -> Result {
    let mut frames = Vec::new();
    for potions in 0..=3 {
        let mut game = Game::scene(&room(20, 1, &[((0, 0), '@')]))?;
        game.write_byte(antidote::rules::potions::HELD, potions)?;
        game.hold(Right);
        frames.push(game.record(170, |game| game.cell(HERO).0).iter().position(|&x| x == 17));
    }
    assert_eq!(frames[0], Some(16 * 8), "unladen, a cell takes eight frames");
    assert!(frames.is_sorted_by(|fewer, more| fewer < more), "{frames:?}");
    Ok(())
}

#[test]
fn keys_can_be_redefined() -> Result {
    let mut game = hall()?;
    game.write(input::bindings, &[Q, P, A, O, Space, M, H].map(Key::number))?;
    game.walk(&[Q, P, Left, JoyUp])?;
    assert_eq!((game.cell(HERO), game.screen()), ((11, 8), screen::PLAY));
    Ok(())
}

#[test]
fn pausing_stops_the_world() -> Result {
    let mut game = Game::scene("S.......@")?;
    game.run_frames(20)?;
    for key in [P, Esc] {
        game.choose(&[key])?;
        let before = game.bytes(antidote::rules::actor::ACTORS)?;
        game.run_frames(50)?;
        assert_eq!(
            (game.screen(), game.bytes(antidote::rules::actor::ACTORS)?),
            (screen::PAUSE, before)
        );
        game.press(key)?;
        game.settle()?;
    }
    Ok(())
}

/// Holds fire and pulls down.
fn paused_by_joystick() -> Result<Game> {
    let mut game = hall()?;
    game.hold(Fire1).run_frames(16)?;
    game.choose(&[JoyDown])?;
    game.release(Fire1).run_frames(10)?;
    assert_eq!(game.screen(), screen::PAUSE);
    Ok(game)
}

#[test]
fn a_joystick_reaches_the_map_the_sound_switches_and_the_way_out() -> Result {
    let mut game = paused_by_joystick()?;
    game.choose(&[JoyDown, Fire1])?;
    assert_eq!(game.screen(), screen::MAP);
    let mut game = paused_by_joystick()?;
    game.choose(&[JoyDown, JoyDown, Fire1, JoyDown, Fire1])?;
    assert_eq!((game.byte(sound::MUSIC_OFF)?, game.byte(sound::EFFECTS_OFF)?), (1, 1));
    game.choose(&[JoyDown, Fire1, JoyLeft])?;
    assert_eq!((game.screen(), game.byte(run::KILLER)?), (screen::GAME_OVER, 0));
    Ok(())
}

#[test]
fn giving_up_asks_first_and_fire_never_answers_yes() -> Result {
    let mut game = hall()?;
    game.choose(&[Fire1, JoyUp, Fire1])?;
    assert_eq!(game.screen(), screen::PLAY);
    let mut game = paused_by_joystick()?;
    game.choose(&[JoyUp, Fire1])?;
    cpc464_harness::assert_frame!("give_up", game.still()?);
    game.choose(&[Fire1])?;
    assert_eq!(game.screen(), screen::PAUSE);
    Ok(())
}

#[test]
fn a_seed_fixes_the_run_and_no_seed_picks_one() -> Result {
    let start = |seed, delay| -> Result<_> {
        let mut title = Game::title();
        title.run_frames(delay)?;
        let mut game = title.start(seed)?;
        let seen = game.record(100, |game| {
            game.enemies().iter().map(|&one| game.cell(one)).collect::<Vec<_>>()
        });
        let state = (
            game.cell(HERO),
            game.get(HERO, Actor::HEALTH),
            game.bytes(antidote::rules::flask::BREWS)?,
            seen,
        );
        Ok((game.word(run::SEED)?, state))
    };
    assert_eq!(start(464, 0)?, start(464, 17)?);
    assert_eq!(start(464, 0)?.0, 464);
    assert_ne!(start(0, 0)?.0, start(0, 17)?.0);
    Ok(())
}
