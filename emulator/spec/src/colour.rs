//! The 27 colours.

use serde::{Deserialize, Serialize};

macro_rules! colours {
    ($($colour:ident)*) => {
        /// One of the CPC's 27 colours, under the name and number that the firmware gives it.
        ///
        /// Each gun is off, half or full, and the number is 9 × green + 3 × red + blue.
        #[allow(missing_docs)]
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[repr(u8)]
        pub enum Colour { $($colour,)* }

        impl Colour {
            /// Every colour, in firmware order, which is also dark to light on a green monitor.
            pub const ALL: [Self; 27] = [$(Self::$colour,)*];
        }
    };
}

// Blue rises along a line, and red and then green down them.
colours! {
    Black Blue BrightBlue
    Red Magenta Mauve
    BrightRed Purple BrightMagenta
    Green Cyan SkyBlue
    Yellow White PastelBlue
    Orange Pink PastelMagenta
    BrightGreen SeaGreen BrightCyan
    Lime PastelGreen PastelCyan
    BrightYellow PastelYellow BrightWhite
}

/// Firmware numbers, by the Gate Array's hardware number. Five colours appear twice.
const BY_HARDWARE: [u8; 32] = [
    13, 13, 19, 25, 1, 7, 10, 16, 7, 25, 24, 26, 6, 8, 15, 17, 1, 19, 18, 20, 0, 2, 9, 11, 4, 22,
    21, 23, 3, 5, 12, 14,
];

impl Colour {
    /// The number that BASIC's `INK` takes: 0 to 26.
    pub const fn firmware(self) -> u8 {
        self as u8
    }

    /// The Gate Array's number for this colour: 0 to 31, without the command bits.
    pub const fn hardware(self) -> u8 {
        let mut number = 0;
        while BY_HARDWARE[number] != self as u8 {
            number += 1;
        }
        number as u8
    }

    /// The colour that the Gate Array shows for the low five bits of `number`.
    pub const fn from_hardware(number: u8) -> Self {
        Self::ALL[BY_HARDWARE[number as usize % 32] as usize]
    }

    /// The red, green and blue guns: 0 off, 1 half, 2 full.
    pub const fn guns(self) -> [u8; 3] {
        let number = self as u8;
        [number / 3 % 3, number / 9, number % 3]
    }

    /// Red, green and blue on a colour monitor, with the half level at &80.
    pub const fn rgb(self) -> [u8; 3] {
        const LEVELS: [u8; 3] = [0x00, 0x80, 0xFF];
        let [red, green, blue] = self.guns();
        [LEVELS[red as usize], LEVELS[green as usize], LEVELS[blue as usize]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hardware_numbers_are_the_documented_ones() {
        let documented = [
            0x54, 0x44, 0x55, 0x5C, 0x58, 0x5D, 0x4C, 0x45, 0x4D, 0x56, 0x46, 0x57, 0x5E, 0x40,
            0x5F, 0x4E, 0x47, 0x4F, 0x52, 0x42, 0x53, 0x5A, 0x59, 0x5B, 0x4A, 0x43, 0x4B,
        ];
        assert_eq!(Colour::ALL.map(|colour| 0x40 | colour.hardware()), documented);
        assert_eq!(documented.map(Colour::from_hardware), Colour::ALL);
    }

    #[test]
    fn orange_is_full_red_and_half_green() {
        assert_eq!(Colour::Orange.rgb(), [0xFF, 0x80, 0x00]);
    }
}
