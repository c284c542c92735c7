//! Carrying out steps. Each is a call or two of the same [`Rig`] methods that Rust tests use.

use std::ops::RangeInclusive;
use std::path::Path;

use cpc464_runner::Recording;
use cpc464_spec::{Addr, Micros};

use super::rule;
use super::step::{Behaviour, Comparison, Event, Expectation, Expression, Guards, Step, Width};
use super::stored::Store;
use super::table::Table;
use crate::register::Register;
use crate::text::MATRICES_BYTES;
use crate::{
    Error, Font, FrameTiming, Place, Result, Returned, Rig, SoundLog, StackGuard, Symbols, Timing,
    WriteGuard,
};

/// What a script keeps from one step to the next.
#[derive(Clone, Debug)]
pub(crate) struct Performer {
    pub store: Store,
    /// The last call's results.
    returned: Option<Returned>,
    /// When it returned, unless the CPU has been changed since.
    returned_at: Option<Micros>,
}

impl Performer {
    pub fn new(folder: &Path, accept: bool) -> Self {
        Self { store: Store::new(folder, accept), returned: None, returned_at: None }
    }

    /// What the last `call` returned, if nothing has run since.
    pub fn returned(&self, rig: &Rig) -> Option<Returned> {
        self.returned.filter(|_| self.returned_at == Some(rig.now()))
    }

    pub fn perform(&mut self, rig: &mut Rig, step: &Step) -> Result {
        match step {
            Step::Version(_) | Step::Saved(_) => {}
            Step::Machine(text) => Recording::read(text)?.lend_discs(rig.runner_mut())?,
            Step::Repeat(_) | Step::End | Step::Include(_) => {
                return Err(Error::invalid("this step works only in a script"));
            }
            Step::AllowReset => _ = rig.allow_reset(),
            Step::AllowErrors => _ = rig.allow_errors(),
            Step::Swap(number) => rig.runner_mut().insert(number - 1)?,
            Step::Symbols(name) => _ = rig.add_symbols(Symbols::open(self.store.find(name))?),
            Step::Font(place) => add_font(rig, place)?,
            Step::Idle(routine) => rig.set_idle(routine)?,
            Step::Limit(limit) => rig.set_limit(*limit),
            Step::Wait(span) => rig.run_for(*span)?,
            Step::WaitFrames(frames) => rig.run_frames(*frames)?,
            Step::WaitFor(event, limit) => {
                if let Some(limit) = limit {
                    rig.within(*limit);
                }
                wait_for(rig, event)?;
            }
            Step::Press(keys) => rig.press_together(keys)?,
            Step::Hold(keys) => keys.iter().for_each(|&key| _ = rig.hold(key)),
            Step::Release(keys) => keys.iter().for_each(|&key| _ = rig.release(key)),
            Step::Type(text) => rig.type_text(text)?,
            Step::Reset => {
                rig.reset();
                self.returned_at = None;
            }
            Step::Insert(name) => _ = rig.insert_file(self.store.find(name))?,
            Step::Rewind => rig.rewind_tape(),
            Step::Poke(width, place, values) => poke(rig, *width, place, values)?,
            Step::Set(assignments) => {
                let mut registers = rig.cpc().registers();
                for (register, value) in evaluate(rig, assignments)? {
                    register.set(&mut registers, value)?;
                }
                rig.cpc_mut().set_registers(registers);
                self.returned_at = None;
            }
            Step::Call(routine, assignments) => {
                let values = evaluate(rig, assignments)?.into_iter();
                let call = values.fold(rig.call(routine), |call, (to, value)| call.set(to, value));
                self.returned = Some(call.run()?);
                self.returned_at = Some(rig.now());
            }
            Step::GuardStack(bounds) => {
                let guard = StackGuard::new(range(rig, bounds)?);
                if !rig.probes_of::<StackGuard>().any(|it| it.stack() == guard.stack()) {
                    rig.attach(guard);
                }
            }
            Step::GuardWrites(list) => {
                let ranges = list.iter().map(|it| range(rig, it)).collect::<Result<Vec<_>>>()?;
                rig.detach::<WriteGuard>();
                rig.attach(WriteGuard::allowing(ranges));
            }
            Step::Guard(rule, from) => rule.guard(rig, from.as_ref())?,
            Step::GuardOff(kind) => end_guards(rig, *kind)?,
            Step::Screenshot(name) => {
                self.store.check_picture(name, &rig.runner_mut().output().frame().into())?;
            }
            Step::Expect(expectation) => self.check(rig, expectation)?,
            Step::ExpectOver(behaviour, frames) => self.watch(rig, behaviour, *frames)?,
        }
        if let Step::WaitFor(Event::Text(text), _)
        | Step::Expect(Expectation::Text { text, shown: true }) = step
        {
            rig.expected_text(text);
        }
        Ok(())
    }

