//! What the function keys do.

use std::path::Path;

use anyhow::Result;
use cpc464::Monitor;

use super::input::Action;
use super::loading::Loading;
use super::store::Kept;
use super::{Gait, Player};
use crate::capture::{Gif, Wav};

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
            Action::Screenshot => self.screenshot()?,
            Action::Gif if self.capture.gif.is_some() => self.end_gif()?,
            Action::Gif => {
                let path = self.session.store().fresh(Kept::Gif)?;
                self.capture.gif = Some(Gif::create(&path, self.capture.shape)?);
            }
            Action::Wav if self.capture.wav.is_some() => self.end_wav()?,
            Action::Wav => {
                let path = self.session.store().fresh(Kept::Wav)?;
                self.capture.wav = Some(Wav::create(&path, self.speaker.rate())?);
            }
        }
        Ok(())
    }

    fn screenshot(&mut self) -> Result<()> {
        let path = self.session.store().fresh(Kept::Screenshot)?;
        self.view.border.picture(self.session.cpc_mut().frame()).scaled(1, 2).save(&path)?;
        self.saved(&path);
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
}
