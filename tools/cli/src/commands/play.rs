//! `cpc464 play`

use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, ensure};
use cpc464_harness::{Rig, Script, Symbols, free_config};
use cpc464_images::antidote;
use cpc464_runner::Software;

use super::run::How;
use crate::launch::{Hardware, Started, Subject};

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

pub fn run(args: Args) -> Result<()> {
    args.how.run(&args)
}

impl Subject for Args {
    fn name(&self) -> String {
        "Antidote".into()
    }

    fn hardware(&self) -> Hardware {
        self.hardware
    }

    fn software(&self) -> Result<Software> {
        Ok(Software::read(&self.name(), antidote::SNA)?)
    }

    fn start(&self, software: &Software, script: Option<&Script>) -> Result<Started> {
        ensure!(
            !script.is_some_and(Script::is_first_release),
            "this recording was made with the Antidote of release 0.1, and its keys do not fit this \
             one's rules; the changelog says how to replay it on that release's game"
        );
        let mut rig = Rig::boot_with(&self.hardware.fit(free_config()), software)?;
        rig.add_symbols(Symbols::antidote());
        // Scripts and recordings count their frames from the title.
        rig.run_to("title_update")?;
        if let Some(seed) = self.seed {
            rig.write_word(SEED_CHOICE, seed)?;
        }
        Ok(Started { rig, notice: None })
    }

    /// The step that settles which run a player gets. The machine has no chance of its own, so
    /// without a seed the host shakes the game's dice.
    fn opening(&self) -> String {
        match self.seed {
            Some(seed) => format!("poke word {SEED_CHOICE} {seed}\n"),
            None => {
                let random = RandomState::new().hash_one(());
                format!("poke word {DICE} {} {}\n", random as u16, (random >> 16) as u16)
            }
        }
    }
}
