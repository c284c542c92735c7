//! How the counters move from one character to the next.

use super::*;

impl Crtc {
    /// For how many characters the outputs, other than MA, stay as they are. At least one.
    #[inline(always)]
    pub(crate) fn steady_for(&self) -> u64 {
        let before = |register: usize| self.registers[register].wrapping_sub(self.column);
        let mut further = before(HORIZONTAL_TOTAL)
            .min(before(HORIZONTAL_DISPLAYED).wrapping_sub(1))
            .min(before(HSYNC_POSITION).wrapping_sub(1));
        if let Some(so_far) = self.hsync {
            further = further.min(self.hsync_left(so_far) - 1);
        }
        if self.vsync_waits {
            further = further.min(self.middle_column().wrapping_sub(self.column).wrapping_sub(1));
        }
        if self.skew() != 0 && self.delayed != self.settled_delay() {
            further = 0;
        }
        u64::from(further) + 1
    }

    fn middle_column(&self) -> u8 {
        self.registers[HORIZONTAL_TOTAL] / 2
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
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: u64) -> Edges {
        let mut edges = Edges::default();
        let settled = self.settled_delay();
        self.delayed = if count > 1 { settled } else { self.delayed << 1 & 2 | settled & 1 };
        self.address = self.address.wrapping_add(count as u16);
        let during_hsync = self.in_hsync();
        if let Some(so_far) = self.hsync {
            // R3 can be moved to keep HSYNC going for ever, so a long one is counted 16 short.
            let width = match so_far + count as u8 {
                long @ 32.. => long - 16,
                width => width,
            };
            if count as u8 == self.hsync_left(so_far) {
                (self.hsync, edges.hsync_ended) = (None, Some(width));
            } else {
                self.hsync = Some(width);
            }
        }
        self.column = self.column.wrapping_add(count as u8);
        if self.column == self.registers[HORIZONTAL_TOTAL].wrapping_add(1) {
            edges.vsync_started = self.next_line(during_hsync);
        }
        if self.vsync_waits && self.column == self.middle_column() {
            self.vsync_waits = false;
            edges.vsync_started |= self.start_vsync(during_hsync);
        }
        self.compare_displayed_columns();
        if !during_hsync {
            self.compare_hsync_position();
        }
        edges
    }

    #[inline]
    pub(super) fn compare_displayed_columns(&mut self) {
        if self.column == self.registers[HORIZONTAL_DISPLAYED] {
            self.across = false;
            if self.kind == CrtcKind::Type2 && self.frame_ends_with_line() {
                self.row_address = self.start_address();
            } else if self.row_ends_with_line() || self.half_row_ends_with_line() {
                self.row_address = self.address;
            }
        }
    }

    #[inline]
    pub(super) fn compare_hsync_position(&mut self) {
        if self.column == self.registers[HSYNC_POSITION] && self.hsync_width() > 0 {
            self.hsync = Some(0);
        }
    }

    /// Returns whether the VSYNC output rose.
    #[inline]
    pub(super) fn compare_vsync_row(&mut self, during_hsync: bool) -> bool {
        let equal = self.row == self.registers[VSYNC_POSITION];
        let became_equal = !std::mem::replace(&mut self.at_vsync_row, equal) && equal;
        if became_equal && self.interlaced() && !self.odd_field {
            self.vsync_waits = true;
            return false;
        }
        became_equal && self.start_vsync(during_hsync)
    }

    /// Returns whether the VSYNC output rose.
    fn start_vsync(&mut self, during_hsync: bool) -> bool {
        if self.vsync.is_some() {
            return false;
        }
        self.vsync = Some(0);
        self.vsync_lost = during_hsync && self.kind == CrtcKind::Type2;
        !self.vsync_lost
    }

    /// What the raster counter steps by, and the value at which it starts again.
    #[inline]
    fn raster_cycle(&self) -> (u8, u8) {
        let height = self.registers[MAXIMUM_RASTER].wrapping_add(1);
        match self.kind {
            CrtcKind::Type0 if self.skips_lines() => (2, height.wrapping_add(1)),
            CrtcKind::Type1 if self.skips_lines() => (2, height),
            _ => (1, height),
        }
    }

    /// The raster counter's next value, if this line is the last of its row.
    #[inline]
    fn raster_after_row(&self) -> Option<u8> {
        let (step, height) = self.raster_cycle();
        Some(self.raster.wrapping_add(step).wrapping_sub(height) & 31).filter(|&over| over < step)
    }

    #[inline]
    pub(super) fn row_ends_with_line(&self) -> bool {
        self.raster_after_row().is_some()
    }

    #[inline]
    fn half_row_ends_with_line(&self) -> bool {
        self.kind == CrtcKind::Type2 && self.skips_lines() && self.raster == self.half_row() - 1
    }

    #[inline]
    fn rows_end_with_line(&self) -> bool {
        if self.kind == CrtcKind::Type1 { self.at_last_line() } else { self.last_line }
    }

    #[inline]
    fn frame_ends_with_line(&self) -> bool {
        let extra_line = self.interlaced() && !self.odd_field;
        let lines = self.registers[VERTICAL_ADJUST].wrapping_add(extra_line.into()) & 31;
        match self.adjust {
            Some(so_far) => so_far.wrapping_add(1) & 31 == lines,
            None if self.kind == CrtcKind::Type0 => {
                self.last_line && !self.adjust_due && !extra_line
            }
            None => self.rows_end_with_line() && lines == 0,
        }
    }

    /// Returns whether the VSYNC output rose.
    #[inline(always)]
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
            self.odd_field = !self.odd_field;
            let raster = u8::from(self.odd_field && self.raster_cycle().0 == 2);
            (self.row, self.raster, self.adjust, self.down) = (0, raster, None, true);
            if self.kind == CrtcKind::Type0 {
                self.row_address = self.start_address();
            }
            return;
        }
        self.adjust = match self.adjust {
            Some(so_far) => Some(so_far.wrapping_add(1) & 31),
            None => self.rows_end_with_line().then_some(0),
        };
        let (step, next_row) = match self.adjust {
            // Type 0 counts its adjust in the raster counter, as one row of any height.
            Some(so_far) if self.kind == CrtcKind::Type0 => (1, (so_far == 0).then_some(0)),
            _ => (self.raster_cycle().0, self.raster_after_row()),
        };
        match next_row {
            Some(raster) => (self.row, self.raster) = (self.row.wrapping_add(1) & 127, raster),
            None => self.raster = self.raster.wrapping_add(step) & 31,
        }
    }
}
