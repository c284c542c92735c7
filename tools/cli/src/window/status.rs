//! What the status line says: the latest message, and the lamps.

use std::time::{Duration, Instant};

use anyhow::Result;
use cpc464::disc::Drive;

use super::view::Status;
use super::{Gait, Player};
use crate::terminal;
use crate::wording::clock;

/// How long a message stays on the status line.
const MESSAGE_TIME: Duration = Duration::from_secs(4);

impl Player<'_> {
    /// Puts a message on the status line.
    pub(super) fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), Instant::now()));
    }

    /// Puts a message on the status line and, unless it is there already, on the terminal.
    pub(super) fn announce(&mut self, message: String) {
        if self.message.as_ref().is_none_or(|(last, _)| *last != message) {
            terminal::tell(&message);
        }
        self.say(message);
    }

    /// Tells of a failure that need not end the run.
    pub(super) fn complain(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.announce(format!("{error:#}"));
        }
    }

    /// Draws the picture and the status line.
    pub(super) fn show(&mut self, gait: Gait) -> Result<()> {
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        let lamps = self.lamps(gait);
        let status = Status { message: self.message.as_ref().map(|(text, _)| &**text), lamps };
        let cpc = self.session.cpc_mut();
        cpc.set_monitor(self.monitor);
        self.view.show(&mut self.window, cpc.frame().pixels(), &status)
    }

    fn lamps(&self, gait: Gait) -> Vec<(String, bool)> {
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
        let (drive, deck) = (cpc.fdc(), cpc.deck());
        if deck.tape().is_some() {
            let (position, length) = (clock(cpc.tape_position()), clock(deck.length()));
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
