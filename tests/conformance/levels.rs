//! The level generators on MAME's Z80.

use antidote::level::{self, LEVEL, MAPS};
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

use crate::outside::Mame;

const SEED: u16 = 464;
/// A cave, a mine, ruins and a lair.
const DEPTHS: [u8; 4] = [2, 3, 4, 9];

ram! {
    /// The depth to build, which is set to 0 when that is done.
    static WANTED: u8;
}

/// Builds each level that is asked for, a slice at a time.
fn build_on_demand(a: &mut Asm) {
    a.never_returns();
    a.forever(|a| {
        a.repeat_while(Zero, |a| {
            a.ld(A, [WANTED]);
            a.or(A);
        });
        a.ld(HL, SEED);
        a.call(level::begin_level);
        a.repeat_until(Carry, |a| {
            a.ld(A, 1);
            a.call(level::generate);
        });
        a.call(level::enter_level);
        a.xor(A);
        a.ld([WANTED], A);
    });
}

#[test]
#[ignore = "outside check: make conformance"]
fn mame_builds_the_same_cave_mine_and_ruins() -> Result {
    let mut rig = Rig::load(&assemble(build_on_demand)?);
    let wanted = rig.address(WANTED)?;
    let mame = Mame::from_snapshot(&rig.cpc().snapshot().write()).wait(5);
    let ask = |mame: Mame, depth| {
        mame.lua(&format!("poke({}, {depth})", wanted.0)).wait_for(wanted, &[0], 200).capture()
    };
    let captures = DEPTHS.into_iter().fold(mame, ask).run();
    assert_eq!(captures.len(), DEPTHS.len());

    for (depth, theirs) in DEPTHS.into_iter().zip(captures) {
        rig.write_byte(WANTED, depth)?;
        rig.run_until_byte(WANTED, 0)?;
        for (start, ours) in
            [(rig.address(LEVEL)?, rig.bytes(LEVEL)?), (rig.address(MAPS)?, rig.bytes(MAPS)?)]
        {
            assert!(theirs.ram[start.index()..].starts_with(&ours), "{start} at depth {depth}");
        }
    }
    Ok(())
}
