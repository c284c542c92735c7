//! Most lines are the one before over again, but for the raster counter.
//!
//! One line is run in full. If that moved each part of the video on by just a line, so will the
//! next ones, up to the end of the row, an interrupt or an edge of the frame; they need only
//! their bytes.

use cpc464_spec::Micros;

use super::deflection::Deflection;
use super::{Crtc, Fetch, GateArray, Video};

const LINE: u64 = Micros::LINE.0;

/// The video at the start of a line that others may repeat.
pub(super) struct Model {
    at: u64,
    crtc: Crtc,
    gate_array: GateArray,
    deflection: Deflection,
    /// The most lines that can be alike, this one included.
    lines: u8,
    fetch: Option<Fetch>,
}

impl Model {
    /// Notes a run of picture. A line with several is not repeated.
    #[inline]
    pub fn fetched(&mut self, fetch: Fetch) {
        if self.fetch.replace(fetch).is_some() {
            self.lines = 1;
        }
    }
}

impl Video {
    /// Takes the line now starting as a model, if it may have a repeat before `end`.
    #[inline]
    pub(super) fn model_line(&self, end: u64) -> Option<Model> {
        let end = self.scanlines.next_ink().map_or(end, |ink| ink.clamp(self.at, end));
        let lines = self.crtc.plain_lines().min(self.gate_array.plain_lines());
        let lines = self.deflection.plain_lines().min((end - self.at) / LINE).min(lines.into());
        (lines >= 2).then(|| Model {
            at: self.at,
            crtc: self.crtc.clone(),
            gate_array: self.gate_array.clone(),
            deflection: self.deflection.clone(),
            lines: lines as u8,
            fetch: None,
        })
    }

    /// Repeats the line just ended, if it was as plain as its model hoped.
    #[inline]
    pub(super) fn repeat_line(&mut self, mut model: Model, ram: &[u8]) {
        model.crtc.skip_lines(1);
        model.gate_array.skip_lines(1);
        model.deflection.skip_line();
        let is_plain = self.at == model.at + LINE
            && self.deflection == model.deflection
            && self.gate_array == model.gate_array
            && self.crtc == model.crtc;
        if !is_plain {
            return;
        }
        let repeats = model.lines - 1;
        for _ in 0..repeats {
            let line = self.scanlines.copy_line_above(&self.deflection);
            if let (Some(line), Some(fetch)) = (line, &mut model.fetch) {
                fetch.raster += 1;
                fetch.copy(ram, line);
                self.log.note(fetch, line, &self.deflection);
            }
            self.deflection.skip_line();
        }
        self.at += u64::from(repeats) * LINE;
        self.crtc.skip_lines(repeats);
        self.gate_array.skip_lines(repeats);
        self.scanlines.start_line(&self.deflection);
    }
}
