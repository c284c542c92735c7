//! `cpc464 bench`

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

use crate::capture::SAMPLE_RATE;
use crate::launch::Launch;
use crate::terminal;

/// Time the emulator, drawing every frame as 32-bit pixels and making all sound at 44.1 kHz
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cpc464 bench demo.sna --frames 20000")]
pub struct Args {
    /// How many frames to run, loading included
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    #[command(flatten)]
    launch: Launch,
}

pub fn run(args: Args) -> Result<()> {
    let mut rig = args.launch.rig(None)?;
    rig.runner_mut().set_sample_rate(Some(SAMPLE_RATE));
    let (start, before) = (Instant::now(), rig.now());
    for _ in 0..args.frames {
        rig.run_frames(1)?;
        black_box(rig.runner_mut().output().frame().pixels());
        black_box(rig.runner_mut().output().take_samples());
    }
    let seconds = start.elapsed().as_secs_f64();

    terminal::print(format!(
        "{} frames in {seconds:.3} s: {:.0} frames a second, {:.1} times real time\n",
        args.frames,
        args.frames as f64 / seconds,
        (rig.now() - before).as_seconds() / seconds
    ))
}
