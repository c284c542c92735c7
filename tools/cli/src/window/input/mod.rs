//! Everything that the player presses: keys for the CPC, and actions for the emulator.

mod actions;
mod events;
#[cfg(feature = "gamepad")]
mod gamepad;
mod keyboard;
mod layout;
mod matrix;

use std::collections::BTreeSet;

pub use actions::{Action, help};
use cpc464_spec::Key;
use events::{Stroke, Strokes};
use keyboard::Keyboard;
use layout::Modes;
use minifb::{Key as HostKey, Window};

pub struct Input {
    strokes: Strokes,
    keyboard: Keyboard,
    #[cfg(feature = "gamepad")]
    gamepads: gamepad::Gamepads,
    /// The keys that the keyboard has down in the current frame.
    typed: BTreeSet<Key>,
    focused: bool,
}

impl Input {
    pub fn new(window: &mut Window, joystick: bool) -> Self {
        let mut keyboard = Keyboard::default();
        keyboard.modes.joystick = joystick;
        Self {
            strokes: Strokes::of(window),
            keyboard,
            #[cfg(feature = "gamepad")]
            gamepads: gamepad::Gamepads::open(),
            typed: BTreeSet::new(),
            focused: false,
        }
    }

    pub fn modes(&self) -> Modes {
        self.keyboard.modes
    }

    /// Takes in what the window heard in its last update, and returns the actions asked for.
    pub fn poll(&mut self, window: &mut Window) -> Vec<Action> {
        let mut actions = Vec::new();
        for stroke in self.strokes.take() {
            let action = self.action(stroke);
            // These change what the strokes after them mean, so they cannot wait for the caller.
            match action {
                Some(Action::Joystick) => self.keyboard.modes.joystick ^= true,
                Some(Action::Pad) => self.keyboard.modes.pad ^= true,
                _ => {}
            }
            actions.extend(action);
            self.keyboard.stroke(stroke);
        }
        let focused = window.is_active();
        if self.focused && !focused {
            self.keyboard.release_all();
        }
        self.focused = focused;
        actions
    }

    /// What `stroke` asks of the emulator, if it is the first press of one of its keys.
    fn action(&self, stroke: Stroke) -> Option<Action> {
        let held = |key| self.keyboard.is_held(key);
        match stroke {
            // Alt+F4 and its like are the desktop's.
            Stroke::Down(host, _) if !held(host) && !held(HostKey::LeftAlt) => {
                Action::of(host, held(HostKey::LeftShift) || held(HostKey::RightShift))
            }
            _ => None,
        }
    }

    /// Whether the key for `action` is being held.
    pub fn holds(&self, action: Action) -> bool {
        action.key().is_some_and(|key| self.keyboard.is_held(key))
    }

    /// Lets a frame pass unseen by the machine, so that keys do not pile up while it stands still.
    pub fn settle(&mut self) {
        self.next_frame();
    }

    /// The CPC's keys that are down during the next frame.
    pub fn next_frame(&mut self) -> BTreeSet<Key> {
        for (key, down) in self.keyboard.next_frame() {
            if down {
                self.typed.insert(key);
            } else {
                self.typed.remove(&key);
            }
        }
        #[cfg(feature = "gamepad")]
        return &self.typed | &self.gamepads.poll();
        #[cfg(not(feature = "gamepad"))]
        self.typed.clone()
    }
}
