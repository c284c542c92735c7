//! The 6845 CRTC, made of its counters.
//!
//! Every counter is compared with its register for equality, so a limit set below its counter is
//! missed and the counter runs on to its maximum. Split screens, overscan and scrolling all follow
//! from that; nothing here knows what a normal frame looks like.

use cpc464_media::snapshot::{self, CrtcCounters};
use cpc464_spec::Addr;
use serde::{Deserialize, Serialize};

pub(crate) const HORIZONTAL_TOTAL: usize = 0;
pub(crate) const HORIZONTAL_DISPLAYED: usize = 1;
pub(crate) const HSYNC_POSITION: usize = 2;
pub(crate) const SYNC_WIDTHS: usize = 3;
pub(crate) const VERTICAL_TOTAL: usize = 4;
pub(crate) const VERTICAL_ADJUST: usize = 5;
pub(crate) const VERTICAL_DISPLAYED: usize = 6;
pub(crate) const VSYNC_POSITION: usize = 7;
pub(crate) const INTERLACE_AND_SKEW: usize = 8;
pub(crate) const MAXIMUM_RASTER: usize = 9;
pub(crate) const START_HIGH: usize = 12;
pub(crate) const START_LOW: usize = 13;

/// The bits that each writable register keeps.
const WIDTHS: [u8; 16] = [8, 8, 8, 8, 7, 5, 7, 7, 8, 5, 7, 5, 6, 8, 6, 8];
/// The firmware's 50 Hz screen. A real CRTC powers up with anything, which may as well be this.
const STANDARD: [u8; 18] = [63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7, 0, 0, 0x30, 0, 0, 0, 0, 0];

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
    pub(super) kind: CrtcKind,
    selected: u8,
    pub(super) registers: [u8; 18],
    pub(super) column: u8,
    pub(super) raster: u8,
    pub(super) row: u8,
    /// Lines of vertical adjust so far, while they are being counted.
    pub(super) adjust: Option<u8>,
    /// Whether types 0 and 2 have decided that this line ends the rows.
    pub(super) last_line: bool,
    /// Whether type 0 has decided that an adjust follows the last line.
    adjust_due: bool,
    /// MA, the address counter.
    pub(super) address: u16,
    /// The value that MA takes at the start of a line.
    pub(super) row_address: u16,
    /// Characters of HSYNC so far, while it lasts.
    pub(super) hsync: Option<u8>,
    /// Lines of VSYNC so far, while they are being counted.
    pub(super) vsync: Option<u8>,
    /// Type 2 counts a VSYNC that falls due during HSYNC, but does not output it.
    vsync_lost: bool,
    /// Whether the row counter equals R7. Only its becoming so starts a VSYNC.
    at_vsync_row: bool,
    pub(super) across: bool,
    down: bool,
    /// Display enable for the last two characters, which type 0 can output instead.
    delayed: u8,
}

impl Crtc {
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

    /// The character in the line.
    pub fn column(&self) -> u8 {
        self.column
    }

    /// The character row.
    pub fn row(&self) -> u8 {
        self.row
    }

