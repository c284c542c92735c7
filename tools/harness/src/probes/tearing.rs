//! Catching the beam showing an update before it is finished.
//!
//! An update is all that the program writes between two waits. The probe keeps what the beam
//! showed of each line during it, and compares that with the screen before and after.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::{Addr, Micros};

use super::Probe;
use super::activity::Activity;
use crate::{Error, Names, Result, Rig, Site};

/// An update that has not ended is judged as it stands after this long, or after so many lines.
const MAX_UPDATE: Micros = Micros::frames(50);
const MAX_LINES: usize = (MAX_UPDATE.0 / Micros::LINE.0) as usize;

/// Finds screen bytes that were shown half-updated, which takes two forms:
///
/// - a byte was shown with a value that it had neither before nor after the update, as when the
///   beam passes a sprite that has been erased and not yet drawn;
/// - of two bytes that the update changed, side by side or one above the other, the same frame
///   showed one old and one new.
///
/// [`Rig::tearing`] runs one. To press keys meanwhile, pass [`Tearing::new`] to [`Rig::watch`].
#[derive(Clone)]
pub struct Tearing {
    names: Arc<Names>,
    activity: Activity,
    /// What this update has done to each byte of the base 64K, and which of them it has changed.
    changed: Vec<Option<Change>>,
    touched: Vec<u16>,
    /// Whether the program has waited since the last of those changes.
    rested: bool,
    lines: Vec<Line>,
    frame: u64,
    torn_bytes: usize,
    first: Option<String>,
}

#[derive(Clone, Copy)]
struct Change {
    before: u8,
    after: u8,
    /// The last instruction to write it.
    by: Site,
}

/// A displayed line as the beam showed it.
#[derive(Clone)]
struct Line {
    at: Micros,
    frame: u64,
    /// Each address, and the value that was shown.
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
        self.settled().torn_bytes
    }

    /// Fails if any byte was.
    pub fn expect_none(&self) -> Result {
        let settled = self.settled();
        let Some(first) = &settled.first else { return Ok(()) };
        let actual = format!("{} bytes were shown half-updated; {first}", settled.torn_bytes);
        Err(Error::unmet("no tearing", actual))
    }

    /// This probe, with any update that is under way judged as it stands.
    fn settled(&self) -> Cow<'_, Self> {
        let mut settled = Cow::Borrowed(self);
        if !self.touched.is_empty() {
            settled.to_mut().judge();
        }
        settled
    }

    fn begin_line(&mut self, cpc: &Cpc, at: Micros) {
        if self.touched.is_empty() {
            self.keep_last_line();
        }
        let bytes = shown_addresses(cpc).map(|address| (address, cpc.ram()[usize::from(address)]));
        self.lines.push(Line { at, frame: self.frame, bytes: bytes.collect() });
        let lasted = at.saturating_sub(self.lines[0].at);
        if self.rested || lasted > MAX_UPDATE || self.lines.len() > MAX_LINES {
            self.judge();
        }
    }

    fn keep_last_line(&mut self) {
        self.lines.drain(..self.lines.len().saturating_sub(1));
    }

    fn write(&mut self, cpc: &Cpc, by: Site, address: u16, old: u8, new: u8) {
        if self.rested {
            // This write begins the next update.
            self.judge();
        }
        let entry = &mut self.changed[usize::from(address)];
        if entry.is_none() {
            self.touched.push(address);
        }
        *entry = Some(Change { before: entry.map_or(old, |it| it.before), after: new, by });
        if let Some(line) = self.lines.last_mut() {
            let passed = 2 * cpc.now().saturating_sub(line.at).0 as usize;
            let ahead = line.bytes.iter_mut().skip(passed);
            ahead.filter(|(at, _)| *at == address).for_each(|(_, shown)| *shown = new);
        }
    }

    /// Ends the update, and counts what was shown half-done.
    fn judge(&mut self) {
        let state = |&(address, shown): &(u16, u8)| {
            let Change { before, after, .. } = self.changed[usize::from(address)]?;
            match (shown == before, shown == after) {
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
                let Some(shown) = state(byte) else { continue };
                let over = above.bytes.get(column).and_then(state);
                let over =
                    over.map(|it| if index == 0 && it == Shown::Neither { Shown::Old } else { it });
                let left = line.bytes[..column].last().and_then(state);
                let how = match (shown, over, left) {
                    (Shown::Neither, ..) => "between two of its values",
                    (Shown::Old, Some(Shown::New), _) => "old, below a new line",
                    (Shown::New, Some(Shown::Old), _) => "new, below an old line",
                    (Shown::Old, _, Some(Shown::New)) => "old, beside a new byte",
                    (Shown::New, _, Some(Shown::Old)) => "new, beside an old byte",
                    _ => continue,
                };
                self.torn_bytes += 1;
                if let (None, Some(Change { by, .. })) =
                    (&self.first, self.changed[usize::from(byte.0)])
                {
                    let (frame, address, by) = (line.frame, Addr(byte.0), self.names.describe(by));
                    self.first =
                        Some(format!("frame {frame} showed {address} {how}, written by {by}"));
                }
            }
        }
        self.touched.drain(..).for_each(|address| self.changed[usize::from(address)] = None);
        self.keep_last_line();
        self.rested = false;
    }
}

/// The RAM addresses that the line which is beginning will show.
fn shown_addresses(cpc: &Cpc) -> impl Iterator<Item = u16> {
    let crtc = cpc.crtc();
    let (last_column, displayed) = (crtc.registers()[0], crtc.registers()[1]);
    let columns =
        if crtc.displays_line() { displayed.min(last_column.saturating_add(1)) } else { 0 };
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
    /// Runs for `frames`, looking for tearing. If an idle routine is named, it first runs to that,
    /// and looks on the way too.
    pub fn tearing(&mut self, frames: u64) -> Result<Tearing> {
        self.watch(Tearing::new(self), |rig| {
            rig.run_to_idle()?;
            rig.run_frames(frames)
        })
    }
}
