//! The generator keeps its place, its budget and its own memory.

use antidote::level::{self, GENERATOR_STACK, LEVEL, MAPS, SLICE, map};
use cpc464::{Config, RamFill};
use cpc464_harness::{Micros, Result, Rig};

use crate::solver::Level;
use crate::sweep::{self, CAVE, CAVES, MINE, MINES, PROGRAM, RUINS, RUINS_LEVELS, seeds};

fn timeless(level: &Level) -> Level {
    Level { generation_us: 0, ..level.clone() }
}

/// Builds a level with these budgets in turn, and gives the time of the longest slice too. Between
/// calls, it scribbles on the registers and on the level in play.
fn build_in_slices(rig: &mut Rig, seed: u16, depth: u8, budgets: &[u8]) -> Result<(Level, Micros)> {
    rig.call(level::begin_level).hl(seed).a(depth).run()?;
    let mut longest = Micros::ZERO;
    for (call, &budget) in (0u16..).zip(budgets.iter().cycle()) {
        let junk = call.wrapping_mul(40_503);
        let generate = rig.call(level::generate).bc(junk).de(junk).hl(junk).ix(junk).iy(junk);
        let out = generate.a(budget).run()?;
        longest = longest.max(Micros(out.time.0 / u64::from(budget)));
        if out.carry {
            break;
        }
        let [byte, other] = junk.to_le_bytes();
        rig.write_byte((LEVEL, junk % LEVEL.size()), byte)?;
        let cell = u16::from(other) % 8 * 256 + call % u16::from(map::SIDE);
        rig.write_byte((MAPS, cell), byte)?;
    }
    Ok((sweep::enter(rig, seed, Micros::ZERO)?, longest))
}

#[test]
fn a_level_is_the_same_for_any_slicing_and_no_slice_overruns() -> Result {
    let mut longest = Micros::ZERO;
    let mut rig = sweep::rig();
    for levels in [&CAVES, &MINES, &RUINS_LEVELS].into_iter().flat_map(|kind| kind.iter()) {
        for whole in levels.iter().take(seeds().len().div_ceil(20)) {
            for budgets in [&[1][..], &[3, 255, 1, 40]] {
                let (sliced, time) = build_in_slices(&mut rig, whole.seed, whole.depth, budgets)?;
                assert_eq!(sliced, timeless(whole), "{whole} in slices of {budgets:?}");
                longest = longest.max(time);
            }
        }
    }
    println!("the longest slice takes {longest}");
    assert!(longest <= SLICE, "{longest}");
    Ok(())
}

#[test]
fn a_level_does_not_depend_on_what_was_in_memory_or_under_way() -> Result {
    for depth in [CAVE[0], MINE[0], RUINS[0]] {
        let clean = sweep::build(&mut sweep::rig(), 9, depth)?;
        let noisy = Config { fill: RamFill::Noise(depth.into()), ..Config::default() };
        let mut rig = Rig::load_with(&noisy, &PROGRAM);
        assert_eq!(sweep::build(&mut rig, 9, depth)?, clean);
        rig.call(level::begin_level).hl(1234).a(depth + 1).run()?;
        assert!(!rig.call(level::generate).a(200).run()?.carry);
        assert_eq!(sweep::build(&mut rig, 9, depth)?, clean);
    }
    Ok(())
}

#[test]
fn building_leaves_the_level_in_play_alone_and_entering_finishes_the_next() -> Result {
    let in_play = |rig: &Rig| -> Result<_> {
        let walls: Vec<_> =
            rig.bytes(MAPS)?.chunks(256).map(|page| page[..map::SIDE.into()].to_vec()).collect();
        Ok((rig.bytes(LEVEL)?, walls))
    };
    let mut rig = sweep::rig();
    sweep::build(&mut rig, 1, RUINS[0])?;
    for whole in [&CAVES[0][0], &MINES[0][0], &RUINS_LEVELS[0][0]] {
        let before = in_play(&rig)?;
        rig.call(level::begin_level).hl(whole.seed).a(whole.depth).run()?;
        rig.call(level::generate).a(0).run()?;
        assert_eq!(in_play(&rig)?, before);
        rig.call(level::begin_level).hl(whole.seed).a(whole.depth).run()?;
        rig.call(level::generate).a(100).run()?;
        assert_eq!(sweep::enter(&mut rig, whole.seed, Micros::ZERO)?, timeless(whole));
    }
    Ok(())
}

#[test]
fn all_of_the_map_beyond_a_small_level_is_wall() -> Result {
    let mut rig = sweep::rig();
    for depth in [RUINS[0], CAVE[0], MINE[0]] {
        let side = sweep::build(&mut rig, 5, depth)?.rows.len() as u8;
        for (along, beyond) in
            (0..=map::SIDE).flat_map(|n| [side, 64.max(side), 79, 255].map(|b| (n, b)))
        {
            for cell in [[along, beyond], [beyond, along]] {
                let is_wall = rig.call(level::is_wall).de(u16::from_le_bytes(cell)).run()?;
                assert!(!is_wall.zero, "{cell:?} at depth {depth}");
            }
        }
    }
    Ok(())
}

#[test]
fn the_generator_leaves_room_on_its_stack_for_an_interrupt() -> Result {
    const ROOM: usize = antidote::engine::interrupt::STACK_NEEDED as usize;
    const UNTOUCHED: [u8; ROOM] = [0xA5; ROOM];
    let mut rig = sweep::rig();
    rig.write(GENERATOR_STACK, &UNTOUCHED)?;
    for depth in [CAVE[1], MINE[1], RUINS[1]] {
        build_in_slices(&mut rig, 2, depth, &[1])?;
    }
    assert_eq!(rig.read(GENERATOR_STACK, UNTOUCHED.len())?, UNTOUCHED);
    Ok(())
}
