//! What the monitor shows, and when.

use antidote::{interrupt, screen};
use cpc464_harness::{Key, Micros, Result, assert_frame};

use crate::stage::Game;

/// Runs on until the message is typed, and to a set point in the cycles of animation.
fn still(game: &mut Game) -> Result {
    game.run_frames(60)?;
    while game.byte(interrupt::FRAME)? % 64 != 20 {
        game.run_frames(1)?;
    }
    Ok(())
}

#[test]
fn the_title() -> Result {
    let mut game = Game::title();
    still(&mut game)?;
    assert_frame!("title", game.0);
    Ok(())
}

#[test]
fn each_kind_of_level() -> Result {
    for (name, depth) in [("cave", 1), ("mine", 3), ("ruins", 4)] {
        let mut game = Game::cave().at_depth(depth)?;
        still(&mut game)?;
        assert_frame!(name, game.0);
    }
    Ok(())
}

#[test]
fn the_pause_menu() -> Result {
    let mut game = Game::cave();
    game.press(Key::P)?;
    still(&mut game)?;
    assert_frame!("pause", game.0);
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
