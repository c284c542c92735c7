//! The CPU against the single-step cases and ZEXALL.

#[path = "../../emulator/examples/z80-tests/cases.rs"]
mod cases;

use crate::outside::shared;

#[test]
#[ignore = "outside check: make conformance"]
fn every_single_step_case_passes() {
    let outcome = cases::run_folder(&shared("z80-single-step")).unwrap();
    println!("{outcome}");
    assert!(outcome.failures.is_empty() && outcome.passed >= 1604, "{outcome}");
}
