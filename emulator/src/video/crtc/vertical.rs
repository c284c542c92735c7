//! From one scanline to the next: VLC, VCC, the vertical adjust, interlace and the start address.
//!
//! A frame is its rows, then R5 scanlines of vertical adjust, then one extra scanline if it is an
//! interlaced even field. The types differ in when they decide that the rows have ended, and in
//! what their counters do afterwards.

use super::*;

/// What follows the present scanline.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// Another scanline of the rows.
    RowLine,
    /// A scanline of vertical adjust, with this value of VTAC.
    Adjust(u8),
    /// The scanline that interlace adds.
    ExtraLine,
    NewFrame,
}

impl Crtc {
    /// RA, the raster address. In video mode, types 0 and 2 count in ones and double the count.
    #[inline]
    pub(in crate::video) fn ra(&self) -> u8 {
        if self.interlace.doubles_vlc {
            (self.vlc << 1 | self.type_0_line_parity()) & 31
        } else if self.kind == Type2 && self.video_mode() {
            (self.vlc % self.half_row()) << 1 | u8::from(self.odd_field)
        } else {
            self.vlc
        }
    }

    /// If R9 is odd, rows take turns at the even and the odd scanlines (19.5.2).
    fn type_0_line_parity(&self) -> u8 {
        u8::from(self.odd_field) ^ self.vcc & self.registers[MAXIMUM_RASTER] & 1
    }

    /// In video mode, type 2 shows two rows of this height for each value of VCC (19.8.3).
    fn half_row(&self) -> u8 {
        self.registers[MAXIMUM_RASTER] / 2 + 1
    }

    /// Whether VLC is at its limit (10.3, 19.8).
    #[inline]
    pub(super) fn row_ends_with_line(&self) -> bool {
        let last = self.registers[MAXIMUM_RASTER];
        match self.kind {
            Type0 if self.video_mode() => {
                self.ra() == (last + ((last ^ self.type_0_line_parity()) & 1)) & 31
            }
            Type0 => self.ra() == last,
            Type1 if self.video_mode() => (self.vlc + (!last & 1)) & 30 == last & 30,
            Type1 | Type2 => self.vlc == last,
            Type4 => self.vlc >= last,
        }
    }

    /// Whether VCC and VLC are both at their limits.
    #[inline]
    pub(crate) fn at_last_line(&self) -> bool {
        self.vcc == self.registers[VERTICAL_TOTAL] && self.row_ends_with_line()
    }

    /// Keeps MA for the next row, at the end of the picture in this one's last scanline.
    #[inline]
    pub(super) fn latch_ma(&mut self) {
        let latches = match self.kind {
            Type2 if self.what_follows() == Next::NewFrame => {
                self.ma_latch = self.start_address();
                false
            }
            Type2 if self.video_mode() => self.vlc % self.half_row() == self.half_row() - 1,
            Type1 if self.repeats_rows() => false,
            Type4 if self.vtac.is_some() => false,
            _ => self.row_ends_with_line(),
        };
        if latches {
            self.ma_latch = self.ma;
        }
    }

    /// Whether type 1 starts every scanline from R12 and R13 for the rest of the frame (11.6.1).
    #[inline]
    fn repeats_rows(&self) -> bool {
        self.quirks.rupture_for_dummies && !self.odd_field
    }

    /// Starts a scanline, and returns whether the VSYNC output rose.
    #[inline(always)]
    pub(super) fn next_line(&mut self, during_hsync: bool) -> bool {
        // Type 0 does its vertical counting at characters 1 and 2, which R0 = 0 never reaches.
        if self.kind == Type0 && self.registers[HORIZONTAL_TOTAL] == 0 {
            self.ma = self.ma_latch;
            return false;
        }
        self.count_vsync();
        let was_odd = self.odd_field;
        let row_began = match self.what_follows() {
            Next::RowLine => {
                self.interlace.extra_line = false;
                self.count_row_line()
            }
            Next::NewFrame => self.start_frame(),
            next => self.count_added_line(next),
        };
        self.ma = if self.quirks.reloads_ma { self.start_address() } else { self.ma_latch };
        self.interlace.doubles_vlc = self.kind == Type0 && self.video_mode();
        self.decide_last_line();
        if row_began || self.kind != Type4 {
            self.compare_displayed_rows();
        }
        // Type 4 compares R7 before a new frame changes the parity (19.7.3).
        let odd_field = if self.kind == Type4 { was_odd } else { self.odd_field };
        self.compare_vsync_row(row_began, odd_field, during_hsync)
    }

