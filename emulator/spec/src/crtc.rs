//! The registers of the 6845 CRTC, and how its outputs address RAM.

use crate::Addr;

/// R0: the characters in a scanline, less one.
pub const HORIZONTAL_TOTAL: u8 = 0;
/// R1: the characters of picture in a scanline.
pub const HORIZONTAL_DISPLAYED: u8 = 1;
/// R2: the character at which HSYNC starts.
pub const HSYNC_POSITION: u8 = 2;
/// R3: the characters of HSYNC in the low half; on some types, the lines of VSYNC in the high.
pub const SYNC_WIDTHS: u8 = 3;
/// R4: the rows in a frame, less one.
pub const VERTICAL_TOTAL: u8 = 4;
/// R5: the scanlines that follow the last row.
pub const VERTICAL_ADJUST: u8 = 5;
/// R6: the rows of picture.
pub const VERTICAL_DISPLAYED: u8 = 6;
/// R7: the row at which VSYNC starts.
pub const VSYNC_POSITION: u8 = 7;
/// R8: interlace in bits 1-0; on some types, the delay of the picture in bits 5-4.
pub const INTERLACE_AND_SKEW: u8 = 8;
/// R9: the scanlines in a row, less one.
pub const MAXIMUM_RASTER: u8 = 9;
/// R12: the high byte of the address at which a frame starts.
pub const START_HIGH: u8 = 12;
/// R13: its low byte.
pub const START_LOW: u8 = 13;

/// R0 to R17 for the firmware's 50 Hz screen at &C000.
pub const STANDARD: [u8; 18] = [63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7, 0, 0, 0x30, 0, 0, 0, 0, 0];

/// The bits that each register has, of those that can be written.
pub const MASKS: [u8; 16] = [
    0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 0x1F, 0x7F, 0x7F, 0xFF, 0x1F, 0x7F, 0x1F, 0x3F, 0xFF, 0x3F, 0xFF,
];

/// The first of the two bytes that are shown for the CRTC's memory address and raster address.
///
/// MA13-12 choose the 16K page, RA2-0 the 2K block in it and MA9-0 the pair of bytes in that.
#[inline]
pub const fn video_address(ma: u16, ra: u8) -> Addr {
    Addr((ma & 0x3000) << 2 | (ra as u16 & 7) << 11 | (ma & 0x3FF) << 1)
}