    /// The line in the row.
    pub fn raster(&self) -> u8 {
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

    /// How MA and the raster counter are wired to RAM.
    #[inline]
    pub(super) fn wire(&self, ma: u16) -> Addr {
        Addr((ma & 0x3000) << 2 | u16::from(self.raster & 7) << 11 | (ma & 0x3FF) << 1)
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
        self.row == self.registers[VERTICAL_TOTAL] && self.raster == self.registers[MAXIMUM_RASTER]
    }

    fn start_address(&self) -> u16 {
        u16::from_be_bytes([self.registers[START_HIGH], self.registers[START_LOW]])
    }

    /// Characters of HSYNC, which may be none.
    #[inline]
    pub(super) fn hsync_width(&self) -> u8 {
        match self.registers[SYNC_WIDTHS] & 15 {
            0 if self.kind == CrtcKind::Type2 => 16,
            width => width,
        }
    }

    /// Lines of VSYNC, with 0 for 16.
    pub(super) fn vsync_width(&self) -> u8 {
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

    fn kept_by(&self, register: usize, value: u8) -> Option<u8> {
        let no_skew = register == INTERLACE_AND_SKEW && self.kind != CrtcKind::Type0;
        let width = if no_skew { 2 } else { *WIDTHS.get(register)? };
        Some(value & 0xFF >> (8 - width))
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

    /// For how many characters the outputs, other than MA, stay as they are. At least one.
    #[inline]
    pub(crate) fn steady_for(&self) -> u64 {
        let before = |register: usize| self.registers[register].wrapping_sub(self.column);
        let mut further = before(HORIZONTAL_TOTAL)
            .min(before(HORIZONTAL_DISPLAYED).wrapping_sub(1))
            .min(before(HSYNC_POSITION).wrapping_sub(1));
        if let Some(so_far) = self.hsync {
            further = further.min(self.hsync_left(so_far) - 1);
        }
        if self.skew() != 0 && self.delayed != self.settled_delay() {
            further = 0;
        }
        u64::from(further) + 1
    }

    /// HSYNC's counter has four bits, and wraps if R3 is lowered beneath it.
    #[inline]
    pub(super) fn hsync_left(&self, so_far: u8) -> u8 {
        (self.registers[SYNC_WIDTHS].wrapping_sub(so_far).wrapping_sub(1) & 15) + 1
    }

    #[inline]
    fn settled_delay(&self) -> u8 {
        if self.across && self.down { 0b11 } else { 0 }
    }

    /// Outputs `count` characters, which must be no more than [`Crtc::steady_for`].
    #[inline]
    pub(crate) fn advance(&mut self, count: u64) -> Edges {
        let mut edges = Edges::default();
        let settled = self.settled_delay();
        self.delayed = if count > 1 { settled } else { self.delayed << 1 & 2 | settled & 1 };
        self.address = self.address.wrapping_add(count as u16);
        let during_hsync = self.in_hsync();
        if let Some(so_far) = self.hsync {
            let width = so_far.saturating_add(count as u8);
            if count as u8 == self.hsync_left(so_far) {
                (self.hsync, edges.hsync_ended) = (None, Some(width));
            } else {
                // Sixteen more make no difference to the counter, or to the Gate Array.
                self.hsync = Some(if width >= 32 { width - 16 } else { width });
            }
        }
        self.column = self.column.wrapping_add(count as u8);
        if self.column == self.registers[HORIZONTAL_TOTAL].wrapping_add(1) {
            edges.vsync_started = self.next_line(during_hsync);
        }
        self.compare_displayed_columns();
        if !during_hsync {
            self.compare_hsync_position();
        }
        edges
    }

    #[inline]
    fn compare_displayed_columns(&mut self) {
        if self.column == self.registers[HORIZONTAL_DISPLAYED] {
            self.across = false;
            if self.kind == CrtcKind::Type2 && self.frame_ends_with_line() {
                self.row_address = self.start_address();
            } else if self.raster == self.registers[MAXIMUM_RASTER] {
                self.row_address = self.address;
            }
        }
    }

    #[inline]
    fn compare_hsync_position(&mut self) {
        if self.column == self.registers[HSYNC_POSITION] && self.hsync_width() > 0 {
            self.hsync = Some(0);
        }
    }

    /// Returns whether the VSYNC output rose.
    #[inline]
    fn compare_vsync_row(&mut self, during_hsync: bool) -> bool {
        let equal = self.row == self.registers[VSYNC_POSITION];
        let starts = equal && !self.at_vsync_row && self.vsync.is_none();
        self.at_vsync_row = equal;
        if starts {
            self.vsync = Some(0);
            self.vsync_lost = during_hsync && self.kind == CrtcKind::Type2;
        }
        starts && !self.vsync_lost
    }

    #[inline]
    fn rows_end_with_line(&self) -> bool {
        if self.kind == CrtcKind::Type1 { self.at_last_line() } else { self.last_line }
    }

    #[inline]
    fn frame_ends_with_line(&self) -> bool {
        let lines = self.registers[VERTICAL_ADJUST];
        match self.adjust {
            Some(so_far) => so_far.wrapping_add(1) & 31 == lines,
            None if self.kind == CrtcKind::Type0 => self.last_line && !self.adjust_due,
            None => self.rows_end_with_line() && lines == 0,
        }
    }

    /// Returns whether the VSYNC output rose.
    #[inline]
    fn next_line(&mut self, during_hsync: bool) -> bool {
        self.column = 0;
        self.across |= !(during_hsync && self.kind == CrtcKind::Type2);
        // Type 0 does its vertical counting in columns 1 and 2, which a one-character line lacks.
        if self.kind == CrtcKind::Type0 && self.registers[HORIZONTAL_TOTAL] == 0 {
            self.address = self.row_address;
            return false;
        }
        let width = self.vsync_width();
        self.vsync = self.vsync.map(|lines| lines.wrapping_add(1) & 15).filter(|&n| n != width);
        self.count_line();
        let reloads = self.kind == CrtcKind::Type1 && self.row == 0;
        self.address = if reloads { self.start_address() } else { self.row_address };
        self.last_line = self.at_last_line();
        self.adjust_due = self.registers[VERTICAL_ADJUST] != 0;
        self.down &= self.row != self.registers[VERTICAL_DISPLAYED];
        self.compare_vsync_row(during_hsync)
    }

    #[inline]
    fn count_line(&mut self) {
        if self.frame_ends_with_line() {
            (self.row, self.raster, self.adjust, self.down) = (0, 0, None, true);
            if self.kind == CrtcKind::Type0 {
                self.row_address = self.start_address();
            }
            return;
        }
        self.adjust = match self.adjust {
            Some(so_far) => Some(so_far.wrapping_add(1) & 31),
            None => self.rows_end_with_line().then_some(0),
        };
        let row_ends = match self.adjust {
            // Type 0 counts its adjust in the raster counter, as one row of any height.
            Some(so_far) if self.kind == CrtcKind::Type0 => so_far == 0,
            _ => self.raster == self.registers[MAXIMUM_RASTER],
        };
        if row_ends {
            (self.row, self.raster) = (self.row.wrapping_add(1) & 127, 0);
        } else {
            self.raster = self.raster.wrapping_add(1) & 31;
        }
    }

    /// The CRTC that a snapshot describes. What a snapshot omits is as in a frame left to itself.
    pub(crate) fn restored(kind: CrtcKind, saved: &snapshot::Crtc) -> Self {
        let (registers, at) = (saved.registers, saved.counters.unwrap_or_default());
        let (row, raster) = (at.row & 127, at.raster & 31);
        let mut crtc = Self {
            kind,
            selected: saved.selected & 31,
            registers,
            column: at.column,
            raster,
            row,
            adjust: at.in_adjust.then_some(at.adjust & 31),
            last_line: false,
            adjust_due: registers[VERTICAL_ADJUST] & 31 != 0,
            address: 0,
            row_address: 0,
            hsync: at.in_hsync.then_some(at.hsync_width & 15),
            vsync: at.in_vsync.then_some(at.vsync_width & 15),
            vsync_lost: false,
            at_vsync_row: row == registers[VSYNC_POSITION] & 127,
            across: at.column < registers[HORIZONTAL_DISPLAYED],
            down: row < registers[VERTICAL_DISPLAYED] & 127,
            delayed: 0,
        };
        for (register, value) in registers.into_iter().enumerate() {
            crtc.registers[register] = crtc.kept_by(register, value).unwrap_or(value);
        }
        let width = u16::from(registers[HORIZONTAL_DISPLAYED]);
        let line = crtc.start_address() + u16::from(row) * width;
        let latched = raster == crtc.registers[MAXIMUM_RASTER] && !crtc.across;
        crtc.address = line + u16::from(at.column);
        crtc.row_address = if latched { line + width } else { line };
        crtc.last_line = crtc.at_last_line();
        crtc
    }

    pub(crate) fn saved(&self) -> snapshot::Crtc {
        let counters = CrtcCounters {
            column: self.column,
            row: self.row,
            raster: self.raster,
            adjust: self.adjust.unwrap_or(0),
            hsync_width: self.hsync.unwrap_or(0) & 15,
            vsync_width: self.vsync.unwrap_or(0),
            in_vsync: self.in_vsync(),
            in_hsync: self.in_hsync(),
            in_adjust: self.adjust.is_some(),
        };
        snapshot::Crtc {
            selected: self.selected,
            registers: self.registers,
            kind: Some(self.kind.number()),
            counters: Some(counters),
        }
    }
}
