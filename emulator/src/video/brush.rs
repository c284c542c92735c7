//! Turns one line's bytes into pixels, changing inks and mode along the way.

use std::ops::Range;

use cpc464_spec::gate_array::BORDER;
use cpc464_spec::{Colour, Mode};

use super::monitor::Monitor;
use super::scanlines::{CELLS, Change, Line, MODE, Palette, cell_mask};

/// Four pixels: half of what a byte shows, in any mode.
type Quad = [u32; 4];
/// The pixels of a character's two bytes.
type Cell = [[Quad; 2]; 2];

/// For each mode and byte, which of a brush's quads its left and right halves are. The number is in
/// the top four bits, where it is also the quad's offset in bytes.
static HALVES: [[[u8; 2]; 256]; 4] = {
    let mut halves = [[[0; 2]; 256]; 4];
    let mut entry = 0;
    while entry < 4 * 256 * 2 {
        let (mode, byte, half) = (Mode::ALL[entry / 512], entry / 2 % 256, entry % 2);
        let pixels = mode.pixels_per_byte() / 2;
        let mut pixel = 0;
        while pixel < pixels {
            let shift = 4 + (pixels - 1 - pixel) * 4 / pixels;
            halves[mode as usize][byte][half] |=
                mode.pen(byte as u8, half * pixels + pixel) << shift;
            pixel += 1;
        }
        entry += 1;
    }
    halves
};

/// A palette made ready to paint with: the 16 ways that half a byte can look.
pub(super) struct Brush {
    rgb: [u32; 32],
    palette: Palette,
    quads: [Quad; 16],
}

impl Brush {
    pub fn new(monitor: Monitor) -> Self {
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
    ///
    /// If the line `leads` by a pixel, its changes of ink do not, so they fall a pixel later in it.
    #[inline]
    pub fn paint_line(
        &mut self,
        pixels: &mut [u32],
        line: &Line,
        changes: &[Change],
        stale: u64,
        leads: bool,
    ) {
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
                let byte = &mut cells[cell][1];
                let first_pixel = byte[0][0];
                self.paint_second_byte(byte, line, cell);
                if leads {
                    byte[0][0] = first_pixel;
                }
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
        pixels[0] = self.quads[usize::from(halves[0]) >> 4];
        pixels[1] = self.quads[usize::from(halves[1]) >> 4];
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
        for run in runs(which & picture) {
            for ([left, right], &[first, second]) in cells[run.clone()].iter_mut().zip(&bytes[run])
            {
                self.paint_byte(left, &halves[usize::from(first)]);
                self.paint_byte(right, &halves[usize::from(second)]);
            }
        }
        if which & !picture == 0 {
            return;
        }
        let ink = self.ink(BORDER.into());
        runs(which & border).for_each(|run| cells[run].fill([[[ink; 4]; 2]; 2]));
        runs(which & !(picture | border)).for_each(|run| cells[run].fill(Cell::default()));
    }
}

/// The runs of bits that are set, lowest first.
#[inline(always)]
fn runs(mut bits: u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then_some(bits.trailing_zeros())?;
        let carried = bits.wrapping_add(1 << start);
        bits &= carried;
        Some(start as usize..carried.trailing_zeros() as usize)
    })
}
