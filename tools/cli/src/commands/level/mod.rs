//! `cpc464 level`

mod picture;

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use antidote::level::{self, LEVEL, MAPS, Survey};
use anyhow::{Context, Result};
use cpc464_harness::{Rig, output};

use crate::{progress, terminal};

/// The levels that a thread builds before they are printed.
const BATCH: usize = 16;

/// Show levels of Antidote, made by the game's own Z80 generator
#[derive(clap::Args)]
#[command(after_help = "\
In the text form:
  # wall   . floor   % secret passage   @ hero   > stairs   ! potion   [ armour   * bonus
  0-3 keys   A-D their locks   ~ water   \" gas   & keg   , corpse
  s skeleton   b bat   z slinger   r ram   m bomber   t thief   o ooze   w witch   R the Reaper

Examples:
  cpc464 level --seed 7 --depth 4 --png ruins.png
  cpc464 level --seed 1 --depth 1 --count 1000 --json")]
pub struct Args {
    /// The run's seed, as the game shows it: up to 65535
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u16,
    /// Which level of the run: 1 and 2 are caves, then come a mine, ruins and a cave in turn,
    /// and every ninth is a lair
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// How many levels, for this seed and those after it
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// Print each level as a line of JSON
    #[arg(long)]
    json: bool,
    /// Also draw the level in the game's own tiles; with --count, the first one
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let last = args.seed.checked_add(args.count - 1).with_context(|| {
        let most = u32::from(u16::MAX - args.seed) + 1;
        format!("seeds end at 65535, so from --seed {} the most is --count {most}", args.seed)
    })?;
    let mut game = Rig::antidote();
    game.run_to("main_loop")?;
    if let Some(path) = &args.png {
        let mut rig = game.clone();
        build(&mut rig, args.seed, args.depth)?;
        output::write(path, &picture::draw(&mut rig)?.to_png())?;
    }

    let seeds: Vec<_> = (args.seed..=last).collect();
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let bar = progress::bar(args.count.into(), "levels");
    for round in seeds.chunks(threads * BATCH) {
        let text = thread::scope(|scope| {
            let (game, args) = (&game, &args);
            let start = |seeds| scope.spawn(move || describe(game.clone(), seeds, args));
            let workers: Vec<_> = round.chunks(BATCH).map(start).collect();
            let joined =
                workers.into_iter().map(|worker| worker.join().expect("a worker panicked"));
            joined.collect::<Result<String>>()
        })?;
        bar.suspend(|| terminal::print(text))?;
        bar.inc(round.len() as u64);
    }
    Ok(())
}

/// What is printed for these seeds.
fn describe(mut rig: Rig, seeds: &[u16], args: &Args) -> Result<String> {
    let describe_one = |&seed| {
        let survey = build(&mut rig, seed, args.depth)?;
        Ok(if args.json { serde_json::to_string(&survey)? } else { as_text(&survey) } + "\n")
    };
    seeds.iter().map(describe_one).collect()
}

/// Has the game build a level and enter it.
fn build(rig: &mut Rig, seed: u16, depth: u8) -> Result<Survey> {
    rig.call(level::begin_level).hl(seed).a(depth).run()?;
    let time = rig.call(level::generate).a(0).run()?.time;
    rig.call(level::enter_level).run()?;
    Ok(Survey::read(seed, time, &rig.bytes(LEVEL)?, &rig.bytes(MAPS)?, |cell| {
        let name = rig.call(level::room_name_at).de(u16::from_le_bytes(cell)).run()?.hl;
        rig.read(name, level::LONGEST_NAME)
    })?)
}

/// A heading, and the rows with a letter for each thing.
fn as_text(survey: &Survey) -> String {
    let Survey { seed, depth, kind, generation_us, .. } = survey;
    let mut rows: Vec<Vec<u8>> = survey.rows.iter().map(|row| row.clone().into_bytes()).collect();
    for thing in &survey.things {
        rows[usize::from(thing.y)][usize::from(thing.x)] = match (thing.kind, thing.id) {
            ("key", Some(id)) => b'0' + id,
            (_, Some(id)) => b'A' + id,
            ("hero", _) => b'@',
            ("stairs", _) => b'>',
            ("potion", _) => b'!',
            ("armour", _) => b'[',
            ("skeleton", _) => b's',
            ("bat", _) => b'b',
            ("slinger", _) => b'z',
            ("ram", _) => b'r',
            ("bomber", _) => b'm',
            ("thief", _) => b't',
            ("ooze", _) => b'o',
            ("witch", _) => b'w',
            ("reaper", _) => b'R',
            ("water", _) => b'~',
            ("gas", _) => b'"',
            ("keg", _) => b'&',
            ("corpse", _) => b',',
            _ => b'*',
        };
    }
    let rows: String = rows.join(&b'\n').into_iter().map(char::from).collect();
    let seconds = generation_us.as_seconds();
    format!("Seed {seed}, depth {depth}: {kind}, built in {seconds:.3} s of CPC time\n{rows}\n")
}
