//! A few of the bots' runs. `docs/game-internals.md` has the measures from many.

use antidote::engine::memory::{PANEL_STRIP_BYTES, SCREEN, STACK, panel_at};
use antidote::engine::{screen, view};
use antidote::level;
use antidote::rules::actor::Actor;
use antidote::rules::{hero, looks};
use antidote_bots::{Bot, Eyes, Record, Report, Run, Speed, Style};
use cpc464_asm::SymbolKind;
use cpc464_harness::{Addr, Result, WriteGuard};

use crate::monitor;
use crate::stage::{Game, HERO, PROGRAM};

fn play(style: Style, seed: u16, speed: Speed) -> Record {
    let record = Run::new(&PROGRAM, style, seed, speed).play();
    assert_eq!(record.faults, [""; 0], "seed {seed}");
    record
}

#[test]
fn skill_pays() {
    let [heedless, brawler, skilled] = [Style::HEEDLESS, Style::BRAWLER, Style::SKILLED]
        .map(|style| Report((1..=5).map(|seed| play(style, seed, Speed::RulesOnly)).collect()));
    println!("heedless: {heedless}\nbrawler: {brawler}\nskilled: {skilled}");
    assert!(heedless.median_floor() <= 3.0);
    assert!((4.0..=6.0).contains(&brawler.median_floor()));
    assert!(skilled.median_floor() >= 8.0);
}

/// This also holds the whole game to no missed frame, and shows that the quick runs can be trusted.
#[test]
fn a_run_is_the_same_with_its_drawing_and_sound_cut_out() {
    assert_eq!(play(Style::BRAWLER, 1, Speed::Whole), play(Style::BRAWLER, 1, Speed::RulesOnly));
}

/// The game may write its variables, self-modified operands, the images that it dyes, the screen
/// and the panel, but not the last two bytes of either stack.
fn write_guard(game: &Game) -> Result<WriteGuard> {
    let stacks = [game.address(STACK)?, game.address(level::GENERATOR_STACK)?];
    let is_dyed = |name: &str| {
        looks::DYES
            .iter()
            .any(|&(species, _)| name.starts_with(level::species::NAMES[usize::from(species)]))
    };
    let variables = PROGRAM.symbols().filter_map(|symbol| {
        let margin = if stacks.contains(&symbol.address) { 2 } else { 0 };
        let is_writable = match symbol.kind {
            SymbolKind::Variable | SymbolKind::Operand => true,
            SymbolKind::Data => is_dyed(&symbol.name),
            _ => false,
        };
        is_writable.then(|| (symbol.address.0 + margin, symbol.size - margin))
    });
    let strips = (0..8).map(|line| (panel_at(0, line), PANEL_STRIP_BYTES));
    let spans = variables.chain(strips).chain([(SCREEN, SCREEN.wrapping_neg())]);
    Ok(WriteGuard::allowing(spans.map(|(start, size)| Addr(start)..=Addr(start + (size - 1)))))
}

/// Here the hero is kept alive, so that deep and crowded levels can be watched. `BOT_FRAMES` sets
/// how much of each.
#[test]
fn in_real_play_the_monitor_shows_just_what_was_drawn_and_no_write_strays() -> Result {
    let frames = std::env::var("BOT_FRAMES").map_or(300, |text| text.parse().expect("BOT_FRAMES"));
    for depth in [9, 15, 16, 17] {
        let mut game = Game::cave().steady()?.at_depth(depth)?;
        game.write(antidote::rules::flask::BELT, &[3; 4])?;
        let guard = write_guard(&game)?;
        game.attach(guard);
        let (eyes, mut bot) =
            (Eyes::new(&PROGRAM), Bot::new(Style { sneaks: false, ..Style::SKILLED }));
        let mut watch = monitor::Watch::default();
        let mut checked = 0;
        for frame in 0..frames {
            game.run_to("play::draw")?;
            game.set(HERO, Actor::HEALTH, hero::FULL_HEALTH);
            // The stairs stay shut.
            game.write_byte(antidote::rules::potions::HELD, 0)?;
            let keys = bot.play_frame(&eyes, game.cpc().ram());
            keys.apply(game.cpc_mut());
            if game.byte(view::slide::STAGE)? == 0 {
                checked += u32::from(
                    watch.frame(&game, &format!("depth {depth}, frame {frame}"))?.is_some(),
                );
            } else {
                watch = monitor::Watch::default();
            }
        }
        assert!(2 * checked > frames);
        assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    }
    Ok(())
}
