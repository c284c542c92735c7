//! The rows at the foot of a split screen, which stand still while the rest scrolls.
//!
//! Scrolling sweeps all of &C000-&FFFF, so the panel lies in the page below: in eight strips, each
//! at the end of a 2K block, with the program's code and data between them.

use super::video::{self, BYTES_PER_LINE, LINE_STRIDE, SCREEN};
use super::{Picture, lines};
use crate::prelude::*;

const PAGE: u16 = 0x8000;

/// A panel of some character rows, for
/// [`Timetable::with_panel`](super::frame::Timetable::with_panel).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel {
    rows: u16,
}

impl Panel {
    /// A panel of so many character rows.
    ///
    /// # Panics
    /// Unless they are from 2 to 12, which is where an interrupt can hold the split.
    pub const fn new(rows: u16) -> Self {
        assert!(2 <= rows && rows <= 12, "a panel has 2 to 12 character rows");
        Self { rows }
    }

    /// Its character rows.
    pub const fn rows(self) -> u16 {
        self.rows
    }

    /// The bytes in a strip, which holds the same line of each row.
    pub const fn strip_size(self) -> u16 {
        self.rows * BYTES_PER_LINE
    }

    /// The address of byte `x` on line `y`.
    pub const fn at(self, x: u16, y: u16) -> u16 {
        PAGE + LINE_STRIDE - self.strip_size() + (video::screen_address(x, y).0 - SCREEN.0)
    }

    /// Its eight strips, which start out showing `picture`.
    pub(super) fn strips(self, picture: &Picture, mode: Mode) -> Vec<Item> {
        let screen = picture.screen(mode);
        let strip = |(line, block): (u16, &[u8])| {
            let bytes = block[..self.strip_size().into()].to_vec();
            generated(format!("panel_strip_{line}"), move |a| a.at(self.at(0, line)).bytes(&bytes))
        };
        (0..lines::COUNT as u16).zip(screen.chunks(LINE_STRIDE.into())).map(strip).collect()
    }
}
