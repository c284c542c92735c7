//! The frame of pixels, repainted where the [`super::scanlines`] have changed.

use std::fmt;

use cpc464_spec::Colour;
use cpc464_spec::gate_array::BORDER;

use super::brush::Brush;
use super::monitor::Monitor;
use super::scanlines::{CELLS, Change, Line, Sweep};

/// The pixels of one character.
const CELL: usize = 16;

/// The picture on the monitor, border included. A pixel is one of mode 2, half as wide as tall.
#[derive(Clone)]
pub struct Frame {
    /// The lines, with a margin at each end of the whole for the cells that overhang a line.
    pixels: Vec<u32>,
    monitor: Monitor,
    /// What the pixels show.
    painted: Sweep,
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
        let pixels = vec![0; CELL + Self::WIDTH * Self::HEIGHT + CELL];
        Self { pixels, monitor, painted: Sweep::default() }
    }

    /// The pixels as `0x00RRGGBB`, line by line from the top left.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels[CELL..][..Self::WIDTH * Self::HEIGHT]
    }

    /// The x at which the standard screen starts: 64, or 63 if all of the picture is in mode 2,
    /// which leads the other modes by a pixel. Cropping from here loses nothing.
    pub fn screen_left(&self) -> usize {
        let mut changes = &self.painted.changes[..];
        let mut leads = self.painted.lines.iter().filter_map(|line| {
            let changes = changes.split_off(..line.layout.changes.into()).unwrap_or(&[]);
            (line.layout.picture != 0).then(|| line.leads(changes))
        });
        4 * CELL - usize::from(leads.next() == Some(true) && leads.all(|leads| leads))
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
        self.monitor.colour_of(self.pixels()[y * Self::WIDTH..][..Self::WIDTH][x])
    }

    /// The colour of each pixel, whatever the monitor.
    pub fn colours(&self) -> Vec<Colour> {
        let mut colours = Vec::with_capacity(self.pixels().len());
        for run in self.pixels().chunk_by(u32::eq) {
            colours.resize(colours.len() + run.len(), self.monitor.colour_of(run[0]));
        }
        colours
    }

    /// Repaints the parts in which `picture` differs from the last one.
    pub(super) fn paint(&mut self, picture: &Sweep) {
        let mut brush = Brush::new(self.monitor);
        let (mut new_changes, mut old_changes) = (&picture.changes[..], &self.painted.changes[..]);
        for (y, (new, old)) in picture.lines.iter().zip(&mut self.painted.lines).enumerate() {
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
            let (row, leads) = (CELL + y * Self::WIDTH, new.leads(changes));
            let hidden = usize::from(new.layout.hidden_pixels & 15) + usize::from(leads);
            if hidden == 0 {
                brush.paint_line(
                    &mut self.pixels[row..][..Self::WIDTH],
                    new,
                    changes,
                    stale,
                    false,
                );
                continue;
            }
            // The first and last cells overhang the lines above and below, which are put back.
            let margins = [row - CELL, row + Self::WIDTH];
            let kept =
                margins.map(|at| *self.pixels[at..].first_chunk::<CELL>().expect("a margin"));
            let cells = &mut self.pixels[row - hidden..][..CELLS * CELL];
            brush.paint_line(cells, new, changes, stale, leads);
            for (at, pixels) in margins.into_iter().zip(kept) {
                self.pixels[at..][..CELL].copy_from_slice(&pixels);
            }
        }
        self.painted.changes.clone_from(&picture.changes);
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.pixels() == other.pixels()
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
fn surround(line: &Line, changes: &[Change]) -> Option<(u64, u64, u8, bool, u8)> {
    let layout = &line.layout;
    let ink = layout.palette[usize::from(BORDER)];
    let steady = changes.iter().all(|change| change.slot != BORDER);
    steady.then_some((
        layout.picture,
        layout.border,
        layout.hidden_pixels,
        line.leads(changes),
        ink,
    ))
}

/// The cells of picture in each group of four whose bytes differ.
#[inline]
fn differing_cells(new: &Line, old: &Line) -> u64 {
    let groups = new.bytes.iter().zip(&old.bytes).rev();
    groups.fold(0, |cells, (new, old)| cells << 4 | if new == old { 0 } else { 0xF })
        & new.layout.picture
}
