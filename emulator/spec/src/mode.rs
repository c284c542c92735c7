//! Screen modes: how a byte holds its pixels.

use serde::{Deserialize, Serialize};

/// A Gate Array screen mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Mode {
    /// 160 pixels across, 16 pens.
    #[default]
    Zero,
    /// 320 pixels across, 4 pens.
    One,
    /// 640 pixels across, 2 pens.
    Two,
    /// Undocumented: 160 pixels across, 4 pens.
    Three,
}

impl Mode {
    /// Every mode, by number.
    pub const ALL: [Self; 4] = [Self::Zero, Self::One, Self::Two, Self::Three];

    /// The mode that the low two bits of `bits` select.
    pub const fn from_bits(bits: u8) -> Self {
        Self::ALL[bits as usize % 4]
    }

    /// How many pixels a byte holds.
    pub const fn pixels_per_byte(self) -> usize {
        match self {
            Self::Zero | Self::Three => 2,
            Self::One => 4,
            Self::Two => 8,
        }
    }

    /// How many pens can be shown.
    pub const fn pens(self) -> usize {
        1 << self.planes().len()
    }

    /// The byte's bits that form the leftmost pixel's pen, least significant first. Each further
    /// pixel uses the bits one lower.
    const fn planes(self) -> &'static [usize] {
        match self {
            Self::Zero => &[7, 3, 5, 1],
            Self::One | Self::Three => &[7, 3],
            Self::Two => &[7],
        }
    }

    /// The pen of one pixel of `byte`, counted from the left.
    pub const fn pen(self, byte: u8, pixel: usize) -> u8 {
        let planes = self.planes();
        let mut pen = 0;
        let mut plane = 0;
        while plane < planes.len() {
            pen |= (byte >> (planes[plane] - pixel) & 1) << plane;
            plane += 1;
        }
        pen
    }

    /// The byte that shows `pens` from left to right. Pixels not given are pen 0.
    pub const fn pack(self, pens: &[u8]) -> u8 {
        assert!(pens.len() <= self.pixels_per_byte(), "more pixels than a byte holds");
        let planes = self.planes();
        let mut byte = 0;
        let mut bit = 0;
        while bit < pens.len() * planes.len() {
            let (pixel, plane) = (bit / planes.len(), bit % planes.len());
            byte |= (pens[pixel] >> plane & 1) << (planes[plane] - pixel);
            bit += 1;
        }
        byte
    }

    /// The byte whose pixels are all `pen`.
    pub const fn solid(self, pen: u8) -> u8 {
        self.pack([pen; 8].split_at(self.pixels_per_byte()).0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pens_sit_in_the_documented_bits() {
        assert_eq!([1, 2, 4, 8].map(|pen| Mode::Zero.solid(pen)), [0xC0, 0x0C, 0x30, 0x03]);
        assert_eq!(Mode::One.pack(&[0, 1, 2, 3]), 0b0101_0011);
        assert_eq!(Mode::Three.pen(0xFF, 1), 3);
    }

    #[test]
    fn packing_undoes_unpacking() {
        for mode in [Mode::Zero, Mode::One, Mode::Two] {
            for byte in 0..=u8::MAX {
                let pens: Vec<_> = (0..mode.pixels_per_byte()).map(|x| mode.pen(byte, x)).collect();
                assert_eq!(mode.pack(&pens), byte);
            }
        }
    }
}
