//! What the status line says: the latest message, and the lamps.

use std::time::{Duration, Instant};

use anyhow::Result;
use cpc464::Drive;
use cpc464_runner::{Speed, Verdict};

use super::App;
use super::view::Status;
use crate::wording::clock;
use crate::{advice, terminal};

/// How long a message stays on the status line.
const MESSAGE_TIME: Duration = Duration::from_secs(4);

impl App<'_> {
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

    /// Puts a verdict on the status line, and all of it on the terminal.
    pub(super) fn tell_verdict(&mut self, verdict: &Verdict) {
        let advice = advice::on_verdict(verdict).map(|it| format!("\n  {it}")).unwrap_or_default();
        terminal::tell(verdict.describe(|site| self.names.describe(site)) + &advice);
        self.say(format!("The program {}", verdict.outcome));
    }

    /// Tells of a failure that need not end the run.
    pub(super) fn complain(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.announce(format!("{error:#}"));
        }
    }

    /// Draws the picture and the status line.
    pub(super) fn show(&mut self) -> Result<()> {
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        let lamps = self.lamps();
        let status = Status { message: self.message.as_ref().map(|(text, _)| &**text), lamps };
        let cpc = self.player.output();
        self.view.show(&mut self.window, cpc.frame(), &status)
    }

    fn lamps(&self) -> Vec<(String, bool)> {
        let (modes, speed) = (self.player.modes(), self.player.speed());
        let states = [
            ("PAUSED", speed == Speed::Paused),
            ("<< REWIND", speed == Speed::Rewinding),
            (">> FAST", matches!(speed, Speed::FastForward | Speed::Loading)),
            ("GIF", self.outlets.capture.gif.is_some()),
            ("WAV", self.outlets.capture.wav.is_some()),
            ("MUTE", self.outlets.muted),
            ("JOYSTICK", modes.joystick),
            ("PAD", modes.pad),
        ];
        let mut lamps: Vec<_> =
            states.into_iter().filter(|(_, on)| *on).map(|(name, on)| (name.into(), on)).collect();

        let cpc = self.player.runner().cpc();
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
            lamps.push((format!("DISC {track:02}{locked}"), self.player.disc_is_busy()));
        }
        lamps
    }
}
