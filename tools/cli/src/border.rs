//! How much of the border to show.

use cpc464::Frame;
use cpc464_harness::Picture;

/// The size of the firmware's screen, and where the monitor shows its top left corner.
const SCREEN: (usize, usize) = (640, 200);
const CORNER: (usize, usize) = (64, 36);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Border {
    /// All that the monitor shows: 768 by 272 lines
    #[default]
    Full,
    /// One character's width round the standard screen
    Thin,
    /// The standard screen alone: 640 by 200 lines
    None,
}

impl Border {
    pub fn next(self) -> Self {
        match self {
            Self::Full => Self::Thin,
            Self::Thin => Self::None,
            Self::None => Self::Full,
        }
    }

    /// The top left corner, and the size.
    fn area(self) -> ((usize, usize), (usize, usize)) {
        let margin = |x, y| ((CORNER.0 - x, CORNER.1 - y), (SCREEN.0 + 2 * x, SCREEN.1 + 2 * y));
        match self {
            Self::Full => ((0, 0), (Frame::WIDTH, Frame::HEIGHT)),
            Self::Thin => margin(16, 8),
            Self::None => margin(0, 0),
        }
    }

    /// Pixels across, and lines.
    pub fn size(self) -> (usize, usize) {
        self.area().1
    }

    /// What is left of `frame`.
    pub fn picture(self, frame: &Frame) -> Picture {
        let ((left, top), (width, lines)) = self.area();
        let left = left.min(frame.screen_left());
        Picture::from(frame).crop(left, top, width, lines)
    }

    /// The lines that are left of a frame's `pixels`, whose screen begins at `screen_left`.
    pub fn crop(self, pixels: &[u32], screen_left: usize) -> impl Iterator<Item = &[u32]> {
        let ((left, top), (width, lines)) = self.area();
        let left = left.min(screen_left);
        pixels.chunks_exact(Frame::WIDTH).skip(top).take(lines).map(move |l| &l[left..][..width])
    }
}
