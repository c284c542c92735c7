//! The host's keystrokes, each with the character that it typed.
//!
//! minifb reports keys and characters apart. Keys are positions on Windows and macOS but unshifted
//! symbols on X11 and Wayland, where a key with a symbol that US keyboards lack is not reported at
//! all. Only characters follow the layout everywhere, and only keys are ever released, so the two
//! are paired again here.

use std::sync::mpsc::{self, Receiver, Sender};

use cpc464_runner::keys::{HostKey, Stroke};
use minifb::{InputCallback, Key, Window};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

/// Every stroke in a window, in order, however short.
pub struct Strokes {
    reports: Receiver<Stroke>,
    character_comes_first: bool,
}

struct Reporter(Sender<Stroke>);

impl InputCallback for Reporter {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            let _ = self.0.send(Stroke::Typed(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let key = host_key(key);
        let _ = self.0.send(if down { Stroke::Down(key, None) } else { Stroke::Up(key) });
    }
}

fn host_key(key: Key) -> HostKey {
    use HostKey::{F, Main, Pad};
    /// The keys that have the same name in both.
    macro_rules! same {
        ($($name:ident)*) => {
            match key {
                $(Key::$name => HostKey::$name,)*
                _ => HostKey::Unknown,
            }
        };
    }
    // minifb numbers the digits, the letters and then the function keys from zero.
    let (number, after) = (key as u32, |first: Key| (key as u32).wrapping_sub(first as u32));
    match key {
        _ if let Some(legend) = char::from_digit(number, 36) => Main(legend),
        _ if after(Key::F1) < 15 => F(after(Key::F1) as u8 + 1),
        _ if let Some(digit) = char::from_digit(after(Key::NumPad0).min(10), 10) => Pad(digit),
        Key::Pause => F(2),
        Key::LeftSuper | Key::RightSuper => HostKey::Super,
        Key::Space => Main(' '),
        Key::Apostrophe => Main('\''),
        Key::Backquote => Main('`'),
        Key::Backslash => Main('\\'),
        Key::Comma => Main(','),
        Key::Equal => Main('='),
        Key::LeftBracket => Main('['),
        Key::RightBracket => Main(']'),
        Key::Minus => Main('-'),
        Key::Period => Main('.'),
        Key::Semicolon => Main(';'),
        Key::Slash => Main('/'),
        Key::NumPadDot => Pad('.'),
        Key::NumPadEnter => Pad('\n'),
        Key::NumPadPlus => Pad('+'),
        Key::NumPadMinus => Pad('-'),
        Key::NumPadAsterisk => Pad('*'),
        Key::NumPadSlash => Pad('/'),
        _ => same!(
            Up Down Left Right Tab Escape Enter Backspace Delete Insert Home End PageUp PageDown
            CapsLock LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt
        ),
    }
}

impl Strokes {
    pub fn of(window: &mut Window) -> Self {
        let (sender, reports) = mpsc::channel();
        window.set_input_callback(Box::new(Reporter(sender)));
        let handle = window.window_handle().map(|handle| handle.as_raw());
        Self { reports, character_comes_first: matches!(handle, Ok(RawWindowHandle::Wayland(_))) }
    }

    /// The strokes since the last call.
    pub fn take(&self) -> Vec<Stroke> {
        pair(self.reports.try_iter(), self.character_comes_first)
    }
}

fn pair(reports: impl IntoIterator<Item = Stroke>, character_comes_first: bool) -> Vec<Stroke> {
    use Stroke::{Down, Typed};
    let mut strokes = Vec::new();
    for report in reports {
        let paired = match (strokes.last(), report, character_comes_first) {
            (Some(&Down(key, None)), Typed(character), false)
            | (Some(&Typed(character)), Down(key, None), true) => {
                key.types().then_some(Down(key, Some(character)))
            }
            _ => None,
        };
        if paired.is_some() {
            strokes.pop();
        }
        strokes.push(paired.unwrap_or(report));
    }
    strokes
}

#[cfg(test)]
mod tests {
    use HostKey::LeftShift;
    use Stroke::{Down, Typed, Up};

    use super::*;

    const A: HostKey = HostKey::Main('a');
    const B: HostKey = HostKey::Main('b');

    #[test]
    fn x11_and_wayland_give_the_same_strokes() {
        let (shift, one) = (Down(LeftShift, None), Typed('1'));
        let x11 = [shift, one, Down(A, None), Typed('A'), Down(B, None), Typed('B'), one, Up(A)];
        let wayland =
            [shift, one, Typed('A'), Down(A, None), Typed('B'), Down(B, None), one, Up(A)];
        let expected = [shift, one, Down(A, Some('A')), Down(B, Some('B')), one, Up(A)];
        assert_eq!(pair(x11, false), expected);
        assert_eq!(pair(wayland, true), expected);
    }
}
