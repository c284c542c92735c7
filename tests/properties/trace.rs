//! The trace says what stepping and events do, whatever is skipped.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use cpc464::{
    Addr, Cpc, Event, EventKind, Follower, Interests, Micros, Observer, Run, Skip, Step, StepKind,
    Stop, Trace, Watchpoints,
};
use cpc464_tests::seeded;
use proptest::prelude::*;

use crate::{assert_same, programs, step_until};

/// Keeps all that it is told.
#[derive(Default)]
struct Log {
    interests: Interests,
    steps: Vec<Step>,
    /// The same, as a follower that spells out what it is spared.
    replayed: Replayed,
    /// The address and the value of each byte shown, by its microsecond and column.
    shown: BTreeMap<(Micros, usize), (Addr, u8)>,
    events: Vec<Event>,
}

#[derive(Default)]
struct Replayed(Vec<Step>);

impl Follower for Replayed {
    fn step(&mut self, step: &Step) {
        self.0.push(*step);
    }

    /// Now and then this asks for more iterations.
    fn state(&self) -> impl PartialEq + use<> {
        self.0.len() / 7
    }

    fn skip(&mut self, skip: &Skip) {
        let first = self.0.partition_point(|step| step.at < skip.iteration.start);
        let (count, period) = (self.0.len() - first, skip.iteration.end - skip.iteration.start);
        for index in first..first + count * skip.times as usize {
            let mut step = self.0[index];
            step.at += period;
            self.0.push(step);
        }
    }
}

impl Observer for Log {
    fn interests(&self) -> Interests {
        Interests { trace: true, scans: true, ..self.interests }
    }

    fn trace(&mut self, _: &Cpc, trace: &Trace) -> ControlFlow<()> {
        self.steps.extend(trace.steps());
        trace.replay(&mut self.replayed);
        for scan in trace.scans() {
            for (offset, (column, &byte)) in scan.columns().zip(scan.bytes()).enumerate() {
                let at = scan.at + Micros(offset as u64 / 2);
                self.shown.insert((at, column), (scan.address + offset as u16, byte));
            }
        }
        ControlFlow::Continue(())
    }

    fn event(&mut self, _: &Cpc, event: &Event) -> ControlFlow<()> {
        self.events.push(*event);
        ControlFlow::Continue(())
    }
}

/// The events that a step stands for, but for their order.
fn events_of(step: &Step) -> Vec<String> {
    let reads = step.reads().map(|addr| format!("read {addr}"));
    let writes = step.writes().iter().map(|it| format!("{} {} {}", it.addr, it.old, it.new));
    let input = step.input().map(|it| format!("{} in {} {}", it.at, it.port >> 8, it.value));
    let output = step.output().map(|it| format!("{} out {} {}", it.at, it.port, it.value));
    let is_interrupt = step.kind == StepKind::Interrupt;
    let itself = format!("{} {} {} {is_interrupt}", step.at, step.pc, step.took());
    reads.chain(writes).chain(input).chain(output).chain([itself]).collect()
}

fn describe(Event { at, pc, kind }: &Event) -> String {
    match kind {
        EventKind::Read { addr, .. } => format!("read {addr}"),
        EventKind::Write { addr, old, new, .. } => format!("{addr} {old} {new}"),
        EventKind::In { port, value } => format!("{at} in {} {value}", port >> 8),
        EventKind::Out { port, value } => format!("{at} out {port} {value}"),
        EventKind::Instruction { took } => format!("{at} {pc} {took} false"),
        EventKind::Interrupt { took } => format!("{at} {pc} {took} true"),
        other => panic!("{other:?} was not asked for"),
    }
}

fn any_setup() -> impl Strategy<Value = programs::Setup> {
    prop_oneof![
        programs::setup(),
        programs::long_loop(),
        programs::one_loop(),
        programs::any_code()
    ]
}

/// Stops the run at the first step that meets its watchpoints.
struct Trap {
    first: Addr,
    kind: u8,
    sp: Addr,
}

impl Trap {
    fn is_met_by(&self, step: &Step, sp: Addr) -> bool {
        let holds = |address: Addr| (self.first..=self.first + 70).contains(&address);
        match self.kind {
            0 => step.reads().any(holds),
            1 => step.writes().iter().any(|it| holds(it.addr)),
            2 => holds(step.next),
            _ => holds(sp) && !holds(step.sp),
        }
    }
}

impl Observer for Trap {
    fn interests(&self) -> Interests {
        Interests { trace: true, ..Interests::default() }
    }

    fn watchpoints(&self, points: &mut Watchpoints) {
        let (first, last) = (self.first, self.first + 70);
        match self.kind {
            0 => points.read(first..=last),
            1 => points.write(first..=last),
            2 => points.reach(first..=last),
            _ => points.leave_stack(first, last),
        }
    }

    fn trace(&mut self, _: &Cpc, trace: &Trace) -> ControlFlow<()> {
        for step in trace.steps() {
            let sp = std::mem::replace(&mut self.sp, step.sp);
            if self.is_met_by(&step, sp) {
                assert_eq!(trace.last_step(), Some(&step));
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_trace_is_the_same_flat_out_as_stepped_and_changes_nothing(setup in any_setup()) {
        let (mut fast, mut slow, mut alone) = (setup.machine(), setup.machine(), setup.machine());
        let (mut flat_out, mut stepped) = (Log::default(), Log::default());
        stepped.interests.instructions = true;
        fast.run(Run::until(Micros::millis(25)).observed_by(&mut flat_out));
        slow.run(Run::until(Micros::millis(25)).observed_by(&mut stepped));
        for (step, other) in flat_out.steps.iter().zip(&stepped.steps) {
            prop_assert_eq!(step, other);
        }
        prop_assert_eq!(flat_out.steps.len(), stepped.steps.len());
        prop_assert!(flat_out.replayed.0 == stepped.steps, "the replay differs");
        prop_assert!(flat_out.shown == stepped.shown, "the scans differ");
        alone.run_for(Micros::millis(25));
        assert_same(fast, alone)?;
    }

    #[test]
    fn steps_agree_with_events(setup in any_setup()) {
        let (instructions, reads, writes, ports) = (true, true, true, true);
        let interests = Interests { instructions, reads, writes, ports, ..Interests::default() };
        let mut log = Log { interests, ..Log::default() };
        setup.machine().run(Run::until(Micros::millis(4)).observed_by(&mut log));
        let mut events = log.events.iter().map(describe);
        for step in &log.steps {
            let mut expected = events_of(step);
            let mut actual: Vec<_> = events.by_ref().take(expected.len()).collect();
            expected.sort();
            actual.sort();
            prop_assert_eq!(expected, actual);
        }
    }

    #[test]
    fn a_watchpoint_ends_a_trace_with_the_machine_as_its_step_left_it(
        setup in any_setup(),
        (kind, first) in prop_oneof![
            (0..2u8, prop_oneof![0x2FB0..0x3000u16, 0x6FC0..0x7100u16, 0xC000..0xFF00u16]),
            (Just(2), programs::START..programs::START + 60),
            (Just(3), 0x2FF8..0x3000u16),
        ],
    ) {
        let (mut fast, mut slow) = (setup.machine(), setup.machine());
        let mut trap = Trap { first: Addr(first), kind, sp: fast.sp() };
        for _ in 0..3 {
            if fast.run(Run::until(Micros::millis(10)).observed_by(&mut trap)) == Stop::Observer {
                step_until(&mut slow, fast.now());
                prop_assert_eq!(fast.registers(), slow.registers());
            }
        }
    }
}
