//! Following a program from one VSYNC to the next, and judging whether it missed the first.

use cpc464::{Cpc, Follower, Skip, Step, StepKind};
use cpc464_spec::Micros;

use super::{FrameTiming, Timing};
use crate::Site;
use crate::probes::activity::{Activity, LEAST_WORK, Poll, Shift};

/// How long after it last looked for VSYNC a program still counts as one that polls.
const POLLS_FOR: Micros = Micros::frames(3);

/// The frame under way.
#[derive(Clone, Debug)]
pub(super) struct OpenFrame {
    pub start: Micros,
    /// Where the CPU was then.
    site: Site,
    pub timing: FrameTiming,
    /// Whether it began before the probe was in step, and so is not listed.
    pub is_lead_in: bool,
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
        span.missed.add(span.listed, timing.missed.then_some(frame.site));
        if timing.missed {
            let end = if frame.late_work.is_some() { frame.busy_until } else { Some(at) };
            span.slow.blame(frame.busy_from, end);
        }
        span.frames.extend(is_listed.then_some(frame.timing));
    }

    pub(super) fn vsync(&mut self, cpc: &Cpc, at: Micros) {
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
            site: Site::of(cpc, cpc.pc()),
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
