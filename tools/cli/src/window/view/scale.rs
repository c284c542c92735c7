//! Fits a canvas to a window of any size, sharply and in proportion.
//!
//! Each window pixel takes the average of the area that it covers. So only a pixel that straddles
//! an edge is a blend, and every CPC pixel has the same weight at any scale. Lines that have not
//! changed are not scaled again.

use super::canvas::Canvas;

/// How much of a scan line's dark half is black, out of 256.
const GAP_DARKNESS: u32 = 96;

/// The source pixel that a window pixel starts in, and how much of it, out of 256, lies in the
/// next.
#[derive(Clone, Copy)]
struct Tap {
    first: usize,
    next: u32,
}

fn taps(source: usize, target: usize) -> Vec<Tap> {
    let tap = |pixel: usize| {
        let first = pixel * source / target;
        let beyond = ((pixel + 1) * source).saturating_sub((first + 1) * target);
        Tap { first, next: (beyond * 256 / source) as u32 }
    };
    (0..target).map(tap).collect()
}

/// `from` with `amount` 256ths of it replaced by `to`.
pub fn blend(from: u32, to: u32, amount: u32) -> u32 {
    let mix = |mask: u32| (((from & mask) * (256 - amount) + (to & mask) * amount) >> 8) & mask;
    mix(0xFF_00FF) | mix(0x00_FF00)
}

/// What a scaler is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Geometry {
    pub canvas: (usize, usize),
    pub window: (usize, usize),
    pub scan_lines: bool,
}

pub struct Scaler {
    pub geometry: Geometry,
    columns: Vec<Tap>,
    /// Taps into half-lines: a canvas line is twice as tall as a pixel is wide.
    rows: Vec<Tap>,
    /// The canvas as last scaled.
    shown: Vec<u32>,
    /// Its lines at the picture's width.
    wide: Vec<u32>,
    pixels: Vec<u32>,
}

impl Scaler {
    pub fn new(geometry: Geometry) -> Self {
        let Geometry { canvas: (width, lines), window, .. } = geometry;
        let across = window.0.min(window.1 * width / (2 * lines)).max(1);
        let down = window.1.min(window.0 * 2 * lines / width).max(1);
        Self {
            geometry,
            columns: taps(width, across),
            rows: taps(2 * lines, down),
            shown: vec![0; width * lines],
            wide: vec![0; across * lines],
            pixels: vec![0; window.0 * window.1],
        }
    }

    /// The whole window.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Brings the window's pixels up to date, and says whether any changed.
    pub fn draw(&mut self, canvas: &Canvas) -> bool {
        let changed = self.widen(canvas);
        let (across, (width, height)) = (self.columns.len(), self.geometry.window);
        let (left, top) = ((width - across) / 2, (height - self.rows.len()) / 2);
        let gap = if self.geometry.scan_lines { GAP_DARKNESS } else { 0 };
        for (tap, row) in self.rows.iter().zip(self.pixels.chunks_exact_mut(width).skip(top)) {
            let (upper, in_gap) = (tap.first / 2, tap.first % 2 == 1);
            let lower = upper + usize::from(in_gap && tap.next > 0);
            if !changed[upper] && !changed[lower] {
                continue;
            }
            let darkness = (gap * if in_gap { 256 - tap.next } else { tap.next }) >> 8;
            let line = |line: usize| &self.wide[line * across..][..across];
            let row = &mut row[left..][..across];
            if upper == lower && darkness == 0 {
                row.copy_from_slice(line(upper));
            } else {
                for ((pixel, &upper), &lower) in row.iter_mut().zip(line(upper)).zip(line(lower)) {
                    *pixel = blend(blend(upper, lower, tap.next), 0, darkness);
                }
            }
        }
        changed.contains(&true)
    }

    /// Scales across the lines that have changed, and says which those are.
    fn widen(&mut self, canvas: &Canvas) -> Vec<bool> {
        let shown = self.shown.chunks_exact_mut(self.geometry.canvas.0);
        let wide = self.wide.chunks_exact_mut(self.columns.len());
        let lines = canvas.lines().zip(shown).zip(wide).map(|((line, shown), wide)| {
            if line == shown {
                return false;
            }
            shown.copy_from_slice(line);
            if wide.len() == line.len() {
                wide.copy_from_slice(line);
                return true;
            }
            for (pixel, &Tap { first, next }) in wide.iter_mut().zip(&self.columns) {
                *pixel =
                    if next == 0 { line[first] } else { blend(line[first], line[first + 1], next) };
            }
            true
        });
        lines.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const W: u32 = 0xFF_FFFF;
    const R: u32 = 0xFF_0000;

    fn canvas(lines: &[[u32; 2]]) -> Canvas {
        let mut canvas = Canvas::default();
        canvas.fill(lines.iter().map(|line| &line[..]));
        canvas
    }

    fn scaled(lines: &[[u32; 2]], window: (usize, usize), scan_lines: bool) -> Vec<u32> {
        let mut scaler = Scaler::new(Geometry { canvas: (2, lines.len()), window, scan_lines });
        scaler.draw(&canvas(lines));
        scaler.pixels
    }

    #[test]
    fn a_whole_scale_blends_nothing_and_spare_room_is_black() {
        assert_eq!(scaled(&[[W, R]], (6, 4), false), [0, W, W, R, R, 0].repeat(4));
        assert_eq!(scaled(&[[W, R]], (2, 4), false), [0, 0, W, R, W, R, 0, 0]);
    }

    #[test]
    fn only_a_pixel_on_an_edge_is_a_blend() {
        assert_eq!(scaled(&[[W, R]], (5, 5), false), [W, W, 0xFF_7F7F, R, R].repeat(5));
    }

    #[test]
    fn scan_lines_dim_the_lower_half_of_each_line() {
        assert_eq!(scaled(&[[W, R]], (2, 2), true), [W, R, 0x9F_9F9F, 0x9F_0000]);
    }

    #[test]
    fn redrawing_changed_lines_equals_drawing_afresh_at_any_size() {
        let (before, after) = ([[W, R], [R, R], [0, W]], [[W, R], [W, 0], [0, W]]);
        for window in (1..12).flat_map(|width| (1..24).map(move |height| (width, height))) {
            let mut scaler = Scaler::new(Geometry { canvas: (2, 3), window, scan_lines: true });
            assert!(scaler.draw(&canvas(&before)) && scaler.draw(&canvas(&after)));
            assert!(!scaler.draw(&canvas(&after)));
            assert_eq!(scaler.pixels, scaled(&after, window, true), "{window:?}");
        }
    }
}
