//! What the function keys do, and what the status line says about it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use cpc464::Monitor;
use cpc464::disc::Drive;
use cpc464_spec::Micros;

use super::input::Action;
use super::loading::Loading;
use super::view::Status;
use super::{Gait, Player};
use crate::capture::{self, Gif, Wav};

/// How long a message stays on the status line.
const MESSAGE_TIME: Duration = Duration::from_secs(4);

impl Player<'_> {
    pub(super) fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Help => self.view.help ^= true,
            Action::Pause => self.paused ^= true,
            Action::Mute => self.muted ^= true,
            Action::ScanLines => self.view.scan_lines ^= true,
            // The input has switched these two already.
            Action::Pad => {}
            Action::Joystick => {
                let on = self.input.modes().joystick;
                self.say(if on {
                    "The cursor keys are the joystick; Tab fires"
                } else {
                    "Joystick off"
                });
            }
            Action::Border => {
                self.view.border = self.view.border.next();
                self.capture.shape.border = self.view.border;
            }
            Action::Monitor => {
                let green = self.monitor == Monitor::Green;
                self.monitor = if green { Monitor::Colour } else { Monitor::Green };
            }
            Action::Step => {
                self.paused = true;
                self.frame(None)?;
            }
            // These last while their keys are held, and this is for a tap too short for that.
            Action::Rewind if !self.input.holds(action) => self.advance(Gait::Rewinding)?,
            Action::Rewind | Action::FastForward => {}
            Action::Reset => {
                self.session.reset();
                self.say("Reset");
            }
            Action::Restart => {
                self.session.restart()?;
                self.loading = Loading::of(self.session.cpc());
                self.say("Started again");
            }
            Action::QuickSave => {
                self.session.quick_save()?;
                self.say("Saved; F9 returns here");
            }
            Action::QuickLoad => {
                self.session.quick_load()?;
                self.loading = Loading::of(self.session.cpc());
                self.say("Back at the quick save");
            }
            Action::SwapDisc => {
                let file = self.session.swap()?;
                self.say(format!("Put in {}", file.display()));
            }
            Action::RewindTape => self.session.rewind_tape()?,
            Action::Screenshot => {
                let path = self.session.store().fresh("captures", "png")?;
                let picture = capture::screenshot(self.session.cpc_mut(), self.view.border);
                picture.scaled(1, 2).save(&path)?;
                self.saved(&path);
            }
            Action::Gif if self.capture.gif.is_some() => self.end_gif()?,
            Action::Gif => {
                let path = self.session.store().fresh("captures", "gif")?;
                self.capture.gif = Some(Gif::create(&path, self.capture.shape)?);
            }
            Action::Wav if self.capture.wav.is_some() => self.end_wav()?,
            Action::Wav => {
                let path = self.session.store().fresh("captures", "wav")?;
                self.capture.wav = Some(Wav::create(&path, self.speaker.rate())?);
            }
        }
        Ok(())
    }

    pub(super) fn end_gif(&mut self) -> Result<()> {
        let Some(gif) = self.capture.gif.take() else { return Ok(()) };
        self.saved(&gif.finish()?);
        Ok(())
    }

    pub(super) fn end_wav(&mut self) -> Result<()> {
        let Some(wav) = self.capture.wav.take() else { return Ok(()) };
        self.saved(&wav.finish()?);
        Ok(())
    }

    fn saved(&mut self, path: &Path) {
        self.announce(format!("Saved {}", path.display()));
    }

    /// Puts a message on the status line.
    pub(super) fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), Instant::now()));
    }

    /// Puts a message on the status line and, unless it is there already, on the terminal.
    pub(super) fn announce(&mut self, message: String) {
        if self.message.as_ref().is_none_or(|(last, _)| *last != message) {
            eprintln!("{message}");
        }
        self.say(message);
    }

    /// Tells of a failure that need not end the run.
    pub(super) fn complain(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.announce(format!("{error:#}"));
        }
    }

    pub(super) fn show(&mut self, gait: Gait) -> Result<()> {
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        let lamps = self.lamps(gait);
        let status = Status { message: self.message.as_ref().map(|(text, _)| &**text), lamps };
        let cpc = self.session.cpc_mut();
        cpc.set_monitor(self.monitor);
        self.view.show(&mut self.window, cpc.frame().pixels(), &status)
    }

    fn lamps(&mut self, gait: Gait) -> Vec<(String, bool)> {
        let modes = self.input.modes();
        let states = [
            ("PAUSED", gait == Gait::Paused),
            ("<< REWIND", gait == Gait::Rewinding),
            (">> FAST", matches!(gait, Gait::FastForward | Gait::Loading)),
            ("GIF", self.capture.gif.is_some()),
            ("WAV", self.capture.wav.is_some()),
            ("MUTE", self.muted),
            ("JOYSTICK", modes.joystick),
            ("PAD", modes.pad),
        ];
        let mut lamps: Vec<_> =
            states.into_iter().filter(|(_, on)| *on).map(|(name, on)| (name.into(), on)).collect();

        let cpc = self.session.cpc();
        let (drive, deck) = (cpc.disc_controller(), cpc.deck());
        if deck.tape().is_some() {
            let (position, length) = (clock(deck.position(cpc.now())), clock(deck.length()));
            lamps.push((format!("TAPE {position}/{length}"), deck.motor()));
        } else if deck.motor() {
            lamps.push(("TAPE".into(), true));
        }
        if drive.disc(Drive::A).is_some() {
            let locked = if drive.write_protected(Drive::A) { " LOCKED" } else { "" };
            let track = drive.cylinder(Drive::A);
            lamps.push((format!("DISC {track:02}{locked}"), self.loading.disc_is_busy()));
        }
        lamps
    }
}

/// Minutes and seconds.
fn clock(time: Micros) -> String {
    let seconds = time.as_seconds() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
