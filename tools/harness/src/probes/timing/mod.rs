//! Each frame's length, its interrupts, and where the program's work in it ends.

mod frames;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use cpc464::{Cpc, Event, EventKind, Follower, Interests, Observer, Skip, Step, StepKind, Trace};
use cpc464_spec::Micros;

pub use frames::FrameTiming;

use super::Probe;
use super::activity::{Activity, LEAST_WORK, Poll, Shift};
use super::assertion::Assertion;
use super::ledger::Ledger;
use super::progress::Progress;
use super::slow::SlowWork;
use super::stability::Lengths;
use super::tally::Tally;
use crate::{Error, Names, Result, Rig, Site};

/// How long after it last looked for VSYNC a program still counts as one that polls.
const POLLS_FOR: Micros = Micros::frames(3);

/// The timing of a run of frames. It prints as a trace, for `insta::assert_snapshot!`.
///
/// [`Rig::timing`] records one. To press keys meanwhile, pass [`Timing::new`] to [`Rig::watch`].
///
/// | A program that | Misses a VSYNC |
/// |---|---|
/// | polls for it | that it does not see, or sees too late and lets go by |
/// | waits in `halt` or on a flag | that finds it working, unless that work takes at most a frame and fresh work starts before the next; or that finds one interrupt handler taking more than a frame |
/// | has had [`Rig::set_idle`] | during whose frame the idle routine does not return |
#[derive(Clone)]
pub struct Timing {
    activity: Activity,
    progress: Progress,
    ledger: Ledger,
    current: Option<OpenFrame>,
    attached: Micros,
    woke: Option<Micros>,
    /// When the main program last read VSYNC, and when it last found it on.
    polled: Option<Micros>,
    seen: Option<Micros>,
    /// When it last halted. A handler that does so is waiting, however long it takes.
    halted: Micros,
    /// Whether plain work can change nothing here, so that it needs only a glance.
    can_skim: bool,
    span: Span,
}

/// What has been found since the probe was made or resumed.
#[derive(Clone, Default)]
struct Span {
    began: Micros,
    /// Whether it follows another, so that the frames before its first can be judged.
    is_resumed: bool,
    /// Whether frames are listed yet. A named idle routine cannot be seen to return until it has
    /// been seen to begin.
    in_step: bool,
    vsyncs: u64,
    /// The frames that have not been taken, and how many have been listed in all.
    frames: Vec<FrameTiming>,
    listed: u64,
    worst_work: Micros,
    missed: Tally<()>,
    lengths: Lengths,
    slow: SlowWork,
}

/// The frame under way.
#[derive(Clone, Debug)]
struct OpenFrame {
    start: Micros,
    timing: FrameTiming,
    /// Whether it began before the probe was in step, and so is not listed.
    is_lead_in: bool,
    /// The longest spell of work that has ended in it, even one that began before the span.
    longest: Micros,
    halted: bool,
    /// When the interrupt handler that its VSYNC found began, until that ends.
    handler: Option<Micros>,
    /// Whether that handler took more than a frame.
    handler_overran: bool,
    /// When the main program first found VSYNC on. That may prove to be the next frame's.
    first_seen: Option<Micros>,
    /// If its VSYNC found the main program working, how much work that has done since it saw it.
    late_work: Option<Micros>,
    /// When the work that its VSYNC found began, or else the frame did; and when that work ended.
    busy_from: Micros,
    busy_until: Option<Micros>,
}

impl Timing {
    pub(crate) const HEADING: &str =
        "frame        µs  lines  interrupts on lines       work µs  ends on line";

    /// A probe for `rig` as it stands.
    pub fn new(rig: &Rig) -> Self {
        Self::watching(rig.cpc(), rig.names(), rig.idle())
    }

    pub(crate) fn watching(cpc: &Cpc, names: &Arc<Names>, idle: Option<Site>) -> Self {
        Self {
            activity: Activity::new(cpc, idle),
            progress: Progress::new(cpc),
            ledger: Ledger::new(names, cpc.now()),
            current: None,
            attached: cpc.now(),
            woke: None,
            polled: None,
            seen: None,
            halted: Micros::ZERO,
            can_skim: false,
            span: Span::new(cpc, idle),
        }
    }

    /// The whole frames seen.
    pub fn frames(&self) -> &[FrameTiming] {
        &self.span.frames
    }

    /// Empties [`Timing::frames`], and gives them. The assertions still count them.
    pub(crate) fn take_frames(&mut self) -> Vec<FrameTiming> {
        std::mem::take(&mut self.span.frames)
    }

    /// The longest spell of work.
    pub fn worst_work(&self) -> Micros {
        self.span.worst_work
    }

