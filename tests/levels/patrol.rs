//! Patrols, walked on the levels that the generator makes.

use std::collections::HashSet;

use antidote::level::{self, Patrol};
use cpc464_harness::{Micros, Result, Rig};

use crate::solver::{Cell, Level, distance, neighbours};
use crate::sweep::{self, CAVE, MINE, RUINS, seeds, spread};

/// Across a page boundary, as an actor's record may be.
const RECORD: u16 = 0x80F8;

fn word((x, y): Cell) -> u16 {
    (y * 256 + x) as u16
}

/// Asks for the next move. Gives its direction, if it is one, and the time taken.
fn ask(rig: &mut Rig, at: Cell) -> Result<(Option<usize>, Micros)> {
    let out = rig.call(level::patrol_next).hl(RECORD).de(word(at)).run()?;
    Ok((out.carry.then_some(out.a.into()), out.time))
}

fn goal(rig: &Rig) -> Result<Cell> {
    let field = |offset| rig.byte(RECORD + offset).map(i32::from);
    let in_beat = field(Patrol::TRAIL)?;
    Ok((field(Patrol::LEFT)? + in_beat % 16, field(Patrol::TOP)? + in_beat / 16))
}

/// What a skeleton did on a patrol.
#[derive(Default)]
struct Walk {
    arrivals: usize,
    cells: HashSet<Cell>,
    longest_call: Micros,
}

/// Patrols around `post` until three paths have been walked, checking each step.
fn walk(rig: &mut Rig, level: &Level, post: Cell) -> Result<Walk> {
    rig.call(level::patrol_begin).hl(RECORD).de(word(post)).run()?;
    let (mut walk, mut at, mut heading_for) = (Walk::default(), post, None);
    for _ in 0..2000 {
        let (direction, time) = ask(rig, at)?;
        walk.longest_call = walk.longest_call.max(time);
        let Some(direction) = direction else {
            assert_eq!(heading_for, None, "stopped short at {at:?} in {level}");
            continue;
        };
        let goal = *heading_for.get_or_insert(goal(rig)?);
        at = neighbours(at)[direction];
        assert_eq!(level.at(at), b'.', "walked into {at:?} in {level}");
        assert_eq!((at.0 / 20, at.1 / 20), (post.0 / 20, post.1 / 20), "left the view in {level}");
        assert!((at.0 - post.0).abs() < 8 && (at.1 - post.1).abs() < 8, "strayed in {level}");
        walk.cells.insert(at);
        if at == goal {
            (heading_for, walk.arrivals) = (None, walk.arrivals + 1);
            if walk.arrivals == 3 {
                break;
            }
        }
    }
    Ok(walk)
}

#[test]
fn every_path_arrives() -> Result {
    let mut rig = sweep::rig();
    let mut walks = Vec::new();
    for (seed, depth) in seeds().flat_map(|seed| [CAVE, MINE, RUINS].map(|kind| (seed, kind[0]))) {
        let level = sweep::build(&mut rig, seed, depth)?;
        for skeleton in level.all("skeleton") {
            let walk = walk(&mut rig, &level, skeleton.cell())?;
            assert_eq!(walk.arrivals, 3, "{skeleton:?} in {level}");
            walks.push(walk);
        }
    }
    let cells @ [_, median, _] = spread(walks.iter().map(|walk| walk.cells.len()));
    let [.., longest] = spread(walks.iter().map(|walk| walk.longest_call));
    println!("{} patrols cover {cells:?} cells; the longest call takes {longest}", walks.len());
    assert!(median >= 10 && longest <= Micros(650), "{median} cells, {longest}");
    Ok(())
}

/// A machine in a cave, with a patrol that has found its first path; its post and first step.
fn about_to_step() -> Result<(Rig, Cell, usize)> {
    let mut rig = sweep::rig();
    let post = sweep::build(&mut rig, 1, CAVE[0])?.all("skeleton").next().unwrap().cell();
    rig.call(level::patrol_begin).hl(RECORD).de(word(post)).run()?;
    loop {
        if let (Some(direction), _) = ask(&mut rig, post)? {
            return Ok((rig, post, direction));
        }
    }
}

#[test]
fn a_step_that_was_blocked_is_asked_for_again() -> Result {
    let (mut rig, post, direction) = about_to_step()?;
    for _ in 0..3 {
        assert_eq!(ask(&mut rig, post)?.0, Some(direction));
    }
    Ok(())
}

#[test]
fn a_skeleton_that_is_off_its_beat_starts_one_where_it_stands() -> Result {
    let (mut rig, post, _) = about_to_step()?;
    let elsewhere = if distance(post, (10, 10)) > 20 { (10, 10) } else { (50, 50) };
    assert_eq!(ask(&mut rig, elsewhere)?.0, None);
    assert_eq!(rig.word(RECORD + Patrol::LEFT)?, word((elsewhere.0 - 4, elsewhere.1 - 4)));
    Ok(())
}
