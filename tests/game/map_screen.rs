//! The map screen.

use antidote::engine::{screen, text, view};
use antidote::level::{self, LEVEL, Level, Thing, bonus, sector, thing};
use antidote::rules::{flask, hero};
use antidote::screens::map::{self as map_screen, CURSOR};
use antidote::screens::play;
use cpc464_harness::{Key, Micros, Result, assert_frame};

use crate::stage::{CAVE, Cell, Game, HERO, MINE, RUINS};

/// The game at the start of a level, with so many rows of its views seen.
fn explored(depth: u8, rows: u8) -> Result<Game> {
    let mut game = Game::title().start(7)?.at_depth(depth)?;
    for (x, y) in game.views()?.into_iter().filter(|&(_, y)| y < rows * view::SIZE) {
        game.call(level::explore_view).e(x).d(y).run()?;
    }
    Ok(game)
}

/// The topmost cell with a thing of this kind whose argument is `wanted`.
fn find(game: &Game, kind: u8, wanted: impl Fn(u8) -> bool) -> Result<Cell> {
    let level = game.bytes(LEVEL)?;
    let found = level::things_in(&level).filter(|&[one, .., arg]| one == kind && wanted(arg));
    Ok(found.map(|[_, x, y, _]| (x, y)).min_by_key(|&(_, y)| y).expect("the level has one"))
}

fn room_name(game: &Game, (x, y): Cell) -> Result<String> {
    let mut copy = game.clone();
    let name = copy.call(level::room_name_at).e(x).d(y).run()?.hl;
    Ok(antidote::engine::words::decode(&copy.read(name, level::LONGEST_NAME)?))
}

/// Waits for the caption, and for a frame in which the cursor is white.
fn settle(game: &mut Game) -> Result {
    game.run_frames(16)?;
    game.run_to_phase(8)
}

fn open_map(game: &mut Game) -> Result {
    game.press(Key::M)?;
    game.run_to(map_screen::update)?;
    settle(game)
}

/// Takes the cursor to the sector that holds `cell`, with the cursor keys.
fn point_at(game: &mut Game, (x, y): Cell) -> Result {
    let cursor = game.byte(CURSOR)?;
    for (from, to, back, on) in [
        (cursor % sector::ROW, x / sector::SIDE, Key::Left, Key::Right),
        (cursor / sector::ROW, y / sector::SIDE, Key::Up, Key::Down),
    ] {
        game.tap(&vec![if to < from { back } else { on }; from.abs_diff(to).into()])?;
    }
    settle(game)
}

/// The letters that are printed from now until eight frames pass without one.
fn letters_printed(game: &mut Game) -> String {
    let mut letters = String::new();
    while game.within(Micros::frames(8)).run_to(text::print_char).is_ok() {
        letters.push(char::from((game.cpc().registers().af >> 8) as u8));
    }
    letters
}

/// Has the caption written again, and gives its letters.
fn caption(game: &mut Game) -> Result<String> {
    game.run_to(map_screen::update)?;
    game.call("start_caption").run()?;
    Ok(letters_printed(game))
}

#[test]
fn it_shows_each_kind_of_level() -> Result {
    for (name, depth, rows, kind) in [
        ("map-cave", CAVE, 2, thing::POTION),
        ("map-mine", MINE, 4, thing::STAIRS),
        ("map-ruins", RUINS, 4, thing::KEY),
    ] {
        let mut game = explored(depth, rows)?;
        let cell = find(&game, kind, |_| true)?;
        open_map(&mut game)?;
        point_at(&mut game, cell)?;
        assert_frame!(name, game.0);
    }
    Ok(())
}

#[test]
fn at_first_it_shows_one_view_and_tells_nothing_of_the_rest() -> Result {
    let mut game = explored(RUINS, 0)?;
    let ((x, y), stairs) = (game.cell(HERO), find(&game, thing::STAIRS, |_| true)?);
    open_map(&mut game)?;
    assert_eq!(game.byte(CURSOR)?, sector::number(x / sector::SIDE, y / sector::SIDE));
    point_at(&mut game, stairs)?;
    assert_frame!("map-unexplored", game.0);
    Ok(())
}

