//! The CRTC's register numbers, for [`set_crtc`](super::video::set_crtc).
//!
//! A character is two bytes of the screen, and lasts a microsecond.

pub use cpc464_spec::crtc::{
    HORIZONTAL_DISPLAYED, HORIZONTAL_TOTAL, HSYNC_POSITION, INTERLACE_AND_SKEW as INTERLACE,
    MAXIMUM_RASTER as LAST_LINE, START_HIGH, START_LOW, SYNC_WIDTHS, VERTICAL_ADJUST,
    VERTICAL_DISPLAYED, VERTICAL_TOTAL, VSYNC_POSITION,
};
