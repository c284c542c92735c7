//! The monitor's two oscillators, which sweep the beam whether or not any sync arrives.
//!
//! The horizontal one is pulled a little each line towards the middle of the sync pulse, so a moved
//! HSYNC bends the picture before it settles, and a shortened one shifts it by half a character.
//! The vertical one is cut short by a VSYNC late in its sweep; any other lets the picture roll.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::gate_array::MONITOR_HSYNC;
use super::scanlines::CELLS;

/// Pixels in a microsecond, which is one character.
pub(super) const PIXELS: i64 = 16;
/// The horizontal oscillator's own period, in pixels.
const LINE: i64 = 64 * PIXELS;
/// From the middle of the sync pulse to the left of the frame, in pixels.
const BACK_PORCH: i64 = 10 * PIXELS;
/// The most that one line can be stretched or shrunk, in pixels.
const MOST_PULL: i64 = 24;
const TOP: u16 = Frame::FIRST_LINE as u16;
/// A VSYNC sooner than this after the flyback is ignored. A 60 Hz frame has 262 lines.
const FEWEST_LINES: u16 = 256;
/// The vertical oscillator's own period.
const MOST_LINES: u16 = 352;

/// Where the beam is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    /// Lines since the flyback.
    pub line: u16,
    /// Pixels right of the frame's left edge; negative before it.
    pub x: i32,
    /// Lines below the frame's top edge; negative above it.
    pub y: i32,
}

impl Beam {
    /// The pixel of the [`Frame`] under the beam, unless it is outside.
    pub fn pixel(&self) -> Option<(usize, usize)> {
        let (x, y) = (usize::try_from(self.x).ok()?, usize::try_from(self.y).ok()?);
        (x < Frame::WIDTH && y < Frame::HEIGHT).then_some((x, y))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Deflection {
    /// When this line crosses the frame's left edge, in pixels since power-on.
    left_edge: i64,
    /// How late this line's best sync pulse was, in pixels.
    error: Option<i64>,
    line: u16,
}

impl Deflection {
    /// Already locked to a full-width HSYNC that started at `hsync_start`, in microseconds.
    pub fn locked(hsync_start: i64, line: u16) -> Self {
        let left_edge = pulse_middle(hsync_start, MONITOR_HSYNC.end) + BACK_PORCH;
        Self { left_edge, error: None, line }
    }

    pub fn is_valid(&self, now: u64) -> bool {
        let now_in_pixels = now as i64 * PIXELS;
        (now_in_pixels - LINE..now_in_pixels + LINE).contains(&self.left_edge)
            && self.line_end() as i64 > now as i64
            && self.error.is_none_or(|error| (-LINE..LINE).contains(&error))
    }

    /// The line of the frame that is being swept; out of range if none is.
    #[inline]
    pub fn y(&self) -> usize {
        self.line.wrapping_sub(TOP).into()
    }

    /// The microsecond whose character is the first to reach into the frame.
    #[inline]
    pub fn first_cell(&self) -> i64 {
        self.left_edge.div_euclid(PIXELS)
    }

    /// How many pixels of that character are left of the frame.
    #[inline]
    pub fn hidden_pixels(&self) -> u8 {
        self.left_edge.rem_euclid(PIXELS) as u8
    }

    /// When the line is over: late enough for any ink that could still colour its last cell.
    #[inline]
    pub fn line_end(&self) -> u64 {
        (self.first_cell() + CELLS as i64 + 1) as u64
    }

    /// The earliest that the beam can fly back without a VSYNC.
    pub fn free_flyback(&self) -> u64 {
        const SHORTEST_LINE: u64 = ((LINE - MOST_PULL) / PIXELS) as u64;
        self.line_end() + u64::from((MOST_LINES - 1).saturating_sub(self.line)) * SHORTEST_LINE
    }

    pub fn beam(&self, now: u64) -> Beam {
        let x = (now as i64 * PIXELS - self.left_edge) as i32;
        Beam { line: self.line, x, y: i32::from(self.line) - i32::from(TOP) }
    }

    #[inline]
    pub fn hsync_ended(&mut self, now: i64, width: u8) {
        if width > MONITOR_HSYNC.start {
            let middle = pulse_middle(now - i64::from(width), width);
            let late = middle + BACK_PORCH - self.left_edge;
            let error = (late + LINE / 2).rem_euclid(LINE) - LINE / 2;
            if self.error.is_none_or(|best| error.abs() < best.abs()) {
                self.error = Some(error);
            }
        }
    }

    /// Starts the next line, and returns whether the vertical sweep has run out.
    #[inline]
    pub fn next_line(&mut self) -> bool {
        let error = self.error.take().unwrap_or(0);
        // A quarter of the error, rounded away from zero so that the lock ends up exact.
        self.left_edge += LINE + ((error + 3 * error.signum()) / 4).clamp(-MOST_PULL, MOST_PULL);
        self.line = self.line.saturating_add(1);
        self.line >= MOST_LINES
    }

    /// How many lines can pass, all inside the frame or all outside it, with no flyback.
    #[inline]
    pub fn plain_lines(&self) -> u64 {
        let edges = [TOP, TOP + Frame::HEIGHT as u16, MOST_LINES - 1];
        edges.into_iter().find(|&edge| edge > self.line).map_or(0, |edge| (edge - self.line).into())
    }

    /// Passes one of the [`Deflection::plain_lines`], with the sync where it should be.
    #[inline]
    pub fn skip_line(&mut self) {
        self.left_edge += LINE;
        self.line += 1;
    }

    pub fn accepts_vsync(&self) -> bool {
        self.line >= FEWEST_LINES
    }

    /// Returns the lines of the sweep just ended.
    pub fn fly_back(&mut self) -> u16 {
        std::mem::take(&mut self.line)
    }
}

/// The middle of the pulse that the Gate Array makes from an HSYNC, in pixels.
#[inline]
fn pulse_middle(start: i64, width: u8) -> i64 {
    start * PIXELS + i64::from(MONITOR_HSYNC.start + width.min(MONITOR_HSYNC.end)) * PIXELS / 2
}
