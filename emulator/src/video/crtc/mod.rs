//! The 6845 CRTC, made of its counters.
//!
//! Counters are compared with their registers for equality, so a limit set below its counter is
//! missed and the counter runs on to its maximum. Split screens, overscan and scrolling all follow
//! from that; nothing here knows what a normal frame looks like.
//!
//! The differences between the types are those that Longshot measured for *The Amstrad CPC CRTC
//! Compendium*. Chapter numbers in these modules are those of its version 1.11.

mod forecast;
mod horizontal;
mod registers;
mod saving;
mod vertical;
mod vsync;

use cpc464_media::snapshot;
use cpc464_spec::Addr;
use cpc464_spec::crtc::{STANDARD, video_address};
use serde::{Deserialize, Serialize};

use self::CrtcKind::*;
pub(crate) use self::forecast::ScanWindow;

/// The registers' numbers, as indices.
macro_rules! indices {
    ($($name:ident)*) => { $(pub(crate) const $name: usize = cpc464_spec::crtc::$name as usize;)* };
}
indices! {
    HORIZONTAL_TOTAL HORIZONTAL_DISPLAYED HSYNC_POSITION SYNC_WIDTHS VERTICAL_TOTAL VERTICAL_ADJUST
    VERTICAL_DISPLAYED VSYNC_POSITION INTERLACE_AND_SKEW MAXIMUM_RASTER START_HIGH START_LOW
}

/// Which maker's CRTC is fitted, by the numbers that CPC programmers use. Type 3 is the Plus's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CrtcKind {
    /// Hitachi HD6845S or UMC UM6845.
    #[default]
    Type0,
    /// UMC UM6845R.
    Type1,
    /// Motorola MC6845.
    Type2,
    /// Amstrad 40226, the "pre-ASIC" of late machines, which is their Gate Array too.
    Type4,
}

impl CrtcKind {
    /// Every type, in order of number.
    pub const ALL: [Self; 4] = [Type0, Type1, Type2, Type4];

    /// The type with this number, if it is one that we have.
    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.number() == number)
    }

    /// The type's number.
    pub const fn number(self) -> u8 {
        match self {
            Type0 => 0,
            Type1 => 1,
            Type2 => 2,
            Type4 => 4,
        }
    }

    /// Whether R3 sets the length of VSYNC, and R8 can delay the picture.
    #[inline]
    const fn has_vsync_width_and_skew(self) -> bool {
        matches!(self, Type0 | Type4)
    }

    /// The microseconds by which HSYNC, and so the interrupt, follows HCC's reaching R2.
    #[inline]
    pub(crate) const fn hsync_delay(self) -> u8 {
        matches!(self, Type4) as u8
    }
}

/// What happened to the sync outputs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edges {
    /// HSYNC ended, after so many characters.
    pub hsync_ended: Option<u8>,
    pub vsync_started: bool,
}

/// The CRTC, which counts out the picture and makes its addresses and syncs.
#[doc(alias = "MC6845")]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crtc {
    kind: CrtcKind,
    selected: u8,
    registers: [u8; 18],
    #[serde(rename = "column")]
    hcc: u8,
    #[serde(rename = "raster")]
    vlc: u8,
    #[serde(rename = "row")]
    vcc: u8,
    /// VTAC, the scanlines of vertical adjust so far, while they are being counted.
    #[serde(rename = "adjust")]
    vtac: Option<u8>,
    /// Whether types 0 and 2 have decided that this scanline ends the rows.
    last_line: bool,
    /// Whether type 0 has decided that a vertical adjust follows the last line.
    adjust_due: bool,
    /// MA, the memory address counter.
    #[serde(rename = "address")]
    ma: u16,
    /// MA', the value that MA takes at the start of a scanline.
    #[serde(rename = "row_address")]
    ma_latch: u16,
    /// Characters of HSYNC so far, while it lasts.
    pub(super) hsync: Option<u8>,
    /// Scanlines of VSYNC so far, while they are being counted.
    vsync: Option<u8>,
    /// A ghost VSYNC: type 2 counts one that falls due during HSYNC, but does not output it.
    #[serde(rename = "vsync_lost")]
    vsync_is_ghost: bool,
    /// Whether VCC equals R7. Only its becoming so starts a VSYNC, except on type 4.
    at_vsync_row: bool,
    /// Whether the VSYNC of an interlaced even field is waiting for the middle of the scanline.
    #[serde(rename = "vsync_waits")]
    mid_vsync_due: bool,
    /// The parity of this frame.
    odd_field: bool,
    /// Horizontal display enable: HCC has not reached R1.
    #[serde(rename = "across")]
    h_display: bool,
    /// Vertical display enable: VCC has not reached R6.
    #[serde(rename = "down")]
    v_display: bool,
    /// Display enable for the last two characters, which a skew outputs instead.
    #[serde(rename = "delayed")]
    past_display: u8,
    #[serde(default)]
    interlace: Interlace,
    #[serde(default)]
    quirks: Quirks,
}

