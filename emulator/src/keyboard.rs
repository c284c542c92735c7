//! The keyboard matrix, joysticks included.

use cpc464_spec::Key;
use serde::{Deserialize, Serialize};

/// The closed switches, a bit each.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keyboard {
    closed: [u8; Key::LINES],
}

impl Keyboard {
    pub fn set(&mut self, key: Key, down: bool) {
        let line = &mut self.closed[usize::from(key.line())];
        *line = if down { *line | key.mask() } else { *line & !key.mask() };
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.closed[usize::from(key.line())] & key.mask() != 0
    }

    /// What the PSG's port reads while `line` is pulled low: 0 for a key that seems down.
    ///
    /// The matrix has no diodes, so the low level spreads through every chain of closed switches.
    pub fn read(&self, line: u8) -> u8 {
        let mut low = self.closed.get(usize::from(line)).copied().unwrap_or(0);
        loop {
            let joined = self.closed.iter().filter(|&&other| other & low != 0);
            match joined.fold(low, |low, other| low | other) {
                spread if spread == low => return !low,
                spread => low = spread,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seem_down(keys: &[Key]) -> Vec<Key> {
        let mut keyboard = Keyboard::default();
        keys.iter().for_each(|&key| keyboard.set(key, true));
        Key::ALL.into_iter().filter(|key| keyboard.read(key.line()) & key.mask() == 0).collect()
    }

    #[test]
    fn three_corners_of_a_rectangle_close_the_fourth() {
        use Key::*;
        assert_eq!(seem_down(&[Up, Right]), [Up, Right]);
        assert_eq!(seem_down(&[Up, Right, Copy]), [Up, Right, Left, Copy]);
        assert_eq!(seem_down(&[Q, A, O, P, Space]), [P, Colon, O, Space, Q, A]);
    }

    #[test]
    fn lines_past_the_matrix_have_no_keys() {
        assert_eq!(Keyboard { closed: [0xFF; Key::LINES] }.read(10), 0xFF);
    }
}
