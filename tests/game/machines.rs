//! The game on every kind of 464.

use antidote::engine::screen;
use cpc464::{Config, CrtcKind, RamFill};
use cpc464_harness::{Key, Result};

use crate::stage::Game;
use crate::views::{crossroads, slide_and_check};

#[test]
fn it_plays_alike_on_each_crtc_from_noise_and_does_nothing_that_hardware_forbids() -> Result {
    let mut pictures = Vec::new();
    for (noise, crtc) in (1..).zip(CrtcKind::ALL) {
        let config = Config { crtc, fill: RamFill::Noise(noise), ..Config::default() };
        let mut game = Game::power_on(&config)?;
        game.check_hardware();
        game.run_to("title::update")?;
        let mut game = game.start(7)?;
        game.run_frames(50)?;
        pictures.push(game.picture());
        let mut game = game.with_scene(&crossroads(), 1)?;
        game.run_frames(10)?;
        for key in [Key::Right, Key::Down, Key::Left, Key::Up] {
            slide_and_check(&mut game, key)?;
        }
        game.timing(5)?.expect_stable()?;
        game.expect_no_findings()?;
        assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    }
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));
    Ok(())
}
