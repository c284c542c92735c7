//! Most scanlines are laid out as the one before was.
//!
//! One line is run in full. If that moved each part of the video on by just a line, so will the
//! next ones, up to the end of the row, an interrupt or an edge of the frame; they need only
//! their bytes and inks.

use cpc464_spec::Micros;

use super::deflection::Deflection;
use super::{Crtc, Fetch, GateArray, Video};

const LINE: u64 = Micros::LINE.0;

/// The video at the start of a line that others may repeat.
pub(super) struct Template {
    at: u64,
    crtc: Crtc,
    gate_array: GateArray,
    deflection: Deflection,
    /// The most lines that can be alike, this one included.
    lines: u8,
    fetch: Option<Fetch>,
}

impl Template {
    /// Records a run of picture. A line with several is not repeated.
    #[inline]
    pub fn fetched(&mut self, fetch: Fetch) {
        if self.fetch.replace(fetch).is_some() {
            self.lines = 1;
        }
    }
}

impl Video {
    /// Takes the line now starting as a template, if it may have a repeat before `end`.
    #[inline]
    pub(super) fn template(&self, end: u64) -> Option<Template> {
        let lines = self.crtc.plain_lines().min(self.gate_array.plain_lines());
        let lines = self.deflection.plain_lines().min((end - self.at) / LINE).min(lines.into());
        (lines >= 2).then(|| Template {
            at: self.at,
            crtc: self.crtc.clone(),
            gate_array: self.gate_array.clone(),
            deflection: self.deflection.clone(),
            lines: lines as u8,
            fetch: None,
        })
    }

    /// Repeats the line just ended, if it changed nothing but the counts of lines.
    #[inline]
    pub(super) fn repeat_line(&mut self, mut template: Template, ram: &[u8]) {
        template.crtc.skip_lines(1);
        template.gate_array.skip_lines(1);
        template.deflection.skip_line();
        let is_plain = self.at == template.at + LINE
            && self.deflection == template.deflection
            && self.gate_array == template.gate_array
            && self.crtc == template.crtc;
        if !is_plain {
            return;
        }
        let repeats = template.lines - 1;
        let cells = self.scanlines.cells_above(&self.deflection);
        for _ in 0..repeats {
            if let Some(line) = self.scanlines.line(&self.deflection) {
                (line.layout.picture, line.layout.border) = cells;
                if let Some(fetch) = &mut template.fetch {
                    fetch.ra += 1;
                    fetch.copy(ram, line);
                    self.log.note(fetch, line, &self.deflection);
                }
            }
            self.at += LINE;
            self.scanlines.apply_inks(&self.deflection, self.at);
            self.deflection.skip_line();
            self.scanlines.start_line(&self.deflection);
        }
        self.crtc.skip_lines(repeats);
        self.gate_array.skip_lines(repeats);
    }
}
