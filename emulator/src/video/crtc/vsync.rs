//! When VSYNC starts and ends (16.3 to 16.5).

use super::*;

impl Crtc {
    /// Counts a scanline of VSYNC, if there is one.
    #[inline]
    pub(super) fn count_vsync(&mut self) {
        if let Some(so_far) = self.vsync
            && !std::mem::take(&mut self.quirks.vsync_began_mid_line)
        {
            self.vsync = Some((so_far + 1) & 15).filter(|&lines| lines != self.vsync_width());
        }
    }

    /// Compares VCC with R7 at the start of a scanline, and returns whether the output rose.
    ///
    /// `odd_field` is the parity that decides where in the scanline an interlaced VSYNC starts.
    #[inline]
    pub(super) fn compare_vsync_row(
        &mut self,
        row_began: bool,
        odd_field: bool,
        during_hsync: bool,
    ) -> bool {
        let became_equal = self.became_vsync_row();
        if std::mem::take(&mut self.interlace.late_vsync_due) {
            return self.start_vsync(during_hsync);
        }
        let is_due = match self.kind {
            // Type 0 arms its VSYNC at character 2, which a shorter scanline lacks.
            Type0 => became_equal && self.registers[HORIZONTAL_TOTAL] >= 2,
            Type1 | Type2 => became_equal,
            Type4 => self.at_vsync_row && row_began,
        };
        is_due && self.trigger_vsync(odd_field, during_hsync)
    }

    /// Returns whether the output rose.
    pub(super) fn vsync_position_written(&mut self) -> bool {
        let is_heeded = match self.kind {
            Type0 => self.hcc >= 2,
            Type1 | Type2 => true,
            Type4 => false,
        };
        self.became_vsync_row() && is_heeded && self.trigger_vsync(self.odd_field, self.in_hsync())
    }

    #[inline]
    fn became_vsync_row(&mut self) -> bool {
        let equal = self.vcc == self.registers[VSYNC_POSITION];
        !std::mem::replace(&mut self.at_vsync_row, equal) && equal
    }

    /// Starts VSYNC, or has it wait as interlace requires. Returns whether the output rose.
    fn trigger_vsync(&mut self, odd_field: bool, during_hsync: bool) -> bool {
        let rows_are_unequal = matches!(self.kind, Type0 | Type4)
            && self.video_mode()
            && self.registers[MAXIMUM_RASTER] & 1 == 1;
        if self.interlaced() && !odd_field {
            self.mid_vsync_due = true;
        } else if rows_are_unequal && self.vcc & 1 == 1 {
            self.interlace.late_vsync_due = true;
        } else {
            return self.start_vsync(during_hsync);
        }
        false
    }

    /// Returns whether the output rose.
    pub(super) fn start_vsync(&mut self, during_hsync: bool) -> bool {
        if self.vsync.is_some() {
            return false;
        }
        self.vsync = Some(0);
        self.quirks.vsync_began_mid_line = self.kind == Type0 && self.hcc != 0;
        self.vsync_is_ghost = self.kind == Type2 && during_hsync;
        !self.vsync_is_ghost
    }
}
