//! The profiler's account of time.

use cpc464_asm::prelude::*;
use cpc464_harness::{Profile, Result, Rig, RoutineCost, Symbols};

use crate::bat::{self, LOAD};

fn cost(profile: &Profile, name: &str) -> RoutineCost {
    let found = profile.routines().into_iter().find(|routine| routine.name == name);
    found.unwrap_or_else(|| panic!("no {name} in\n{profile}"))
}

#[test]
fn every_microsecond_is_accounted_for_and_matches_a_call() -> Result {
    let mut rig = bat::running(100);
    let [update, draw] = ["update", "draw"].map(|name| rig.clone().call(name).run().unwrap().time);
    let profile = rig.profile(10)?;
    let all: Micros = profile.routines().iter().map(|routine| routine.own).sum();
    assert!(all.0.abs_diff(Micros::frames(10).0) < 5, "{all}");

    let measured = cost(&profile, "update");
    assert_eq!((measured.total, measured.calls, measured.longest_call), (update * 10, 10, update));
    assert_eq!((cost(&profile, "draw").own, cost(&profile, "draw").calls), (draw * 20, 20));
    let acknowledge_and_jump = Micros(5 + 3);
    let tick = rig.call(bat::tick).run()?.time + acknowledge_and_jump;
    assert_eq!(cost(&profile, "tick").own, tick * 60);
    assert!(profile.folded_stacks().contains(&format!("main;update;draw {}\n", draw.0 * 20)));
    insta::assert_snapshot!(profile);
    Ok(())
}

#[test]
fn the_worst_frame_is_kept_apart() -> Result {
    let mut rig = bat::running(10);
    rig.set_idle(bat::wait_vsync)?;
    let profile = rig.watch(Profile::new(&rig), |rig| {
        for load in [10, 10, 250, 10] {
            rig.run_frames(1)?;
            rig.write_word(LOAD, load)?;
        }
        rig.run_frames(1)
    })?;
    assert_eq!(profile.worst_frame().map(|(number, _)| number), Some(4));
    assert_eq!(cost(&profile, "waste").own_in_worst_frame, Micros(250 * 64 + 11));
    Ok(())
}

#[test]
fn with_plain_labels_a_routine_is_whatever_is_called() -> Result {
    let program = assemble(bat::main)?;
    let mut labelled = Rig::new(bat::running(100).cpc().clone());
    let inner_label = format!("loop #{:X}", (program.address("waste").unwrap() + 3).0);
    labelled.add_symbols(Symbols::parse(&(program.symbol_file() + &inner_label))?);
    let (labelled, linked) = (labelled.profile(5)?, bat::running(100).profile(5)?);
    assert_eq!(cost(&labelled, "waste"), cost(&linked, "waste"));
    Ok(())
}

#[test]
fn tail_jumps_lifted_return_addresses_and_recursion_keep_the_stack_straight() -> Result {
    fn leaf(a: &mut Asm) {
        a.clobbers(B);
        a.delay_us(B, 97);
        a.ret();
    }
    fn tail(a: &mut Asm) {
        a.clobbers(B);
        a.jp(leaf);
    }
    fn lifts(a: &mut Asm) {
        a.clobbers(HL).unchecked("returns through HL");
        a.pop(HL);
        a.jp([HL]);
    }
    fn recurses(a: &mut Asm) {
        a.takes(A).clobbers(A);
        a.dec(A);
        a.call_if(NotZero, recurses);
        a.ret();
    }
    fn main(a: &mut Asm) {
        a.never_returns();
        a.forever(|a| {
            a.call(bat::wait_vsync);
            a.call(lifts);
            a.call(tail);
            a.ld(A, 5);
            a.call(recurses);
        });
    }
    let profile = Rig::load(&assemble(main)?).profile(1)?;
    let times = |name| (cost(&profile, name).own.0, cost(&profile, name).total.0);
    assert_eq!(
        ["lifts", "tail", "leaf", "recurses"].map(times),
        [(4, 4), (3, 103), (100, 100), (43, 43)]
    );
    Ok(())
}
