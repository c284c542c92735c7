//! The CRTC in snapshots and stored states.

use cpc464_media::snapshot::CrtcCounters;

use super::*;

impl Crtc {
    /// The CRTC that a snapshot describes. What a snapshot omits is as in a frame left to itself.
    pub(crate) fn restored(kind: CrtcKind, saved: &snapshot::Crtc) -> Self {
        let (registers, at) = (saved.registers, saved.counters.unwrap_or_default());
        let (row, raster) = (at.row & 127, at.raster & 31);
        let mut crtc = Self {
            kind,
            selected: saved.selected & 31,
            registers,
            hcc: at.column,
            vlc: raster,
            vcc: row,
            vtac: at.in_adjust.then_some(at.adjust & 31),
            last_line: false,
            adjust_due: registers[VERTICAL_ADJUST] & 31 != 0,
            ma: 0,
            ma_latch: 0,
            hsync: at.in_hsync.then_some(at.hsync_width & 15),
            vsync: at.in_vsync.then_some(at.vsync_width & 15),
            vsync_is_ghost: false,
            at_vsync_row: row == registers[VSYNC_POSITION] & 127,
            mid_vsync_due: false,
            odd_field: false,
            h_display: at.column < registers[HORIZONTAL_DISPLAYED],
            v_display: row < registers[VERTICAL_DISPLAYED] & 127,
            past_display: 0,
            interlace: Interlace::default(),
            quirks: Quirks::default(),
        };
        for (register, value) in registers.into_iter().enumerate() {
            crtc.registers[register] = crtc.kept_by(register, value).unwrap_or(value);
        }
        crtc.infer_hidden_state();
        let width = u16::from(registers[HORIZONTAL_DISPLAYED]);
        let line = crtc.start_address() + u16::from(row) * width;
        let latched = crtc.row_ends_with_line() && !crtc.h_display;
        crtc.ma = line + u16::from(at.column);
        crtc.ma_latch = if latched { line + width } else { line };
        crtc.last_line = matches!(kind, Type0 | Type2) && crtc.at_last_line();
        if kind == Type2 && crtc.last_line && latched {
            crtc.ma_latch = crtc.start_address();
        }
        crtc
    }

    /// Sets what neither a snapshot nor a state of format 1 holds, as in a frame left to itself.
    fn infer_hidden_state(&mut self) {
        self.interlace.odd_next = self.odd_field ^ !self.v_display;
        self.interlace.odd_lines =
            if self.video_mode() { self.vlc & 1 == 1 } else { self.odd_field };
        self.interlace.doubles_vlc = self.kind == Type0 && self.video_mode();
        self.quirks.reloads_ma = self.kind == Type1 && self.vcc == 0;
    }

    /// Converts from a state of format 1. That counted type 0's VLC in twos in video mode, and the
    /// extra scanline of interlace as part of the vertical adjust.
    pub(crate) fn upgrade_from_format_1(&mut self) {
        self.infer_hidden_state();
        if self.interlace.doubles_vlc && self.vtac.is_none() {
            self.vlc /= 2;
        }
        if self.interlaced() && self.vtac == Some(self.registers[VERTICAL_ADJUST]) {
            (self.vtac, self.interlace.extra_line) = (None, true);
        }
        self.last_line &= self.kind != Type1;
    }

    /// Whether every register and counter fits its bits.
    pub(crate) fn is_valid(&self) -> bool {
        let fits = |(register, &value)| self.kept_by(register, value).is_none_or(|it| it == value);
        self.registers.iter().enumerate().all(fits)
            && self.vcc < 128
            && [Some(self.vlc), self.vtac, self.hsync, self.vsync].iter().all(|&n| n < Some(32))
    }

    pub(crate) fn saved(&self) -> snapshot::Crtc {
        let counters = CrtcCounters {
            column: self.hcc,
            row: self.vcc,
            raster: self.vlc,
            adjust: self.vtac.unwrap_or(0),
            hsync_width: self.hsync.unwrap_or(0) & 15,
            vsync_width: self.vsync.unwrap_or(0),
            in_vsync: self.in_vsync(),
            in_hsync: self.in_hsync(),
            in_adjust: self.vtac.is_some(),
        };
        snapshot::Crtc {
            selected: self.selected,
            registers: self.registers,
            kind: Some(self.kind.number()),
            counters: Some(counters),
        }
    }
}
