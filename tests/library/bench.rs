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
        let proof = entry_proof(&program).clone();
        Ok(Self { rig: Rig::load(&program), entry: program.entry(), proof })
    }

    /// Calls it with the registers that `set_up` gives. Its time must be in the computed range.
    pub fn call(&mut self, set_up: impl FnOnce(Call) -> Call) -> Result<Returned> {
        let returned = set_up(self.rig.call(self.entry)).run()?;
        let time = self.proof.time.expect("it returns");
        assert!(time.allows(returned.time), "took {}, outside {time}", returned.time);
        Ok(returned)
    }
}

/// What the build proved of the routine that `program` starts with.
pub fn entry_proof(program: &Program) -> &Proof {
    let mut at_entry = program.symbols().filter(|symbol| symbol.address == program.entry());
    at_entry.find_map(|symbol| symbol.proof()).expect("the entry is a routine")
}
