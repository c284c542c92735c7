//! The game's budgets, in CPC time. With `--nocapture` each test prints its figure.

use antidote::actor::Actor;
use antidote::enemy::slime::{SLIMES, Slime};
use antidote::{hero, level, play, run, screen, view};
use cpc464_asm::cpc::blit;
use cpc464_harness::{Key, Micros, Result, Stopwatch};

use crate::monitor;
use crate::stage::{Cell, Game, HERO, KEYS, room};

#[test]
fn a_tile_is_blitted_in_195_us() -> Result {
    let time = Game::cave().call(blit::tile_4x8).hl(0x4000).de(0xC000).run()?.time;
    println!("4x8 blit: {time}");
    assert!(time <= Micros(195));
    Ok(())
}

#[test]
fn a_whole_view_is_painted_in_three_frames() -> Result {
    let mut worst = Micros::ZERO;
    for depth in 2..=4 {
        let mut game = Game::cave().at_depth(depth)?;
        let views = game.byte((level::LEVEL, level::Level::SIDE))?.div_ceil(view::SIZE);
        for (x, y) in (0..views * views).map(|view| (view % views, view / views)) {
            game.call(view::look_at).e(x * view::SIZE).d(y * view::SIZE).run()?;
            worst = worst.max(game.call(view::paint_all).run()?.time);
        }
    }
    println!("whole view: {worst} at worst");
    assert!(worst <= Micros::FRAME * 3);
    Ok(())
}

#[test]
fn stairs_lead_to_play_in_half_a_second() -> Result {
    for depth in 1..=4 {
        let mut game = Game::cave().with_scene("@>", depth)?;
        let seed = game.word(run::SEED)?;
        game.call(level::begin_level).hl(seed).a(depth + 1).run()?;
        game.run_until_byte("BUILDING", 0)?;
        game.write_byte(hero::POTIONS, 3)?;
        game.hold(Key::Right);
        game.run_to(play::descend)?;
        let start = game.now();
        game.release(Key::Right);
        game.run_to(play::enter)?;
        game.run_until_byte("DIMNESS", 0)?;
        game.run_to_vsync()?;
        let time = game.now() - start;
        println!("stairs to depth {}: {time}", depth + 1);
        assert!(time <= Micros(500_000));
    }
    Ok(())
}

/// Presses a key at each point of a frame, and finds when the beam draws the first changed line.
#[test]
fn a_key_moves_the_hero_within_two_frames() -> Result {
    let mut worst = Micros::ZERO;
    for (y, key) in [(0, Key::Right), (10, Key::Up), (19, Key::Left), (18, Key::Down)] {
        let mut standing = Game::scene(&room(20, 20, &[((10, y), '@')]))?;
        standing.run_frames(5)?;
        let before = standing.display().crop(0, 0, 160, 160);
        for line in (0..312).step_by(4) {
            let mut game = standing.clone();
            game.run_for(Micros::LINE * line)?;
            game.hold(key);
            let pressed = game.now();
            let first_line = loop {
                game.run_to_vsync()?;
                let now = game.display();
                let changed = |&y: &usize| (0..160).any(|x| now.pixel(x, y) != before.pixel(x, y));
                if let Some(line) = (0..160).find(changed) {
                    break line as u64;
                }
            };
            worst = worst.max(game.now() - Micros::LINE * (240 - first_line) - pressed);
        }
    }
    println!("key to first moved pixel: {worst} at worst");
    assert!(worst <= Micros::FRAME * 2);
    Ok(())
}

/// A hero, seven tireless skeletons and two slimes, in `rows` rows from `top`. The level is open
/// floor, the next one is being generated, and the screen starts at `corner` of its ring.
fn crowd(top: u8, rows: u8, corner: u16) -> Result<Game> {
    let mut symbols: Vec<(Cell, char)> =
        (0..7).map(|one| ((one, top + one % rows), 'S')).chain([((10, top), '@')]).collect();
    let outside = (0..20).filter(|y| !(top..top + rows).contains(y));
    symbols.extend(outside.flat_map(|y| (0..20).map(move |x| ((x, y), '#'))));
    let mut game = Game::cave();
    game.run_to(play::update)?;
    game.write_word(view::CORNER, corner)?;
    let mut game = game.with_scene(&room(20, 20, &symbols), 4)?;
    for slot in game.enemies() {
        game.set(slot, Actor::POISE, 255);
        game.set(slot, Actor::HEALTH, 255);
    }
    game.run_frames(4)?;
    Ok(game)
}

/// Keeps the hero alive and running to and fro, and both slimes in the air.
fn stir(game: &mut Game, frame: u32, top: u8, rows: u8) {
    game.set(HERO, Actor::HEALTH, hero::FULL_HEALTH);
    for slot in game.enemies() {
        game.set(slot, Actor::HEALTH, 255);
    }
    game.cpc_mut().release_keys();
    let (x, y) = game.cell(HERO);
    let way = [1, 2, 3, 0][frame as usize / 30 % 4];
    if ![y == 0, x == 19, y == 19, x == 0][way] {
        game.hold(KEYS[way]);
    }
    for slime in [0, Slime::SIZE] {
        if game.byte((SLIMES, slime + Slime::LIFE)).unwrap() == 0 {
            let y = 8 * top + (frame as u8 % rows) * 8 / 2;
            game.write((SLIMES, slime), &[40, 0, 1, 0, 3, 0, y, 0, 3, 0, 0]).unwrap();
        }
    }
}

#[test]
fn ten_sprites_run_at_50_hz_with_every_actor_whole() -> Result {
    let mut worst = Micros::ZERO;
    // These corners put the end of a page, and of the 2K ring, under the actors.
    for (top, rows, corner) in
        [(0, 2, 500), (0, 6, 448), (4, 3, 404), (9, 3, 300), (15, 3, 180), (18, 2, 140), (0, 20, 0)]
    {
        let mut game = crowd(top, rows, corner)?;
        assert_eq!(game.byte("BUILDING")?, 1);
        println!("rows {top} to {}", top + rows - 1);
        let stopwatch = Stopwatch::new(&game, antidote::sprite::draw_all)?;
        game.attach(stopwatch);
        let start = game.now();
        let sprites = monitor::watch(&mut game, 150, |game, frame| stir(game, frame, top, rows))?;
        assert!(sprites.iter().filter(|&&count| count == 10).count() > 100, "{sprites:?}");
        assert!(game.now() - start < Micros::FRAME * 153);
        assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
        worst = worst.max(game.probe::<Stopwatch>().expect("it was attached").worst()?);
    }
    println!("drawing ten sprites: {worst} at worst");
    Ok(())
}
