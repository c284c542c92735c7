//! A stand-in for a fair player. It plays through the keyboard alone, knows only what has been on
//! the screen, and takes a quarter of a second to react to it.
//!
//! `BOT_RUNS=200 cargo test -p cpc464-tests --test game the_bot_clears -- --nocapture` is the
//! full trial. `BOT_SEED` sets the first seed.

mod policy;
mod sight;

use std::collections::VecDeque;

use antidote::engine::memory::{PANEL_STRIP_BYTES, SCREEN, STACK, panel_at};
use antidote::engine::{screen, video};
use antidote::level;
use antidote::rules::actor::{Actor, species};
use antidote::rules::{hero, run};
use antidote::screens::play;
use cpc464::Cpc;
use cpc464_asm::SymbolKind;
use cpc464_harness::{Addr, Key, Result, WriteGuard};
use policy::Order;
use sight::{Eyes, Glimpse, Memory};

use crate::monitor::Intended;
use crate::stage::{Cell, Game, HERO, KEYS, PROGRAM};

/// 260 ms.
const REACTION_FRAMES: usize = 13;
/// It studies the tiles this often, and the enemies and the panel in every frame.
const STUDY_FRAMES: u32 = 8;
/// It waits this long for an enemy that does not come.
const PATIENCE_FRAMES: u32 = 50;
/// A level that takes ten minutes has hung, or cannot be finished.
const LONGEST_LEVEL_FRAMES: u32 = 30_000;
/// A stack that comes this near to its end counts as overflowing.
const STACK_MARGIN: u16 = 4;

#[derive(Default)]
struct Bot {
    /// What is on its way from the eyes to the hands.
    nerves: VecDeque<Option<Glimpse>>,
    seen: Option<Glimpse>,
    memory: Memory,
    /// Frames spent on guard.
    waited: u32,
    /// A step into an unseen view that it has tried, and for how many frames.
    groping: Option<(Cell, usize)>,
}

impl Bot {
    /// Looks at the screen and works the keys.
    fn play_frame(&mut self, eyes: &Eyes, cpc: &mut Cpc, frame: u32) {
        self.notice(eyes.glimpse(cpc.ram(), frame.is_multiple_of(STUDY_FRAMES)));
        let here = eyes.ready_hero(cpc.ram());
        if here.is_some() || eyes.is_sliding(cpc.ram()) {
            let key = here.and_then(|here| self.decide(here));
            KEYS.into_iter().for_each(|one| cpc.set_key(one, key == Some(one)));
        }
    }

    fn notice(&mut self, glimpse: Option<Glimpse>) {
        self.nerves.push_back(glimpse);
        if self.nerves.len() > REACTION_FRAMES {
            self.seen = self.nerves.pop_front().flatten();
            self.seen.iter().for_each(|glimpse| self.memory.absorb(glimpse));
        }
    }

    /// The key to hold, for a hero who is free to act on `here`.
    fn decide(&mut self, here: Cell) -> Option<Key> {
        let seen = self.seen.as_ref()?;
        self.memory.is_wall(here)?;
        match policy::choose(here, seen, &self.memory, self.waited < PATIENCE_FRAMES) {
            Order::Go(direction) => {
                let next = policy::step(here, direction);
                let tried =
                    self.groping.filter(|&(cell, _)| cell == next).map_or(0, |(_, frames)| frames);
                self.groping = self.memory.is_wall(next).is_none().then_some((next, tried + 1));
                if tried > REACTION_FRAMES {
                    self.memory.set_wall(next, true);
                }
                if seen.enemies.iter().all(|enemy| !enemy.attacking || enemy.cell == next) {
                    self.waited = 0;
                }
                Some(KEYS[direction])
            }
            Order::Guard => {
                self.waited += 1;
                None
            }
            Order::Lost => None,
        }
    }
}

/// The game may write its variables, self-modified operands, the screen and the panel, but not the
/// last few bytes of either stack.
fn write_guard(game: &Game) -> Result<WriteGuard> {
    let stacks = [game.address(STACK)?, game.address(level::GENERATOR_STACK)?];
    let variables = PROGRAM.symbols().filter_map(|symbol| {
        let margin = if stacks.contains(&symbol.address) { STACK_MARGIN } else { 0 };
        matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Operand)
            .then(|| (symbol.address.0 + margin, symbol.size - margin))
    });
    let strips = (0..8).map(|line| (panel_at(0, line), PANEL_STRIP_BYTES));
    let spans = variables.chain(strips).chain([(SCREEN, SCREEN.wrapping_neg())]);
    Ok(WriteGuard::allowing(spans.map(|(start, size)| Addr(start)..=Addr(start + (size - 1)))))
}

/// How a run ended.
#[derive(Debug, PartialEq)]
struct Ending {
    depth: u8,
    killer: u8,
    score: u16,
    frames: u32,
}

/// How the first seeds end in the released game. Whatever changes these, in the rules or in the
/// frames that a screen takes to enter, also stops players' recordings from replaying.
const RELEASED: [(u16, Ending); 1] =
    [(1, Ending { depth: 7, killer: species::SKELETON, score: 4201, frames: 28_527 })];

