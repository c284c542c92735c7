//! `cpc464 run`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::capture::Outputs;
use crate::launch::{Launch, Subject};
use crate::{headless, paths, window};

/// Start a disc, tape, snapshot or binary, with no typing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cpc464 run game.dsk
  cpc464 run side-a.dsk side-b.dsk --firmware cpc464.rom --disc-rom amsdos.rom
  cpc464 run build/demo.dsk --watch --crtc 1 --ram 128
  cpc464 run game.cdt --headless --frames 15000 --screenshot title.png
  cpc464 run game.dsk --script title.test --symbols game.sym")]
pub struct Args {
    #[command(flatten)]
    launch: Launch,
    /// More discs or tapes, which F8 puts in one after another
    #[arg(help_heading = None, conflicts_with = "save_disc")]
    more: Vec<PathBuf>,
    #[command(flatten)]
    how: How,
}

/// How to run a program, whichever it is.
#[derive(clap::Args)]
pub struct How {
    #[command(flatten)]
    window: window::Options,
    #[command(flatten)]
    headless: headless::Options,
    #[command(flatten)]
    outputs: Outputs,
}

impl How {
    pub fn run(&self, subject: &Subject) -> Result<()> {
        let inputs = subject.file.iter().chain(&subject.more).chain(&self.headless.script);
        paths::check_outputs(
            self.outputs.paths().chain(&self.window.record),
            inputs.filter(|input| !self.outputs.updates(input)),
        )?;
        if !self.headless.chosen() {
            return window::run(subject, &self.window, &self.outputs, self.headless.frames);
        }
        ensure!(
            subject.more.is_empty(),
            "a headless run takes one file; a script's `insert FILE` step puts in another"
        );
        headless::run(subject, &self.headless, &self.outputs)
    }
}

pub fn run(args: Args) -> Result<()> {
    args.how.run(&args.launch.into_subject(args.more))
}
