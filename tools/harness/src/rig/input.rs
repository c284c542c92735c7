//! Keys and joysticks.

use cpc464_runner::keys::STROKE_FRAMES;
use cpc464_spec::{Key, Micros};

use super::Rig;
use crate::Result;

impl Rig {
    /// Puts a key or joystick switch down and leaves it there. No time passes.
    pub fn hold(&mut self, key: Key) -> &mut Self {
        self.runner.set_key(key, true);
        self
    }

    /// Lets a key up. No time passes.
    pub fn release(&mut self, key: Key) -> &mut Self {
        self.runner.set_key(key, false);
        self
    }

    /// Holds a key for three frames, then runs three more with it up.
    pub fn press(&mut self, key: Key) -> Result {
        self.press_together(&[key])
    }

    /// Presses several keys at once, such as Shift and a letter.
    pub fn press_together(&mut self, keys: &[Key]) -> Result {
        for down in [true, false] {
            keys.iter().for_each(|&key| self.runner.set_key(key, down));
            self.run_frames(STROKE_FRAMES)?;
        }
        Ok(())
    }

    /// Types `text` at six frames a character, after any keys still queued. `\n` is Return.
    pub fn type_text(&mut self, text: &str) -> Result {
        while self.is_typing() {
            self.run_frames(STROKE_FRAMES)?;
        }
        let end = self.schedule_text(self.now(), text)?;
        self.run_for(end - self.now())
    }

    /// Queues a key to go down or up when a run passes the time `at`.
    pub fn schedule_key(&mut self, at: Micros, key: Key, down: bool) {
        self.runner.schedule_key(at, key, down);
    }

    /// Queues `text` to be typed from the time `at`, and returns when the typing will be over.
    pub fn schedule_text(&mut self, at: Micros, text: &str) -> Result<Micros> {
        Ok(self.runner.schedule_text(at, text)?)
    }

    /// Whether queued keys are still to move.
    pub fn is_typing(&self) -> bool {
        self.runner.is_typing()
    }

    /// Resets the machine, and drops the keys still queued.
    pub fn reset(&mut self) {
        self.runner.reset();
    }
}
