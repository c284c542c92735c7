//! The map screen, in the running game.

use antidote::level::map_screen::{self, CURSOR};
use antidote::level::{self, LEVEL, Level as Record, MAX_THINGS, Thing, thing};
use antidote::{flask, play, screen, text};
use cpc464_harness::{Key, Micros, Result, Rig, assert_frame};

use crate::solver::{Cell, Level};
use crate::sweep::{self, CAVE, MINE, RUINS};

const SEED: u16 = 7;

/// The game at the start of a level, and that level.
fn playing(depth: u8) -> Result<(Rig, Level)> {
    let mut rig = Rig::antidote();
    rig.run_to("title::update")?;
    rig.write_word("SEED_CHOICE", SEED)?;
    rig.press(Key::Space)?;
    rig.run_to(play::update)?;
    rig.call(level::begin_level).hl(SEED).a(depth).run()?;
    rig.call(play::descend).run()?;
    rig.run_to(play::enter)?;
    rig.run_to(play::update)?;
    Ok((rig, sweep::build(&mut sweep::rig(), SEED, depth)?))
}

/// Marks so many rows of views as seen.
fn explore(rig: &mut Rig, level: &Level, rows: i32) -> Result {
    let floor = level.cells().filter(|&cell| level.at(cell) == b'.' && cell.1 < rows * 20);
    let views: std::collections::HashSet<_> = floor.map(|(x, y)| (x / 20, y / 20)).collect();
    for (x, y) in views {
        rig.call(level::explore_view).de((y * 20 * 256 + x * 20) as u16).run()?;
    }
    Ok(())
}

/// Waits for the caption, and for a frame in which the cursor is white.
fn settle(rig: &mut Rig) -> Result {
    rig.run_frames(16)?;
    rig.run_until("the blink", |rig| Ok(rig.byte("interrupt::FRAME")? % 32 == 8)).map(drop)
}

fn open_map(rig: &mut Rig) -> Result {
    rig.press(Key::M)?;
    rig.run_to(map_screen::update)?;
    settle(rig)
}

/// Takes the cursor to the sector that holds `cell`, with the cursor keys.
fn point_at(rig: &mut Rig, cell: Cell) -> Result {
    let cursor = i32::from(rig.byte(CURSOR)?);
    let (across, down) = (cell.0 / 10 - cursor % 16, cell.1 / 10 - cursor / 16);
    for (key, presses) in
        [(Key::Left, -across), (Key::Right, across), (Key::Up, -down), (Key::Down, down)]
    {
        (0..presses).try_for_each(|_| rig.press(key))?;
    }
    settle(rig)
}

/// Has the caption written again, and gives its letters as they are printed.
fn caption(rig: &mut Rig) -> Result<String> {
    rig.run_to(map_screen::update)?;
    rig.call("start_caption").run()?;
    let mut letters = String::new();
    while rig.within(Micros::frames(8)).run_to(text::print_char).is_ok() {
        letters.push(char::from((rig.cpc().registers().af >> 8) as u8));
    }
    Ok(letters)
}

#[test]
fn it_shows_each_kind_of_level() -> Result {
    for (name, depth, rows, kind) in [
        ("map-cave", CAVE[0], 2, "potion"),
        ("map-mine", MINE[0], 4, "stairs"),
        ("map-ruins", RUINS[0], 4, "key"),
    ] {
        let (mut rig, level) = playing(depth)?;
        explore(&mut rig, &level, rows)?;
        open_map(&mut rig)?;
        point_at(&mut rig, level.all(kind).min_by_key(|thing| thing.y).unwrap().cell())?;
        assert_frame!(name, rig);
    }
    Ok(())
}

#[test]
fn at_first_it_shows_one_view_and_tells_nothing_of_the_rest() -> Result {
    let (mut rig, level) = playing(RUINS[0])?;
    open_map(&mut rig)?;
    let (x, y) = level.hero();
    assert_eq!(i32::from(rig.byte(CURSOR)?), y / 10 * 16 + x / 10);
    point_at(&mut rig, level.all("stairs").next().unwrap().cell())?;
    assert_frame!("map-unexplored", rig);
    Ok(())
}

