//! Each frame's length, its interrupts, and where the program's work in it ends.

use std::fmt;
use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::Micros;

use super::Probe;
use super::activity::{Activity, Shift};
use crate::{Error, Result, Rig};

/// One frame, from the start of a VSYNC to the start of the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FrameTiming {
    /// How long it lasted: 19,968 µs if it is standard.
    pub length: Micros,
    /// When the Gate Array raised each interrupt, from the frame's start.
    pub interrupts: Vec<Micros>,
    /// The longest spell of work that ended in it, with the interrupts that fell in that spell.
    pub work: Micros,
    /// When the program last began to wait, from the frame's start.
    pub work_ends: Option<Micros>,
    /// Whether the program missed the VSYNC that starts it.
    pub missed: bool,
}

impl FrameTiming {
    /// Its length in whole lines of 64 µs.
    pub fn lines(&self) -> u64 {
        line(self.length)
    }

    /// The line of each interrupt, counting from the start of VSYNC.
    pub fn interrupt_lines(&self) -> Vec<u64> {
        self.interrupts.iter().copied().map(line).collect()
    }
}

fn line(time: Micros) -> u64 {
    time.0 / Micros::LINE.0
}

/// The timing of a run of frames. It prints as a trace, for `insta::assert_snapshot!`.
///
/// [`Rig::timing`] records one. To press keys meanwhile, pass [`Timing::new`] to [`Rig::watch`].
///
/// A program that polls for VSYNC misses one that it does not see. One that waits in `halt` or on a
/// flag misses a VSYNC that finds it working, unless it starts afresh before the next. After
/// [`Rig::set_idle`], a VSYNC is missed if the idle routine does not return during its frame.
#[derive(Clone, Debug)]
pub struct Timing {
    frames: Vec<FrameTiming>,
    /// The frame under way, and when it began.
    current: Option<(Micros, FrameTiming)>,
    activity: Activity,
    woke: Option<Micros>,
    /// When the main program last read VSYNC, and when it last found it on.
    polled: Option<Micros>,
    seen: Option<Micros>,
    /// A named idle routine must be seen to begin before its returns can be seen.
    ready: bool,
}

impl Timing {
    /// A probe for `rig` as it stands.
    pub fn new(rig: &Rig) -> Self {
        let activity = Activity::new(rig);
        let ready = activity.waiting || !activity.is_named();
        Self {
            frames: Vec::new(),
            current: None,
            activity,
            woke: None,
            polled: None,
            seen: None,
            ready,
        }
    }

    /// The whole frames seen.
    pub fn frames(&self) -> &[FrameTiming] {
        &self.frames
    }

    /// The longest spell of work.
    pub fn worst_work(&self) -> Micros {
        self.frames.iter().map(|frame| frame.work).max().unwrap_or_default()
    }

    /// Fails if a VSYNC was missed.
    pub fn expect_no_missed_vsync(&self) -> Result {
        self.expect_each("no missed VSYNC", |frame| {
            let worst = self.worst_work();
            frame.missed.then(|| match worst {
                Micros::ZERO => "was missed, and no spell of work ended".into(),
                _ => format!("was missed; the longest spell of work took {worst}"),
            })
        })
    }

    /// Fails unless every frame was 312 lines of 64 µs.
    pub fn expect_stable(&self) -> Result {
        self.expect_each("frames of 312 lines (19968 µs)", |frame| {
            (frame.length != Micros::FRAME)
                .then(|| format!("had {} lines ({})", frame.lines(), frame.length))
        })
    }

    fn expect_each(
        &self,
        expected: &str,
        fault: impl Fn(&FrameTiming) -> Option<String>,
    ) -> Result {
        if self.frames.is_empty() {
            return Err(Error::unmet(expected, "no whole frame to judge"));
        }
        let mut faults = (1..).zip(&self.frames).filter_map(|(n, frame)| Some((n, fault(frame)?)));
        let Some((first, what)) = faults.next() else { return Ok(()) };
        let (count, all) = (1 + faults.count(), self.frames.len());
        Err(Error::unmet(expected, format!("{count} of {all} frames fail: frame {first} {what}")))
    }