    /// Fails if a VSYNC was missed, or if the program did no work or stopped.
    pub fn expect_no_missed_vsync(&self) -> Result {
        const EXPECTED: &str = "no missed VSYNC";
        if let Some(fault) = self.progress.fault(self.ledger.names()) {
            return Err(Error::unmet(EXPECTED, fault));
        }
        self.span.missed.expect_none(EXPECTED, |()| {
            let unended = self.current.as_ref().filter(|_| !self.activity.waiting);
            let unended = unended.map(|frame| frame.start.saturating_sub(self.work_began()));
            let how = match (self.worst_work(), unended) {
                (Micros::ZERO, _) if self.activity.is_named() => ", and no work ended".into(),
                (Micros::ZERO, _) => {
                    ", and no work ended: is there an idle routine to name?".into()
                }
                (worst, Some(so_far)) if so_far > worst => {
                    format!("; a spell of work had not ended after {so_far}")
                }
                (worst, _) => format!("; the longest spell of work took {worst}"),
            };
            format!("was missed{how}{}", self.span.slow.account(&self.ledger))
        })
    }

    /// Fails unless every frame lasted for 312 lines of 64 µs.
    pub fn expect_stable(&self) -> Result {
        self.span.lengths.expect_stable()
    }

    /// When the last spell of work began, as far as is known.
    fn work_began(&self) -> Micros {
        self.woke.unwrap_or(self.attached)
    }

    /// Whether, at the time `at`, the program is one that keeps in step by polling.
    fn polls(&self, at: Micros) -> bool {
        self.polled.is_some_and(|polled| at.saturating_sub(polled) < POLLS_FOR)
    }

    fn end_frame(&mut self, mut frame: OpenFrame, at: Micros) {
        let span = &mut self.span;
        // A program that keeps up enters its idle routine in any two frames. One that has not has
        // missed a VSYNC, and is judged from here on.
        let is_overdue = !span.in_step && span.vsyncs >= 2;
        span.in_step |= is_overdue;
        let is_listed = !frame.is_lead_in || is_overdue;
        if !is_listed && !span.is_resumed {
            return;
        }
        // A program that waits for a pulse to start lets go by one that it finds under way.
        let let_it_go = frame.late_work.is_some_and(|work| work < LEAST_WORK);
        let timing = &mut frame.timing;
        timing.missed &= let_it_go || frame.first_seen.is_none_or(|seen| seen >= at);
        let handler = self.activity.calls.in_handler_since().filter(|_| !self.activity.is_named());
        let takes_whole_frame = !frame.halted && handler.is_some_and(|since| since <= frame.start);
        timing.missed |= takes_whole_frame || frame.handler_overran && !self.activity.is_named();
        timing.length = at - frame.start;

        span.listed += u64::from(is_listed);
        span.worst_work = span.worst_work.max(frame.longest);
        span.lengths.add_frame(span.listed, timing.length);
        span.missed.add(span.listed, timing.missed.then_some(()));
        if timing.missed {
            let end = if frame.late_work.is_some() { frame.busy_until } else { Some(at) };
            span.slow.blame(frame.busy_from, end);
        }
        span.frames.extend(is_listed.then_some(frame.timing));
    }

    fn vsync(&mut self, cpc: &Cpc, at: Micros) {
        if let Some(frame) = self.current.take() {
            self.end_frame(frame, at);
        }
        self.span.vsyncs += 1;
        let Activity { waiting, calls, .. } = &self.activity;
        // A wait that no interrupt can end is a hang.
        let can_wake = cpc.registers().iff1 || calls.in_handler() && !cpc.halted();
        let is_ready = *waiting && can_wake && !self.activity.is_named() && !self.polls(at);
        let busy_from = match waiting {
            true => calls.in_handler_since().map_or(at, |since| since.min(at)),
            false => self.work_began(),
        };
        self.current = Some(OpenFrame {
            start: at,
            timing: FrameTiming { missed: !is_ready, ..FrameTiming::default() },
            is_lead_in: !self.span.in_step,
            longest: Micros::ZERO,
            halted: false,
            handler: calls.in_handler_since().filter(|&since| since > self.halted),
            handler_overran: false,
            // The read that sees a VSYNC start is reported just before the start is.
            first_seen: self.seen.filter(|&seen| seen >= at),
            late_work: (!waiting).then_some(Micros::ZERO),
            busy_from,
            busy_until: None,
        });
        self.span.slow.tidy(&mut self.ledger, busy_from, at);
    }

    fn waits(&mut self, at: Micros) {
        self.span.in_step = true;
        self.span.slow.end(at);
        let spell = at.saturating_sub(self.work_began());
        let Some(frame) = &mut self.current else { return };
        // A trace is the same whatever span came before it.
        if self.woke.is_some_and(|woke| woke >= self.span.began) {
            frame.timing.work = frame.timing.work.max(spell);
        }
        frame.timing.work_ends = Some(at.saturating_sub(frame.start));
        frame.longest = frame.longest.max(spell);
        frame.busy_until.get_or_insert(at);
    }

    fn wakes(&mut self, at: Micros, now: Micros) {
        self.woke = Some(at);
        let (is_named, polls) = (self.activity.is_named(), self.polls(now));
        if let Some(frame) = &mut self.current
            && (is_named || !polls && frame.longest <= Micros::FRAME)
        {
            frame.timing.missed = false;
        }
    }

