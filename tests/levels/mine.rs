//! Mines, judged from their rows.

use crate::solver::{Cell, Level, neighbours};
use crate::sweep::MINES;

const CENTRE: Cell = (2, 2);

/// The squares of the grid that have floor in them.
fn chambers(mine: &Level) -> Vec<Cell> {
    let floor = mine.cells().filter(|&cell| mine.at(cell) == b'.');
    let mut chambers: Vec<_> = floor.map(|(x, y)| (x / 10, y / 10)).collect();
    chambers.sort();
    chambers.dedup();
    chambers
}

#[test]
fn every_mine_has_twelve_chambers_and_its_centre_opens_four_ways() {
    for mine in MINES.iter().flatten() {
        let chambers = chambers(mine);
        assert_eq!((mine.rows.len(), chambers.len(), mine.rooms.len()), (50, 12, 12), "{mine}");
        assert!(neighbours(CENTRE).iter().all(|arm| chambers.contains(arm)), "{mine}");
        assert_eq!((mine.hero().0 / 10, mine.hero().1 / 10), CENTRE, "{mine}");
    }
}

#[test]
fn a_side_has_a_doorway_towards_a_chamber_and_is_shut_elsewhere() {
    for mine in MINES.iter().flatten() {
        let chambers = chambers(mine);
        for &(x, y) in &chambers {
            for (side, beyond) in neighbours((x, y)).iter().enumerate() {
                let along = (0..10).map(|n| [(n, 0), (9, n), (n, 9), (0, n)][side]);
                let open = along.filter(|(dx, dy)| mine.at((x * 10 + dx, y * 10 + dy)) == b'.');
                let expected = if chambers.contains(beyond) { 2 } else { 0 };
                assert_eq!(open.count(), expected, "side {side} of {x}, {y} in {mine}");
            }
        }
    }
}

#[test]
fn chambers_spread_evenly_north_east_south_and_west() {
    let all: Vec<_> = MINES.iter().flatten().flat_map(chambers).collect();
    let lies: [fn(&Cell) -> bool; 4] = [|c| c.1 < 2, |c| c.0 > 2, |c| c.1 > 2, |c| c.0 < 2];
    let mines = (all.len() / 12) as f64;
    let means = lies.map(|lies| all.iter().filter(|&chamber| lies(chamber)).count() as f64 / mines);
    println!("chambers north, east, south and west: {means:.2?}");
    // One mine's count deviates by about 1.3, and this allows three standard errors.
    let overall = means.iter().sum::<f64>() / 4.0;
    assert!(means.iter().all(|mean| (mean - overall).abs() < 4.0 / mines.sqrt()), "{means:?}");
}
