//! File names, which on real media hold any byte at all.

use std::fmt::{self, Write};

/// The name of a file on a disc or tape.
///
/// Catalogue art puts control codes in names, so a name is bytes. It is shown with everything but
/// printable ASCII escaped as `\xNN`, and can be typed back in that form.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Vec<u8>);

impl Name {
    /// A name as stored, less its padding of spaces or zeros.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let length = bytes.iter().rposition(|byte| !b" \0".contains(byte)).map_or(0, |i| i + 1);
        Self(bytes[..length].to_vec())
    }

    /// A disc name from the 8 + 3 characters that `fields` begins with. Top bits are attributes.
    pub(crate) fn from_fields(fields: &[u8]) -> Self {
        let fields: Vec<u8> = fields[..11].iter().map(|byte| byte & 0x7F).collect();
        let (Self(mut name), Self(extension)) =
            (Self::from_bytes(&fields[..8]), Self::from_bytes(&fields[8..]));
        if !extension.is_empty() {
            name.push(b'.');
            name.extend(extension);
        }
        Self(name)
    }

    /// The 8 + 3 characters, upper case and cut to fit.
    pub(crate) fn to_fields(&self) -> [u8; 11] {
        let mut fields = [b' '; 11];
        let (stem, extension) = fields.split_at_mut(8);
        let pairs = stem.iter_mut().zip(self.stem());
        for (field, byte) in pairs.chain(extension.iter_mut().zip(self.extension())) {
            *field = byte.to_ascii_uppercase();
        }
        fields
    }

    /// The bytes themselves.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// What comes before the last dot.
    pub fn stem(&self) -> &[u8] {
        &self.0[..self.dot().unwrap_or(self.0.len())]
    }

    /// What comes after the last dot.
    pub fn extension(&self) -> &[u8] {
        self.dot().map_or(&[], |dot| &self.0[dot + 1..])
    }

    fn dot(&self) -> Option<usize> {
        self.0.iter().rposition(|&byte| byte == b'.')
    }

    /// Whether AMSDOS accepts this name when it is typed: 8 + 3 letters, digits and some signs.
    pub fn is_valid_on_disc(&self) -> bool {
        (1..=8).contains(&self.stem().len())
            && self.extension().len() <= 3
            && self.stem().iter().chain(self.extension()).all(|&byte| Self::allows(byte))
    }

    /// Whether AMSDOS accepts this character in a name.
    pub fn allows(byte: u8) -> bool {
        byte.is_ascii_alphanumeric() || b"!\"#$&'+-@^`{}~".contains(&byte)
    }

    /// Finds the item that this name asks for, as AMSDOS would: in any letter case, and with no
    /// extension standing for none, then `.BAS`, then `.BIN`. Failing those, any extension does.
    pub fn find<'a, T>(&self, items: &'a [T], name_of: impl Fn(&T) -> &Name) -> Option<&'a T> {
        let rank = |name: &Name| {
            if name.0.eq_ignore_ascii_case(&self.0) {
                return Some(usize::from(name != self));
            }
            if !self.extension().is_empty() || !name.stem().eq_ignore_ascii_case(self.stem()) {
                return None;
            }
            let order = [&b""[..], b"BAS", b"BIN"];
            Some(2 + order.iter().take_while(|&&usual| usual != name.extension()).count())
        };
        let ranked = items.iter().filter_map(|item| Some((rank(name_of(item))?, item)));
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, item)| item)
    }

    /// A name for the file on the host: one plain path component on every system.
    pub fn to_host(&self) -> String {
        const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];
        let last = self.0.len().saturating_sub(1);
        let safe = |(index, &byte): (usize, &u8)| match byte {
            b'.' if index != 0 && index != last => '.',
            b'-' if index != 0 => '-',
            _ if byte.is_ascii_alphanumeric() || b"+@".contains(&byte) => char::from(byte),
            _ => '_',
        };
        let name: String = self.0.iter().enumerate().map(safe).collect();
        let stem = name.split('.').next().unwrap_or_default();
        let stem = stem.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(stem);
        if name.is_empty() {
            "UNNAMED".into()
        } else if DEVICES.iter().any(|device| device.eq_ignore_ascii_case(stem)) {
            format!("_{name}")
        } else {
            name
        }
    }
}

impl From<&str> for Name {
    /// Reads a name as it is shown, `\xNN` escapes included.
    fn from(text: &str) -> Self {
        let mut bytes = Vec::new();
        let mut rest = text.as_bytes();
        while let Some(&byte) = rest.first() {
            let digits = rest.strip_prefix(b"\\x").and_then(|digits| digits.get(..2));
            let escaped = digits.and_then(|d| u8::from_str_radix(str::from_utf8(d).ok()?, 16).ok());
            bytes.push(escaped.unwrap_or(byte));
            rest = &rest[if escaped.is_some() { 4 } else { 1 }..];
        }
        Self::from_bytes(&bytes)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for &byte in &self.0 {
            match byte {
                b' '..=b'~' if byte != b'\\' => text.push(byte.into()),
                _ => write!(text, "\\x{byte:02X}")?,
            }
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_escaped_and_can_be_typed_back() {
        let name = Name::from_bytes(b"\x1B[2J\\\xFF.BAS  ");
        assert_eq!(name.to_string(), r"\x1B[2J\x5C\xFF.BAS");
        assert_eq!(Name::from(name.to_string().as_str()), name);
    }

    #[test]
    fn a_host_name_is_one_harmless_component() {
        for (name, host) in [
            ("GAME.BIN", "GAME.BIN"),
            ("../../X", "_._.._X"),
            ("/ETC", "_ETC"),
            ("..", "__"),
            ("C:\\X", "C__X"),
            ("-DTC", "_DTC"),
            ("com1.bas", "_com1.bas"),
            ("", "UNNAMED"),
        ] {
            assert_eq!(Name::from(name).to_host(), host);
        }
    }

    #[test]
    fn a_bare_name_finds_no_extension_then_bas_then_bin() {
        let names = ["GAME.SCR", "GAME.BIN", "GAME.BAS", "GAME"].map(Name::from);
        for count in 1..=4 {
            let found = Name::from("game").find(&names[..count], |name| name);
            assert_eq!(found, Some(&names[count - 1]));
        }
        assert_eq!(Name::from("Game.bin").find(&names, |name| name), Some(&names[1]));
        assert_eq!(Name::from("GAME.TXT").find(&names, |name| name), None);
    }
}
