//! The host's keyboard as a CPC's.
//!
//! A key presses whichever CPC key types the same character, with Shift as the CPC needs it, and
//! holds that CPC key until it is itself released, whatever the modifiers do meanwhile.

use std::collections::BTreeSet;

use cpc464_spec::Key;
use minifb::Key as HostKey;

use super::events::Stroke;
use super::layout::{Chord, Modes};
use super::matrix::{Matrix, is_modifier};

/// A key that is not reported repeats faster than the CPC can be typed on. Repeats beyond these
/// are dropped, so that typing stops soon after the key is let go.
const MOST_REPEATS: usize = 8;

#[derive(Default)]
pub struct Keyboard {
    pub modes: Modes,
    /// The host's keys that are down, oldest first, with what each stands for.
    held: Vec<(HostKey, Option<Chord>)>,
    /// The CPC's keys that are down once `matrix` has caught up.
    down: BTreeSet<Key>,
    matrix: Matrix,
}

impl Keyboard {
    pub fn stroke(&mut self, stroke: Stroke) {
        match stroke {
            Stroke::Down(host, _) if self.is_held(host) => {} // The CPC repeats for itself.
            Stroke::Down(host, character) => {
                let chord = self.chord(Some(host), character);
                self.hold(host, chord);
            }
            Stroke::Up(host) => self.release(host),
            Stroke::Typed(character) => {
                let chord = self.chord(None, Some(character));
                if chord.is_some_and(|chord| self.matrix.repeats_waiting(chord.key) < MOST_REPEATS)
                {
                    self.hold(HostKey::Unknown, chord);
                    self.release(HostKey::Unknown);
                }
            }
        }
    }

    /// Lets go of everything, since a window that has lost the focus hears of no release.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.update();
    }

    pub fn is_held(&self, host: HostKey) -> bool {
        self.held.iter().any(|(held, _)| *held == host)
    }

    /// The changes to make before the next frame.
    pub fn next_frame(&mut self) -> Vec<(Key, bool)> {
        self.matrix.next_frame()
    }

    fn chord(&self, host: Option<HostKey>, character: Option<char>) -> Option<Chord> {
        // These belong to the desktop, and macOS never reports their release.
        let shortcut = self.is_held(HostKey::LeftSuper) || self.is_held(HostKey::RightSuper);
        self.modes.chord(host, character, self.down.contains(&Key::Control)).filter(|_| !shortcut)
    }

    fn hold(&mut self, host: HostKey, chord: Option<Chord>) {
        // Two characters can share a CPC key, and the second must be a new press.
        let key = chord.map(|chord| chord.key).filter(|&key| !is_modifier(key));
        for (_, earlier) in &mut self.held {
            earlier.take_if(|earlier| Some(earlier.key) == key);
        }
        self.update();
        self.held.push((host, chord));
        self.update();
    }

    fn release(&mut self, host: HostKey) {
        self.held.retain(|(held, _)| *held != host);
        self.update();
    }

    /// Queues the difference between the keys held and the CPC's.
    fn update(&mut self) {
        let chords = || self.held.iter().filter_map(|(_, chord)| *chord);
        let mut wanted: BTreeSet<_> = chords().map(|chord| chord.key).collect();
        match chords().next_back().and_then(|newest| newest.shift) {
            Some(true) => _ = wanted.insert(Key::Shift),
            Some(false) => _ = wanted.remove(&Key::Shift),
            None => {}
        }
        // Windows reports AltGr as Control with the right Alt.
        if self.is_held(HostKey::RightAlt) {
            wanted.remove(&Key::Control);
        }
        let mut changes: Vec<_> = wanted
            .symmetric_difference(&self.down)
            .map(|key| (*key, wanted.contains(key)))
            .collect();
        // Releases come before the modifiers change, and presses after.
        changes.sort_by_key(|&(key, down)| if is_modifier(key) { 1 } else { 2 * u8::from(down) });
        for (key, down) in changes {
            self.matrix.push(key, down);
        }
        self.down = wanted;
    }
}

#[cfg(test)]
mod tests {
    use HostKey as H;
    use Stroke::{Down, Typed, Up};

    use super::*;

    /// A program that scans the keyboard once a frame.
    #[derive(Default)]
    struct Scanner {
        keyboard: Keyboard,
        down: BTreeSet<Key>,
    }

    impl Scanner {
        /// What `strokes` type when they all come within one frame.
        fn read(&mut self, strokes: &[Stroke]) -> String {
            strokes.iter().for_each(|&stroke| self.keyboard.stroke(stroke));
            let mut text = String::new();
            for (key, down) in (0..500).flat_map(|_| self.keyboard.next_frame()) {
                assert!(if down { self.down.insert(key) } else { self.down.remove(&key) });
                if down && !is_modifier(key) {
                    text += if self.down.contains(&Key::Control) { "Ctrl-" } else { "" };
                    match key.legend() {
                        Some((_, shifted)) if self.down.contains(&Key::Shift) => text.push(shifted),
                        Some((plain, _)) => text.push(plain),
                        None => text += &format!("<{key}>"),
                    }
                }
            }
            text
        }
    }

