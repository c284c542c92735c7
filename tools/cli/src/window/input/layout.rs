//! Which CPC key a host key stands for.

use cpc464_spec::Key;
use minifb::Key as HostKey;

/// Other uses for keys, for hosts without a gamepad or a numeric pad.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    /// The cursor keys are the joystick.
    pub joystick: bool,
    /// The digits, the full stop and Return are the CPC's numeric pad.
    pub pad: bool,
}

/// A CPC key, and what Shift must be for it to type what the host's key did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    /// `None` leaves Shift as the user holds it, which games that use it as a key rely on.
    pub shift: Option<bool>,
}

/// Each key of the host's numeric pad, the CPC's, and the main key that stands in for it.
const PAD: [(HostKey, Key, Key); 12] = [
    (HostKey::NumPad0, Key::F0, Key::Digit0),
    (HostKey::NumPad1, Key::F1, Key::Digit1),
    (HostKey::NumPad2, Key::F2, Key::Digit2),
    (HostKey::NumPad3, Key::F3, Key::Digit3),
    (HostKey::NumPad4, Key::F4, Key::Digit4),
    (HostKey::NumPad5, Key::F5, Key::Digit5),
    (HostKey::NumPad6, Key::F6, Key::Digit6),
    (HostKey::NumPad7, Key::F7, Key::Digit7),
    (HostKey::NumPad8, Key::F8, Key::Digit8),
    (HostKey::NumPad9, Key::F9, Key::Digit9),
    (HostKey::NumPadDot, Key::FDot, Key::Dot),
    (HostKey::NumPadEnter, Key::Enter, Key::Return),
];

impl Modes {
    /// What to press for `host`, which typed `character`, with or without Control held.
    pub fn chord(
        self,
        host: Option<HostKey>,
        character: Option<char>,
        control: bool,
    ) -> Option<Chord> {
        let unshifted = |key| Chord { key, shift: None };
        let chord = (host.and_then(|host| self.named(host)).map(unshifted))
            .or_else(|| by_character(character?, control))
            .or_else(|| {
                // Letters still steer a game on a Cyrillic layout. Punctuation that typed nothing
                // is a dead key, unless Control is why.
                let legend = legend(host?).filter(|&c| control || !c.is_ascii_punctuation())?;
                Key::for_char(legend).map(|(key, _)| unshifted(key))
            })?;
        let on_pad = PAD.iter().find(|(.., main)| *main == chord.key && chord.shift != Some(true));
        Some(on_pad.filter(|_| self.pad).map_or(chord, |&(_, key, _)| Chord { key, ..chord }))
    }

    /// The keys that mean the same on every layout.
    fn named(self, host: HostKey) -> Option<Key> {
        Some(match (host, self.joystick) {
            (HostKey::Up, true) => Key::JoyUp,
            (HostKey::Down, true) => Key::JoyDown,
            (HostKey::Left, true) => Key::JoyLeft,
            (HostKey::Right, true) => Key::JoyRight,
            (HostKey::Tab | HostKey::RightCtrl, true) => Key::Fire1,
            (HostKey::PageUp, true) => Key::Fire2,
            (HostKey::PageDown, true) => Key::Fire3,
            (HostKey::Up, _) => Key::Up,
            (HostKey::Down, _) => Key::Down,
            (HostKey::Left, _) => Key::Left,
            (HostKey::Right, _) => Key::Right,
            (HostKey::Tab, _) => Key::Tab,
            (HostKey::Escape, _) => Key::Esc,
            (HostKey::Enter, _) => Key::Return,
            (HostKey::Backspace, _) => Key::Del,
            (HostKey::Delete, _) => Key::Clr,
            (HostKey::Insert | HostKey::End, _) => Key::Copy,
            (HostKey::Home, _) => Key::Caret, // Many layouts have it only as a dead key.
            (HostKey::CapsLock, _) => Key::CapsLock,
            (HostKey::LeftShift | HostKey::RightShift, _) => Key::Shift,
            (HostKey::LeftCtrl | HostKey::RightCtrl, _) => Key::Control,
            _ => PAD.iter().find(|(pad, ..)| *pad == host)?.1,
        })
    }
}

fn by_character(character: char, control: bool) -> Option<Chord> {
    let character = match character {
        // Control with a letter types that letter's control code.
        '\x01'..='\x1A' if control => char::from(character as u8 + b'a' - 1),
        _ if character.is_control() => return None,
        _ => character,
    };
    let (key, shift) = Key::for_char(character)?;
    let same_on_both = character.is_ascii_alphabetic() || character == ' ';
    Some(Chord { key, shift: (!same_on_both).then_some(shift) })
}

/// Whether a character that comes with `host` was typed by it.
pub fn types(host: HostKey) -> bool {
    use HostKey::{Backspace, Enter, Tab};
    legend(host).is_some()
        || matches!(host, Backspace | Enter | Tab)
        || PAD.iter().any(|(pad, ..)| *pad == host)
}

/// What `host` types on a US keyboard.
fn legend(host: HostKey) -> Option<char> {
    Some(match host {
        HostKey::Space => ' ',
        HostKey::Apostrophe => ':', // The CPC key in its place: the CPC's own is Shift and 7.
        HostKey::Backquote => '@',  // Likewise for the two that the CPC has only with Shift.
        HostKey::Equal => '^',
        HostKey::Backslash => '\\',
        HostKey::Comma => ',',
        HostKey::LeftBracket => '[',
        HostKey::RightBracket => ']',
        HostKey::Minus | HostKey::NumPadMinus => '-',
        HostKey::Period => '.',
        HostKey::Semicolon | HostKey::NumPadPlus => ';',
        HostKey::NumPadAsterisk => ':',
        HostKey::Slash | HostKey::NumPadSlash => '/',
        // minifb numbers the digits and then the letters from zero.
        _ => char::from_digit(host as u32, 36)?,
    })
}
