//! A run in a window, at the CPC's own pace.
//!
//! Each turn of the loop takes the player's input, runs the frames that are due, shows the last of
//! them and sleeps. The host's clock sets the pace, and sound is stretched to follow it.

mod controls;
mod history;
mod input;
mod keeper;
mod loading;
mod pace;
mod session;
mod sound;
mod status;
mod store;
mod view;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use cpc464::Monitor;
use cpc464_harness::start::Program;
use cpc464_harness::{Rig, output};
use cpc464_spec::Micros;
use input::{Action, Input};
use loading::Loading;
use minifb::{ScaleMode, Window, WindowOptions};
use pace::{Pace, real};
use session::Session;
use sound::Speaker;
use view::View;
use watch::Watch;

use crate::capture::{Capture, Outputs};
use crate::launch::{self, Subject};
use crate::settings::Settings;
use crate::{failure, interrupt, terminal};

/// Frames undone in each turn of the loop while rewinding.
const REWIND: u64 = 2;
/// Frames run in each turn while fast-forwarding.
const FAST_FORWARD: u32 = 8;
/// The most frames run in one turn to catch up with the host's clock.
const CATCH_UP: u32 = 6;
/// The longest that something saved waits to reach its file.
const KEEP_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[group(id = "window")]
#[command(next_help_heading = "In a window (F1 lists its keys)")]
pub struct Options {
    /// The window's size, from 0.5 to 8; at 1 the picture is 768 by 544
    #[arg(long)]
    scale: Option<f64>,
    /// Darken the gaps between the monitor's lines
    #[arg(long)]
    scan_lines: bool,
    /// Use the cursor keys as the joystick, with Tab to fire
    #[arg(long)]
    joystick: bool,
    /// Open no sound device
    #[arg(long)]
    silent: bool,
    /// Load discs and tapes as slowly as a real CPC does
    #[arg(long)]
    slow_load: bool,
    /// Write the run's input as a script that repeats it frame for frame
    #[arg(long, value_name = "FILE", conflicts_with_all = ["headless", "script", "check_hardware"])]
    pub record: Option<PathBuf>,
    /// Start again whenever a build replaces the file
    #[arg(long, conflicts_with_all = ["record", "headless", "script", "check_hardware"])]
    watch: bool,
}

/// How the machine moves in one turn of the loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gait {
    Playing,
    Paused,
    Rewinding,
    FastForward,
    Loading,
}

/// The window, and the machine, input and sound that it brings together.
struct Player<'a> {
    window: Window,
    view: View,
    input: Input,
    speaker: Speaker,
    session: Session<'a>,
    capture: Capture,
    loading: Loading,
    pace: Pace,
    watch: Option<Watch>,
    monitor: Monitor,
    slow_load: bool,
    paused: bool,
    muted: bool,
    /// The frame at which the window closes by itself.
    end: u64,
    /// The status line's message, and when it was given.
    message: Option<(String, Instant)>,
    /// When what the program saves was last put into files.
    kept: Instant,
    /// Whether the user has been told that the free firmware cannot run this program.
    advised: bool,
    /// What a trial of the program on a spare machine has to tell.
    trial: Receiver<String>,
    /// Whether a GIF or a WAV had to be abandoned.
    lost_recording: bool,
}

pub fn run(
    subject: &Subject,
    options: &Options,
    outputs: &Outputs,
    frames: Option<u64>,
) -> Result<()> {
    #[cfg(target_os = "linux")]
    prefer_x11();
    let settings = Settings::load()?.window;
    let scale = options.scale.or(settings.scale).unwrap_or(1.0);
    ensure!((0.5..=8.0).contains(&scale), "the window's scale must be from 0.5 to 8, not {scale}");
    ensure!(!options.watch || subject.file.is_some(), "--watch needs a file to watch");
    let watch =
        subject.file.as_deref().filter(|_| options.watch).map(Program::file_of).map(Watch::new);
    let mut session = Session::start(subject, outputs, options.record.is_some())?;
    let border = outputs.border.or(settings.border).unwrap_or_default();
    let view = View::new(border, options.scan_lines || settings.scan_lines);
    let mut window = open(&subject.name, view.size_at(scale))?;
    let speaker = if options.silent { Speaker::silent() } else { Speaker::open() };

    interrupt::defer();
    let mut player = Player {
        input: Input::new(&mut window, options.joystick || settings.joystick),
        capture: Capture::start(outputs, border, speaker.rate())?,
        window,
        view,
        speaker,
        loading: Loading::of(session.cpc()),
        message: session.notice.take().map(|notice| (notice, Instant::now())),
        trial: start_trial(subject, session.history().rig()),
        session,
        pace: Pace::starting(Instant::now()),
        watch,
        monitor: subject.monitor.or(settings.monitor).map(Into::into).unwrap_or_default(),
        slow_load: options.slow_load,
        paused: false,
        muted: false,
        end: frames.unwrap_or(u64::MAX),
        kept: Instant::now(),
        advised: false,
        lost_recording: false,
    };
    let played = player.play();
    failure::join([player.finish(options.record.as_deref()), played])
}

/// Finds out, beside the real run, whether a file's loader relies on Amstrad's own code.
fn start_trial(subject: &Subject, rig: &Rig) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    if subject.file.is_some() {
        let rig = rig.clone();
        std::thread::spawn(move || {
            launch::try_firmware(rig, Micros::NEVER).map(|it| sender.send(it))
        });
    }
    receiver
}

