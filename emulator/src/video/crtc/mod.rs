//! The 6845 CRTC, made of its counters.
//!
//! Every counter is compared with its register for equality, so a limit set below its counter is
//! missed and the counter runs on to its maximum. Split screens, overscan and scrolling all follow
//! from that; nothing here knows what a normal frame looks like.

mod counting;
mod forecast;
mod saving;

use cpc464_media::snapshot;
use cpc464_spec::Addr;
use cpc464_spec::crtc::{MASKS, STANDARD, video_address};
use serde::{Deserialize, Serialize};

pub(crate) use self::forecast::ScanWindow;

/// The registers' numbers, as indices.
macro_rules! indices {
    ($($name:ident)*) => { $(pub(crate) const $name: usize = cpc464_spec::crtc::$name as usize;)* };
}
indices! {
    HORIZONTAL_TOTAL HORIZONTAL_DISPLAYED HSYNC_POSITION SYNC_WIDTHS VERTICAL_TOTAL VERTICAL_ADJUST
    VERTICAL_DISPLAYED VSYNC_POSITION INTERLACE_AND_SKEW MAXIMUM_RASTER START_HIGH START_LOW
}

/// Which maker's CRTC is fitted, by the numbers that CPC programmers use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CrtcKind {
    /// Hitachi HD6845S or UMC UM6845.
    #[default]
    Type0,
    /// UMC UM6845R.
    Type1,
    /// Motorola MC6845.
    Type2,
}

impl CrtcKind {
    /// Every type, by number.
    pub const ALL: [Self; 3] = [Self::Type0, Self::Type1, Self::Type2];

