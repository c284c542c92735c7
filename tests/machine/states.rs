//! Saving and restoring the machine.

use cpc464::{Addr, Config, Cpc, Micros, Run, StateError};
use cpc464_harness::{Result, Rig};
use cpc464_images::antidote::{CDT, DSK};
use cpc464_tests::seeded;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

/// Saved by release 0.1.0, with a disc and a running tape: a program that counts frames at &3000.
const VERSION_1: &[u8] = include_bytes!("version-1.state");

#[test]
fn a_state_from_the_first_release_still_runs() {
    let mut cpc = Cpc::from_state(VERSION_1).unwrap();
    let (count, tape) = (cpc.peek(Addr(0x3000)), cpc.tape_position());
    cpc.run_for(Micros::frames(10));
    assert_eq!((count, cpc.peek(Addr(0x3000))), (5, 15));
    assert!(cpc.tape_position() >= tape + Micros::frames(10));
    assert_eq!(cpc.frame().colour_at(0, 0), cpc464::Colour::Orange);
    assert!(cpc.disc(cpc464::disc::Drive::A).unwrap().file("COUNT.BIN").is_ok());
}

#[test]
fn other_bytes_are_refused_for_the_right_reason() {
    let state = Cpc::new(&Config::default()).save_state();
    let altered = |offset: usize| {
        let mut bytes = state.clone();
        bytes[offset] += 1;
        Cpc::from_state(&bytes).unwrap_err()
    };
    assert_eq!(altered(0), StateError::NotAState);
    assert_eq!(altered("cpc464 state\n".len()), StateError::TooNew(3));
    assert_eq!(altered(state.len() / 2), StateError::Damaged);
    assert_eq!(Cpc::from_state(&state[..state.len() - 9]), Err(StateError::Damaged));
}

#[test]
fn a_state_saved_in_mid_load_carries_on_to_the_same_frames_and_samples() -> Result {
    for medium in [DSK, CDT] {
        let mut start = Rig::boot(medium)?.cpc().clone();
        start.set_sample_rate(Some(44_100));
        let end = Micros::seconds(6);
        let finish = |mut cpc: Cpc| {
            cpc.run(Run::until(end));
            (cpc.take_samples(), cpc.screenshot(), cpc)
        };
        let uninterrupted = finish(start.clone());
        let outcome = TestRunner::new(seeded(6)).run(&(1..end.0), |saved_at| {
            let mut cpc = start.clone();
            cpc.run(Run::until(Micros(saved_at)));
            prop_assert!(finish(Cpc::from_state(&cpc.save_state())?) == uninterrupted);
            Ok(())
        });
        outcome.unwrap();
    }
    Ok(())
}
