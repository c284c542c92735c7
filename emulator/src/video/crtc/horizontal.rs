//! Along a scanline: HCC, HSYNC, horizontal display enable and MA.

use super::*;

impl Crtc {
    /// For how many characters the outputs, other than MA, stay as they are. At least one.
    #[inline(always)]
    pub(crate) fn steady_for(&self) -> u64 {
        let before = |column: u8| column.wrapping_sub(self.hcc).wrapping_sub(1);
        let mut further = (self.registers[HORIZONTAL_TOTAL].wrapping_sub(self.hcc))
            .min(before(self.registers[HORIZONTAL_DISPLAYED]))
            .min(before(self.hsync_column()));
        if let Some(so_far) = self.hsync {
            further = further.min(self.hsync_left(so_far) - 1);
        }
        if self.mid_vsync_due {
            further = further.min(before(self.middle_column()));
        }
        if self.skew() != 0 && self.past_display != self.settled_display() {
            further = 0;
        }
        u64::from(further) + 1
    }

    /// The value of HCC at which HSYNC starts.
    #[inline]
    pub(crate) fn hsync_column(&self) -> u8 {
        let position = self.registers[HSYNC_POSITION];
        match self.kind {
            Type4 if position == self.registers[HORIZONTAL_TOTAL] => 0,
            kind => position.wrapping_add(kind.hsync_delay()),
        }
    }

    fn middle_column(&self) -> u8 {
        self.registers[HORIZONTAL_TOTAL] / 2
    }

    /// HSYNC's counter has four bits, and wraps if R3 is lowered beneath it.
    #[inline]
    pub(super) fn hsync_left(&self, so_far: u8) -> u8 {
        (self.registers[SYNC_WIDTHS].wrapping_sub(so_far).wrapping_sub(1) & 15) + 1
    }

    /// What `past_display` becomes if display enable stays as it is.
    #[inline]
    fn settled_display(&self) -> u8 {
        if self.h_display && self.v_display { 0b11 } else { 0 }
    }

    /// Outputs `count` characters, which must be no more than [`Crtc::steady_for`].
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: u64) -> Edges {
        let mut edges = Edges::default();
        let settled = self.settled_display();
        self.past_display =
            if count > 1 { settled } else { self.past_display << 1 & 2 | settled & 1 };
        self.ma = self.ma.wrapping_add(count as u16);
        let during_hsync = self.in_hsync();
        if let Some(so_far) = self.hsync {
            // R3 can be moved to keep HSYNC going for ever, so a long one is counted 16 short.
            let width = match so_far + count as u8 {
                long @ 32.. => long - 16,
                width => width,
            };
            if count as u8 == self.hsync_left(so_far) {
                (self.hsync, edges.hsync_ended) = (None, Some(width));
                self.hsync_ended();
            } else {
                self.hsync = Some(width);
            }
        }
        self.hcc = self.hcc.wrapping_add(count as u8);
        let line_ends = self.hcc == self.registers[HORIZONTAL_TOTAL].wrapping_add(1);
        if line_ends {
            self.hcc = 0;
        }
        if !during_hsync {
            self.compare_hsync_position();
        }
        if line_ends {
            // Type 2 stays in border if HSYNC covers the first character (15.5.2).
            self.h_display |= !(self.kind == Type2 && self.in_hsync());
            edges.vsync_started = self.next_line(during_hsync);
        }
        if self.mid_vsync_due && self.hcc == self.middle_column() {
            self.mid_vsync_due = false;
            edges.vsync_started |= self.start_vsync(during_hsync);
        }
        self.compare_displayed_columns();
        edges
    }

    #[inline]
    pub(super) fn compare_displayed_columns(&mut self) {
        if self.hcc == self.registers[HORIZONTAL_DISPLAYED] {
            self.h_display = false;
            self.latch_ma();
        }
    }

    #[inline]
    pub(super) fn compare_hsync_position(&mut self) {
        if self.hcc == self.hsync_column() && self.hsync_width() > 0 {
            self.hsync = Some(0);
        }
    }
}
