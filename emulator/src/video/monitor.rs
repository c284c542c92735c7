//! How each colour looks on the two kinds of monitor.

use cpc464_spec::Colour;
use serde::{Deserialize, Serialize};

/// The kind of monitor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Monitor {
    /// The CTM 640.
    #[default]
    Colour,
    /// The GT 64, on which the 27 colours are 27 even steps of green.
    Green,
}

impl Monitor {
    /// How a colour looks, as `0x00RRGGBB`.
    pub const fn rgb(self, colour: Colour) -> u32 {
        let [red, green, blue] = match self {
            Self::Colour => colour.rgb(),
            Self::Green => {
                let level = (colour.firmware() as u16 * 255 / 26) as u8;
                [level / 6, level, level / 4]
            }
        };
        u32::from_be_bytes([0, red, green, blue])
    }

    /// Undoes [`Monitor::rgb`].
    pub(super) fn colour_of(self, pixel: u32) -> Colour {
        let [_, red, green, blue] = pixel.to_be_bytes().map(usize::from);
        Colour::ALL[match self {
            Self::Colour => 9 * (green / 127) + 3 * (red / 127) + blue / 127,
            Self::Green => (green * 26).div_ceil(255),
        }]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_is_told_from_its_pixel_on_both_monitors() {
        for monitor in [Monitor::Colour, Monitor::Green] {
            assert_eq!(
                Colour::ALL.map(|colour| monitor.colour_of(monitor.rgb(colour))),
                Colour::ALL
            );
        }
    }

    #[test]
    fn green_brightens_with_the_firmware_number() {
        assert!(Colour::ALL.map(|colour| Monitor::Green.rgb(colour) >> 8 & 0xFF).is_sorted());
    }
}
