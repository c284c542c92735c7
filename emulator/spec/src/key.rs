//! The keyboard matrix, which also carries the joysticks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! matrix {
    (@legend) => { None };
    (@legend $plain:literal $shifted:literal) => { Some(($plain, $shifted)) };
    ($($key:ident $($plain:literal $shifted:literal)?,)*) => {
        /// A switch in the keyboard matrix of an English CPC.
        ///
        /// `F0` to `F9`, `FDot` and `Enter` are the numeric pad; `Return` is the large key. The
        /// second joystick is wired to `Digit6`, `Digit5`, `R`, `T`, `G` and `F`.
        #[allow(missing_docs)]
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[repr(u8)]
        pub enum Key { $($key,)* }

        impl Key {
            /// Every key, in order of key number.
            pub const ALL: [Self; 80] = [$(Self::$key,)*];

            /// The key's name, as scripts write it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$key => stringify!($key),)* }
            }

            /// The characters that the key types alone and with Shift, if it prints any.
            pub const fn legend(self) -> Option<(char, char)> {
                match self { $(Self::$key => matrix!(@legend $($plain $shifted)?),)* }
            }
        }
    };
}

// Lines 0 to 9, each from bit 0 to bit 7.
matrix! {
    Up, Right, Down, F9, F6, F3, Enter, FDot,
    Left, Copy, F7, F8, F5, F1, F2, F0,
    Clr, LeftBracket '[' '{', Return, RightBracket ']' '}', F4, Shift, Backslash '\\' '`', Control,
    Caret '^' '£', Minus '-' '=', At '@' '|', P 'p' 'P',
        Semicolon ';' '+', Colon ':' '*', Slash '/' '?', Dot '.' '>',
    Digit0 '0' '_', Digit9 '9' ')', O 'o' 'O', I 'i' 'I',
        L 'l' 'L', K 'k' 'K', M 'm' 'M', Comma ',' '<',
    Digit8 '8' '(', Digit7 '7' '\'', U 'u' 'U', Y 'y' 'Y',
        H 'h' 'H', J 'j' 'J', N 'n' 'N', Space ' ' ' ',
    Digit6 '6' '&', Digit5 '5' '%', R 'r' 'R', T 't' 'T',
        G 'g' 'G', F 'f' 'F', B 'b' 'B', V 'v' 'V',
    Digit4 '4' '$', Digit3 '3' '#', E 'e' 'E', W 'w' 'W',
        S 's' 'S', D 'd' 'D', C 'c' 'C', X 'x' 'X',
    Digit1 '1' '!', Digit2 '2' '"', Esc, Q 'q' 'Q', Tab, A 'a' 'A', CapsLock, Z 'z' 'Z',
    JoyUp, JoyDown, JoyLeft, JoyRight, Fire1, Fire2, Fire3, Del,
}

impl Key {
    /// How many lines the matrix has.
    pub const LINES: usize = 10;

    /// The firmware's key number: line × 8 + bit.
    pub const fn number(self) -> u8 {
        self as u8
    }

    /// The matrix line, 0 to 9.
    pub const fn line(self) -> u8 {
        self as u8 / 8
    }

    /// The bit within the line, which reads 0 while the key is down.
    pub const fn bit(self) -> u8 {
        self as u8 % 8
    }

    /// [`Key::bit`] as a mask.
    pub const fn mask(self) -> u8 {
        1 << self.bit()
    }

    /// The key that types `character`, and whether Shift must be held.
    pub fn for_char(character: char) -> Option<(Self, bool)> {
        match character {
            '\n' => Some((Self::Return, false)),
            '\t' => Some((Self::Tab, false)),
            _ => Self::ALL.into_iter().find_map(|key| {
                let (plain, shifted) = key.legend()?;
                (character == plain || character == shifted).then_some((key, character != plain))
            }),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that names no key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a CPC key: use the character on it, or a name such as Space, Return, Esc, Up, F1, JoyLeft or Fire1"
)]
pub struct UnknownKey(pub String);

impl FromStr for Key {
    type Err = UnknownKey;

    /// Reads a key's name in any letter case, or the character that it types without Shift.
    fn from_str(text: &str) -> Result<Self, UnknownKey> {
        let types = |key: Self| key.legend().is_some_and(|(plain, _)| text.chars().eq([plain]));
        Self::ALL
            .into_iter()
            .find(|&key| key.name().eq_ignore_ascii_case(text) || types(key))
            .ok_or_else(|| UnknownKey(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_firmware_numbers() {
        let keys = [Key::Up, Key::Return, Key::Space, Key::Esc, Key::Fire1, Key::Del];
        assert_eq!(keys.map(Key::number), [0, 18, 47, 66, 76, 79]);
    }

    #[test]
    fn every_printable_character_but_the_tilde_can_be_typed() {
        let missing: String = (' '..='~').filter(|&c| Key::for_char(c).is_none()).collect();
        assert_eq!(missing, "~");
        assert_eq!(Key::for_char('"'), Some((Key::Digit2, true)));
        assert_eq!(Key::for_char(' '), Some((Key::Space, false)));
    }

    #[test]
    fn names_are_read_in_any_case() {
        assert_eq!("joyLEFT".parse(), Ok(Key::JoyLeft));
        assert_eq!("7".parse(), Ok(Key::Digit7));
        assert_eq!("Alt".parse::<Key>(), Err(UnknownKey("Alt".into())));
    }
}