    /// Whether, at the time `at`, the program is one that keeps in step by polling.
    fn polls(&self, at: Micros) -> bool {
        self.polled.is_some_and(|polled| at.saturating_sub(polled) < Micros::frames(3))
    }

    fn begin_frame(&mut self, cpc: &Cpc, at: Micros) {
        if let Some((start, frame)) = self.current.take() {
            self.frames.push(FrameTiming { length: at - start, ..frame });
        }
        // A wait that no interrupt can end is a hang.
        let can_wake = cpc.registers().iff1 || self.activity.calls.in_handler();
        let is_ready =
            self.activity.waiting && can_wake && !self.activity.is_named() && !self.polls(at);
        // The read that sees a VSYNC start is reported just before the start is.
        let missed = !is_ready && self.seen < Some(at);
        self.current = self.ready.then(|| (at, FrameTiming { missed, ..FrameTiming::default() }));
    }
}

impl Observer for Timing {
    fn interests(&self) -> Interests {
        Interests { timing: true, ..self.activity.interests() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        let shift = self.activity.follow(cpc, event);
        match (shift, &event.kind) {
            (Some(Shift::Waits(_)), _) => self.ready = true,
            (Some(Shift::Wakes(at)), _) => self.woke = Some(at),
            (None, EventKind::Vsync) => self.begin_frame(cpc, event.at),
            (None, &EventKind::In { port, value }) if self.activity.polls_with(port) => {
                self.polled = Some(event.at);
                self.seen = self.seen.max(self.polled.filter(|_| value & 1 != 0));
            }
            _ => {}
        }
        let polls = self.polls(event.at);
        let Some((start, frame)) = &mut self.current else { return ControlFlow::Continue(()) };
        match (shift, &event.kind) {
            (Some(Shift::Waits(at)), _) => {
                frame.work = frame.work.max(at.saturating_sub(self.woke.unwrap_or(at)));
                frame.work_ends = Some(at.saturating_sub(*start));
            }
            (Some(Shift::Wakes(_)), _) => frame.missed &= polls,
            (None, EventKind::InterruptRaised) => frame.interrupts.push(event.at - *start),
            (None, EventKind::In { .. }) => frame.missed &= self.seen < Some(*start),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Timing {}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "frame        µs  lines  interrupts on lines       work µs  ends on line")?;
        let rows = self.frames.iter().map(|frame| {
            let lines: Vec<_> = frame.interrupt_lines().iter().map(u64::to_string).collect();
            let (work, ends) = match frame.work_ends {
                Some(at) => (frame.work.0.to_string(), line(at).to_string()),
                None => ("-".into(), "-".into()),
            };
            let missed = if frame.missed { "  missed VSYNC" } else { "" };
            let (length, count, lines) = (frame.length.0, frame.lines(), lines.join(" "));
            format!("{length:>6}  {count:>5}  {lines:<24}  {work:>7}  {ends:>12}{missed}")
        });
        super::write_rows(f, rows)
    }
}

impl Rig {
    /// Runs to a VSYNC, then records `frames` whole frames.
    pub fn timing(&mut self, frames: u64) -> Result<Timing> {
        self.run_to_idle()?;
        self.watch(Timing::new(self), |rig| {
            (0..=frames).try_for_each(|_| rig.run_to_vsync().map(drop))
        })
    }

    /// Runs to the idle routine, if one is named and the CPU is not at its start.
    pub(crate) fn run_to_idle(&mut self) -> Result {
        match self.idle() {
            Some(idle) if !self.is_at(idle) => self.run_to(idle).map(drop),
            _ => Ok(()),
        }
    }
}
