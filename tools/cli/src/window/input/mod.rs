//! Everything that the user presses: keys for the CPC, and actions for the emulator.

mod actions;
mod events;
#[cfg(feature = "gamepad")]
mod gamepad;

pub use actions::{Action, help};
use cpc464_runner::Player;
use cpc464_runner::keys::{HostKey, Modes, Stroke};
use events::Strokes;
use minifb::Window;

pub struct Input {
    strokes: Strokes,
    #[cfg(feature = "gamepad")]
    gamepads: gamepad::Gamepads,
    focused: bool,
}

impl Input {
    pub fn new(window: &mut Window) -> Self {
        Self {
            strokes: Strokes::of(window),
            #[cfg(feature = "gamepad")]
            gamepads: gamepad::Gamepads::open(),
            focused: false,
        }
    }

    /// Gives `player` what the window heard in its last update, and returns the actions asked for.
    pub fn poll(&mut self, window: &mut Window, player: &mut Player) -> Vec<Action> {
        let mut actions = Vec::new();
        for stroke in self.strokes.take() {
            let (action, modes) = (action(stroke, player), player.modes());
            // These change what the strokes after them mean, so they cannot wait for the caller.
            player.set_modes(Modes {
                joystick: modes.joystick ^ (action == Some(Action::Joystick)),
                pad: modes.pad ^ (action == Some(Action::Pad)),
            });
            actions.extend(action);
            player.stroke(stroke);
        }
        #[cfg(feature = "gamepad")]
        player.set_switches(self.gamepads.poll());
        let focused = window.is_active();
        if self.focused && !focused {
            player.release_keys();
        }
        self.focused = focused;
        let holds = |action: Action| action.key().is_some_and(|key| player.is_held(key));
        (player.rewinding, player.fast_forward) =
            (holds(Action::Rewind), holds(Action::FastForward));
        actions
    }
}

/// What `stroke` asks of the emulator, if it is the first press of one of its keys.
fn action(stroke: Stroke, player: &Player) -> Option<Action> {
    let held = |key| player.is_held(key);
    match stroke {
        // Alt+F4 and its like are the desktop's.
        Stroke::Down(host, _) if !held(host) && !held(HostKey::LeftAlt) => {
            Action::of(host, held(HostKey::LeftShift) || held(HostKey::RightShift))
        }
        _ => None,
    }
}
