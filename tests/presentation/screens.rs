//! The menus, worked through the keyboard and the joystick.

use std::sync::LazyLock;

use antidote::screens::scores::{self, Entry};
use antidote::{input, run, screen, sound};
use cpc464_harness::Key::*;
use cpc464_harness::{Key, Result, Rig, assert_frame};

/// Long enough for a fade out, a screen's painting and a fade in.
const CHANGE_FRAMES: u64 = 60;

/// The game, on its title screen.
pub fn title() -> Rig {
    static TITLE: LazyLock<std::sync::Mutex<Rig>> = LazyLock::new(|| {
        let mut rig = Rig::load(&antidote::link().unwrap_or_else(|error| panic!("{error}")));
        rig.run_frames(CHANGE_FRAMES).unwrap();
        rig.into()
    });
    TITLE.lock().unwrap().clone()
}

fn press(rig: &mut Rig, keys: &[Key]) -> Result {
    keys.iter().try_for_each(|&key| rig.press(key))
}

/// Presses keys, the last of which leads to `screen`.
fn go(rig: &mut Rig, keys: &[Key], screen: u8) -> Result {
    press(rig, keys)?;
    rig.run_frames(CHANGE_FRAMES)?;
    assert_eq!(rig.byte(screen::CURRENT)?, screen);
    Ok(())
}

/// Runs to the same point of the glow's pulse, however long the screen took to paint.
fn still(rig: &mut Rig) -> Result<&Rig> {
    let frame = rig.address(antidote::interrupt::FRAME)?;
    while rig.byte(frame)? % 64 != 20 {
        rig.run_frames(1)?;
    }
    Ok(rig)
}

fn options() -> Result<Rig> {
    let mut rig = title();
    go(&mut rig, &[Down, Down, Space], screen::OPTIONS)?;
    Ok(rig)
}

fn end_run(rig: &mut Rig, score: u16) -> Result {
    rig.write_word(run::SCORE, score)?;
    rig.write_word(run::SEED, 40_464)?;
    rig.write_byte(run::DEPTH, 7)?;
    rig.write_byte(run::KILLS, 58)?;
    rig.write_byte(run::KILLER, 1)?;
    rig.call(screen::go).a(screen::GAME_OVER).run()?;
    rig.run_frames(2 * CHANGE_FRAMES)
}

/// Each entry's name and score.
fn table(rig: &Rig) -> Result<Vec<(String, u16)>> {
    let entry = |bytes: &[u8]| {
        (String::from_utf8_lossy(&bytes[..3]).into(), u16::from_le_bytes([bytes[4], bytes[5]]))
    };
    Ok(rig.bytes(scores::table)?.chunks(Entry::SIZE.into()).map(entry).collect())
}

#[test]
fn a_joystick_reaches_every_menu() -> Result {
    let mut rig = title();
    assert_frame!("title", still(&mut rig)?);
    go(&mut rig, &[JoyDown, Fire1], screen::STORY)?;
    rig.run_frames(250)?;
    assert_frame!("story", still(&mut rig)?);
    go(&mut rig, &[Fire2], screen::STORY)?;
    rig.run_frames(80)?;
    assert_frame!("help", still(&mut rig)?);
    go(&mut rig, &[Fire1], screen::TITLE)?;
    go(&mut rig, &[JoyDown, Fire1], screen::OPTIONS)?;
    assert_frame!("options", still(&mut rig)?);
    go(&mut rig, &[JoyUp, Fire1], screen::TITLE)?;
    go(&mut rig, &[JoyDown, Fire1], screen::SCORES)?;
    go(&mut rig, &[Fire1], screen::TITLE)?;
    go(&mut rig, &[JoyDown, Fire1], screen::PLAY)?;
    assert_eq!(rig.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn the_sound_switches_flip() -> Result {
    let mut rig = options()?;
    let switches = |rig: &Rig| -> Result<_> {
        Ok((rig.byte(sound::MUSIC_OFF)?, rig.byte(sound::EFFECTS_OFF)?))
    };
    rig.press(Space)?;
    assert_eq!(switches(&rig)?, (1, 0));
    press(&mut rig, &[Down, Return])?;
    assert_eq!(switches(&rig)?, (1, 1));
    assert!(rig.sound_log(20)?.frames().all(|registers| registers[8..11] == [0; 3]));
    press(&mut rig, &[Space, Up, Space])?;
    assert_eq!(switches(&rig)?, (0, 0));
    Ok(())
}

#[test]
fn a_seed_is_typed_or_dialled_and_starts_the_run() -> Result {
    let mut rig = options()?;
    press(&mut rig, &[Down, Down, Space])?;
    rig.type_text("65536\n")?;
    assert_eq!(rig.word("run::SEED_CHOICE")?, 0, "too large a seed is refused");
    assert_frame!("seed", still(&mut rig)?);
    rig.type_text("5\n")?;
    assert_eq!(rig.word("run::SEED_CHOICE")?, 65_535);
    press(&mut rig, &[Space, Digit1, Esc])?;
    assert_eq!(rig.word("run::SEED_CHOICE")?, 65_535, "Esc keeps the old seed");
    press(&mut rig, &[Fire1, JoyLeft, JoyDown, JoyRight, JoyUp, JoyUp, Fire1])?;
    assert_eq!(rig.word("run::SEED_CHOICE")?, 57_535);
    go(&mut rig, &[Esc], screen::TITLE)?;
    go(&mut rig, &[Up, Up, Space], screen::PLAY)?;
    assert_eq!(rig.word(run::SEED)?, 57_535);
    assert_eq!(rig.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn keys_are_redefined_and_never_shared() -> Result {
    let mut rig = options()?;
    let bound = |rig: &Rig, keys: [Key; 7]| {
        assert_eq!(rig.bytes(input::bindings).unwrap(), keys.map(Key::number));
    };
    press(&mut rig, &[Down, Down, Down, Space, Q, Down, Space, P])?;
    bound(&rig, [Q, P, Down, Left, Space, M, Right]);
    press(&mut rig, &[Down, Space, A, A, Space, O])?;
    bound(&rig, [Q, P, A, O, Space, M, Right]);
    press(&mut rig, &[Space, Esc, Space, JoyUp, Space, O])?;
    bound(&rig, [Q, P, A, O, Space, M, Right]);
    press(&mut rig, &[Space, A])?;
    bound(&rig, [Q, P, O, A, Space, M, Right]);
    assert_eq!(rig.byte(input::HELD)?, 0, "no control is left held");
    assert_eq!(rig.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn a_good_run_is_named_and_ranked() -> Result {
    let mut rig = title();
    let mut expected = table(&rig)?;
    end_run(&mut rig, expected[2].1)?;
    // M and P are bound to controls, and still type.
    press(&mut rig, &[M, Z, Del, P, Down])?;
    assert_frame!("game_over", still(&mut rig)?);
    go(&mut rig, &[Space], screen::SCORES)?;
    assert_frame!("scores", still(&mut rig)?);
    expected.insert(3, ("MPZ".into(), expected[2].1));
    expected.pop();
    assert_eq!(table(&rig)?, expected);

    for (place, score) in [(0, u16::MAX), (6, expected[5].1 + 1)] {
        end_run(&mut rig, score)?;
        go(&mut rig, &[Fire1], screen::SCORES)?;
        expected.insert(place, ("MPZ".into(), score));
        expected.pop();
        assert_eq!(table(&rig)?, expected);
    }
    end_run(&mut rig, expected[6].1)?;
    go(&mut rig, &[X, Fire1], screen::SCORES)?;
    assert_eq!(table(&rig)?, expected);
    Ok(())
}
