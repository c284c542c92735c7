//! Calling one library routine, and holding every call to what the build proved.

use cpc464_asm::Proof;
use cpc464_asm::cpc::Picture;
use cpc464_asm::prelude::*;
use cpc464_harness::{Call, Result, Returned, Rig};
use cpc464_tests::noise;

/// A routine on a bare machine.
pub struct Bench {
    pub rig: Rig,
    entry: Addr,
    proof: Proof,
}

impl Bench {
    pub fn new(routine: impl Routine) -> Result<Self> {
        Self::with(Linker::new(), routine)
    }

    pub fn with(linker: Linker, routine: impl Routine) -> Result<Self> {
        let program = linker.link_item(routine.item())?;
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

/// A picture of any pens that `mode` has, which differs with its `seed`.
pub fn speckled(width: usize, height: usize, mode: Mode, seed: usize) -> Picture {
    let pens = noise(width * height + seed);
    Picture::from_fn(width, height, |x, y| Some(pens[seed + y * width + x] % mode.pens() as u8))
}

/// The pens that the last frame shows, if each has the colour of its own number.
pub fn shown(rig: &Rig, mode: Mode) -> Picture {
    let (frame, scale) = (rig.picture(), 8 / mode.pixels_per_byte());
    let (left, top) = ((frame.width() - 640) / 2, (frame.height() - 200) / 2);
    Picture::from_fn(640 / scale, 200, |x, y| {
        Some(frame.colour(left + x * scale, top + y).firmware())
    })
}

/// Panics, and says where, unless the pictures are the same.
#[track_caller]
pub fn assert_same(actual: &Picture, expected: &Picture, when: &str) {
    let pixels = (0..expected.height()).flat_map(|y| (0..expected.width()).map(move |x| (x, y)));
    let wrong: Vec<_> = pixels.filter(|&(x, y)| actual.pen(x, y) != expected.pen(x, y)).collect();
    assert!(wrong.is_empty(), "{when}: {} pixels are wrong, from {:?}", wrong.len(), wrong[0]);
}
