//! The rooms' names and layouts, read from `rooms.txt`. A style is an index into them.

use cpc464_asm::prelude::*;

/// The styles of mine chambers come first, then those of each region of ruins, then two annexes.
pub(super) const MINE_STYLES: u8 = 8;
pub(super) const REGION_STYLES: u8 = 4;
pub(super) const VAULT: u8 = MINE_STYLES + 4 * REGION_STYLES;
pub(super) const HIDEAWAY: u8 = VAULT + 1;
pub(super) const STYLES: u8 = HIDEAWAY + 1;

/// A room's name, and a byte for each row inside its wall, with 1 for floor.
pub(super) struct Layout {
    pub name: &'static str,
    pub floor: [u8; 8],
}

/// Every layout, in the order of their styles.
pub(super) fn all() -> Vec<Layout> {
    let lines: Vec<Vec<_>> = include_str!("rooms.txt")
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with(';'))
        .map(|line| line.split_whitespace().collect())
        .collect();
    let bits = |row: &str| row.bytes().fold(0, |bits, cell| bits << 1 | u8::from(cell == b'.'));
    let layout = |band: &[Vec<&'static str>], column: usize| Layout {
        name: band[0][column],
        floor: std::array::from_fn(|row| bits(band[1 + row][column])),
    };
    lines.chunks(9).flat_map(|band| (0..band[0].len()).map(move |n| layout(band, n))).collect()
}

impl Layout {
    /// What would make a level with this room impossible to cross.
    fn fault(&self) -> Option<&'static str> {
        const MIDDLE: u8 = 0b0001_1000;
        const ENDS: u8 = 0b1000_0001;
        let doors = [(0, MIDDLE), (7, MIDDLE), (3, ENDS), (4, ENDS)];
        if doors.iter().any(|&(row, cells)| self.floor[row] & cells != cells) {
            return Some("a wall where a door may open");
        }
        let mut reached = [0; 8];
        reached[0] = MIDDLE;
        for row in (0..8).cycle().take(8 * 64) {
            let above_and_below = reached[row.max(1) - 1] | reached[row.min(6) + 1];
            reached[row] |=
                (reached[row] << 1 | reached[row] >> 1 | above_and_below) & self.floor[row];
        }
        (reached != self.floor).then_some("floor that cannot be reached")
    }
}

/// Eight bytes for each style.
pub(super) fn floors(a: &mut Asm) {
    let layouts = all();
    if layouts.len() != usize::from(STYLES) {
        a.fail(format!("rooms.txt has {} rooms, not {STYLES}", layouts.len()));
    }
    for layout in layouts {
        if let Some(fault) = layout.fault() {
            a.fail(format!("the {} in rooms.txt has {fault}", layout.name));
        }
        a.bytes(layout.floor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_that_blocks_the_way_is_refused() {
        let fault = |floor| Layout { name: "Test", floor }.fault();
        assert_eq!(fault([0xFF; 8]), None);
        let blocked_door = [0xEF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF];
        assert_eq!(fault(blocked_door), Some("a wall where a door may open"));
        let wall_across = [0xFF, 0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF];
        assert_eq!(fault(wall_across), Some("floor that cannot be reached"));
    }
}
