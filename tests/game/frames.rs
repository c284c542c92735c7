//! What the monitor shows, and when.

use antidote::engine::screen;
use cpc464_harness::{Key, Micros, Result, assert_frame};

use crate::stage::{CAVE, Game, MINE, RUINS};

#[test]
fn each_kind_of_level() -> Result {
    for (name, depth) in
        [("cave", CAVE), ("mine", MINE), ("ruins", RUINS), ("lair", antidote::level::LAIR_DEPTH)]
    {
        let mut game = Game::cave().at_depth(depth)?;
        assert_frame!(name, game.still()?);
    }
    Ok(())
}

#[test]
fn the_pause_menu() -> Result {
    let mut game = Game::cave();
    game.press(Key::P)?;
    assert_frame!("pause", game.still()?);
    Ok(())
}

#[test]
fn every_frame_is_312_lines_with_six_interrupts_and_its_work_done() -> Result {
    let mut game = Game::cave();
    game.hold(Key::Down);
    let timing = game.timing(200)?;
    timing.expect_no_missed_vsync()?;
    for frame in timing.frames() {
        assert_eq!(frame.length, Micros(19_968));
        let lines = frame.interrupt_lines();
        assert_eq!(lines.len(), 6);
        assert!(lines.windows(2).all(|pair| pair[1] - pair[0] == 52), "{lines:?}");
    }
    assert!(timing.worst_work() < Micros::FRAME);
    assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    Ok(())
}

#[test]
fn the_timetable_of_a_frame() -> Result {
    let timing = Game::cave().timing(3)?;
    let frames = timing.frames().iter().map(|frame| {
        let (length, lines) = (frame.length, frame.interrupt_lines());
        format!("{length}, interrupts {lines:?} lines after VSYNC, missed: {}", frame.missed)
    });
    insta::assert_snapshot!("timetable", frames.collect::<Vec<_>>().join("\n"));
    Ok(())
}