    /// The type with this number, if it is one that we have.
    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number)).copied()
    }

    /// The type's number.
    pub const fn number(self) -> u8 {
        self as u8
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crtc {
    kind: CrtcKind,
    selected: u8,
    registers: [u8; 18],
    column: u8,
    raster: u8,
    row: u8,
    /// Lines of vertical adjust so far, while they are being counted.
    adjust: Option<u8>,
    /// Whether types 0 and 2 have decided that this line ends the rows.
    last_line: bool,
    /// Whether type 0 has decided that an adjust follows the last line.
    adjust_due: bool,
    /// MA, the address counter.
    address: u16,
    /// The value that MA takes at the start of a line.
    row_address: u16,
    /// Characters of HSYNC so far, while it lasts.
    pub(super) hsync: Option<u8>,
    /// Lines of VSYNC so far, while they are being counted.
    vsync: Option<u8>,
    /// Type 2 counts a VSYNC that falls due during HSYNC, but does not output it.
    vsync_lost: bool,
    /// Whether the row counter equals R7. Only its becoming so starts a VSYNC.
    at_vsync_row: bool,
    /// Whether the VSYNC of an interlaced even field is waiting for the middle of the line.
    vsync_waits: bool,
    odd_field: bool,
    /// Display enable's two halves: before R1 in the line, and before R6 in the frame.
    across: bool,
    down: bool,
    /// Display enable for the last two characters, which type 0 can output instead.
    delayed: u8,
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
        self.column
    }

    /// VCC, the counter of character rows, also called C4.
    pub fn vcc(&self) -> u8 {
        self.row
    }

    /// VLC, the counter of scanlines in a row, also called C9.
    pub fn vlc(&self) -> u8 {
        self.raster
    }

    /// MA, the 14-bit address counter.
    pub fn ma(&self) -> u16 {
        self.address & 0x3FFF
    }

    /// Where in the base 64K the present character's two bytes are.
    pub fn address(&self) -> Addr {
        self.wire(self.address)
    }

    /// Where this line's first byte is. The rest follow it, wrapping inside its 2K block.
    pub fn line_address(&self) -> Addr {
        self.address_of(0)
    }

    /// Where the two bytes of one of this line's characters are.
    pub fn address_of(&self, column: u8) -> Addr {
        self.wire(self.address.wrapping_sub(self.column.into()).wrapping_add(column.into()))
    }

    fn wire(&self, ma: u16) -> Addr {
        video_address(ma, self.raster_address())
    }

    /// Whether HSYNC is active.
    pub fn in_hsync(&self) -> bool {
        self.hsync.is_some()
    }

    /// Whether VSYNC is active.
    pub fn in_vsync(&self) -> bool {
        self.vsync.is_some() && !self.vsync_lost
    }

    /// Whether this line is among the displayed rows.
    pub fn displays_line(&self) -> bool {
        self.down && !(self.kind == CrtcKind::Type1 && self.registers[VERTICAL_DISPLAYED] == 0)
    }

    /// Whether the present character is picture, not border.
    #[inline]
    pub fn displaying(&self) -> bool {
        match self.skew() {
            0 => self.across && self.displays_line(),
            skew => self.delayed >> (skew - 1) & 1 != 0,
        }
    }

    /// By how many characters display enable is delayed; 3 turns it off.
    #[inline]
    fn skew(&self) -> u8 {
        self.registers[INTERLACE_AND_SKEW] >> 4 & 3
    }

    /// Whether the row and raster counters are both at their limits.
    pub(crate) fn at_last_line(&self) -> bool {
        self.row == self.registers[VERTICAL_TOTAL] && self.row_ends_with_line()
    }

    /// Whether fields alternate, each half a line longer than the registers say.
    #[inline]
    fn interlaced(&self) -> bool {
        self.registers[INTERLACE_AND_SKEW] & 1 != 0
    }

    /// Whether each field also shows only every other line of a row.
    #[inline]
    fn skips_lines(&self) -> bool {
        self.registers[INTERLACE_AND_SKEW] & 3 == 3
    }

    /// RA. To skip lines, type 2 keeps counting in ones and shows two rows in each.
    #[inline]
    pub(super) fn raster_address(&self) -> u8 {
        if self.kind == CrtcKind::Type2 && self.skips_lines() {
            (self.raster % self.half_row()) << 1 | u8::from(self.odd_field)
        } else {
            self.raster
        }
    }

    fn half_row(&self) -> u8 {
        self.registers[MAXIMUM_RASTER] / 2 + 1
    }

    fn start_address(&self) -> u16 {
        u16::from_be_bytes([self.registers[START_HIGH], self.registers[START_LOW]])
    }

    /// Characters of HSYNC, which may be none.
    #[inline]
    fn hsync_width(&self) -> u8 {
        match self.registers[SYNC_WIDTHS] & 15 {
            0 if self.kind == CrtcKind::Type2 => 16,
            width => width,
        }
    }

    /// Lines of VSYNC, with 0 for 16.
    fn vsync_width(&self) -> u8 {
        if self.kind == CrtcKind::Type0 { self.registers[SYNC_WIDTHS] >> 4 } else { 0 }
    }

    pub(crate) fn select(&mut self, number: u8) {
        self.selected = number & 31;
    }

    /// The selected register, as far as this type lets it be read.
    pub(crate) fn read(&self) -> u8 {
        match (self.kind, usize::from(self.selected)) {
            (CrtcKind::Type0, register @ (START_HIGH | START_LOW)) | (_, register @ 14..=17) => {
                self.registers[register]
            }
            (CrtcKind::Type1, 31) => 0xFF,
            _ => 0,
        }
    }

    /// The status register, which only type 1 has.
    pub(crate) fn status(&self) -> Option<u8> {
        (self.kind == CrtcKind::Type1).then_some(if self.down { 0 } else { 0x20 })
    }

    /// What the selected register would keep of `value`, if it can be written.
    pub(crate) fn kept(&self, value: u8) -> Option<u8> {
        self.kept_by(self.selected.into(), value)
    }

    /// Whether writing `value` would change the selected register. If not, it does nothing.
    pub(crate) fn is_changed_by(&self, value: u8) -> bool {
        self.kept(value).is_some_and(|kept| kept != self.registers[usize::from(self.selected)])
    }

    /// Whether the selected register has a say in when HSYNC and VSYNC come.
    pub(crate) fn selection_times_syncs(&self) -> bool {
        let register = usize::from(self.selected);
        register <= MAXIMUM_RASTER && !matches!(register, HORIZONTAL_DISPLAYED | VERTICAL_DISPLAYED)
    }

    fn kept_by(&self, register: usize, value: u8) -> Option<u8> {
        let no_skew = register == INTERLACE_AND_SKEW && self.kind != CrtcKind::Type0;
        Some(value & if no_skew { 3 } else { *MASKS.get(register)? })
    }

    /// Writes the selected register, which is compared with its counter at once.
    pub(crate) fn write(&mut self, value: u8) -> Edges {
        let mut edges = Edges::default();
        let Some(value) = self.kept(value) else { return edges };
        let register = usize::from(self.selected);
        self.registers[register] = value;
        match (register, self.kind) {
            (HORIZONTAL_DISPLAYED, _) => self.compare_displayed_columns(),
            (HSYNC_POSITION, _) if !self.in_hsync() => self.compare_hsync_position(),
            (VERTICAL_TOTAL | MAXIMUM_RASTER, CrtcKind::Type0) if self.column < 2 => {
                self.last_line = self.at_last_line();
            }
            (VERTICAL_TOTAL | MAXIMUM_RASTER, CrtcKind::Type2) => {
                self.last_line |= self.at_last_line();
            }
            (VERTICAL_ADJUST, _) if self.column < 3 => self.adjust_due = value != 0,
            (VERTICAL_DISPLAYED, CrtcKind::Type1) if value == 0 && self.row != 0 => {}
            (VERTICAL_DISPLAYED, _) => self.down &= self.row != value,
            (VSYNC_POSITION, _) => edges.vsync_started = self.compare_vsync_row(self.in_hsync()),
            _ => {}
        }
        edges
    }
}
