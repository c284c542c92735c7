//! Z80 addresses, and numbers as CPC programmers write them.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An address in the Z80's 64K. Arithmetic wraps, as the address bus does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Addr(pub u16);

impl Addr {
    /// This address as an index into 64K of memory.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Add<u16> for Addr {
    type Output = Self;
    #[inline]
    fn add(self, offset: u16) -> Self {
        Self(self.0.wrapping_add(offset))
    }
}

impl Sub<u16> for Addr {
    type Output = Self;
    #[inline]
    fn sub(self, offset: u16) -> Self {
        Self(self.0.wrapping_sub(offset))
    }
}

impl From<u16> for Addr {
    fn from(address: u16) -> Self {
        Self(address)
    }
}

impl fmt::Display for Addr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("&{:04X}", self.0))
    }
}

impl fmt::Debug for Addr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Addr {
    type Err = BadNumber;
    fn from_str(text: &str) -> Result<Self, BadNumber> {
        parse_number(text).map(Self)
    }
}

/// Why text is not a number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadNumber {
    /// It is written in no notation that we know.
    #[error("{0:?} is not a number: write 16384, 0x4000, &4000, #4000 or $4000")]
    Notation(String),
    /// It does not fit the type asked for.
    #[error("{text} does not fit in {bits} bits")]
    TooLarge {
        /// The number as written.
        text: String,
        /// The width that it had to fit.
        bits: usize,
    },
}

/// Reads a decimal number, hexadecimal after `0x`, `&`, `#` or `$`, or binary after `%`.
pub fn parse_number<T: TryFrom<u64>>(text: &str) -> Result<T, BadNumber> {
    const PREFIXES: [(&str, u32); 6] =
        [("0x", 16), ("0X", 16), ("&", 16), ("#", 16), ("$", 16), ("%", 2)];
    let text = text.trim();
    let (digits, radix) = PREFIXES
        .iter()
        .find_map(|&(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))
        .unwrap_or((text, 10));
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(BadNumber::Notation(text.into()));
    }
    u64::from_str_radix(digits, radix)
        .ok()
        .and_then(|number| T::try_from(number).ok())
        .ok_or_else(|| BadNumber::TooLarge { text: text.into(), bits: 8 * size_of::<T>() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_gives_the_same_address() {
        for text in ["43981", "0xabcd", "0XABCD", "&ABCD", "#abcd", " $AbCd ", "%1010101111001101"]
        {
            assert_eq!(text.parse(), Ok(Addr(0xABCD)), "{text}");
        }
    }

    #[test]
    fn errors_tell_a_bad_notation_from_a_large_number() {
        for text in ["", "&", "-1", "+1", "4000h", "main"] {
            assert_eq!(text.parse::<Addr>(), Err(BadNumber::Notation(text.into())));
        }
        let error = parse_number::<u8>("&100").unwrap_err();
        assert_eq!(error.to_string(), "&100 does not fit in 8 bits");
    }
}