#[test]
fn the_caption_names_the_room_its_region_and_what_is_still_in_it() -> Result {
    let (mut rig, level) = playing(RUINS[0])?;
    explore(&mut rig, &level, 4)?;
    let key = level.all("key").find(|key| key.id == Some(2)).unwrap().cell();
    let mut taken = rig.clone();
    open_map(&mut rig)?;
    point_at(&mut rig, key)?;
    let letters = caption(&mut rig)?;
    let heading = format!("{}The Catacombs", level.room_at(key).unwrap().name);
    assert!(letters.starts_with(&heading) && letters.contains("Key"), "{letters}");

    for start in (0..MAX_THINGS as u16).map(|number| Record::THINGS + number * Thing::SIZE) {
        if taken.byte((LEVEL, start))? == thing::KEY {
            taken.write_byte((LEVEL, start), thing::NONE)?;
        }
    }
    open_map(&mut taken)?;
    point_at(&mut taken, key)?;
    assert_eq!(caption(&mut taken)?, letters.replace("Key", ""));
    Ok(())
}

#[test]
fn the_caption_tells_what_a_flask_does_once_that_is_known() -> Result {
    let (mut rig, level) = playing(RUINS[0])?;
    explore(&mut rig, &level, 4)?;
    open_map(&mut rig)?;
    let flask = level.all("bonus").find(|thing| thing.bonus.as_deref() == Some("flask"));
    point_at(&mut rig, flask.unwrap().cell())?;
    assert!(caption(&mut rig)?.contains("Flask"));
    rig.write_byte(flask::KNOWN, 0x0F)?;
    let letters = caption(&mut rig)?;
    let effects = ["Healing", "Might", "Stone skin", "Acid"];
    assert!(!letters.contains("Flask") && effects.iter().any(|e| letters.contains(e)), "{letters}");
    Ok(())
}

#[test]
fn the_cursor_stays_on_the_level_leaves_no_trace_and_misses_no_frame() -> Result {
    for (depth, last) in [(CAVE[0], 0x55), (MINE[0], 0x66), (RUINS[0], 0x77)] {
        let (mut rig, level) = playing(depth)?;
        explore(&mut rig, &level, 4)?;
        open_map(&mut rig)?;
        let before = rig.picture();
        point_at(&mut rig, (99, 99))?;
        assert_eq!(rig.byte(CURSOR)?, last);
        point_at(&mut rig, (-20, -20))?;
        assert_eq!(rig.byte(CURSOR)?, 0x00);
        point_at(&mut rig, level.hero())?;
        assert!(rig.picture().difference(&before).is_none(), "depth {depth}");
        assert_eq!(rig.byte(screen::MISSED_FRAMES)?, 0);
    }
    Ok(())
}

#[test]
fn any_control_but_a_direction_goes_back_to_the_game() -> Result {
    let (mut on_map, _) = playing(CAVE[0])?;
    open_map(&mut on_map)?;
    assert_eq!(on_map.byte(screen::CURRENT)?, screen::MAP);
    for key in [Key::M, Key::Space, Key::Esc] {
        let mut rig = on_map.clone();
        rig.press(key)?;
        rig.run_frames(30)?;
        assert_eq!(rig.byte(screen::CURRENT)?, screen::PLAY, "{key}");
    }
    Ok(())
}

#[test]
fn the_largest_map_is_drawn_in_under_half_a_second() -> Result {
    let (mut rig, level) = playing(RUINS[0])?;
    explore(&mut rig, &level, 4)?;
    rig.hold(Key::M).run_to(map_screen::enter)?;
    let time = rig.run_to(map_screen::update)?;
    println!("the map takes {time}");
    assert!(time < Micros::millis(500), "{time}");
    Ok(())
}