    fn typed(strokes: &[&[Stroke]]) -> String {
        let mut scanner = Scanner::default();
        let text = scanner.read(&strokes.concat());
        assert_eq!(scanner.down, BTreeSet::new(), "keys are left down");
        text
    }

    fn tap(host: HostKey, character: char) -> [Stroke; 2] {
        [Down(host, Some(character)), Up(host)]
    }

    const SHIFT: &[Stroke] = &[Down(H::LeftShift, None)];
    const UNSHIFT: &[Stroke] = &[Up(H::LeftShift)];

    #[test]
    fn shift_is_added_and_removed_as_the_cpc_needs() {
        let us = [&tap(H::Equal, '='), SHIFT, &tap(H::Semicolon, ':'), &tap(H::A, 'A'), UNSHIFT];
        assert_eq!(typed(&us), "=:A");
    }

    #[test]
    fn a_french_keyboard_types_whether_keys_are_positions_or_symbols() {
        let windows = [&tap(H::Q, 'a'), &tap(H::Key3, '"'), SHIFT, &tap(H::Key1, '1'), UNSHIFT];
        let x11 = [&tap(H::A, 'a')[..], &[Typed('"')], SHIFT, &[Typed('1')], UNSHIFT];
        assert_eq!(typed(&windows), "a\"1");
        assert_eq!(typed(&x11), "a\"1");
    }

    #[test]
    fn alt_gr_is_not_control_and_a_dead_key_types_nothing_itself() {
        let alt_gr = [Down(H::LeftCtrl, None), Down(H::RightAlt, None)];
        let dead = [Up(H::LeftCtrl), Up(H::RightAlt), Down(H::Backquote, None), Up(H::Backquote)];
        assert_eq!(typed(&[&alt_gr, &tap(H::Q, '@'), &dead, &tap(H::Space, '^')]), "@^");
    }

    #[test]
    fn control_goes_with_the_layout_s_letter() {
        let (control, release) = ([Down(H::LeftCtrl, None)], [Up(H::LeftCtrl)]);
        let keys = [&control[..], &tap(H::Q, '\x01'), &tap(H::Enter, '\n'), &release];
        assert_eq!(typed(&keys), "Ctrl-aCtrl-<Return>");
    }

    #[test]
    fn a_key_is_held_through_repeats_and_changes_of_shift() {
        let mut scanner = Scanner::default();
        let held = [SHIFT, &[Down(H::Key8, Some('*'))], UNSHIFT, &[Down(H::Key8, Some('8'))]];
        assert_eq!(scanner.read(&held.concat()), "*");
        assert_eq!(scanner.down, [Key::Shift, Key::Colon].into());
        scanner.read(&[Up(H::Key8)]);
        assert_eq!(scanner.down, [].into());
    }

    #[test]
    fn two_characters_on_one_cpc_key_can_overlap() {
        let rolled = [Down(H::Minus, Some('-')), Down(H::Equal, Some('=')), Up(H::Minus)];
        assert_eq!(typed(&[&rolled, &[Up(H::Equal)]]), "-=");
    }

    #[test]
    fn losing_the_focus_releases_everything() {
        let mut scanner = Scanner::default();
        scanner.read(&[Down(H::Left, None), Down(H::LeftShift, None)]);
        assert_eq!(scanner.down.len(), 2);
        scanner.keyboard.release_all();
        scanner.read(&[]);
        assert_eq!(scanner.down, [].into());
    }

    #[test]
    fn repeats_of_an_unreported_key_do_not_pile_up() {
        assert_eq!(typed(&[&[Typed('&'); 100]]), "&".repeat(MOST_REPEATS));
    }

    #[test]
    fn every_cpc_key_can_be_reached_from_a_laptop() {
        let named = [
            [H::Up, H::Down, H::Left, H::Right, H::Tab, H::Escape, H::Enter, H::Backspace],
            [
                H::Delete,
                H::End,
                H::CapsLock,
                H::LeftShift,
                H::LeftCtrl,
                H::PageUp,
                H::PageDown,
                H::A,
            ],
        ];
        let mut reached = BTreeSet::new();
        for modes in [Modes::default(), Modes { joystick: true, pad: true }] {
            let named = named.as_flattened().iter().map(|&host| (Some(host), None));
            for (host, character) in named.chain((' '..='~').map(|c| (None, Some(c)))) {
                reached.extend(modes.chord(host, character, false).map(|chord| chord.key));
            }
        }
        assert_eq!(reached, Key::ALL.into());
    }
}
