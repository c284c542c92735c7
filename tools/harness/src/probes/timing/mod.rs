//! Each frame's length, its interrupts, and where the program's work in it ends.

mod frames;

use std::fmt;
use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::Micros;

pub use frames::FrameTiming;
use frames::Tally;

use super::Probe;
use super::activity::{Activity, Shift};
use crate::{Result, Rig};

/// How long after it last looked for VSYNC a program still counts as one that polls.
const POLLS_FOR: Micros = Micros::frames(3);

/// Less than this between two polling loops is only the way from one to the other.
const LEAST_WORK: Micros = Micros(128);

/// The timing of a run of frames. It prints as a trace, for `insta::assert_snapshot!`.
///
/// [`Rig::timing`] records one. To press keys meanwhile, pass [`Timing::new`] to [`Rig::watch`].
///
/// | A program that | Misses a VSYNC |
/// |---|---|
/// | polls for it | that it does not see, or sees too late and lets go by |
/// | waits in `halt` or on a flag | that finds it working, unless that work takes at most a frame and fresh work starts before the next; or whose whole frame goes by in one handler |
/// | has had [`Rig::set_idle`] | during whose frame the idle routine does not return |
#[derive(Clone, Debug)]
pub struct Timing {
    frames: Vec<FrameTiming>,
    tally: Tally,
    current: Option<OpenFrame>,
    activity: Activity,
    attached: Micros,
    woke: Option<Micros>,
    /// When the main program last read VSYNC, and when it last found it on.
    polled: Option<Micros>,
    seen: Option<Micros>,
    /// Whether frames can be judged yet. A named idle routine cannot be seen to return until it has
    /// been seen to begin.
    in_step: bool,
}

/// The frame under way.
#[derive(Clone, Debug)]
struct OpenFrame {
    start: Micros,
    timing: FrameTiming,
    /// Whether it began before the probe was in step, and so cannot be judged.
    is_lead_in: bool,
    is_first: bool,
    /// Whether a spell of work of more than a frame has ended in it.
    overran: bool,
    halted: bool,
    /// When the main program first found VSYNC on. That may prove to be the next frame's.
    first_seen: Option<Micros>,
    /// If its VSYNC found the main program working, how much work that has done since it saw it.
    late_work: Option<Micros>,
}

impl Timing {
    pub(crate) const HEADING: &str =
        "frame        µs  lines  interrupts on lines       work µs  ends on line";

    /// A probe for `rig` as it stands.
    pub fn new(rig: &Rig) -> Self {
        let activity = Activity::new(rig);
        Self {
            frames: Vec::new(),
            tally: Tally::default(),
            current: None,
            in_step: activity.waiting || !activity.is_named(),
            activity,
            attached: rig.now(),
            woke: None,
            polled: None,
            seen: None,
        }
    }

    /// The whole frames seen.
    pub fn frames(&self) -> &[FrameTiming] {
        &self.frames
    }

    /// Empties [`Timing::frames`], and gives them. The assertions still count them.
    pub(crate) fn take_frames(&mut self) -> Vec<FrameTiming> {
        std::mem::take(&mut self.frames)
    }

    /// The longest spell of work.
    pub fn worst_work(&self) -> Micros {
        self.tally.worst_work
    }

    /// Fails if a VSYNC was missed.
    pub fn expect_no_missed_vsync(&self) -> Result {
        self.tally.expect_none(&self.tally.missed, "no missed VSYNC", |_| match self.worst_work() {
            Micros::ZERO if self.activity.is_named() => "was missed, and no work ended".into(),
            Micros::ZERO => {
                "was missed, and no work ended: is there an idle routine to name?".into()
            }
            worst => format!("was missed; the longest spell of work took {worst}"),
        })
    }

    /// Fails unless every frame lasted for 312 lines of 64 µs.
    pub fn expect_stable(&self) -> Result {
        self.tally.expect_none(&self.tally.unstable, "frames of 312 lines (19968 µs)", |frame| {
            format!("had {} lines ({})", frame.lines(), frame.length)
        })
    }

    /// Whether, at the time `at`, the program is one that keeps in step by polling.
    fn polls(&self, at: Micros) -> bool {
        self.polled.is_some_and(|polled| at.saturating_sub(polled) < POLLS_FOR)
    }