    pub fn check(&self, rig: &Rig, expectation: &Expectation) -> Result {
        match expectation {
            Expectation::Memory(width, place, comparison, text) => {
                let actual = rig.number(place.locate(rig.names())?, *width as u16);
                compare(rig, place, actual, *comparison, text, width.max())
            }
            Expectation::Register(register, comparison, text) => {
                let registers = self.returned(rig).map_or(rig.cpc().registers(), |it| it.registers);
                let (name, actual) = (register.to_string(), register.get(registers));
                compare(rig, &name, actual, *comparison, text, register.max())
            }
            Expectation::Time(comparison, expected) => match self.returned {
                None => Err(Error::invalid("there has been no `call` to time")),
                Some(call) if comparison.holds(call.time, *expected) => Ok(()),
                Some(call) => {
                    Err(Error::unmet(format!("call time {comparison} {expected}"), call.time))
                }
            },
            Expectation::Text { text, shown: true } => rig.expect_text(text),
            Expectation::Text { text, shown: false } => rig.expect_no_text(text),
        }
    }

    /// Each probe is emptied after every frame, so that a step of any length needs the same memory.
    fn watch(&mut self, rig: &mut Rig, behaviour: &Behaviour, frames: u64) -> Result {
        match behaviour {
            Behaviour::Rule(rule) => rule.expect_over(rig, frames),
            Behaviour::Sound(name) => {
                let mut table = Table::new(SoundLog::HEADING)?;
                rig.watch_frames(SoundLog::default(), frames, |log| table.add(log.take_rows()))?;
                self.store.check_table(name, table)
            }
            Behaviour::Timing(name) => {
                let mut table = Table::new(Timing::HEADING)?;
                // A stored trace is of its own frames alone.
                rig.last_span().take();
                rig.timing_with(frames, |it| {
                    table.add(it.take_frames().iter().map(FrameTiming::row))
                })?;
                self.store.check_table(name, table)
            }
        }
    }
}

impl Width {
    fn max(self) -> u16 {
        match self {
            Self::Byte => u8::MAX.into(),
            Self::Word => u16::MAX,
        }
    }
}

fn end_guards(rig: &mut Rig, kind: Guards) -> Result {
    let ends = |wanted| kind == wanted || kind == Guards::All;
    while ends(Guards::Stack) && rig.detach::<StackGuard>().is_some() {}
    while ends(Guards::Writes) && rig.detach::<WriteGuard>().is_some() {}
    if ends(Guards::Timing) { rule::end_guards(rig) } else { Ok(()) }
}

fn add_font(rig: &mut Rig, place: &Expression) -> Result {
    let font = Font::from_matrices(&rig.read(place, MATRICES_BYTES)?);
    if font.is_blank() {
        return Err(Error::unmet(format!("a font at {place}"), "blank memory: is it loaded yet?"));
    }
    rig.add_font(font);
    Ok(())
}

fn poke(rig: &mut Rig, width: Width, place: &Expression, values: &[Expression]) -> Result {
    let mut bytes = Vec::new();
    for text in values {
        bytes.extend(&value(rig, text, width.max())?.to_le_bytes()[..width as usize]);
    }
    rig.write(place, &bytes)
}

fn evaluate(rig: &Rig, assignments: &[(Register, Expression)]) -> Result<Vec<(Register, u16)>> {
    assignments.iter().map(|(to, text)| Ok((*to, value(rig, text, to.max())?))).collect()
}

fn wait_for(rig: &mut Rig, event: &Event) -> Result {
    match event {
        Event::Vsync => rig.run_to_vsync(),
        Event::Loaded => rig.run_until_loaded(),
        Event::Reach(place) => rig.run_to(place),
        Event::Text(text) => rig.run_until_text(text),
        Event::Memory(width, place, comparison, text) => {
            let wanted = value(rig, text, width.max())?;
            let condition = format!("{comparison} {text}");
            rig.run_until_memory(place, *width as u16, &condition, |now| {
                comparison.holds(now, wanted)
            })
        }
    }
    .map(drop)
}

/// The value of `text`, for something that holds at most `max`. A negative byte is its complement.
fn value(rig: &Rig, text: &str, max: u16) -> Result<u16> {
    match rig.address(text)?.0 {
        value if value <= max => Ok(value),
        value if text.starts_with('-') && value >= !(max / 2) => Ok(value & max),
        _ if max == u8::MAX.into() => Err(Error::invalid(format!(
            "{text} does not fit in a byte: for 16 bits of memory, put `word` before the address"
        ))),
        _ => Err(Error::invalid(format!("{text} is more than {max}"))),
    }
}

fn compare(rig: &Rig, what: &str, actual: u16, sign: Comparison, text: &str, max: u16) -> Result {
    if sign.holds(actual, value(rig, text, max)?) {
        return Ok(());
    }
    let digits = if max > u8::MAX.into() { 4 } else { 2 };
    Err(Error::unmet(format!("{what} {sign} {text}"), format!("{actual} (&{actual:0digits$X})")))
}

fn range(rig: &Rig, (first, last): &(Expression, Expression)) -> Result<RangeInclusive<Addr>> {
    match (rig.address(first)?, rig.address(last)?) {
        (first, last) if first <= last => Ok(first..=last),
        (first, last) => {
            Err(Error::invalid(format!("{first} is above {last}: put the lower first")))
        }
    }
}