    #[inline]
    fn what_follows(&self) -> Next {
        let rows_end = match self.kind {
            Type0 | Type2 => self.last_line,
            Type1 | Type4 => self.at_last_line(),
        };
        if rows_end || self.vtac.is_some() || self.interlace.extra_line {
            self.what_follows_the_rows()
        } else {
            Next::RowLine
        }
    }

    fn what_follows_the_rows(&self) -> Next {
        if self.interlace.extra_line {
            // Type 2 forgets that its frame was ending if interlace is turned off now (19.6.3).
            let forgets = self.kind == Type2 && !self.interlaced() && !self.last_line;
            return if forgets { Next::RowLine } else { Next::NewFrame };
        }
        let (lines, counted) = (self.registers[VERTICAL_ADJUST], self.next_vtac());
        let adjust_ends = match (self.kind, self.vtac) {
            (Type0, None) => !self.adjust_due,
            // With R5 lowered to 0, type 1 goes on until VCC comes round to R4 again (11.3.2).
            (Type1, Some(_)) if lines == 0 => self.at_last_line(),
            (Type4, _) => counted >= lines,
            _ => counted == lines,
        };
        let adds_line = match self.kind {
            // Type 0 cancels its adjust at character 2, so a shorter scanline gets one (13.2.5).
            Type0 if self.registers[HORIZONTAL_TOTAL] < 2 && self.vtac.is_none() => true,
            Type0 | Type2 => self.interlaced() && self.interlace.odd_next,
            Type1 | Type4 => self.interlaced() && !self.odd_field,
        };
        match (adjust_ends, adds_line) {
            (false, _) => Next::Adjust(counted),
            (true, true) => Next::ExtraLine,
            (true, false) => Next::NewFrame,
        }
    }

    /// The next scanline's place in the vertical adjust. Type 0 counts that in VLC (11.2.2).
    fn next_vtac(&self) -> u8 {
        match (self.kind, self.vtac) {
            (Type0, _) if self.at_last_line() => 0,
            (Type0, _) => (self.vlc + 1) & 31,
            (_, Some(so_far)) => (so_far + 1) & 31,
            (_, None) => 0,
        }
    }

    /// Moves VLC on, and at its limit VCC. Returns whether a row began.
    #[inline]
    fn count_row_line(&mut self) -> bool {
        let in_twos = self.video_mode() && matches!(self.kind, Type1 | Type4);
        if !self.row_ends_with_line() {
            self.vlc = (self.vlc + 1 + u8::from(in_twos)) & 31;
            return false;
        }
        // A row of an odd number of scanlines hands the other parity to the next.
        let last_is_odd = self.registers[MAXIMUM_RASTER] & 1 == 1;
        self.interlace.odd_lines ^= last_is_odd == (self.kind == Type4);
        self.vlc = u8::from(in_twos && self.interlace.odd_lines);
        self.vcc = (self.vcc + 1) & 127;
        self.quirks.reloads_ma &= self.repeats_rows();
        true
    }

    /// Starts a scanline that follows the rows (11.2, 19.6). Returns whether a row began.
    fn count_added_line(&mut self, next: Next) -> bool {
        let (is_first, vtac) = (self.vtac.is_none(), self.next_vtac());
        let row_began = match self.kind {
            Type0 => {
                let row_began = self.at_last_line();
                (self.vcc, self.vlc) = ((self.vcc + u8::from(row_began)) & 127, vtac);
                row_began
            }
            Type1 => {
                let from_row_0 = is_first && self.vcc == 0;
                let row_began = self.count_row_line();
                self.quirks.reloads_ma |= from_row_0;
                row_began
            }
            Type2 => self.count_row_line(),
            Type4 => {
                self.vlc = if next == Next::ExtraLine { 0 } else { vtac };
                false
            }
        };
        self.interlace.extra_line = next == Next::ExtraLine;
        self.vtac = (!self.interlace.extra_line).then_some(vtac);
        row_began
    }

