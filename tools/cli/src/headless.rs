//! A run with no window and no sound device, as fast as the host can go.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use cpc464::Cpc;
use cpc464::disc::Drive;
use cpc464_harness::{Rig, Script};
use cpc464_media::Disc;

use crate::capture::{self, Capture, Outputs, SAMPLE_RATE};
use crate::launch::{self, Subject};
use crate::{interrupt, output, progress};

#[derive(clap::Args)]
#[command(next_help_heading = "Without a window")]
pub struct Options {
    /// Use no window or sound device, and run as fast as possible
    #[arg(long)]
    headless: bool,
    /// Stop after N frames of machine time, loading included; a frame is 19,968 µs
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Follow this script of keys, waits and expectations; implies --headless
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Store the script's screenshots and logs anew instead of comparing with them
    #[arg(long, requires = "script")]
    accept: bool,
    /// Report what works in emulators but tends to fail on a real CPC; implies --headless
    #[arg(long)]
    check_hardware: bool,
}

impl Options {
    pub fn chosen(&self) -> bool {
        self.headless || self.script.is_some() || self.check_hardware
    }
}

pub fn run(subject: &Subject, options: &Options, outputs: &Outputs) -> Result<()> {
    if options.frames.is_none() && options.script.is_none() {
        bail!("a headless run needs an end: give --frames N or --script FILE");
    }
    let script = options.script.as_ref().map(Script::open).transpose()?;
    let script = script.map(|script| script.accepting(options.accept));
    let mut rig = (subject.start)()?.rig;
    if options.check_hardware {
        rig.check_hardware();
    }

    interrupt::defer();
    let capture = Capture::start(outputs, outputs.border.unwrap_or_default(), SAMPLE_RATE)?;
    rig.cpc_mut().set_sample_rate(capture.wav.is_some().then_some(SAMPLE_RATE));
    let writes = rig.cpc().disc_controller().writes(Drive::A);
    let capture = follow(&mut rig, capture, options.frames);
    let end = rig.cpc().frames().saturating_add(options.frames.unwrap_or(0));

    let stored = script.map_or(Ok(Vec::new()), |script| script.run(&mut rig));
    let mut outcome =
        stored.map(|files| files.iter().for_each(|file| eprintln!("stored {}", file.display())));
    while outcome.is_ok() && rig.cpc().frames() < end && capture.lock().is_ok_and(|c| c.is_ok()) {
        outcome = rig.run_frames(1);
    }
    rig.on_frame(|_| {}); // Takes the progress bar off the terminal.

    // The files are written even if the script failed, since they show why.
    let capture = Arc::into_inner(capture).and_then(|capture| capture.into_inner().ok());
    let captured = capture.expect("the hook has gone").and_then(|it| it.finish(rig.cpc_mut()));
    let kept = keep_disc(rig.cpc(), writes, outputs).and(keep_tape(rig.cpc(), outputs));
    if let Some(advice) = launch::unsupported(rig.cpc()) {
        match outcome {
            Ok(()) => bail!("{}: {advice}", subject.name),
            Err(_) => eprintln!("{}: {advice}", subject.name),
        }
    }
    outcome?;
    captured.and(kept)?;
    if options.check_hardware {
        rig.expect_no_findings()?;
        eprintln!("The hardware check found nothing.");
    }
    Ok(())
}

/// Shows progress and feeds `capture` after every frame, whoever runs it.
fn follow(rig: &mut Rig, capture: Capture, frames: Option<u64>) -> Arc<Mutex<Result<Capture>>> {
    let bar = frames.map_or_else(|| progress::counter("frames"), |n| progress::bar(n, "frames"));
    let shared = Arc::new(Mutex::new(Ok(capture)));
    let (state, mut before) = (shared.clone(), rig.now());
    rig.on_frame(move |cpc| {
        let Ok(mut state) = state.lock() else { return };
        if interrupt::requested() {
            *state = Err(anyhow::anyhow!("interrupted")); // Removes the unfinished files.
            bar.finish_and_clear();
            interrupt::exit();
        }
        let (span, sound) = (cpc.now().saturating_sub(before), cpc.take_samples());
        if let Ok(capture) = &mut *state
            && let Err(error) = capture.add(cpc, span, &sound)
        {
            *state = Err(error);
        }
        before = cpc.now();
        bar.inc(1);
    });
    shared
}

fn keep_disc(cpc: &Cpc, writes_at_start: u64, outputs: &Outputs) -> Result<()> {
    let drive = cpc.disc_controller();
    if let Some(path) = &outputs.save_disc {
        let missing = || format!("cannot write {}: there is no disc in the drive", path.display());
        let bytes = drive.disc(Drive::A).map(Disc::write).with_context(missing)?;
        if std::fs::read(path).ok().as_ref() != Some(&bytes) {
            output::write(path, &bytes)?;
        }
    } else if drive.writes(Drive::A) != writes_at_start {
        eprintln!(
            "note: the program wrote to the disc, but a headless run leaves its input untouched; \
             --save-disc FILE keeps the result"
        );
    }
    Ok(())
}

fn keep_tape(cpc: &Cpc, outputs: &Outputs) -> Result<()> {
    match (cpc.deck().recording(), &outputs.save_tape) {
        (Some(tape), Some(path)) => capture::write_tape(path, &tape)?,
        (Some(_), None) => {
            eprintln!("note: the program saved to tape; --save-tape FILE keeps that")
        }
        (None, Some(path)) => bail!("cannot write {}: nothing was saved to tape", path.display()),
        (None, None) => {}
    }
    if cpc.deck().recording_is_full() {
        eprintln!("warning: {}", capture::TAPE_IS_FULL);
    }
    Ok(())
}
