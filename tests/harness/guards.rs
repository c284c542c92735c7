//! Stack overflows and stray writes.

use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, StackGuard, WriteGuard};

use crate::bat::{self, BAT_X, FRAMES, TICKS};

#[test]
fn a_write_outside_the_allowed_ranges_stops_the_run_at_once() -> Result {
    let mut rig = bat::running(0);
    let stack_and_screen = Addr(0xBFF0)..=Addr(0xFFFF);
    rig.attach(WriteGuard::allowing([stack_and_screen, rig.extent(FRAMES)?, rig.extent(TICKS)?]));
    rig.run_frames(10)?;

    let error = rig.press(Key::Right).unwrap_err().to_string();
    let variable = rig.address(BAT_X)?;
    assert!(error.contains(" steer+9 (tests/harness/bat.rs:"), "{error}");
    assert!(error.ends_with(&format!("wrote &01 to {variable} BAT_X")), "{error}");
    assert_eq!(rig.cpc().pc(), rig.address("steer+10")?);
    Ok(())
}

#[test]
fn the_stacks_depth_is_measured_and_an_overflow_stops_the_run() -> Result {
    let mut rig = bat::running(200);
    // update, steer and scan; or update, waste, the interrupt and its push.
    rig.clone()
        .watch(StackGuard::new(Addr(0xBFF8)..=Addr(0xBFFF)), |rig| rig.run_frames(5))
        .map(|guard| assert_eq!(guard.deepest(), 8))?;
    rig.attach(StackGuard::new(Addr(0xBFFA)..=Addr(0xBFFF)));
    let error = rig.run_frames(5).unwrap_err().to_string();
    assert!(error.contains("within &BFFA to &BFFF\n  actual it overflowed at &40"), "{error}");
    Ok(())
}

#[test]
fn a_second_stack_just_below_the_first_is_no_overflow() -> Result {
    fn two_stacks(a: &mut Asm) {
        a.never_returns().unchecked("two stacks");
        a.forever(|a| {
            for top in [0xC000, 0xBFF0] {
                a.ld(SP, top);
                a.push(AF);
            }
        });
    }
    let mut rig = Rig::load(&assemble(two_stacks)?);
    let guard = rig.watch(StackGuard::new(Addr(0xBFF0)..=Addr(0xBFFF)), |rig| rig.run_frames(1))?;
    assert_eq!(guard.deepest(), 2);
    Ok(())
}

#[test]
fn a_stack_overflows_by_any_way_in_which_a_compiler_grows_it() -> Result {
    let overflows = |size: u16, grow: fn(&mut Asm)| {
        let mut rig = Rig::load(&assemble(move |a: &mut Asm| {
            a.never_returns().unchecked("it leaves things on the stack");
            a.push(AF);
            grow(a);
            a.forever(|_| {});
        })?);
        // From the top down, as stacks are often thought of.
        rig.attach(StackGuard::new(Addr(0xBFFF)..=Addr(0xC000) - size));
        Result::<_>::Ok(rig.run_frames(1).is_err())
    };
    let byte_argument = |a: &mut Asm| {
        a.inc(SP);
        a.push(AF);
    };
    let variables = |a: &mut Asm| {
        a.ld(HL, 20_u16.wrapping_neg());
        a.add(HL, SP);
        a.ld(SP, HL);
    };
    let ways: [fn(&mut Asm); 3] = [byte_argument, |a| a.dec(SP), variables];
    for (grow, needs) in ways.into_iter().zip([3, 3, 22]) {
        assert_eq!(
            (overflows(needs, grow)?, overflows(needs - 1, grow)?),
            (false, true),
            "{needs}"
        );
    }
    Ok(())
}
