//! Gamepads, through gilrs: the first is the CPC's first joystick, and the second its second.

use std::collections::BTreeSet;

use cpc464_spec::Key;
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};

/// Up, down, left, right, and two fire buttons. The second joystick is wired to keys.
const JOYSTICKS: [[Key; 6]; 2] = [
    [Key::JoyUp, Key::JoyDown, Key::JoyLeft, Key::JoyRight, Key::Fire1, Key::Fire2],
    [Key::Digit6, Key::Digit5, Key::R, Key::T, Key::G, Key::F],
];

const BUTTONS: [Button; 10] = {
    use Button::*;
    [DPadUp, DPadDown, DPadLeft, DPadRight, South, East, West, North, Start, Select]
};

/// How far a stick must lean. At sin 22.5°, the eight directions are equally easy to reach.
const LEAN: f32 = 0.38;

pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    /// The CPC keys that are down, or have been since the last call.
    pub fn poll(&mut self) -> BTreeSet<Key> {
        let Some(gilrs) = &mut self.0 else { return BTreeSet::new() };
        let taps: Vec<(GamepadId, Button)> = std::iter::from_fn(|| gilrs.next_event())
            .filter_map(|event| match event.event {
                EventType::ButtonPressed(button, _) => Some((event.id, button)),
                _ => None,
            })
            .collect();
        let pads = gilrs.gamepads().zip(JOYSTICKS).flat_map(|((id, pad), joystick)| {
            let down = |&button: &Button| pad.is_pressed(button) || taps.contains(&(id, button));
            let stick = (pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
            keys(joystick, stick, BUTTONS.into_iter().filter(down))
        });
        pads.collect()
    }
}

/// What a pad presses with its stick at `(x, y)` and `buttons` down.
fn keys(
    [up, down, left, right, fire, other_fire]: [Key; 6],
    (x, y): (f32, f32),
    buttons: impl Iterator<Item = Button>,
) -> BTreeSet<Key> {
    let leaning = [(up, y), (down, -y), (left, -x), (right, x)];
    let stick = leaning.into_iter().filter_map(|(key, lean)| (lean > LEAN).then_some(key));
    let buttons = buttons.filter_map(|button| match button {
        Button::DPadUp => Some(up),
        Button::DPadDown => Some(down),
        Button::DPadLeft => Some(left),
        Button::DPadRight => Some(right),
        Button::South => Some(fire),
        Button::East | Button::West => Some(other_fire),
        // Enough of the keyboard to get through most games' menus.
        Button::North => Some(Key::Space),
        Button::Start => Some(Key::Return),
        Button::Select => Some(Key::Esc),
        _ => None,
    });
    stick.chain(buttons).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_has_diagonals_and_a_dead_centre() {
        let stick = |lean| keys(JOYSTICKS[0], lean, [].into_iter());
        assert_eq!(stick((0.2, -0.3)), [].into());
        assert_eq!(stick((-0.7, 0.7)), [Key::JoyUp, Key::JoyLeft].into());
    }

    #[test]
    fn the_second_pad_is_on_line_6_with_the_first_one_s_bits() {
        let [first, second] = JOYSTICKS
            .map(|joystick| keys(joystick, (0.0, 0.0), BUTTONS[..6].iter().copied()).into_iter());
        let wiring: Vec<_> = first.zip(second).map(|(a, b)| (a.bit(), b.bit(), b.line())).collect();
        assert_eq!(wiring, (0..6).map(|bit| (bit, bit, 6)).collect::<Vec<_>>());
    }
}