    /// Returns true, since a row begins.
    fn start_frame(&mut self) -> bool {
        self.odd_field = match self.kind {
            Type0 | Type2 => self.interlace.odd_next,
            Type1 | Type4 => !self.odd_field,
        };
        let in_twos = self.video_mode() && matches!(self.kind, Type1 | Type4);
        (self.vcc, self.vlc, self.vtac) = (0, u8::from(in_twos && self.odd_field), None);
        (self.interlace.extra_line, self.interlace.odd_lines) = (false, self.odd_field);
        self.v_display = true;
        match self.kind {
            Type0 => self.ma_latch = self.start_address(),
            Type1 => (self.quirks.reloads_ma, self.quirks.rupture_for_dummies) = (true, false),
            // It took the start address at R1 of the last line.
            Type2 => {}
            Type4 => {
                self.ma_latch = self.start_address();
                self.quirks.frames = self.quirks.frames.wrapping_add(1);
            }
        }
        true
    }

    /// Types 0 and 2 decide as a scanline begins whether it is the last (12.2, 12.4.1).
    #[inline]
    fn decide_last_line(&mut self) {
        match self.kind {
            Type0 => {
                self.last_line = self.at_last_line();
                self.adjust_due = self.registers[VERTICAL_ADJUST] != 0;
            }
            Type2 => {
                self.last_line =
                    self.at_last_line() && !self.quirks.was_last_line && !self.in_hsync();
                self.quirks.last_line_locked = self.vcc == 0 && self.vlc == 0;
            }
            Type1 | Type4 => {}
        }
    }

    /// Type 2 looks at its counters again as HSYNC ends (12.4.1).
    #[inline]
    pub(super) fn hsync_ended(&mut self) {
        if self.kind == Type2 {
            self.quirks.was_last_line = self.at_last_line();
            self.quirks.last_line_locked &= self.quirks.was_last_line;
        }
    }

    #[inline]
    pub(super) fn compare_displayed_rows(&mut self) {
        if self.vcc == self.registers[VERTICAL_DISPLAYED] {
            self.v_display = false;
            self.interlace.odd_next = !self.odd_field;
        }
    }

    /// R4 or R9 has been written.
    pub(super) fn limit_written(&mut self, register: usize) {
        match (self.kind, self.hcc) {
            // Type 0 has by now begun its vertical adjust, and would have cancelled it next.
            (Type0, 1) if self.last_line && !self.at_last_line() => {
                self.last_line = false;
                self.vtac.get_or_insert(self.vlc);
            }
            (Type0, 0 | 1) => self.last_line = self.at_last_line(),
            (Type2, 0) if register == VERTICAL_TOTAL => self.decide_last_line(),
            (Type2, _) if !self.in_hsync() && !self.quirks.last_line_locked => {
                self.last_line |= self.at_last_line();
            }
            _ => {}
        }
    }

    /// R5 has been changed from `old`.
    pub(super) fn adjust_written(&mut self, old: u8) {
        match self.kind {
            Type0 if self.hcc < 3 => self.adjust_due = self.registers[VERTICAL_ADJUST] != 0,
            Type1 if old == 0 && self.hcc == self.registers[HORIZONTAL_TOTAL] => {
                (self.quirks.reloads_ma, self.quirks.rupture_for_dummies) = (true, true);
            }
            _ => {}
        }
    }

    /// R8 has been written (19.5).
    pub(super) fn interlace_written(&mut self, was_video_mode: bool) {
        let on = self.video_mode();
        if on == was_video_mode {
            return;
        }
        let odd_line = self.vlc & 1 == 1;
        match self.kind {
            Type0 if self.hcc < 2 => self.last_line = self.at_last_line(),
            Type0 => {}
            Type1 => {
                // Whether this row's parity is the opposite of its frame's.
                let swapped = self.vcc & !self.registers[MAXIMUM_RASTER] & 1 == 1;
                self.odd_field = if on { self.odd_field && odd_line } else { odd_line ^ swapped };
                self.interlace.odd_lines = self.odd_field ^ (on && swapped);
                self.vlc = self.vlc & !1 | u8::from(self.interlace.odd_lines);
            }
            // The first scanline of an odd frame is mistaken for the extra one (19.6.3).
            Type2 => {
                let is_first = self.vcc == 0 && self.vlc == 0;
                self.interlace.extra_line |= on && is_first && self.interlace.odd_next;
            }
            Type4 => self.interlace.odd_lines = odd_line,
        }
    }
}
