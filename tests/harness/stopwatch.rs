//! The worst time of one routine in a running program.

use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

use crate::bat::{self, LOAD, install};

#[test]
fn a_routines_worst_time_leaves_out_interrupts() -> Result {
    let mut rig = bat::running(200);
    let stopwatch = rig.time_routine(bat::waste, 4)?;
    assert_eq!(stopwatch.times(), [Micros(200 * 64 + 11); 3]);
    stopwatch.expect_within(Micros(12_811))?;
    assert_eq!(
        stopwatch.expect_within(Micros(12_810)).unwrap_err().to_string(),
        "expected the worst time of waste <= 12810 µs\n  actual 12811 µs, over 3 runs"
    );

    let handler = rig.time_routine(bat::tick, 2)?;
    assert_eq!(handler.worst()?, rig.call(bat::tick).run()?.time);
    Ok(())
}

#[test]
fn a_routine_that_never_runs_or_never_ends_is_not_within_budget() -> Result {
    let mut rig = bat::running(60_000);
    let error = rig.time_routine(bat::main, 2)?.expect_within(Micros::NEVER).unwrap_err();
    assert_eq!(error.to_string(), "expected main to run\n  actual it never did");
    assert!(
        bat::running(60_000).time_routine(bat::waste, 3)?.expect_within(Micros::FRAME).is_err()
    );
    Ok(())
}

#[test]
fn a_routine_that_halts_for_ever_is_not_within_budget() -> Result {
    let mut rig = Rig::bare();
    rig.write(0, &[0x00, 0x76])?; // nop : halt, with interrupts off
    let error = rig.time_routine(1, 3)?.expect_within(Micros::FRAME).unwrap_err().to_string();
    assert!(error.ends_with("in a run that has not ended"), "{error}");
    Ok(())
}

#[test]
fn a_routine_that_lifts_its_return_address_is_timed_to_its_end() -> Result {
    /// As SDCC's `__z88dk_callee` routines do, and so most of CPCtelera's.
    fn pops_its_argument(a: &mut Asm) {
        a.unchecked("it takes an argument from the stack");
        a.pop(AF);
        a.pop(DE);
        a.push(AF);
        a.call(bat::steer);
        a.call(bat::waste);
        a.ret();
    }
    fn returns_through_de(a: &mut Asm) {
        a.unchecked("it keeps its return address in DE");
        a.pop(DE);
        a.call(bat::steer);
        a.call(bat::waste);
        a.ex(DE, HL);
        a.jp([HL]);
    }
    fn main(a: &mut Asm) {
        a.never_returns().unchecked("it passes an argument on the stack");
        install(a, bat::tick);
        a.forever(|a| {
            a.push(HL);
            a.call(pops_its_argument);
            a.call(returns_through_de);
        });
    }
    let mut rig = Rig::load(&assemble(main)?);
    rig.write_word(LOAD, 100)?;
    for routine in ["pops_its_argument", "returns_through_de"] {
        let alone = rig.clone().call(routine).run()?.time;
        assert_eq!(rig.clone().time_routine(routine, 3)?.times()[..2], [alone; 2], "{routine}");
    }
    let alone = rig.clone().call(pops_its_argument).run()?.time;
    let routines = rig.profile(3)?.routines();
    let profiled = routines.iter().find(|it| it.name == "pops_its_argument").unwrap();
    assert_eq!(profiled.longest_call, alone);
    Ok(())
}