#[test]
fn the_caption_names_the_room_its_region_and_what_is_still_in_it() -> Result {
    let mut game = explored(RUINS, 4)?;
    let key = find(&game, thing::KEY, |number| number == 2)?;
    let mut taken = game.clone();
    open_map(&mut game)?;
    point_at(&mut game, key)?;
    let letters = caption(&mut game)?;
    let heading = format!("{}The Catacombs", room_name(&game, key)?);
    assert!(letters.starts_with(&heading) && letters.contains("key"), "{letters}");

    for (number, [kind, ..]) in (0..).zip(level::things_in(&game.bytes(LEVEL)?)) {
        if kind == thing::KEY {
            taken.write_byte((LEVEL, Level::THINGS + number * Thing::SIZE), thing::NONE)?;
        }
    }
    open_map(&mut taken)?;
    point_at(&mut taken, key)?;
    assert_eq!(caption(&mut taken)?, letters.replace("key", ""));
    Ok(())
}

#[test]
fn the_caption_tells_what_a_flask_does_once_that_is_known() -> Result {
    let mut game = explored(RUINS, 4)?;
    let flask = find(&game, thing::BONUS, |which| which < bonus::HEART)?;
    open_map(&mut game)?;
    point_at(&mut game, flask)?;
    assert!(caption(&mut game)?.contains("flask"));
    game.write(flask::KNOWN, &[1; 4])?;
    let letters = caption(&mut game)?;
    let effects = ["healing", "might", "stone", "acid"];
    assert!(!letters.contains("flask") && effects.iter().any(|e| letters.contains(e)), "{letters}");
    Ok(())
}

#[test]
fn looking_at_another_room_leaves_the_name_that_the_panel_is_typing() -> Result {
    let mut game = explored(RUINS, 4)?;
    let [here @ (x, y), elsewhere] =
        [1, 2].map(|key| find(&game, thing::KEY, |n| n == key).unwrap());
    game.write(hero::CELL, &[x, y])?;
    game.call(play::notice_surroundings).run()?;
    game.hold(Key::M).run_to(map_screen::update)?;
    game.release(Key::M);
    point_at(&mut game, elsewhere)?;
    game.hold(Key::Space).run_to(play::update)?;
    let letters: String = letters_printed(&mut game);
    assert_eq!(letters, room_name(&game, here)?);
    Ok(())
}

#[test]
fn the_cursor_stays_on_the_level_leaves_no_trace_and_misses_no_frame() -> Result {
    for (depth, last) in [(CAVE, 5), (MINE, 4), (RUINS, 5)] {
        let mut game = explored(depth, 4)?;
        let hero = game.cell(HERO);
        open_map(&mut game)?;
        let before = game.picture();
        point_at(&mut game, (99, 99))?;
        assert_eq!(game.byte(CURSOR)?, sector::number(last, last));
        game.tap(&[[Key::Left; 9], [Key::Up; 9]].concat())?;
        assert_eq!(game.byte(CURSOR)?, sector::number(0, 0));
        point_at(&mut game, hero)?;
        assert!(game.picture().difference(&before).is_none(), "depth {depth}");
        assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    }
    Ok(())
}

#[test]
fn any_control_but_a_direction_goes_back_to_the_game() -> Result {
    let mut on_map = Game::cave();
    open_map(&mut on_map)?;
    assert_eq!(on_map.screen(), screen::MAP);
    for key in [Key::M, Key::Space, Key::Esc] {
        let mut game = on_map.clone();
        game.press(key)?;
        game.run_frames(30)?;
        assert_eq!(game.screen(), screen::PLAY, "{key}");
    }
    Ok(())
}

#[test]
fn the_largest_map_is_drawn_in_under_half_a_second() -> Result {
    let mut game = explored(RUINS, 4)?;
    game.hold(Key::M).run_to(map_screen::enter)?;
    let time = game.run_to(map_screen::update)?;
    println!("the map takes {time}");
    assert!(time < Micros::millis(500), "{time}");
    Ok(())
}
