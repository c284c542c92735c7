//! `cpc464 play`

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use cpc464_harness::{Rig, Symbols, free_config};
use cpc464_images::antidote;

use super::run::How;
use crate::launch::{Hardware, Subject};

/// The game's variables for the seed that the player has chosen, and for its random numbers.
const SEED_CHOICE: &str = "SEED_CHOICE";
const DICE: &str = "DICE";

/// Play Antidote, the cave roguelike
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cpc464 play
  cpc464 play --seed 1984 --scale 2 --scan-lines
  cpc464 play --record run.txt
  cpc464 play --script run.txt --gif run.gif --small-gif")]
pub struct Args {
    /// Play the run that this number fixes, from 1 to 65535; a game shows its seed when it ends
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    seed: Option<u16>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    how: How,
}

pub fn run(Args { seed, hardware, how }: Args) -> Result<()> {
    let start = move || {
        let mut rig = Rig::boot_with(&hardware.fit(free_config()), antidote::SNA)?;
        rig.add_symbols(Symbols::antidote());
        // Scripts and recordings count their frames from the title.
        rig.run_to("title_update")?;
        if let Some(seed) = seed {
            rig.write_word(SEED_CHOICE, seed)?;
        }
        Ok(rig.into())
    };
    how.run(&Subject {
        name: "Antidote".into(),
        file: None,
        more: Vec::new(),
        monitor: hardware.monitor,
        start: Box::new(start),
        opening: Some(Box::new(move || opening(seed))),
    })
}

/// The step that settles which run a player gets. The machine has no chance of its own, so without
/// a seed the host shakes the game's dice.
fn opening(seed: Option<u16>) -> String {
    match seed {
        Some(seed) => format!("poke word {SEED_CHOICE} {seed}"),
        None => {
            let random = RandomState::new().hash_one(());
            format!("poke word {DICE} {} {}", random as u16, (random >> 16) as u16)
        }
    }
}
