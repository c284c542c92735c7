//! The commands that make time pass, forwards or backwards.

use std::ops::ControlFlow;

use cpc464::{Cpc, Interests, Observer, Trace};
use cpc464_isa::{Flow, Mnemonic};
use cpc464_runner::keys::STROKE_FRAMES;
use cpc464_spec::Micros;

use super::points::{Kind, Points};
use super::{Monitor, count, view};

use crate::probes::{CallStack, Probe, stop_if};
use crate::rig::Goal;
use crate::script::{Step, Words};
use crate::{Error, Result, Rig, Site, inspect};

/// Why a run ended.
enum Ended {
    /// It did what it set out to do.
    Arrived,
    /// Nothing stopped it in so long.
    OutOfTime(Micros),
    /// A point stopped it, as this says.
    Stopped(String),
}

impl Monitor {
    pub(super) fn resume(&mut self, words: &mut Words) -> Result<String> {
        let span = if words.is_empty() { self.rig.take_limit() } else { words.span()? };
        words.end()?;
        let ended = self.run(span, None, |_| false)?;
        Ok(self.report(ended))
    }

    pub(super) fn until(&mut self, words: &mut Words) -> Result<String> {
        let site = self.place(words)?;
        words.end()?;
        let limit = self.rig.take_limit();
        let ended = self.run(limit, Some(site), |rig| rig.is_at(site))?;
        Ok(self.report(ended))
    }

    pub(super) fn finish(&mut self, words: &mut Words) -> Result<String> {
        words.end()?;
        let limit = self.rig.take_limit();

        self.rig.attach(Exit { calls: CallStack::new(self.rig.cpc()), left: false });
        let ended = self.run(limit, None, |rig| rig.probe::<Exit>().is_some_and(|exit| exit.left));
        self.rig.detach::<Exit>();
        Ok(self.report(ended?))
    }

    pub(super) fn step(&mut self, words: &mut Words) -> Result<String> {
        for _ in 0..count(words, 1)? {
            let deadline = self.rig.now() + Micros::FRAME;
            one_step(&mut self.rig, deadline)?;
            if self.rig.now() >= deadline {
                break;
            }
        }
        Ok(self.report(Ended::Arrived))
    }

    pub(super) fn step_over(&mut self, words: &mut Words) -> Result<String> {
        let limit = self.rig.take_limit();
        for _ in 0..count(words, 1)? {
            match self.over(limit)? {
                Ended::Arrived => {}
                ended => return Ok(self.report(ended)),
            }
        }
        Ok(self.report(Ended::Arrived))
    }

    /// Runs one instruction of this routine, with any call that it makes or interrupt that comes.
    fn over(&mut self, limit: Micros) -> Result<Ended> {
        let (here, sp, halted) = (self.rig.site(), self.rig.cpc().sp(), self.rig.cpc().halted());
        let instruction = inspect::instruction(self.rig.cpc(), here.address);
        let form = instruction.form();
        let comes_back =
            matches!(form.flow(), Flow::Call | Flow::Repeat) || form.mnemonic == Mnemonic::Halt;
        let run_to = |it: &mut Self, site: Site| {
            let unwound = |rig: &Rig| (rig.cpc().sp() - sp.0).0.cast_signed() >= 0;
            it.run(limit, Some(site), |rig| rig.is_at(site) && unwound(rig))
        };
        if halted {
            return run_to(self, here);
        }
        if comes_back {
            return run_to(self, Site { address: instruction.next(), ..here });
        }

        let interrupts_were_on = self.rig.cpc().registers().iff1;
        one_step(&mut self.rig, Micros::ZERO)?;
        let cpc = self.rig.cpc();
        let was_interrupted = interrupts_were_on && !cpc.registers().iff1 && cpc.sp() == sp - 2;
        match was_interrupted.then(|| run_to(self, here)).transpose()? {
            Some(Ended::Arrived) => self.over(limit),
            ended => Ok(ended.unwrap_or(Ended::Arrived)),
        }
    }

    pub(super) fn step_back(&mut self, words: &mut Words) -> Result<String> {
        let mut ended = Ended::Arrived;
        for _ in 0..count(words, 1)? {
            if !self.rig.runner_mut().step_back() {
                ended = Ended::Stopped("history goes back no further".into());
                break;
            }
        }
        Ok(self.report(ended))
    }

