//! The frame of pixels, repainted where the notes in [`super::picture`] have changed.

use std::fmt;

use cpc464_spec::Colour;
use cpc464_spec::gate_array::BORDER;

use super::brush::Brush;
use super::monitor::Monitor;
use super::picture::{CELLS, Change, Line, Picture};

/// The picture on the monitor, border included. A pixel is one of mode 2, half as wide as tall.
#[derive(Clone)]
pub struct Frame {
    pixels: Vec<u32>,
    monitor: Monitor,
    /// What the pixels show.
    painted: Picture,
}

impl Frame {
    /// Pixels across: 48 characters.
    pub const WIDTH: usize = 768;
    /// Lines down.
    pub const HEIGHT: usize = 272;
    /// The lines from the beam's flyback to the top of the frame.
    pub const FIRST_LINE: usize = 36;

    /// A black frame.
    pub(super) fn new(monitor: Monitor) -> Self {
        Self { pixels: vec![0; Self::WIDTH * Self::HEIGHT], monitor, painted: Picture::default() }
    }

    /// The pixels as `0x00RRGGBB`, line by line from the top left.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The monitor that it was painted for.
    pub fn monitor(&self) -> Monitor {
        self.monitor
    }

    /// The colour of one pixel.
    ///
    /// # Panics
    /// If the pixel is outside the frame.
    pub fn colour_at(&self, x: usize, y: usize) -> Colour {
        self.monitor.colour_of(self.pixels[y * Self::WIDTH..][..Self::WIDTH][x])
    }

    /// The colour of each pixel, whatever the monitor.
    pub fn colours(&self) -> Vec<Colour> {
        let mut colours = Vec::with_capacity(self.pixels.len());
        for run in self.pixels.chunk_by(u32::eq) {
            colours.resize(colours.len() + run.len(), self.monitor.colour_of(run[0]));
        }
        colours
    }

    /// Repaints the parts in which `picture` differs from the last one.
    pub(super) fn paint(&mut self, picture: &Picture) {
        let mut brush = Brush::new(self.monitor);
        let (mut new_changes, mut old_changes) = (&picture.changes[..], &self.painted.changes[..]);
        let rows = self.pixels.as_chunks_mut::<{ Self::WIDTH }>().0;
        for ((row, new), old) in rows.iter_mut().zip(&picture.lines).zip(&mut self.painted.lines) {
            let changes = new_changes.split_off(..new.layout.changes.into()).unwrap_or(&[]);
            let before = old_changes.split_off(..old.layout.changes.into()).unwrap_or(&[]);
            let stale = if new.layout == old.layout && changes == before {
                differing_cells(new, old)
            } else if surround(new, changes).is_some_and(|it| Some(it) == surround(old, before)) {
                new.layout.picture
            } else {
                u64::MAX
            };
            old.layout = new.layout;
            if stale == 0 {
                continue;
            }
            old.bytes = new.bytes;
            match usize::from(new.layout.hidden_pixels & 15) {
                0 => brush.paint_line(row, new, changes, stale),
                hidden => {
                    let mut wide = [0; CELLS * 16];
                    brush.paint_line(&mut wide, new, changes, u64::MAX);
                    row.copy_from_slice(&wide[hidden..][..Self::WIDTH]);
                }
            }
        }
        self.painted.changes.clone_from(&picture.changes);
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.pixels == other.pixels
    }
}

impl Eq for Frame {}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("monitor", &self.monitor).finish_non_exhaustive()
    }
}

/// All that decides how a line looks outside its picture, unless the border changes along it.
#[inline]
fn surround(Line { layout, .. }: &Line, changes: &[Change]) -> Option<(u64, u64, u8, u8)> {
    let ink = layout.palette[usize::from(BORDER)];
    let steady = changes.iter().all(|change| change.slot != BORDER);
    steady.then_some((layout.picture, layout.border, layout.hidden_pixels, ink))
}

/// The cells of picture in each group of four whose bytes differ.
#[inline]
fn differing_cells(new: &Line, old: &Line) -> u64 {
    let groups = new.bytes.iter().zip(&old.bytes).rev();
    groups.fold(0, |cells, (new, old)| cells << 4 | if new == old { 0 } else { 0xF })
        & new.layout.picture
}
