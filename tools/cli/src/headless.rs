//! A run with no window and no sound device, as fast as the host can go.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use cpc464::Cpc;
use cpc464::disc::Drive;
use cpc464_harness::{Rig, Script, output};
use cpc464_media::Disc;
use cpc464_spec::Micros;
use indicatif::ProgressBar;

use crate::capture::{self, Capture, Outputs, SAMPLE_RATE};
use crate::launch::{self, Subject};
use crate::{failure, interrupt, paths, progress, terminal};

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
    pub script: Option<PathBuf>,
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
    let at_start = rig.clone();
    if options.check_hardware {
        rig.check_hardware();
    }

    interrupt::defer();
    let capture = Capture::start(outputs, outputs.border.unwrap_or_default(), SAMPLE_RATE)?;
    rig.cpc_mut().set_sample_rate(capture.wav.is_some().then_some(SAMPLE_RATE));
    let writes = rig.cpc().fdc().writes(Drive::A);
    let follower = Follower::attach(&mut rig, capture, options.frames);
    let outcome = follower.drive(&mut rig, script, options.frames.unwrap_or(0));

    // The files are written even if the script failed, since they show why. They are not if a
    // recording failed, since that cut the run short.
    let written = follower.stop().map_or(Ok(()), |capture| {
        let captured = capture?.finish(rig.cpc_mut());
        let cpc = rig.cpc();
        failure::join([captured, keep_disc(cpc, writes, outputs), keep_tape(cpc, outputs)])
    });
    let supported = launch::check_firmware(rig.cpc()).with_context(|| subject.name.clone());
    if outcome.is_err() && supported.is_ok() {
        launch::try_firmware(at_start, rig.now()).into_iter().for_each(terminal::tell);
    }
    failure::join([written, supported, outcome])?;
    if options.check_hardware {
        rig.expect_no_findings()?;
        terminal::tell("The hardware check found nothing.");
    }
    Ok(())
}

/// Shows progress and feeds a capture after every frame, whoever runs it.
#[derive(Clone)]
struct Follower {
    /// The capture or why it failed, until it is finished.
    capture: Arc<Mutex<Option<Result<Capture>>>>,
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

    /// Follows `script`, and then runs on until `frames` have passed in all.
    fn drive(&self, rig: &mut Rig, script: Option<Script>, frames: u64) -> Result<()> {
        let end = rig.cpc().frames().saturating_add(frames);
        if let Some(script) = script {
            for file in script.run(rig)? {
                self.bar.suspend(|| terminal::tell(format!("stored {}", file.display())));
            }
        }
        while rig.cpc().frames() < end && !self.has_failed() {
            rig.run_frames(1)?;
        }
        Ok(())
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

    fn stop(&self) -> Option<Result<Capture>> {
        self.bar.finish_and_clear();
        self.state().take()
    }

    fn state(&self) -> MutexGuard<'_, Option<Result<Capture>>> {
        self.capture.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn keep_disc(cpc: &Cpc, writes_at_start: u64, outputs: &Outputs) -> Result<()> {
    let drive = cpc.fdc();
    if let Some(path) = &outputs.save_disc {
        let missing = || format!("cannot write {}: there is no disc in the drive", path.display());
        let bytes = drive.disc(Drive::A).map(Disc::write).with_context(missing)?;
        if !holds(path, &bytes) {
            output::write(path, &bytes)?;
        }
    } else if drive.writes(Drive::A) != writes_at_start {
        terminal::tell(
            "note: the program wrote to the disc, but a headless run leaves its input untouched; \
             --save-disc FILE keeps the result",
        );
    }
    Ok(())
}

/// Whether `path` is a file of just `bytes`. A pipe has no length, so it is never read.
fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|old| old == bytes)
}

fn keep_tape(cpc: &Cpc, outputs: &Outputs) -> Result<()> {
    match (cpc.deck().recording(), &outputs.save_tape) {
        (Some(tape), Some(path)) => paths::write_medium(path, &tape.into())?,
        (Some(_), None) => {
            terminal::tell("note: the program saved to tape; --save-tape FILE keeps that")
        }
        (None, Some(path)) => bail!("cannot write {}: nothing was saved to tape", path.display()),
        (None, None) => {}
    }
    if cpc.deck().recording_is_full() {
        terminal::tell(format!("warning: {}", capture::TAPE_IS_FULL));
    }
    Ok(())
}
