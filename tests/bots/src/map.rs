//! What a player remembers of a level, and finding the way in it.

use antidote::engine::art::tile;
use antidote::engine::view;
use antidote::level::map::SIDE;

use crate::sight::Glimpse;

/// A cell, as x and y.
pub type Cell = (i32, i32);

const WIDTH: i32 = SIDE as i32;
const VIEW: i32 = view::SIZE as i32;
const CELLS: usize = (WIDTH * WIDTH) as usize;

pub fn step((x, y): Cell, direction: usize) -> Cell {
    let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction];
    (x + dx, y + dy)
}

/// Steps from one to the other over open floor.
pub fn distance(one: Cell, other: Cell) -> i32 {
    (one.0 - other.0).abs() + (one.1 - other.1).abs()
}

/// How far `to` is ahead of one who stands on `from` facing `direction`, and how far to a side.
pub fn ahead(from: Cell, direction: usize, to: Cell) -> (i32, i32) {
    let ((ux, uy), (dx, dy)) = (step((0, 0), direction), (to.0 - from.0, to.1 - from.1));
    (ux * dx + uy * dy, (ux * dy - uy * dx).abs())
}

pub fn in_view((left, top): Cell, (x, y): Cell) -> bool {
    (0..VIEW).contains(&(x - left)) && (0..VIEW).contains(&(y - top))
}

fn index((x, y): Cell) -> Option<usize> {
    ((0..WIDTH).contains(&x) && (0..WIDTH).contains(&y)).then(|| (y * WIDTH + x) as usize)
}

/// The cells of this level that have been on the screen.
pub struct Memory {
    /// Each one's tile, and whether it is wall.
    cells: Vec<Option<(u8, bool)>>,
    /// Those that show fire, or something to take or use.
    pub objects: Vec<(Cell, u8)>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { cells: vec![None; CELLS], objects: Vec::new() }
    }
}

impl Memory {
    pub fn absorb(&mut self, glimpse: &Glimpse) {
        let (Some(cells), (left, top)) = (&glimpse.scenery, glimpse.origin) else { return };
        self.objects.retain(|&(cell, tile)| {
            !in_view(glimpse.origin, cell)
                && !matches!(tile, tile::FLAME | tile::BOMB | tile::LIT_KEG)
        });
        for (place, &(tile, wall)) in (0..).zip(cells) {
            let cell = (left + place % VIEW, top + place / VIEW);
            self.cells[index(cell).expect("it is on the map")] = Some((tile, wall));
            if tile >= tile::OBJECTS || tile == tile::FLAME {
                self.objects.push((cell, tile));
            }
        }
    }

    /// The hero has pushed against an unseen cell, and it did not give.
    pub fn note_wall(&mut self, cell: Cell) {
        index(cell).into_iter().for_each(|index| self.cells[index] = Some((0, true)));
    }

    /// The hero has been on a cell, and has taken what could be taken there.
    pub fn forget_object(&mut self, cell: Cell) {
        self.objects.retain(|&(other, tile)| other != cell || tile < tile::ARMOUR);
    }

    /// Whether a cell is wall, or `None` if it has not been seen.
    pub fn is_wall(&self, cell: Cell) -> Option<bool> {
        index(cell).map_or(Some(true), |index| self.cells[index].map(|(_, wall)| wall))
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.is_wall(cell) == Some(false)
    }

    pub fn tile(&self, cell: Cell) -> u8 {
        index(cell).and_then(|index| self.cells[index]).map_or(0, |(tile, _)| tile)
    }

    /// The first step of the cheapest way, at up to `most`, to a cell that `is_goal`. It goes over floor, and through
    /// locks whose `keys` are held. `toll` is what a cell costs beyond its step, or `None` to bar it.
    pub fn route(
        &self,
        here: Cell,
        keys: u8,
        most: usize,
        toll: impl Fn(Cell) -> Option<usize>,
        is_goal: impl Fn(Cell) -> bool,
    ) -> Option<usize> {
        let opens = |tile: u8| {
            (tile::LOCK..tile::SECRET).contains(&tile) && keys >> (tile - tile::LOCK) & 1 == 1
        };
        let mut reached = [false; CELLS];
        reached[index(here)?] = true;
        // A ring of the cells at each cost, which is longer than any toll.
        let mut fronts: [Vec<(Cell, usize)>; 32] = Default::default();
        let (mut waiting, ring) = (1, fronts.len());
        fronts[0].push((here, 0));
        for cost in 0..=most {
            let mut front = std::mem::take(&mut fronts[cost % ring]);
            waiting -= front.len();
            for (cell, first) in front.drain(..) {
                if cost > 0 && is_goal(cell) {
                    return Some(first);
                }
                for direction in (0..4).filter(|_| self.is_wall(cell).is_some()) {
                    let next = step(cell, direction);
                    let Some(index) = index(next).filter(|&index| !reached[index]) else {
                        continue;
                    };
                    reached[index] = true;
                    if self.cells[index].is_none_or(|(tile, wall)| !wall || opens(tile))
                        && let Some(toll) = toll(next)
                    {
                        fronts[(cost + 1 + toll.min(ring - 2)) % ring]
                            .push((next, if cost == 0 { direction } else { first }));
                        waiting += 1;
                    }
                }
            }
            fronts[cost % ring] = front;
            if waiting == 0 {
                break;
            }
        }
        None
    }
}