    #[inline(always)]
    fn follow(&mut self, step: &Step) {
        if let Some(poll) = self.activity.poll(step) {
            self.poll(poll);
        }
        let shift = self.ledger.follow(step, &mut self.activity);
        self.progress.follow(step, &self.activity, shift);
        match shift {
            Some(Shift::Waits(at)) => self.waits(at),
            Some(Shift::Wakes(at)) => self.wakes(at, step.at),
            None => {}
        }
        match &mut self.current {
            _ if step.kind == StepKind::Halt => self.halts(step.at),
            Some(frame @ OpenFrame { handler: Some(_), .. })
                if !self.activity.calls.in_handler() =>
            {
                let took = step.end() - frame.handler.take().unwrap_or(step.at);
                if took > Micros::FRAME {
                    (frame.handler_overran, frame.longest) = (true, frame.longest.max(took));
                }
            }
            Some(OpenFrame { first_seen: Some(_), late_work: Some(work), .. })
                if *work < LEAST_WORK && self.activity.works() =>
            {
                *work += step.took();
            }
            _ => {}
        }
        let counts_work = matches!(
            self.current,
            Some(OpenFrame { first_seen: Some(_), late_work: Some(work), .. }) if work < LEAST_WORK
        );
        self.can_skim = !self.activity.waiting && !counts_work && self.progress.has_seen_enough();
    }

    fn halts(&mut self, at: Micros) {
        self.halted = at;
        if let Some(frame) = &mut self.current {
            (frame.halted, frame.handler) = (true, None);
        }
    }

    fn poll(&mut self, Poll { at, in_vsync }: Poll) {
        // Until then, this may be a handler that was under way when the probe was made.
        if self.activity.has_waited() {
            self.polled = Some(at);
        }
        if in_vsync {
            self.seen = Some(at);
            if let Some(frame) = &mut self.current {
                frame.first_seen.get_or_insert(at);
            }
        }
    }
}

impl Span {
    fn new(cpc: &Cpc, idle: Option<Site>) -> Self {
        let in_step = idle.is_none_or(|idle| idle == Site::of(cpc, cpc.pc()));
        Self { began: cpc.now(), in_step, ..Self::default() }
    }
}

impl Follower for Timing {
    #[inline(always)]
    fn step(&mut self, step: &Step) {
        if !(self.can_skim && self.ledger.is_open_for(step) && self.activity.skims(step)) {
            self.follow(step);
        }
    }

    fn state(&self) -> impl PartialEq + use<> {
        let frame = self.current.as_ref().map(|frame| (frame.first_seen, frame.late_work));
        (self.activity.state(), self.ledger.state(), self.progress.state(), frame)
    }

    fn skip(&mut self, skip: &Skip) {
        self.activity.skip(skip);
        self.ledger.skip(skip);
        self.polled.iter_mut().chain(&mut self.seen).for_each(|time| skip.carry(time));
    }
}

impl Observer for Timing {
    fn interests(&self) -> Interests {
        Interests { trace: true, timing: true, ..Interests::default() }
    }

    fn trace(&mut self, cpc: &Cpc, trace: &Trace) -> ControlFlow<()> {
        trace.replay(self);
        self.ledger.pause(cpc.now());
        ControlFlow::Continue(())
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        self.can_skim = false;
        match (event.kind, &mut self.current) {
            (EventKind::Vsync, _) => self.vsync(cpc, event.at),
            (EventKind::FrameEnd { .. }, _) => self.progress.end_frame(event.at),
            (EventKind::InterruptRaised, Some(frame)) => {
                frame.timing.interrupts.push(event.at.saturating_sub(frame.start));
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Timing {
    fn finish(&mut self, cpc: &Cpc) {
        self.progress.look_ahead(cpc, &self.activity);
    }
}

impl Assertion for Timing {
    fn resume(&mut self, rig: &Rig) -> bool {
        self.span = Span { is_resumed: true, ..Span::new(rig.cpc(), rig.idle()) };
        self.current.iter_mut().for_each(|frame| frame.is_lead_in = true);
        self.progress.resume();
        self.activity.idle() == rig.idle()
    }

    fn has_failed(&self) -> bool {
        self.span.slow.is_told() || self.progress.has_stopped()
    }

    fn forget(&mut self) {
        self.span.frames.clear();
    }
}

impl fmt::Debug for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::table::write(f, Self::HEADING, self.frames().iter().map(FrameTiming::row))
    }
}

impl Rig {
    /// Runs to a VSYNC, then records `frames` whole frames.
    ///
    /// If an idle routine is named, it first runs to that. Should this take over two whole frames,
    /// they are recorded too, from the second.
    ///
    /// A call that directly follows another also judges the frames between the two.
    pub fn timing(&mut self, frames: u64) -> Result<Timing> {
        self.timing_with(frames, |_| Ok(()))
    }

    /// [`Rig::timing`], handing the probe to `each_frame` at every VSYNC.
    pub(crate) fn timing_with(
        &mut self,
        frames: u64,
        mut each_frame: impl FnMut(&mut Timing) -> Result,
    ) -> Result<Timing> {
        self.span(
            |rig| Ok(Timing::new(rig)),
            |rig| {
                rig.run_to_idle()?;
                (0..=frames).try_for_each(|_| {
                    rig.run_to_vsync()?;
                    each_frame(rig.watcher())
                })
            },
        )
    }
}