/// What interlace needs besides the frame's parity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Interlace {
    /// Whether this is the scanline that is added after an even field.
    extra_line: bool,
    /// Types 0 and 2: the next frame's parity, which is set when VCC reaches R6.
    odd_next: bool,
    /// Types 1 and 4: whether rows show their odd scanlines in video mode.
    odd_lines: bool,
    /// Type 0: whether video mode was on when this scanline began.
    doubles_vlc: bool,
    /// Types 0 and 4: whether VSYNC waits for the next scanline, to even out unequal rows.
    late_vsync_due: bool,
}

/// State that only one type has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Quirks {
    /// Type 0: whether VSYNC began within this scanline, which then does not count towards it.
    vsync_began_mid_line: bool,
    /// Type 1: whether scanlines start from R12 and R13, as in row 0, and not from MA'.
    reloads_ma: bool,
    /// Type 1: whether R5 left 0 in the last microsecond of one of this frame's scanlines (11.6).
    rupture_for_dummies: bool,
    /// Type 2: whether the counters were at their limits when the last HSYNC ended.
    was_last_line: bool,
    /// Type 2: whether a write to R4 or R9 is too early in a frame to make this the last line.
    last_line_locked: bool,
    /// Type 4: a count of frames, whose bit 4 shows in its status.
    frames: u8,
}

impl Crtc {
    /// A real CRTC powers up holding anything, which may as well be the standard screen.
    pub(crate) fn new(kind: CrtcKind) -> Self {
        Self::restored(kind, &snapshot::Crtc { registers: STANDARD, ..Default::default() })
    }

    /// The type.
    pub fn kind(&self) -> CrtcKind {
        self.kind
    }

    /// The selected register.
    pub fn selected(&self) -> u8 {
        self.selected
    }

    /// R0 to R17.
    pub fn registers(&self) -> [u8; 18] {
        self.registers
    }

    /// HCC, the horizontal character counter, also called C0.
    pub fn hcc(&self) -> u8 {
        self.hcc
    }

    /// VCC, the counter of character rows, also called C4.
    pub fn vcc(&self) -> u8 {
        self.vcc
    }

    /// VLC, the counter of scanlines in a row, also called C9.
    pub fn vlc(&self) -> u8 {
        self.vlc
    }

    /// MA, the 14-bit memory address counter.
    pub fn ma(&self) -> u16 {
        self.ma & 0x3FFF
    }

    /// Where in the base 64K the present character's two bytes are.
    pub fn address(&self) -> Addr {
        self.video_address(self.ma)
    }

    /// Where this scanline's first byte is. The rest follow it, wrapping inside its 2K block.
    pub fn line_address(&self) -> Addr {
        self.address_of(0)
    }

    /// Where the two bytes of one of this scanline's characters are.
    pub fn address_of(&self, column: u8) -> Addr {
        self.video_address(self.ma.wrapping_sub(self.hcc.into()).wrapping_add(column.into()))
    }

    fn video_address(&self, ma: u16) -> Addr {
        video_address(ma, self.ra())
    }

    /// Whether HSYNC is active.
    pub fn in_hsync(&self) -> bool {
        self.hsync.is_some()
    }

    /// Whether VSYNC is active.
    pub fn in_vsync(&self) -> bool {
        self.vsync.is_some() && !self.vsync_is_ghost
    }

    /// Whether this scanline is among the displayed rows.
    pub fn displays_line(&self) -> bool {
        self.v_display && !(self.kind == Type1 && self.registers[VERTICAL_DISPLAYED] == 0)
    }

    /// Whether the present character is picture, not border.
    #[inline]
    pub fn displaying(&self) -> bool {
        match self.skew() {
            0 => self.h_display && self.displays_line(),
            skew => self.past_display >> (skew - 1) & 1 != 0,
        }
    }
}
