//! What the timing assertions make of time: spans that join up, programs that stop or only pause,
//! and runs that are divided in any way.

use cpc464::{Interests, Observer};
use cpc464_asm::cpc::firmware::KM_WAIT_KEY;
use cpc464_asm::prelude::*;
use cpc464_harness::{Probe, Profile, Result, Rig, Stopwatch, Tearing, Timing, UpdateRate};

use crate::bat::{self, FRAMES, LOAD, install};

fn failure(outcome: Result) -> String {
    outcome.expect_err("it should fail").to_string()
}

/// Gives the bat, which is at the start of a VSYNC, a load for its next update alone.
fn make_one_update_late(rig: &mut Rig, load: u16) -> Result {
    let (address, usual) = (rig.address(LOAD)?, rig.word(LOAD)?);
    rig.write_word(LOAD, load)?;
    rig.on_frame(move |cpc| cpc.load(address, &usual.to_le_bytes()));
    Ok(())
}

#[test]
fn a_vsync_between_two_spans_is_judged_with_the_work_that_missed_it() -> Result {
    for named in [false, true] {
        let mut rig = bat::running(20);
        if named {
            rig.set_idle(bat::wait_vsync)?;
        }
        rig.timing(3)?.expect_no_missed_vsync()?;
        make_one_update_late(&mut rig, 420)?;
        let error = failure(rig.timing(3)?.expect_no_missed_vsync());
        assert!(error.contains("the longest spell of work took 274"), "{error}");
        assert!(error.contains(" s after power-on: waste 26891 µs, "), "{error}");
    }
    Ok(())
}

#[test]
fn a_span_that_follows_another_takes_as_long_and_has_the_same_trace_as_one_alone() -> Result {
    for (load, named) in [(100, false), (100, true), (400, false), (700, true)] {
        let mut rig = bat::running(load);
        if named {
            rig.set_idle(bat::wait_vsync)?;
        }
        rig.timing(3)?;
        let mut alone = Rig::new(rig.cpc().clone());
        if named {
            alone.set_idle(rig.address(bat::wait_vsync)?)?;
        }
        assert_eq!(rig.timing(5)?.to_string(), alone.timing(5)?.to_string(), "{load}");
        assert_eq!(rig.now(), alone.now());
    }
    Ok(())
}

#[test]
fn time_that_passes_between_two_spans_is_not_judged() -> Result {
    let mut rig = bat::running(20);
    rig.timing(3)?;
    make_one_update_late(&mut rig, 420)?;
    rig.run_frames(3)?;
    rig.timing(3)?.expect_no_missed_vsync()
}

#[test]
fn an_odd_frame_between_two_spans_is_found() -> Result {
    let mut rig = bat::running(20);
    rig.stability(3)?.expect_stable()?;
    let set_adjustment = |cpc: &mut cpc464::Cpc, lines| {
        cpc.write_port(0xBC00, 5);
        cpc.write_port(0xBD00, lines);
    };
    set_adjustment(rig.cpc_mut(), 1);
    rig.on_frame(move |cpc| set_adjustment(cpc, 0));
    let error = failure(rig.stability(3)?.expect_stable());
    assert!(error.ends_with("frame 0, between this span and the last, had 313 lines (20032 µs)"));
    Ok(())
}

#[test]
fn a_run_of_a_routine_that_lies_across_two_spans_is_timed_whole() -> Result {
    let mut rig = bat::running(400);
    rig.run_to(bat::update)?;
    rig.time_routine(bat::waste, 1)?.expect_within(Micros::FRAME)?;
    assert_eq!(rig.time_routine(bat::waste, 1)?.times(), [Micros(400 * 64 + 11)]);
    Ok(())
}

/// Works once a frame for ten frames under the firmware's interrupts, and then does `next`.
fn ten_frames_and_then(next: fn(&mut Asm)) -> Result<Rig> {
    let mut rig = Rig::boot(assemble(move |a: &mut Asm| {
        a.never_returns();
        a.forever(|a| {
            a.times(C, 10, |a| {
                a.times(B, 6, Asm::halt);
                a.ld(HL, FRAMES);
                a.inc([HL]);
            });
            next(a);
        });
    })?)?;
    rig.run_until_byte(FRAMES, 1)?;
    Ok(rig)
}

#[test]
fn a_main_loop_that_stops_fails_however_soon_the_span_ends() -> Result {
    let endings: [fn(&mut Asm); 3] =
        [|a| a.forever(|_| {}), |a| a.forever(Asm::halt), |a| a.forever(|a| a.call(KM_WAIT_KEY))];
    for (index, ending) in endings.into_iter().enumerate() {
        let rig = ten_frames_and_then(ending)?;
        rig.clone().timing(7)?.expect_no_missed_vsync()?;
        for frames in [12, 300] {
            let error = failure(rig.clone().timing(frames)?.expect_no_missed_vsync());
            // A firmware may wait for a key in a loop that looks like work.
            assert!(error.contains("the main loop stopped") || index == 2, "{error}");
        }
        assert!(failure(rig.clone().tearing(12)?.expect_none()).contains("the main loop stopped"));
    }
    Ok(())
}

