//! The menus, worked through the keyboard and the joystick.

use antidote::engine::{input, screen, sound};
use antidote::level::species;
use antidote::rules::{discovery, flask, run, side_effect};
use antidote::screens::scores::{self, Entry};
use cpc464_harness::Key::*;
use cpc464_harness::{Key, Result, assert_frame};

use crate::stage::Game;

/// Long enough for a fade out, a screen's painting and a fade in.
const CHANGE_FRAMES: u64 = 60;

/// Presses keys, the last of which leads to `screen`.
fn go(game: &mut Game, keys: &[Key], screen: u8) -> Result {
    game.tap(keys)?;
    game.run_frames(CHANGE_FRAMES)?;
    if screen == screen::PLAY {
        game.settle()?;
    }
    assert_eq!(game.screen(), screen);
    Ok(())
}

fn options() -> Result<Game> {
    let mut game = Game::title();
    go(&mut game, &[Down, Down, Space], screen::OPTIONS)?;
    Ok(game)
}

fn end_run(game: &mut Game, score: u16) -> Result {
    game.write_word(run::SCORE, score)?;
    game.write_word(run::SEED, 40_464)?;
    game.write_byte(run::DEPTH, 7)?;
    game.write_byte(run::KILLS, 58)?;
    game.write_byte(run::KILLER, species::SKELETON)?;
    game.call(screen::go).a(screen::GAME_OVER).run()?;
    game.run_frames(2 * CHANGE_FRAMES)
}

/// Each entry's name and score.
fn table(game: &Game) -> Result<Vec<(String, u16)>> {
    let entry = |bytes: &[u8]| {
        (String::from_utf8_lossy(&bytes[..3]).into(), u16::from_le_bytes([bytes[4], bytes[5]]))
    };
    Ok(game.bytes(scores::table)?.chunks(Entry::SIZE.into()).map(entry).collect())
}

