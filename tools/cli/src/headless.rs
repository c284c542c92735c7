//! A run with no window and no sound device, as fast as the host can go.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use cpc464::Cpc;
use cpc464::disc::Drive;
use cpc464_harness::{Rig, Script};
use cpc464_media::Disc;
use cpc464_spec::Micros;
use indicatif::ProgressBar;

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
    let follower = Follower::attach(&mut rig, capture, options.frames);
    let end = rig.cpc().frames().saturating_add(options.frames.unwrap_or(0));

    let mut outcome = script.map_or(Ok(Vec::new()), |script| script.run(&mut rig));
    while outcome.is_ok() && rig.cpc().frames() < end && !follower.has_failed() {
        outcome = rig.run_frames(1).and(outcome);
    }

    // The files are written even if the script failed, since they show why.
    let captured = follower.finish(rig.cpc_mut());
    let kept = keep_disc(rig.cpc(), writes, outputs).and(keep_tape(rig.cpc(), outputs));
    if let Some(advice) = launch::unsupported(rig.cpc()) {
        match outcome {
            Ok(_) => bail!("{}: {advice}", subject.name),
            Err(_) => eprintln!("{}: {advice}", subject.name),
        }
    }
    outcome?.iter().for_each(|file| eprintln!("stored {}", file.display()));
    captured?;
    kept?;
    if options.check_hardware {
        rig.expect_no_findings()?;
        eprintln!("The hardware check found nothing.");
    }
    Ok(())
}

/// Shows progress and feeds a capture after every frame, whoever runs it.
#[derive(Clone)]
struct Follower {
    /// The capture or why it failed, until it is finished.
    capture: Arc<Mutex<Option<cpc464_harness::Result<Capture>>>>,
    bar: ProgressBar,
}

impl Follower {
    fn attach(rig: &mut Rig, capture: Capture, frames: Option<u64>) -> Self {
        let bar =
            frames.map_or_else(|| progress::counter("frames"), |n| progress::bar(n, "frames"));
        let follower = Self { capture: Arc::new(Mutex::new(Some(Ok(capture)))), bar };
        let (hook, mut before) = (follower.clone(), rig.now());
        rig.on_frame(move |cpc| {
            let span = cpc.now() - std::mem::replace(&mut before, cpc.now());
            hook.frame(cpc, span);
        });
        follower
    }

    fn frame(&self, cpc: &mut Cpc, span: Micros) {
        if interrupt::requested() {
            drop(self.stop()); // Removes the unfinished files.
            interrupt::exit();
        }
        let (sound, mut state) = (cpc.take_samples(), self.state());
        if let Some(Ok(capture)) = &mut *state
            && let Err(error) = capture.add(cpc, span, &sound)
        {
            *state = Some(Err(error));
        }
        self.bar.inc(1);
    }

    fn has_failed(&self) -> bool {
        matches!(*self.state(), Some(Err(_)))
    }

    fn finish(self, cpc: &mut Cpc) -> cpc464_harness::Result {
        self.stop().map_or(Ok(()), |capture| capture?.finish(cpc))
    }

    fn stop(&self) -> Option<cpc464_harness::Result<Capture>> {
        self.bar.finish_and_clear();
        self.state().take()
    }

    fn state(&self) -> MutexGuard<'_, Option<cpc464_harness::Result<Capture>>> {
        self.capture.lock().unwrap_or_else(PoisonError::into_inner)
    }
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
