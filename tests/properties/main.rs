//! What must hold for any program, checked on seeded random ones.
//!
//! `PROPTEST_CASES` sets how many; `PROPTEST_RNG_SEED` picks another series.

mod programs;
mod trace;

use std::ops::ControlFlow;

use cpc464::{Addr, Cpc, Event, Interests, Micros, Observer, Run, Stop};
use cpc464_tests::seeded;
use proptest::prelude::*;
use serde_json::Value;

/// The beam flies back within this, whatever the CRTC does.
const LONGEST_FRAME: Micros = Micros::millis(24);

/// A run of one instruction leaves no room for any shortcut, or for any chip to lag.
fn step_until(cpc: &mut Cpc, time: Micros) {
    while cpc.now() < time {
        cpc.step();
    }
}

/// Steps until `end`, or until a limit that `with_limit` adds stops a step.
fn step_to_stop<'a>(cpc: &mut Cpc, end: Micros, with_limit: impl Fn(Run<'a>) -> Run<'a>) -> Stop {
    loop {
        let stop = cpc.run(with_limit(Run::until(cpc.now() + Micros(1))));
        if stop != Stop::Time || cpc.now() >= end {
            return stop;
        }
    }
}

fn assert_same(mut first: Cpc, mut second: Cpc) -> Result<(), TestCaseError> {
    prop_assert_eq!(first.registers(), second.registers());
    prop_assert!(first.take_samples() == second.take_samples(), "the samples differ");
    prop_assert!(*first.frame() == second.screenshot(), "the frames differ");
    let fields = |cpc: &Cpc| serde_json::to_value(cpc).unwrap();
    prop_assert!(first == second, "{}", difference(&fields(&first), &fields(&second)));
    Ok(())
}

fn assert_frames_are_as_stepped(setup: &programs::Setup) -> Result<(), TestCaseError> {
    let (mut fast, mut slow) = (setup.machine(), setup.machine());
    for _ in 0..3 {
        let start = fast.now();
        prop_assert_eq!(fast.run_frame(), Stop::FrameEnd);
        prop_assert!(fast.now() - start < LONGEST_FRAME);
        // Painting each frame makes the last one a partial repaint.
        fast.frame();
    }
    while slow.frames() < fast.frames() {
        slow.step();
    }
    let mut reloaded = fast.clone();
    reloaded.load_snapshot(&fast.snapshot());
    prop_assert_eq!(reloaded.run_frame(), Stop::FrameEnd);
    assert_same(fast, slow)
}

/// The path to the first field in which two unequal states differ.
fn difference(first: &Value, second: &Value) -> String {
    let fields: Vec<(String, _, _)> = match (first, second) {
        (Value::Object(a), Value::Object(b)) => {
            a.iter().zip(b.values()).map(|((name, a), b)| (name.clone(), a, b)).collect()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.iter().zip(b).enumerate().map(|(index, (a, b))| (index.to_string(), a, b)).collect()
        }
        _ => vec![],
    };
    match fields.into_iter().find(|(_, a, b)| a != b) {
        Some((name, a, b)) => format!(".{name}{}", difference(a, b)),
        None => format!(": {:.200} is not {:.200}", first.to_string(), second.to_string()),
    }
}

struct Nosy;

impl Observer for Nosy {
    fn interests(&self) -> Interests {
        let (ports, psg, timing, lines, findings) = (true, true, true, true, true);
        Interests { ports, psg, timing, lines, findings, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        assert!(event.at <= cpc.now(), "{event:?} is in the future");
        ControlFlow::Continue(())
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn running_flat_out_is_the_same_as_stepping(setup in programs::setup()) {
        assert_frames_are_as_stepped(&setup)?;
    }

    #[test]
    fn skipping_a_long_loop_is_the_same_as_stepping_it(setup in programs::long_loop()) {
        assert_frames_are_as_stepped(&setup)?;
    }

    #[test]
    fn a_run_to_vsync_stops_where_stepping_first_meets_one(setup in programs::splits()) {
        let (mut fast, mut slow) = (setup.machine(), setup.machine());
        for _ in 0..8 {
            let end = fast.now() + Micros::millis(3);
            fast.run(Run::until(end).or_vsync());
            step_to_stop(&mut slow, end, Run::or_vsync);
            prop_assert_eq!(fast.now(), slow.now());
        }
    }

    #[test]
    fn an_observer_changes_nothing(setup in programs::setup()) {
        let (mut watched, mut alone) = (setup.machine(), setup.machine());
        watched.run(Run::until(Micros::frames(2)).observed_by(&mut Nosy));
        alone.run_for(Micros::frames(2));
        assert_same(watched, alone)?;
    }

    #[test]
    fn a_breakpoint_stops_where_stepping_first_meets_it(
        setup in programs::setup(),
        offset in 0..60u16,
    ) {
        let (mut fast, mut slow) = (setup.machine(), setup.machine());
        let (breakpoint, end) = ([Addr(programs::START + offset)], Micros::frames(1));
        let stop = fast.run(Run::until(end).or_breakpoints(&breakpoint));
        step_to_stop(&mut slow, end, |run| run.or_breakpoints(&breakpoint));
        prop_assert!(stop == Stop::Time || fast.pc() == breakpoint[0]);
        assert_same(fast, slow)?;
    }

    #[test]
    fn a_watched_byte_stops_a_run_where_stepping_first_changes_it(
        setup in prop_oneof![programs::setup(), programs::long_loop()],
        offset in 0..0x400u16,
    ) {
        let (mut fast, mut slow) = (setup.machine(), setup.machine());
        // The stack, a place that changes bank, and one in each block of the screen.
        let screen = (0xC000 + offset..).step_by(0x400).take(15);
        let watched: Vec<_> = [0x2FFE, 0x7000].into_iter().chain(screen).map(Addr).collect();
        for _ in 0..6 {
            let end = fast.now() + Micros::millis(5);
            let stop = fast.run(Run::until(end).or_change_at(&watched));
            prop_assert_eq!(stop, step_to_stop(&mut slow, end, |run| run.or_change_at(&watched)));
            prop_assert_eq!((fast.now(), fast.registers()), (slow.now(), slow.registers()));
        }
    }

    #[test]
    fn any_code_ends_its_frames_as_stepping_does(setup in programs::any_code()) {
        assert_frames_are_as_stepped(&setup)?;
    }

    #[test]
    fn any_port_accesses_end_their_frames_as_stepping_does(setup in programs::any_ports()) {
        assert_frames_are_as_stepped(&setup)?;
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_state_saved_at_any_instruction_carries_on_alike(
        setup in programs::setup(),
        saved_at in 1..40_000u64,
    ) {
        let mut original = setup.machine();
        original.run_for(Micros(saved_at));
        let mut copies = [original.clone(), Cpc::from_state(&original.save_state())?];
        original.run_for(Micros::frames(2));
        copies.iter_mut().for_each(|copy| step_until(copy, original.now()));
        let [clone, restored] = copies;
        assert_same(original.clone(), clone)?;
        assert_same(original, restored)?;
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn skipping_a_short_loop_is_the_same_as_stepping_it(setup in programs::one_loop()) {
        let (mut fast, mut slow) = (setup.machine(), setup.machine());
        fast.run_for(Micros(2500));
        step_until(&mut slow, fast.now());
        prop_assert_eq!((fast.now(), fast.registers()), (slow.now(), slow.registers()));
        prop_assert!(fast.ram() == slow.ram());
    }
}
