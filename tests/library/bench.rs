//! Calling one library routine, and holding every call to what the build proved.

use cpc464_asm::Proof;
use cpc464_asm::prelude::*;
use cpc464_harness::{Call, Result, Returned, Rig};

/// A routine on a bare machine.
pub struct Bench {
    pub rig: Rig,
    entry: Addr,
    proof: Proof,
}

impl Bench {
    pub fn new(routine: impl Routine) -> Result<Self> {
        let program = Linker::new().link_item(routine.item())?;
        let entry = program.entry();
        let proof = program.symbols().find_map(|one| one.proof().filter(|_| one.address == entry));
        Ok(Self { rig: Rig::load(&program), entry, proof: proof.expect("a routine").clone() })
    }

    /// Calls it with the registers that `set_up` gives. Its time must be in the computed range.
    pub fn call(&mut self, set_up: impl FnOnce(Call) -> Call) -> Result<Returned> {
        let returned = set_up(self.rig.call(self.entry)).run()?;
        let time = self.proof.time.expect("it returns");
        assert!(time.allows(returned.time), "took {}, outside {time}", returned.time);
        Ok(returned)
    }
}

/// Bytes that look random and are the same in every run.
pub fn noise(length: usize) -> Vec<u8> {
    let step = |x: &u32| Some(x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(Some(1), step).map(|x| (x >> 24) as u8).take(length).collect()
}
