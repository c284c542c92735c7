//! `cpc464 profile`

use std::path::PathBuf;

use anyhow::{Context, Result};
use cpc464_harness::output::{self, Content};
use cpc464_harness::{Rig, Script};

use crate::launch::Launch;
use crate::{paths, progress, terminal};

/// Show where a program's CPC microseconds go, by routine and in its worst frame
#[derive(clap::Args)]
#[command(after_help = "\
Unless told where to start, the profile starts when the disc or tape has been still for 3 seconds.

Examples:
  cpc464 profile game.dsk --symbols game.sym
  cpc464 profile game.dsk --symbols game.sym --script to-level-2.txt --png worst.png")]
pub struct Args {
    #[command(flatten)]
    launch: Launch,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Profile")]
struct Options {
    /// How many frames to profile
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// Start after this script; keys that it holds stay down
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Start after N frames
    #[arg(long, value_name = "N")]
    skip: Option<u64>,
    /// Start when the CPU reaches this address or symbol
    #[arg(long, value_name = "ADDR")]
    from: Option<String>,
    /// The routine in which the program waits for its next frame [default: any halt or idle loop]
    #[arg(long, value_name = "ADDR")]
    idle: Option<String>,
    /// How many routines to list
    #[arg(long, value_name = "N", default_value_t = 30)]
    top: u16,
    /// Draw the worst frame, with the routine that ran under each scan line
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Write each chain of calls with its time, for flame graph tools
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
}

/// Each line of these ends with a time.
const FOLDED_STACKS: Content = Content::Text("folded stacks", |line| {
    let is_chain =
        |chain: &str| !chain.replace("(top level)", "").replace("ROM ", "").contains(' ');
    line.rsplit_once(' ')
        .is_some_and(|(chain, time)| is_chain(chain) && time.parse::<u64>().is_ok())
});

pub fn run(Args { launch, options }: Args) -> Result<()> {
    let script = options.script.as_ref().map(Script::open).transpose()?;
    let mut inputs = launch.inputs()?;
    inputs.extend(options.script.iter().chain(script.iter().flat_map(Script::files)).cloned());
    let outputs = [(&options.png, Content::Picture), (&options.folded, FOLDED_STACKS)];
    paths::check_outputs(
        outputs.into_iter().filter_map(|(path, it)| Some((path.as_ref()?, Some(it)))),
        inputs,
    )?;
    let mut rig = launch.rig(script.as_ref())?;
    options.reach_start(&mut rig, script)?;
    let bar = progress::bar(options.frames, "frames");
    rig.on_frame(move |_| bar.inc(1));
    let profile = rig.profile(options.frames)?;
    drop(rig); // This clears the bar.

    if let Some(path) = &options.png {
        let chart = profile.chart().context("--png: the profile has no whole frame to draw")?;
        output::write(path, &chart.to_png())?;
    }
    if let Some(path) = &options.folded {
        output::write(path, profile.folded_stacks().as_bytes())?;
    }
    terminal::print(format!("{profile:.*}", options.top.into()))
}

impl Options {
    fn reach_start(&self, rig: &mut Rig, script: Option<Script>) -> Result<()> {
        if script.is_none() && self.skip.is_none() && self.from.is_none() {
            rig.run_until_loaded().context("say where to start with --from, --skip or --script")?;
        }
        if let Some(script) = script {
            script.run(rig)?;
        }
        rig.run_frames(self.skip.unwrap_or(0))?;
        if let Some(place) = &self.from {
            rig.run_to(place).context("--from")?;
        }
        if let Some(routine) = &self.idle {
            rig.set_idle(routine).context("--idle")?;
        }
        Ok(())
    }
}