/// Starts this command again without Wayland, if there is X11 as well.
///
/// minifb takes Wayland whenever it can, and there it has no dead keys and, on GNOME, no title bar
/// to move or close the window by.
#[cfg(target_os = "linux")]
fn prefer_x11() {
    use std::env;
    use std::os::unix::process::CommandExt;
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("DISPLAY")
        && is_set("WAYLAND_DISPLAY")
        && let Ok(program) = env::current_exe()
    {
        let mut again = std::process::Command::new(program);
        // It returns only if it fails, and then Wayland will do.
        let _ = again.args(env::args_os().skip(1)).env_remove("WAYLAND_DISPLAY").exec();
    }
}

fn open(name: &str, (width, height): (usize, usize)) -> Result<Window> {
    // The picture comes at the window's own size; stretching covers the instant of a resize.
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::Stretch, ..Default::default() };
    let mut window =
        Window::new(&format!("{name} - cpc464"), width, height, options).map_err(|why| {
            anyhow!("cannot open a window ({why:?}); with no display, add --headless --frames N")
        })?;
    window.set_target_fps(0);
    Ok(window)
}

impl Player<'_> {
    fn play(&mut self) -> Result<()> {
        while self.window.is_open() && !interrupt::requested() && !self.is_over() {
            for action in self.input.poll(&mut self.window) {
                let outcome = self.act(action);
                self.complain(outcome);
            }
            self.tend();
            let gait = self.gait();
            self.advance(gait)?;
            self.show(gait)?;
            std::thread::sleep(self.pace.idle(Instant::now()));
            self.window.update();
        }
        Ok(())
    }

    /// Keeps all that can be kept, with the run's input as a script in `record`.
    fn finish(mut self, record: Option<&Path>) -> Result<()> {
        let kept = self.session.keep();
        self.session.news.iter().for_each(terminal::tell);
        let script = |path| Ok(output::write(path, self.session.history().script().as_bytes())?);
        let recorded = record.map_or(Ok(()), script);
        let (gif, wav) = (self.end_gif(), self.end_wav());
        let captured = self.capture.finish(self.session.cpc_mut());
        failure::join([kept, recorded, gif, wav, captured])?;
        ensure!(!self.lost_recording, "a recording could not be written, and was abandoned");
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.session.history().frames() >= self.end
    }

    fn gait(&self) -> Gait {
        let waiting = self.loading.is_waiting() || self.session.history().rig().is_typing();
        match () {
            () if self.input.holds(Action::Rewind) => Gait::Rewinding,
            () if self.paused || self.view.help => Gait::Paused,
            () if waiting && !self.slow_load => Gait::Loading,
            () if self.input.holds(Action::FastForward) => Gait::FastForward,
            () => Gait::Playing,
        }
    }

    /// Moves the machine on, or back, by one turn of the loop.
    fn advance(&mut self, gait: Gait) -> Result<()> {
        let start = Instant::now();
        match gait {
            Gait::Playing => return self.catch_up(),
            Gait::Paused => self.input.settle(),
            Gait::Rewinding => {
                self.input.settle();
                if !self.session.rewind(REWIND)? {
                    self.say("That is as far back as it goes");
                }
                self.loading = Loading::of(self.session.cpc());
            }
            Gait::FastForward => (0..FAST_FORWARD).try_for_each(|_| self.frame(None).map(drop))?,
            Gait::Loading => {
                while self.gait() == gait
                    && !self.is_over()
                    && start.elapsed() < real(Micros::FRAME)
                {
                    self.frame(None)?;
                }
            }
        }
        self.pace = Pace::starting(start + real(Micros::FRAME));
        Ok(())
    }

    /// Runs the frames that are due.
    fn catch_up(&mut self) -> Result<()> {
        for _ in 0..CATCH_UP {
            let Some(due) = self.pace.overdue(Instant::now()) else { break };
            let span = self.frame(Some(due))?;
            self.pace.ran(span);
        }
        Ok(())
    }

    /// Runs a frame, aloud if it has a time to be heard at, and says how long it was.
    fn frame(&mut self, due: Option<Instant>) -> Result<Micros> {
        if self.is_over() {
            return Ok(Micros::FRAME);
        }
        // A rewind, a restart or a quick load may have brought another machine.
        self.session.cpc_mut().set_sample_rate(Some(self.speaker.rate()));
        self.session.cpc_mut().set_monitor(self.monitor);
        let span = self.session.run_frame(self.input.next_frame())?;

        let cpc = self.session.cpc_mut();
        let sound = cpc.take_samples();
        self.loading.observe(cpc, &sound);
        if let Some(due) = due.filter(|_| !self.muted) {
            self.speaker.play(&sound, due);
        }
        let captured = self.capture.add(cpc, span, &sound);
        self.lost_recording |= captured.is_err();
        self.complain(captured);
        Ok(span)
    }

    /// Looks after files, and passes on what there is to tell.
    fn tend(&mut self) {
        let now = Instant::now();
        if now - self.kept >= KEEP_EVERY {
            let kept = self.session.keep();
            self.complain(kept);
            self.kept = now;
        }
        let replaced = self.watch.as_mut().and_then(|watch| watch.replaced(now));
        if replaced.is_some_and(|stamp| !self.session.wrote(stamp)) {
            let restarted = self.act(Action::Restart);
            self.complain(restarted);
        }
        let advice = launch::check_firmware(self.session.cpc()).err().map(|it| it.to_string());
        let is_new = !std::mem::replace(&mut self.advised, advice.is_some());
        let news = std::mem::take(&mut self.session.news).into_iter().chain(self.trial.try_recv());
        for news in news.chain(self.speaker.tend(now)).chain(advice.filter(|_| is_new)) {
            self.announce(news);
        }
    }
}
