//! The CRTC in a snapshot.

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
            vsync_waits: false,
            odd_field: false,
            across: at.column < registers[HORIZONTAL_DISPLAYED],
            down: row < registers[VERTICAL_DISPLAYED] & 127,
            delayed: 0,
        };
        for (register, value) in registers.into_iter().enumerate() {
            crtc.registers[register] = crtc.kept_by(register, value).unwrap_or(value);
        }
        let width = u16::from(registers[HORIZONTAL_DISPLAYED]);
        let line = crtc.start_address() + u16::from(row) * width;
        let latched = crtc.row_ends_with_line() && !crtc.across;
        crtc.address = line + u16::from(at.column);
        crtc.row_address = if latched { line + width } else { line };
        crtc.last_line = crtc.at_last_line();
        crtc
    }

    /// Whether every register and counter fits its bits.
    pub(crate) fn is_possible(&self) -> bool {
        let fits = |(register, &value)| self.kept_by(register, value).is_none_or(|it| it == value);
        self.registers.iter().enumerate().all(fits)
            && self.row < 128
            && [Some(self.raster), self.adjust, self.hsync, self.vsync]
                .iter()
                .all(|&n| n < Some(32))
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