/// Types the seed on the options screen, and starts the run.
fn start(seed: u16) -> Result<Game> {
    use Key::{Down, Esc, Space, Up};
    let mut game = Game::title();
    game.choose(&[Down, Down, Space, Down, Down, Space])?;
    game.type_text(&format!("{seed:05}\n"))?;
    game.choose(&[Esc, Up, Up])?;
    game.press(Space)?;
    game.settle()?;
    assert_eq!(game.word(run::SEED)?, seed);
    Ok(game)
}

fn play_run(seed: u16) -> Result<Ending> {
    let mut game = start(seed)?;
    let guard = write_guard(&game)?;
    game.attach(guard);
    let eyes = Eyes::new(&game)?;
    let [depth, current, dimness] =
        [game.address(run::DEPTH)?, game.address(screen::CURRENT)?, game.address("DIMNESS")?];
    let (mut bot, mut level, mut level_began) = (Bot::default(), 0, 0);
    for frame in 0.. {
        game.run_frames(1)?;
        let cpc = game.cpc_mut();
        if cpc.peek(current) != screen::PLAY {
            assert_eq!(game.screen(), screen::GAME_OVER, "seed {seed}");
            assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0, "seed {seed} missed frames");
            return Ok(Ending {
                depth: level,
                killer: game.byte(run::KILLER)?,
                score: game.word(run::SCORE)?,
                frames: frame,
            });
        }
        if cpc.peek(dimness) != 0 {
            cpc.release_keys();
            bot = Bot::default();
            continue;
        }
        if cpc.peek(depth) != level {
            (level, level_began) = (cpc.peek(depth), frame);
        }
        assert!(
            frame - level_began < LONGEST_LEVEL_FRAMES,
            "seed {seed} is stuck at depth {level}"
        );
        bot.play_frame(&eyes, cpc, frame);
    }
    unreachable!("a level's frames are limited")
}

fn setting(name: &str, default: u16) -> u16 {
    std::env::var(name).map_or(default, |text| text.parse().expect("it is a number"))
}

#[test]
fn the_bot_clears_the_first_level_and_dies_between_depths_4_and_10() -> Result {
    let (first, runs) = (setting("BOT_SEED", 1), setting("BOT_RUNS", 2));
    let mut depths = Vec::new();
    for seed in first..first + runs {
        let ending @ Ending { depth, killer, frames, .. } = play_run(seed)?;
        if let Some((_, released)) = RELEASED.iter().find(|(known, _)| *known == seed) {
            assert_eq!(ending, *released, "seed {seed} no longer plays as it did");
        }
        let killer = ["nothing", "a skeleton", "a bat", "a slinger"][usize::from(killer)];
        println!("seed {seed}: killed at depth {depth} by {killer} after {} s", frames / 50);
        depths.push(depth);
    }
    depths.sort_unstable();
    let cleared = depths.iter().filter(|&&depth| depth > 1).count();
    let median = depths[depths.len() / 2];
    let counts = depths.chunk_by(PartialEq::eq).map(|same| (same[0], same.len()));
    println!("deaths by depth: {:?}", counts.collect::<Vec<_>>());
    println!("{cleared} of {runs} runs cleared depth 1; the median death was at depth {median}");
    assert!(10 * cleared >= 9 * depths.len());
    assert!((4..=10).contains(&median));
    Ok(())
}

/// Here the hero is kept alive, so that deep and crowded levels can be watched. `BOT_FRAMES` sets
/// how much of each.
#[test]
fn in_real_play_the_monitor_shows_just_what_was_drawn() -> Result {
    for depth in 17..=19 {
        let mut game = Game::cave().at_depth(depth)?;
        let (eyes, mut bot) = (Eyes::new(&game)?, Bot::default());
        let mut drawn = VecDeque::from([None, None]);
        let (frames, mut checked) = (setting("BOT_FRAMES", 200).into(), 0);
        for frame in 0..frames {
            game.run_to(play::draw)?;
            game.set(HERO, Actor::HEALTH, hero::FULL_HEALTH);
            // The stairs stay shut.
            game.write_byte(hero::POTIONS, 0)?;
            bot.play_frame(&eyes, game.cpc_mut(), frame);
            let is_settled = !eyes.is_sliding(game.cpc().ram()) && game.byte("TOUCHED")? == 0;
            let palette = game.bytes(video::PALETTE)?;
            let intended = is_settled.then(|| Intended::of(&game)).transpose()?;
            drawn.push_back(intended.map(|intended| (intended, palette.clone())));
            if let Some((intended, _)) =
                drawn.pop_front().flatten().filter(|(_, then)| *then == palette)
            {
                intended.assert_shown(&game, &format!("depth {depth}, frame {frame}"))?;
                checked += 1;
            }
        }
        assert!(2 * checked > frames);
        assert_eq!(game.byte(screen::MISSED_FRAMES)?, 0);
    }
    Ok(())
}
