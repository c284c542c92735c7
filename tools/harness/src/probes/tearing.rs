//! Catching the beam showing an update before it is finished.
//!
//! An update is all that the program writes between two waits. The probe keeps what the beam
//! showed of each line during it, and compares that with the screen before and after.

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::{Addr, Micros};

use super::Probe;
use super::activity::Activity;
use crate::{Error, Names, Result, Rig, Site};

/// The lines after which an update that has not ended is judged as it stands.
const MAX_LINES: usize = 50 * 312;

/// Finds screen bytes that were shown half-updated, which takes two forms:
///
/// - a byte was shown with a value that it had neither before nor after the update, as when the
///   beam passes a sprite that has been erased and not yet drawn;
/// - of two bytes that the update changed, one directly above the other, the same frame showed
///   one old and one new.
///
/// [`Rig::tearing`] runs one. To press keys meanwhile, pass [`Tearing::new`] to [`Rig::watch`].
#[derive(Clone)]
pub struct Tearing {
    names: std::sync::Arc<Names>,
    activity: Activity,
    /// For each byte that this update has changed: what it was, and the last instruction to write it.
    changed: Vec<Option<(u8, Site)>>,
    touched: Vec<u16>,
    /// Whether the program has waited since the last of those changes.
    rested: bool,
    lines: Vec<Line>,
    frame: u64,
    torn_bytes: usize,
    first: Option<String>,
}

/// A displayed line as the beam showed it.
#[derive(Clone)]
struct Line {
    at: Micros,
    frame: u64,
    bytes: Vec<(u16, u8)>,
}

/// What the beam showed of a byte that an update touched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    Old,
    New,
    Neither,
}

impl Tearing {
    /// A probe for `rig` as it stands.
    pub fn new(rig: &Rig) -> Self {
        Self {
            names: rig.names().clone(),
            activity: Activity::new(rig),
            changed: vec![None; 1 << 16],
            touched: Vec::new(),
            rested: false,
            lines: Vec::new(),
            frame: 1,
            torn_bytes: 0,
            first: None,
        }
    }

    /// How many times a byte was shown half-updated.
    pub fn torn_bytes(&self) -> usize {
        self.torn_bytes
    }

    /// Fails if any byte was.
    pub fn expect_none(&self) -> Result {
        let Some(first) = &self.first else { return Ok(()) };
        let actual = format!("{} bytes were shown half-updated; {first}", self.torn_bytes);
        Err(Error::unmet("no tearing", actual))
    }

    fn begin_line(&mut self, cpc: &Cpc, at: Micros) {
        if self.touched.is_empty() {
            self.lines.drain(..self.lines.len().saturating_sub(1));
        }
        let bytes = shown_addresses(cpc).map(|address| (address, cpc.ram()[usize::from(address)]));
        self.lines.push(Line { at, frame: self.frame, bytes: bytes.collect() });
        if self.rested || self.lines.len() > MAX_LINES {
            self.judge(|address| cpc.ram()[usize::from(address)]);
        }
    }

    fn write(&mut self, cpc: &Cpc, by: Site, address: u16, old: u8, new: u8) {
        if self.rested {
            // This write begins the next update, so the one before is judged without it.
            self.judge(|other| if other == address { old } else { cpc.ram()[usize::from(other)] });
        }
        let entry = &mut self.changed[usize::from(address)];
        if entry.is_none() {
            self.touched.push(address);
        }
        *entry = Some((entry.map_or(old, |(first, _)| first), by));
        if let Some(line) = self.lines.last_mut() {
            let passed = 2 * cpc.now().saturating_sub(line.at).0 as usize;
            let ahead = line.bytes.iter_mut().skip(passed);
            ahead.filter(|(at, _)| *at == address).for_each(|(_, shown)| *shown = new);
        }
    }

    /// Ends the update, after which memory is as `after` says.
    fn judge(&mut self, after: impl Fn(u16) -> u8) {
        let state = |&(address, shown): &(u16, u8)| {
            let (before, _) = self.changed[usize::from(address)]?;
            match (shown == before, shown == after(address)) {
                (true, true) => None,
                (true, false) => Some(Shown::Old),
                (false, true) => Some(Shown::New),
                (false, false) => Some(Shown::Neither),
            }
        };
        // The first line was scanned before the update began, or as it did.
        for (index, pair) in self.lines.windows(2).enumerate() {
            let [above, line] = pair else { continue };
            for (column, byte) in line.bytes.iter().enumerate() {
                let over = above.bytes.get(column).and_then(state);
                let over =
                    over.map(|it| if index == 0 && it == Shown::Neither { Shown::Old } else { it });
                let how = match (over, state(byte)) {
                    (_, Some(Shown::Neither)) => "between two of its values",
                    (Some(Shown::New), Some(Shown::Old)) => "old, below a new line",
                    (Some(Shown::Old), Some(Shown::New)) => "new, below an old line",
                    _ => continue,
                };
                self.torn_bytes += 1;
                if let (None, Some((_, by))) = (&self.first, self.changed[usize::from(byte.0)]) {
                    let (frame, address, by) = (line.frame, Addr(byte.0), self.names.describe(by));
                    self.first =
                        Some(format!("frame {frame} showed {address} {how}, written by {by}"));
                }
            }
        }
        self.touched.drain(..).for_each(|address| self.changed[usize::from(address)] = None);
        self.lines.drain(..self.lines.len().saturating_sub(1));
        self.rested = false;
    }
}

/// The RAM addresses that the line which is beginning will show.
fn shown_addresses(cpc: &Cpc) -> impl Iterator<Item = u16> {
    let crtc = cpc.crtc();
    let columns = if crtc.displays_line() { crtc.registers()[1] } else { 0 };
    (0..columns).map(|column| crtc.address_of(column).0).flat_map(|address| [address, address + 1])
}

impl Observer for Tearing {
    fn interests(&self) -> Interests {
        Interests { writes: true, lines: true, timing: true, ..self.activity.interests() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        self.activity.follow(cpc, event);
        match event.kind {
            EventKind::Line => self.begin_line(cpc, event.at),
            EventKind::FrameEnd { .. } => self.frame += 1,
            EventKind::Write { ram, old, new, .. } if old != new => {
                // Only the base 64K can be shown.
                if let Ok(address) = u16::try_from(ram) {
                    self.write(cpc, Site::of(cpc, event.pc), address, old, new);
                }
            }
            EventKind::Instruction { .. } => {
                self.rested |= self.activity.at_rest() && !self.touched.is_empty();
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Tearing {}

impl Rig {
    /// Runs for `frames`, looking for tearing.
    pub fn tearing(&mut self, frames: u64) -> Result<Tearing> {
        self.run_to_idle()?;
        let mut tearing = self.watch(Tearing::new(self), |rig| rig.run_frames(frames))?;
        tearing.judge(|address| self.cpc().ram()[usize::from(address)]);
        Ok(tearing)
    }
}