#[test]
fn a_joystick_reaches_every_menu() -> Result {
    let mut game = Game::title();
    assert_frame!("title", game.still()?);
    go(&mut game, &[JoyDown, Fire1], screen::STORY)?;
    game.run_frames(250)?;
    assert_frame!("story", game.still()?);
    for page in 1..=3 {
        go(&mut game, &[Fire2], screen::HELP)?;
        assert_frame!(format!("help-{page}"), game.still()?);
    }
    go(&mut game, &[Fire1], screen::TITLE)?;
    go(&mut game, &[JoyDown, Fire1], screen::OPTIONS)?;
    assert_frame!("options", game.still()?);
    go(&mut game, &[JoyUp, Fire1], screen::TITLE)?;
    go(&mut game, &[JoyDown, Fire1], screen::SCORES)?;
    go(&mut game, &[Fire1], screen::TITLE)?;
    go(&mut game, &[JoyDown, Fire1], screen::PLAY)?;
    assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn the_sound_switches_flip() -> Result {
    let mut game = options()?;
    let switches = |game: &Game| -> Result<_> {
        Ok((game.byte(sound::MUSIC_OFF)?, game.byte(sound::EFFECTS_OFF)?))
    };
    game.press(Space)?;
    assert_eq!(switches(&game)?, (1, 0));
    game.tap(&[Down, Return])?;
    assert_eq!(switches(&game)?, (1, 1));
    assert!(game.sound_log(20)?.frames().all(|registers| registers[8..11] == [0; 3]));
    game.tap(&[Space, Up, Space])?;
    assert_eq!(switches(&game)?, (0, 0));
    Ok(())
}

#[test]
fn a_random_seed_comes_from_the_dice_and_the_frame_and_nothing_finer() -> Result {
    let seed = |dice: u16, frames, r| -> Result<u16> {
        let mut game = Game::title();
        game.write_word("DICE", dice)?;
        game.run_frames(frames)?;
        let registers = cpc464::Registers { r, ..game.cpc().registers() };
        game.cpc_mut().set_registers(registers);
        go(&mut game, &[Space], screen::PLAY)?;
        game.word(run::SEED)
    };
    let first = seed(1, 1, 0)?;
    assert_eq!(seed(1, 1, 99)?, first);
    assert_ne!(seed(1000, 1, 0)?, first);
    assert_ne!(seed(1, 2, 0)?, first);
    Ok(())
}

#[test]
fn a_seed_is_typed_or_dialled_and_starts_the_run() -> Result {
    let mut game = options()?;
    game.tap(&[Down, Down, Space])?;
    game.type_text("65536\n")?;
    assert_eq!(game.word("run::SEED_CHOICE")?, 0, "too large a seed is refused");
    assert_frame!("seed", game.still()?);
    game.type_text("5\n")?;
    assert_eq!(game.word("run::SEED_CHOICE")?, 65_535);
    game.tap(&[Space, Digit1, Esc])?;
    assert_eq!(game.word("run::SEED_CHOICE")?, 65_535, "Esc keeps the old seed");
    game.tap(&[Fire1, JoyLeft, JoyDown, JoyRight, JoyUp, JoyUp, Fire1])?;
    assert_eq!(game.word("run::SEED_CHOICE")?, 57_535);
    go(&mut game, &[Esc], screen::TITLE)?;
    go(&mut game, &[Up, Up, Space], screen::PLAY)?;
    assert_eq!(game.word(run::SEED)?, 57_535);
    assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn keys_are_redefined_and_never_shared() -> Result {
    let mut game = options()?;
    let bound = |game: &Game, keys: [Key; 7]| {
        assert_eq!(game.bytes(input::bindings).unwrap(), keys.map(Key::number));
    };
    game.tap(&[Down, Down, Down, Down, Space, Q, Down, Space, P])?;
    bound(&game, [Q, P, Down, Left, Space, M, Right]);
    game.tap(&[Down, Space, A, A, Space, O])?;
    bound(&game, [Q, P, A, O, Space, M, Right]);
    game.tap(&[Space, Esc, Space, JoyUp, Space, O])?;
    bound(&game, [Q, P, A, O, Space, M, Right]);
    game.tap(&[Space, A])?;
    bound(&game, [Q, P, O, A, Space, M, Right]);
    assert_eq!(game.byte(input::HELD)?, 0, "no control is left held");
    assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn a_good_run_is_named_and_ranked() -> Result {
    let mut game = Game::title();
    let mut expected = table(&game)?;
    end_run(&mut game, expected[2].1)?;
    // M and P are bound to controls, and still type.
    game.tap(&[M, Z, Del, P, Down])?;
    assert_frame!("game_over", game.still()?);
    go(&mut game, &[Space], screen::SCORES)?;
    assert_frame!("scores", game.still()?);
    expected.insert(3, ("MPZ".into(), expected[2].1));
    expected.pop();
    assert_eq!(table(&game)?, expected);

    for (place, score) in [(0, u16::MAX), (6, expected[5].1 + 1)] {
        end_run(&mut game, score)?;
        go(&mut game, &[Fire1], screen::SCORES)?;
        expected.insert(place, ("MPZ".into(), score));
        expected.pop();
        assert_eq!(table(&game)?, expected);
    }
    end_run(&mut game, expected[6].1)?;
    go(&mut game, &[X, Fire1], screen::SCORES)?;
    assert_eq!(table(&game)?, expected);
    Ok(())
}

#[test]
fn a_password_brings_a_kit_and_any_other_word_takes_it_away() -> Result {
    let mut game = options()?;
    game.tap(&[Down, Down, Down])?;
    for (kit, (password, _, effect)) in (1..).zip(run::KITS) {
        game.press(Space)?;
        game.type_text(&format!("{}\n", password.to_lowercase()))?;
        assert_eq!(game.byte(run::KIT)?, kit);
        let mut started = game.clone();
        go(&mut started, &[Esc], screen::TITLE)?;
        go(&mut started, &[Up, Up, Space], screen::PLAY)?;
        assert_eq!(
            (started.byte((side_effect::TAKEN, u16::from(effect)))?, started.bytes(flask::BELT)?),
            (1, vec![1; 4])
        );
    }
    game.press(Space)?;
    game.type_text("fand\n")?;
    assert_eq!(game.byte(run::KIT)?, 0);
    Ok(())
}

#[test]
fn a_discovery_counts_once_and_outlasts_the_run() -> Result {
    let mut game = Game::scene("@~.~*")?;
    game.walk(&[Right; 3])?;
    assert_eq!(game.byte(discovery::TALLY)?, 1);
    end_run(&mut game, 0)?;
    go(&mut game, &[Space], screen::SCORES)?;
    go(&mut game, &[Space], screen::TITLE)?;
    assert_frame!("tally", game.display().crop(0, 192, 160, 8).scaled(4, 2));
    Ok(())
}

#[test]
fn the_title_plays_a_demo_that_fights_and_lives_and_any_key_ends_it() -> Result {
    let mut game = Game::title();
    game.set_limit(cpc464_harness::Micros::seconds(60));
    game.run_to("play::update")?;
    let mut stopped = game.clone();
    go(&mut stopped, &[X], screen::TITLE)?;
    game.run_to("title::update")?;
    assert!(
        game.byte(run::KILLS)? >= 4 && game.health(0) > 0,
        "record it again: see docs/assets.md"
    );
    assert_eq!((game.byte(discovery::TALLY)?, game.byte(input::HELD)?), (0, 0));
    Ok(())
}
