//! `cpc464 profile`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cpc464_harness::output::{self, Content};
use cpc464_harness::{Place, Profile, Rig, Script};

use crate::launch::Launch;
use crate::{paths, progress, terminal};

/// Show where a program's CPC microseconds go, by routine and in its worst frame
#[derive(clap::Args)]
#[command(after_help = "\
Unless told where to start, the profile starts when the disc or tape has been still for 3 seconds.

Examples:
  cpc464 profile game.dsk --symbols game.sym
  cpc464 profile game.dsk --symbols game.sym --script to-level-2.txt --png worst.png
  cpc464 profile game.dsk --symbols game.sym --during play.txt --from main_loop")]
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
    /// Profile what this script runs, from the end of loading or from --skip or --from
    #[arg(long, value_name = "FILE", conflicts_with = "frames")]
    during: Option<PathBuf>,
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
    let during = options.during.as_ref().map(Script::open).transpose()?;
    let mut inputs = launch.inputs()?;
    inputs.extend(options.script.iter().chain(&options.during).cloned());
    inputs.extend(script.iter().chain(&during).flat_map(Script::files).cloned());
    let outputs = [(&options.png, Content::Picture), (&options.folded, FOLDED_STACKS)];
    paths::check_outputs(
        outputs.into_iter().filter_map(|(path, it)| Some((path.as_ref()?, Some(it)))),
        inputs,
    )?;
    let mut rig = launch.rig(script.as_ref().or(during.as_ref()))?;
    if let Some(script) = &script {
        script.run(&mut rig)?;
    }
    let (profile, outcome) = match &during {
        Some(script) => options.profile_script(&mut rig, script)?,
        None => (options.profile_frames(&mut rig)?, Ok(())),
    };
    drop(rig); // This clears the bar.

    if let Some(path) = &options.png {
        let chart = profile.chart().context("--png: the profile has no whole frame to draw")?;
        output::write(path, &chart.to_png())?;
    }
    if let Some(path) = &options.folded {
        output::write(path, profile.folded_stacks().as_bytes())?;
    }
    terminal::print(format!("{profile:.*}", options.top.into()))?;
    outcome
}

impl Options {
    fn profile_frames(&self, rig: &mut Rig) -> Result<Profile> {
        if self.script.is_none() && self.skip.is_none() && self.from.is_none() {
            rig.run_until_loaded().context("say where to start with --from, --skip or --script")?;
        }
        rig.run_frames(self.skip.unwrap_or(0))?;
        if let Some(place) = &self.from {
            rig.run_to(place).context("--from")?;
        }
        self.name_idle(rig)?;
        let bar = progress::bar(self.frames, "frames");
        rig.on_frame(move |_| bar.inc(1));
        Ok(rig.profile(self.frames)?)
    }

    /// The profile as far as the script got, which shows why it failed, and how the script ended.
    fn profile_script(&self, rig: &mut Rig, script: &Script) -> Result<(Profile, Result<()>)> {
        // The script itself runs as it would alone, so what is told in advance is told to a copy.
        let mut told = rig.clone();
        script.set_up(&mut told)?;
        self.name_idle(&mut told)?;
        let from =
            self.from.as_ref().map(|it| it.locate(told.names())).transpose().context("--from")?;
        rig.attach(match (self.skip, from) {
            (None, None) if self.script.is_none() => Profile::after_loading(&told),
            (skip, from) => Profile::after(&told, skip.unwrap_or(0), from),
        });
        let bar = progress::counter("frames");
        rig.on_frame(move |_| bar.inc(1));
        let outcome = script.run(rig).map(drop).map_err(Into::into);
        let profile = rig.detach::<Profile>().expect("it was attached");
        if profile.frames() == 0 {
            outcome?;
            bail!("--during: the script ended before the profile's first frame did");
        }
        Ok((profile, outcome))
    }

    fn name_idle(&self, rig: &mut Rig) -> Result<()> {
        self.idle.iter().try_for_each(|routine| rig.set_idle(routine).context("--idle"))
    }
}