    fn end_frame(&mut self, at: Micros) {
        let Some(OpenFrame {
            start,
            mut timing,
            is_lead_in,
            is_first,
            halted,
            first_seen,
            late_work,
            ..
        }) = self.current.take()
        else {
            return;
        };
        // A program that keeps up enters its idle routine in any two frames. One that has not has
        // missed a VSYNC, and is judged from here on.
        let is_overdue = !self.in_step && !is_first;
        self.in_step |= is_overdue;
        if is_lead_in && !is_overdue {
            return;
        }
        // A program that waits for a pulse to start lets go by one that it finds under way.
        let let_it_go = late_work.is_some_and(|work| work < LEAST_WORK);
        timing.missed &= let_it_go || first_seen.is_none_or(|seen| seen >= at);
        let handler = self.activity.calls.in_handler_since().filter(|_| !self.activity.is_named());
        timing.missed |= !halted && handler.is_some_and(|since| since <= start);
        timing.length = at - start;
        self.tally.add(&timing);
        self.frames.push(timing);
    }

    fn vsync(&mut self, cpc: &Cpc, at: Micros) {
        let is_first = self.current.is_none();
        self.end_frame(at);
        // A wait that no interrupt can end is a hang.
        let can_wake = cpc.registers().iff1 || self.activity.calls.in_handler() && !cpc.halted();
        let is_ready =
            self.activity.waiting && can_wake && !self.activity.is_named() && !self.polls(at);
        self.current = Some(OpenFrame {
            start: at,
            timing: FrameTiming { missed: !is_ready, ..FrameTiming::default() },
            is_lead_in: !self.in_step,
            is_first,
            overran: false,
            halted: false,
            // The read that sees a VSYNC start is reported just before the start is.
            first_seen: self.seen.filter(|&seen| seen >= at),
            late_work: (!self.activity.waiting).then_some(Micros::ZERO),
        });
    }

    fn waits(&mut self, at: Micros) {
        self.in_step = true;
        let Some(OpenFrame { start, timing, overran, .. }) = &mut self.current else { return };
        timing.work = timing.work.max(at.saturating_sub(self.woke.unwrap_or(at)));
        timing.work_ends = Some(at.saturating_sub(*start));
        *overran |= at.saturating_sub(self.woke.unwrap_or(self.attached)) > Micros::FRAME;
    }

    fn wakes(&mut self, at: Micros, now: Micros) {
        self.woke = Some(at);
        let (is_named, polls) = (self.activity.is_named(), self.polls(now));
        if let Some(frame) = &mut self.current
            && (is_named || !polls && !frame.overran)
        {
            frame.timing.missed = false;
        }
    }

    fn poll(&mut self, at: Micros, in_vsync: bool) {
        self.polled = Some(at);
        if in_vsync {
            self.seen = Some(at);
            if let Some(frame) = &mut self.current {
                frame.first_seen.get_or_insert(at);
            }
        }
    }
}

impl Observer for Timing {
    fn interests(&self) -> Interests {
        Interests { timing: true, ..self.activity.interests() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        match self.activity.follow(cpc, event) {
            Some(Shift::Waits(at)) => self.waits(at),
            Some(Shift::Wakes(at)) => self.wakes(at, event.at),
            None => {}
        }
        match (event.kind, &mut self.current) {
            (EventKind::Vsync, _) => self.vsync(cpc, event.at),
            (EventKind::In { port, value }, _) if self.activity.polls_with(port) => {
                self.poll(event.at, value & 1 != 0);
            }
            (EventKind::InterruptRaised, Some(frame)) => {
                frame.timing.interrupts.push(event.at - frame.start);
            }
            (EventKind::Instruction { took }, Some(frame)) => {
                frame.halted |= cpc.halted();
                let works = !self.activity.waiting && !self.activity.calls.in_handler();
                if let (true, Some(_), Some(work)) = (works, frame.first_seen, &mut frame.late_work)
                {
                    *work += took;
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Timing {}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::table::write(f, Self::HEADING, self.frames.iter().map(FrameTiming::row))
    }
}

impl Rig {
    /// Runs to a VSYNC, then records `frames` whole frames.
    ///
    /// If an idle routine is named, it first runs to that. Should this take over two whole frames,
    /// they are recorded too, from the second.
    pub fn timing(&mut self, frames: u64) -> Result<Timing> {
        self.timing_with(frames, |_| Ok(()))
    }

    /// [`Rig::timing`], handing the probe to `each_frame` at every VSYNC.
    pub(crate) fn timing_with(
        &mut self,
        frames: u64,
        mut each_frame: impl FnMut(&mut Timing) -> Result,
    ) -> Result<Timing> {
        self.watch(Timing::new(self), |rig| {
            rig.run_to_idle()?;
            (0..=frames).try_for_each(|_| {
                rig.run_to_vsync()?;
                each_frame(rig.watcher())
            })
        })
    }
}
