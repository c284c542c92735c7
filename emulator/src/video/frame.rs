//! Pixels, painted from the notes in [`super::picture`].

use std::fmt;

use cpc464_spec::{Colour, Mode};
use serde::{Deserialize, Serialize};

use super::gate_array::BORDER;
use super::picture::{CELLS, Change, Line, MODE, Palette, Picture, cell_mask};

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
}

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
        self.colour_of(self.pixels[y * Self::WIDTH..][..Self::WIDTH][x])
    }

    /// The colour of each pixel, whatever the monitor.
    pub fn colours(&self) -> Vec<Colour> {
        let mut colours = Vec::with_capacity(self.pixels.len());
        for run in self.pixels.chunk_by(u32::eq) {
            colours.resize(colours.len() + run.len(), self.colour_of(run[0]));
        }
        colours
    }

    /// Undoes [`Monitor::rgb`].
    fn colour_of(&self, pixel: u32) -> Colour {
        let [_, red, green, blue] = pixel.to_be_bytes().map(usize::from);
        Colour::ALL[match self.monitor {
            Monitor::Colour => 9 * (green / 127) + 3 * (red / 127) + blue / 127,
            Monitor::Green => (green * 26).div_ceil(255),
        }]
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

/// Four pixels: half of what a byte shows, in any mode.
type Quad = [u32; 4];
/// The pixels of a character's two bytes.
type Cell = [[Quad; 2]; 2];

/// For each mode and byte, which of a brush's quads its left and right halves are.
static HALVES: [[[u8; 2]; 256]; 4] = {
    let mut halves = [[[0; 2]; 256]; 4];
    let mut entry = 0;
    while entry < 4 * 256 * 2 {
        let (mode, byte, half) = (Mode::ALL[entry / 512], entry / 2 % 256, entry % 2);
        let pixels = mode.pixels_per_byte() / 2;
        let mut pixel = 0;
        while pixel < pixels {
            let shift = (pixels - 1 - pixel) * 4 / pixels;
            halves[mode as usize][byte][half] |=
                mode.pen(byte as u8, half * pixels + pixel) << shift;
            pixel += 1;
        }
        entry += 1;
    }
    halves
};

/// A palette made ready to paint with: the 16 ways that half a byte can look.
struct Brush {
    rgb: [u32; 32],
    palette: Palette,
    quads: [Quad; 16],
}

impl Brush {
    fn new(monitor: Monitor) -> Self {
        let rgb = std::array::from_fn(|number| monitor.rgb(Colour::from_hardware(number as u8)));
        Self { rgb, palette: [0; 18], quads: [[rgb[0]; 4]; 16] }
    }

    #[inline]
    fn ink(&self, pen: usize) -> u32 {
        self.rgb[usize::from(self.palette[pen] & 31)]
    }

    #[inline]
    fn mode(&self) -> Mode {
        Mode::from_bits(self.palette[usize::from(MODE)])
    }

    /// Changes one slot of the palette, and the quads that depend on it.
    #[inline]
    fn set(&mut self, slot: u8, value: u8) {
        let pen = usize::from(slot.min(MODE));
        self.palette[pen] = value;
        match self.mode() {
            _ if slot == MODE => self.mix(),
            mode if pen >= mode.pens() => {}
            Mode::Zero | Mode::Three => self.quads[pen & 15] = [self.ink(pen); 4],
            Mode::One | Mode::Two => self.mix(),
        }
    }

    fn mix(&mut self) {
        let mode = self.mode();
        for n in 0..16 {
            let ink = |pen| self.ink(pen);
            self.quads[n] = match mode {
                Mode::Zero | Mode::Three => [ink(n); 4],
                Mode::One => [ink(n / 4), ink(n / 4), ink(n % 4), ink(n % 4)],
                Mode::Two => [ink(n >> 3), ink(n >> 2 & 1), ink(n >> 1 & 1), ink(n & 1)],
            };
        }
    }

    /// Paints the `stale` cells of a line, as far as `pixels` reaches.
    #[inline]
    fn paint_line(&mut self, pixels: &mut [u32], line: &Line, changes: &[Change], stale: u64) {
        let cells: &mut [Cell] = pixels.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0;
        let stale = stale & cell_mask(0..cells.len());
        if self.palette != line.layout.palette {
            self.palette = line.layout.palette;
            self.mix();
        }
        let mut unpainted = stale;
        for change in changes {
            let cell = usize::from(change.cell).min(CELLS);
            let so_far = unpainted & cell_mask(0..cell + 1);
            self.paint_cells(cells, line, so_far);
            unpainted ^= so_far;
            self.set(change.slot, change.value);
            if stale >> cell & 1 != 0 {
                self.paint_second_byte(&mut cells[cell][1], line, cell);
            }
        }
        self.paint_cells(cells, line, unpainted);
    }

    #[inline(always)]
    fn halves(&self) -> &'static [[u8; 2]; 256] {
        &HALVES[self.mode() as usize]
    }

    #[inline(always)]
    fn paint_byte(&self, pixels: &mut [Quad; 2], halves: &[u8; 2]) {
        pixels[0] = self.quads[usize::from(halves[0]) & 15];
        pixels[1] = self.quads[usize::from(halves[1]) & 15];
    }

    #[inline(always)]
    fn paint_second_byte(&self, pixels: &mut [Quad; 2], line: &Line, cell: usize) {
        if line.layout.picture >> cell & 1 != 0 {
            let byte = line.bytes.as_flattened()[2 * cell + 1];
            self.paint_byte(pixels, &self.halves()[usize::from(byte)]);
        } else if line.layout.border >> cell & 1 != 0 {
            *pixels = [[self.ink(BORDER.into()); 4]; 2];
        }
    }

    #[inline(always)]
    fn paint_cells(&self, cells: &mut [Cell], line: &Line, which: u64) {
        let (picture, border) = (line.layout.picture, line.layout.border);
        let (bytes, halves) = (line.bytes.as_flattened().as_chunks::<2>().0, self.halves());
        for cell in set_bits(which & picture) {
            let ([left, right], [first, second]) = (&mut cells[cell], bytes[cell]);
            self.paint_byte(left, &halves[usize::from(first)]);
            self.paint_byte(right, &halves[usize::from(second)]);
        }
        if which & !picture == 0 {
            return;
        }
        let ink = self.ink(BORDER.into());
        set_bits(which & border).for_each(|cell| cells[cell] = [[[ink; 4]; 2]; 2]);
        set_bits(which & !(picture | border)).for_each(|cell| cells[cell] = Cell::default());
    }
}

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_is_told_from_its_pixel_on_both_monitors() {
        for monitor in [Monitor::Colour, Monitor::Green] {
            let frame = Frame::new(monitor);
            assert_eq!(Colour::ALL.map(|colour| frame.colour_of(monitor.rgb(colour))), Colour::ALL);
        }
    }

    #[test]
    fn green_brightens_with_the_firmware_number() {
        assert!(Colour::ALL.map(|colour| Monitor::Green.rgb(colour) >> 8 & 0xFF).is_sorted());
    }
}
