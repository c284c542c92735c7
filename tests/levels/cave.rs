//! Caves, against the five steps done a cell at a time.

use antidote::level::{self, MAPS, map};
use cpc464_harness::{Result, Rig};

use crate::solver::flood;
use crate::sweep::{self, CAVE, CAVES, seeds, spread};

const SIDE: usize = 60;
type Walls = [[bool; SIDE]; SIDE];

fn grid(wall: impl Fn(usize, usize) -> bool) -> Walls {
    std::array::from_fn(|y| std::array::from_fn(|x| wall(x, y)))
}

/// A machine whose dice are set for the first cave of `seed`, and whose generator never pauses.
fn dice_for(seed: u16) -> Result<Rig> {
    let mut rig = sweep::rig();
    rig.call(level::generate).a(0).run()?;
    rig.call(level::begin_level).hl(seed).a(CAVE[0]).run()?;
    Ok(rig)
}

/// The next noise that the Z80 would start a cave from.
fn noise(rig: &mut Rig) -> Result<Walls> {
    rig.call("scatter_walls").run()?;
    let maps = rig.bytes(MAPS)?;
    Ok(grid(|x, y| map::has_wall(&maps, x as u8, map::NEXT_ROW + y as u8)))
}

fn on_rim(x: usize, y: usize) -> bool {
    [x, y].iter().any(|&n| n == 0 || n == SIDE - 1)
}

/// Steps 1 to 3, from the noise.
fn automaton(noise: &Walls) -> Walls {
    (0..7).fold(grid(|x, y| on_rim(x, y) || noise[y][x]), |walls, pass| {
        let around = |n: usize, reach: usize| n.saturating_sub(reach)..SIDE.min(n + reach + 1);
        let count = |x, y, reach| -> usize {
            let row =
                |row: &[bool; SIDE]| row[around(x, reach)].iter().filter(|&&wall| wall).count();
            walls[around(y, reach)].iter().map(row).sum()
        };
        grid(|x, y| on_rim(x, y) || count(x, y, 1) >= 5 || pass < 4 && count(x, y, 2) <= 1)
    })
}

/// Step 4: the rows of the cave, if enough of it is left.
fn flooded(walls: &Walls) -> Option<Vec<String>> {
    let start = (1..=30).rev().find(|&y| !walls[y][30])?;
    let floor = flood((30, start as i32), |(x, y)| !walls[y as usize][x as usize]);
    let row = |y| (0..60).map(|x| if floor.contains(&(x, y)) { '.' } else { '#' }).collect();
    (floor.len() * 100 >= SIDE * SIDE * 35).then(|| (0..60).map(row).collect())
}

#[test]
fn the_z80_gives_what_the_plain_rules_give() -> Result {
    let mut restarts = 0;
    for cave in &CAVES[0] {
        let mut rig = dice_for(cave.seed)?;
        let expected = loop {
            match flooded(&automaton(&noise(&mut rig)?)) {
                Some(rows) => break rows,
                None => restarts += 1,
            }
        };
        assert_eq!(cave.rows, expected, "{cave}");
    }
    println!("{restarts} restarts in {} caves", CAVES[0].len());
    assert!(restarts > 0, "the sweep should hold a cave that had to be started again");
    Ok(())
}

#[test]
fn at_least_35_percent_of_every_cave_is_floor() {
    let floor = |rows: &[String]| rows.concat().matches('.').count() * 1000 / (SIDE * SIDE);
    let shares @ [least, median, _] = spread(CAVES.iter().flatten().map(|cave| floor(&cave.rows)));
    println!("floor: {shares:?} in 1,000");
    assert!(least >= 350 && (500..600).contains(&median), "{shares:?}");
}

#[test]
fn the_noise_is_45_percent_wall_and_has_no_pattern() -> Result {
    let samples = seeds().take(40).map(|seed| noise(&mut dice_for(seed)?));
    let samples = samples.collect::<Result<Vec<_>>>()?;
    let share = |holds: &dyn Fn(&Walls, usize, usize) -> Option<bool>| {
        let cells = samples.iter().flat_map(|walls| (0..SIDE * SIDE).map(move |n| (walls, n)));
        let tried: Vec<_> =
            cells.filter_map(|(walls, n)| holds(walls, n % SIDE, n / SIDE)).collect();
        tried.iter().filter(|&&holds| holds).count() as f64 / tried.len() as f64
    };
    let walls = share(&|walls, x, y| Some(walls[y][x]));
    assert!((walls - 0.45).abs() < 0.008, "{walls} of the noise is wall");

    // Unrelated cells agree this often. A generator that repeats every 256 cells would agree always
    // at 32 rows down.
    let by_chance = walls * walls + (1.0 - walls) * (1.0 - walls);
    let near = (0..3).flat_map(|down| (0..3).map(move |across| (across, down))).skip(1);
    for (across, down) in near.chain([(8, 0), (0, 16), (0, 32), (8, 4), (32, 16)]) {
        let agree =
            share(&|walls, x, y| Some(walls[y][x] == *walls.get(y + down)?.get(x + across)?));
        assert!((agree - by_chance).abs() < 0.008, "{agree} agree at ({across}, {down})");
    }
    Ok(())
}
