//! The CRTC's register numbers, for [`set_crtc`](super::video::set_crtc).
//!
//! A character is two bytes of the screen, and lasts a microsecond.

/// The characters in a line, less one.
pub const HORIZONTAL_TOTAL: u8 = 0;
/// The characters of a line that are shown.
pub const HORIZONTAL_DISPLAYED: u8 = 1;
/// The character at which HSYNC starts.
pub const HSYNC_POSITION: u8 = 2;
/// The characters of HSYNC in the low half, and on type 0 the lines of VSYNC in the high half.
pub const SYNC_WIDTHS: u8 = 3;
/// The character rows in a frame, less one.
pub const VERTICAL_TOTAL: u8 = 4;
/// The lines that follow the last row.
pub const VERTICAL_ADJUST: u8 = 5;
/// The character rows that are shown.
pub const VERTICAL_DISPLAYED: u8 = 6;
/// The row at which VSYNC starts.
pub const VSYNC_POSITION: u8 = 7;
/// Interlace, and on type 0 the border's skew.
pub const INTERLACE: u8 = 8;
/// The lines in a character row, less one.
pub const LAST_LINE: u8 = 9;
/// The high byte of the screen's start.
pub const START_HIGH: u8 = 12;
/// The low byte of the screen's start.
pub const START_LOW: u8 = 13;