#[test]
fn a_pause_that_ends_is_no_fault_even_if_the_span_ends_in_it() -> Result {
    let mut rig = ten_frames_and_then(|a| a.times(D, 4, |a| a.times(B, 250, Asm::halt)))?;
    for frames in [20, 1, 200, 30] {
        rig.timing(frames)?.expect_no_missed_vsync()?;
    }
    Ok(())
}

#[test]
fn the_firmwares_handler_is_not_work_and_the_programs_own_is() -> Result {
    let mut idle = ten_frames_and_then(|a| a.forever(Asm::halt))?;
    idle.run_frames(20)?;
    for error in [idle.clone().timing(5)?.expect_no_missed_vsync(), idle.tearing(5)?.expect_none()]
    {
        let error = failure(error);
        assert!(
            error.contains("did no work, so there was nothing to measure: it waits"),
            "{error}"
        );
    }

    fn with_handler(handler: impl Value + Copy + 'static) -> Result {
        let mut rig = Rig::load(&assemble(move |a: &mut Asm| {
            a.never_returns();
            a.di();
            install(a, handler);
            a.forever(Asm::halt);
        })?);
        rig.run_frames(1)?;
        rig.timing(5)?.expect_no_missed_vsync()
    }
    fn does_nothing(a: &mut Asm) {
        a.push(AF);
        a.pop(AF);
        a.ei();
        a.ret();
    }
    with_handler(bat::tick)?;
    let error = failure(with_handler(does_nothing));
    assert!(error.contains("nothing to measure"), "{error}");
    Ok(())
}

#[test]
fn an_update_every_two_frames_is_told_from_any_other_pace() -> Result {
    let verdict = |load, frames, routine: Option<&str>| {
        let mut rig = bat::running(load);
        let probe = match routine {
            Some(routine) => UpdateRate::of(&rig, routine, frames)?,
            None => UpdateRate::new(&rig, frames),
        };
        rig.update_rate(probe, 12)?.expect_steady()
    };
    for routine in [None, Some("update")] {
        for (load, frames) in [(100, 1), (400, 2), (700, 3)] {
            for wanted in 1..=3 {
                assert_eq!(verdict(load, wanted..=wanted, routine).is_ok(), frames == wanted);
                assert_eq!(verdict(load, 1..=wanted, routine).is_ok(), frames <= wanted);
            }
        }
    }
    let late = failure(verdict(700, 2..=2, None));
    assert!(late.contains("one came 3 frames after the one in frame 1\n"), "{late}");
    assert!(late.contains(": waste 44811 µs, "), "{late}");
    let never = failure(verdict(100, 2..=2, Some("main")));
    assert!(never.contains("main every 2 frames\n  actual none came in 12 frames"), "{never}");
    Ok(())
}

/// Makes the CPU run one instruction at a time, so that nothing is skipped.
#[derive(Clone)]
struct Stepper;

impl Observer for Stepper {
    fn interests(&self) -> Interests {
        Interests { instructions: true, ..Interests::default() }
    }
}

impl Probe for Stepper {}

/// All that each probe has to say of 12 frames, which `run` runs up to the given time.
fn findings(mut rig: Rig, run: impl Fn(&mut Rig, Micros) -> Result) -> Result<String> {
    let end = rig.now() + Micros::frames(12);
    rig.attach(Timing::new(&rig));
    rig.attach(Tearing::new(&rig));
    rig.attach(Profile::new(&rig));
    rig.attach(UpdateRate::new(&rig, 2..=2));
    rig.attach(Stopwatch::new(&rig, 0x38)?);
    run(rig.check_hardware(), end)?;
    let (timing, profile) = (rig.detach::<Timing>().unwrap(), rig.detach::<Profile>().unwrap());
    let verdicts = [
        timing.expect_no_missed_vsync(),
        rig.detach::<Tearing>().unwrap().expect_none(),
        rig.detach::<UpdateRate>().unwrap().expect_steady(),
        rig.expect_no_findings(),
    ];
    let times = rig.detach::<Stopwatch>().unwrap().times().to_vec();
    Ok(format!("{timing}{profile}{}{verdicts:?}{times:?}", profile.folded_stacks()))
}

#[test]
fn no_finding_depends_on_how_a_run_is_divided_or_on_what_is_skipped() -> Result {
    let mut keys = Rig::load(&assemble(|a: &mut Asm| {
        a.never_returns();
        install(a, bat::tick);
        a.forever(|a| a.call(bat::steer));
    })?);
    keys.run_frames(1)?;
    let mut antidote = Rig::antidote();
    antidote.run_frames(60)?;
    let at_a_prompt = ten_frames_and_then(|a| a.forever(|a| a.call(KM_WAIT_KEY)))?;
    for rig in [bat::running(200), bat::running(400), keys, antidote, at_a_prompt] {
        let whole = findings(rig.clone(), |rig, end| rig.run_for(end - rig.now()))?;
        let stepped = findings(rig.clone(), |rig, end| {
            rig.attach(Stepper);
            rig.run_for(end - rig.now())
        })?;
        assert_eq!(whole, stepped);
        for piece in [37, 1009] {
            let divided = findings(rig.clone(), |rig, end| {
                while rig.now() < end {
                    rig.run_for(Micros(piece).min(end - rig.now()))?;
                }
                Ok(())
            })?;
            assert_eq!(whole, divided, "in pieces of {piece} µs");
        }
    }
    Ok(())
}
