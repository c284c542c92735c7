//! The registers: what they mean, and what the CPU's reads and writes do.

use cpc464_spec::crtc::MASKS;

use super::*;

/// The bits of R8 that every type has.
const INTERLACE_MODE: u8 = 0x03;
/// In type 1's status: VCC has reached R6.
const VERTICAL_BORDER: u8 = 0x20;

impl Crtc {
    /// By how many characters display enable is delayed; 3 turns it off.
    #[inline]
    pub(super) fn skew(&self) -> u8 {
        self.registers[INTERLACE_AND_SKEW] >> 4 & 3
    }

    /// Whether fields alternate, each half a scanline longer than the registers say.
    #[inline]
    pub(super) fn interlaced(&self) -> bool {
        self.registers[INTERLACE_AND_SKEW] & 1 != 0
    }

    /// Whether interlace is in video mode, in which a field shows every other scanline of a row.
    #[inline]
    pub(super) fn video_mode(&self) -> bool {
        self.registers[INTERLACE_AND_SKEW] & INTERLACE_MODE == INTERLACE_MODE
    }

    pub(super) fn start_address(&self) -> u16 {
        u16::from_be_bytes([self.registers[START_HIGH], self.registers[START_LOW]])
    }

    /// Characters of HSYNC, which may be none.
    #[inline]
    pub(super) fn hsync_width(&self) -> u8 {
        match self.registers[SYNC_WIDTHS] & 15 {
            0 if matches!(self.kind, Type2 | Type4) => 16,
            width => width,
        }
    }

    /// Scanlines of VSYNC, with 0 for 16.
    #[inline]
    pub(super) fn vsync_width(&self) -> u8 {
        if self.kind.has_vsync_width_and_skew() { self.registers[SYNC_WIDTHS] >> 4 } else { 0 }
    }

    pub(crate) fn select(&mut self, number: u8) {
        self.selected = number & 31;
    }

    /// The selected register, as far as this type lets it be read (21.2).
    pub(crate) fn read(&self) -> u8 {
        match (self.kind, usize::from(self.selected)) {
            (Type4, number) => match number & 7 {
                light_pen @ (0 | 1) => self.registers[16 + light_pen],
                2 => self.horizontal_status(),
                3 => self.vertical_status(),
                low_bits => self.registers[8 + low_bits],
            },
            (Type0, number @ (START_HIGH | START_LOW)) | (_, number @ 14..=17) => {
                self.registers[number]
            }
            (Type1, 31) => 0xFF,
            _ => 0,
        }
    }

    /// What the status port gives, unless this type leaves it floating.
    pub(crate) fn status(&self) -> Option<u8> {
        match self.kind {
            Type0 | Type2 => None,
            Type1 => Some(if self.v_display { 0 } else { VERTICAL_BORDER }),
            Type4 => Some(self.read()),
        }
    }

    /// Type 4's R10 (21.3.4.1).
    fn horizontal_status(&self) -> u8 {
        let register = |number| self.registers[number];
        let (hcc, total, shown) =
            (self.hcc, register(HORIZONTAL_TOTAL), register(HORIZONTAL_DISPLAYED));
        let hsync_end = register(HSYNC_POSITION).wrapping_add(register(SYNC_WIDTHS) & 15);
        let vsync_line = self.vsync.map_or(0, |so_far| (so_far + 1) & 15);
        let next_ma = if hcc == total { self.ma_latch } else { self.ma.wrapping_add(1) };
        bits([
            hcc == total,
            hcc != total / 2,
            !(hcc == shown.wrapping_sub(1) && shown <= total),
            hcc != register(HSYNC_POSITION),
            hcc != hsync_end,
            vsync_line != self.vsync_width(),
            true,
            next_ma & 0xFF != 0,
        ])
    }

    /// Type 4's R11 (21.3.4.2). The Compendium has bit 4 always set, which holds while R5 is 0;
    /// otherwise SHAKER expects it only at the end of the vertical adjust.
    fn vertical_status(&self) -> u8 {
        let line_ends = self.hcc == self.registers[HORIZONTAL_TOTAL];
        let on_last_line = self.vlc == self.registers[MAXIMUM_RASTER];
        let row_ends = line_ends && on_last_line && self.vtac.is_none();
        let ends_row = |row: u8| row_ends && self.vcc == row & 127;
        let adjust = self.registers[VERTICAL_ADJUST];
        bits([
            !ends_row(self.registers[VERTICAL_TOTAL]),
            !ends_row(self.registers[VERTICAL_DISPLAYED].wrapping_sub(1)),
            !ends_row(self.registers[VSYNC_POSITION].wrapping_sub(1)),
            self.quirks.frames & 16 != 0,
            adjust == 0 || line_ends && self.vtac == Some(adjust - 1),
            !on_last_line,
            false,
            if line_ends { on_last_line } else { self.vlc == 0 },
        ])
    }

    /// What the selected register would keep of `value`, if it can be written.
    #[inline]
    pub(crate) fn kept(&self, value: u8) -> Option<u8> {
        self.kept_by(self.selected.into(), value)
    }

    #[inline]
    pub(super) fn kept_by(&self, register: usize, value: u8) -> Option<u8> {
        let no_skew = register == INTERLACE_AND_SKEW && !self.kind.has_vsync_width_and_skew();
        Some(value & if no_skew { INTERLACE_MODE } else { *MASKS.get(register)? })
    }

    /// Whether writing `value` would change the selected register. If not, it does nothing.
    #[inline]
    pub(crate) fn is_changed_by(&self, value: u8) -> bool {
        self.kept(value).is_some_and(|kept| kept != self.registers[usize::from(self.selected)])
    }

    /// Whether the selected register has a say in when HSYNC and VSYNC come.
    pub(crate) fn selection_times_syncs(&self) -> bool {
        match usize::from(self.selected) {
            HORIZONTAL_DISPLAYED => false,
            VERTICAL_DISPLAYED => self.interlaced(),
            register => register <= MAXIMUM_RASTER,
        }
    }

    /// Writes the selected register, which is compared with its counter at once.
    pub(crate) fn write(&mut self, value: u8) -> Edges {
        let mut edges = Edges::default();
        let Some(value) = self.kept(value) else { return edges };
        let (register, was_video_mode) = (usize::from(self.selected), self.video_mode());
        let old = std::mem::replace(&mut self.registers[register], value);
        match register {
            HORIZONTAL_DISPLAYED => self.compare_displayed_columns(),
            HSYNC_POSITION if !self.in_hsync() => self.compare_hsync_position(),
            VERTICAL_TOTAL | MAXIMUM_RASTER => self.limit_written(register),
            VERTICAL_ADJUST => self.adjust_written(old),
            // Type 1 shows border for as long as R6 is 0, and forgets it afterwards.
            VERTICAL_DISPLAYED if self.kind == Type1 && value == 0 && self.vcc != 0 => {}
            // Type 4 compares only as a row begins.
            VERTICAL_DISPLAYED if self.kind != Type4 => self.compare_displayed_rows(),
            VSYNC_POSITION => edges.vsync_started = self.vsync_position_written(),
            INTERLACE_AND_SKEW => self.interlace_written(was_video_mode),
            _ => {}
        }
        edges
    }
}

/// A byte from its bits, the lowest first.
fn bits(bits: [bool; 8]) -> u8 {
    bits.into_iter().rev().fold(0, |byte, bit| byte << 1 | u8::from(bit))
}