    /// Carries out a step of a script. Those that only wait or press keys stop at any point too.
    pub(super) fn perform(&mut self, step: &Step) -> Result<String> {
        let (now, stroke) = (self.rig.now(), Micros::frames(STROKE_FRAMES));
        let ended = match step {
            Step::Wait(span) => self.run(*span, None, |_| false)?,
            Step::WaitFrames(frames) => {
                let last = self.rig.cpc().frames() + frames;
                self.run(Micros::frames(2 * frames), None, |rig| rig.cpc().frames() >= last)?
            }
            Step::Type(text) => {
                let end = self.rig.schedule_text(now, text)?;
                self.run(end - now, None, |_| false)?
            }
            Step::Press(keys) => {
                for (at, down) in [(now, true), (now + stroke, false)] {
                    keys.iter().for_each(|&key| self.rig.schedule_key(at, key, down));
                }
                self.run(stroke * 2, None, |_| false)?
            }
            _ => {
                if step.changes_machine() {
                    self.rig.runner_mut().begin_change();
                }
                let outcome = self.performer.perform(&mut self.rig, step);
                self.rig.runner_mut().end_change();
                outcome?;
                return Ok(match (step, self.performer.returned(&self.rig)) {
                    (Step::Call(..), Some(call)) => {
                        format!(
                            "returned after {}\n{}",
                            call.time,
                            view::main_registers(call.registers)
                        )
                    }
                    (Step::WaitFor(..) | Step::Set(_) | Step::Reset, _) => {
                        self.report(Ended::Arrived)
                    }
                    _ => String::new(),
                });
            }
        };
        Ok(self.report(if let Ended::OutOfTime(_) = ended { Ended::Arrived } else { ended }))
    }

    fn report(&mut self, ended: Ended) -> String {
        self.next_listed = None;
        match ended {
            Ended::Arrived => self.position(),
            Ended::OutOfTime(span) => format!("nothing stopped it in {span}\n{}", self.position()),
            Ended::Stopped(reason) => format!("{reason}\n{}", self.position()),
        }
    }

    /// Runs until a point stops the machine, `span` is over or `arrived`, which is asked at
    /// `target` and at the end of each frame.
    fn run(
        &mut self,
        span: Micros,
        target: Option<Site>,
        arrived: impl Fn(&Rig) -> bool,
    ) -> Result<Ended> {
        if self.points.watches() {
            self.rig.attach(self.points.clone());
        }
        let ended = self.run_armed(span, target, arrived);
        self.rig.detach::<Points>();
        ended
    }

    fn run_armed(
        &mut self,
        span: Micros,
        target: Option<Site>,
        arrived: impl Fn(&Rig) -> bool,
    ) -> Result<Ended> {
        let deadline = self.rig.now().saturating_add(span);
        let sites: Vec<_> = self.points.sites().chain(target).collect();
        let goal = Goal { frame_end: true, sites: &sites, ..Goal::default() };
        while self.rig.now() < deadline {
            // The beam is timed afresh in each frame, which need not be of the standard length.
            let (beam, frame) = (view::beam(self.rig.cpc()), self.rig.cpc().frames());
            let ahead = self.points.next_beam(beam).map(|at| self.rig.now() + (at - beam));
            match self.rig.advance(deadline.min(ahead.unwrap_or(deadline)), goal) {
                Err(fault @ Error::Fault { .. }) => return Ok(Ended::Stopped(fault.to_string())),
                outcome => outcome?,
            };

            let beam_since = (self.rig.cpc().frames() == frame).then_some(beam);
            if let Some(reason) = self.point_reached(beam_since) {
                return Ok(Ended::Stopped(reason));
            }
            if arrived(&self.rig) {
                return Ok(Ended::Arrived);
            }
        }
        Ok(Ended::OutOfTime(span))
    }

    /// The point at which the machine has just stopped, if any. The beam has come from
    /// `beam_since`, or else from the flyback.
    fn point_reached(&self, beam_since: Option<Micros>) -> Option<String> {
        let rig = &self.rig;
        if let Some((number, by, deed)) = rig.probe::<Points>().and_then(|it| it.tripped.as_ref()) {
            return Some(format!("{number}: {} {deed}", rig.names().describe(*by)));
        }
        let (number, point) = self.points.all.iter().find(|(_, point)| match &point.kind {
            Kind::Break(site, condition) => {
                rig.is_at(*site) && condition.iter().all(|it| self.performer.check(rig, it).is_ok())
            }
            Kind::Beam(at) => beam_since < Some(*at) && *at <= view::beam(rig.cpc()),
            _ => false,
        })?;
        Some(format!("{number}: {point}"))
    }
}

/// Runs one instruction or interrupt, or if the CPU is halted, until it wakes or `deadline` comes.
fn one_step(rig: &mut Rig, deadline: Micros) -> Result {
    let was_halted = rig.cpc().halted();
    loop {
        rig.advance(rig.now() + Micros(1), Goal::default())?;
        if !(was_halted && rig.cpc().halted() && rig.now() < deadline) {
            return Ok(());
        }
    }
}

/// Stops the machine after a return that matches no call that it has seen.
#[derive(Clone)]
struct Exit {
    calls: CallStack,
    left: bool,
}

impl Observer for Exit {
    fn interests(&self) -> Interests {
        Interests { instructions: true, trace: true, ..Interests::default() }
    }

    fn trace(&mut self, _: &Cpc, trace: &Trace) -> ControlFlow<()> {
        for step in trace.steps() {
            let returns = step.flow == Flow::Return && self.calls.pops(&step);
            self.left = returns && self.calls.depth() == 0;
            self.calls.follow(&step, drop);
        }
        stop_if(self.left)
    }
}

impl Probe for Exit {}
