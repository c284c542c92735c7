//! The rooms' names and layouts, read from `assets/rooms.txt`. A style is an index into them.

use cpc464_asm::prelude::*;

use super::sectors::sector;
use crate::engine::asset::{Drawing, NotationError, Sheet, asset};

/// The styles of mine chambers come first, then those of each region of ruins, then two annexes.
pub(super) const MINE_STYLES: u8 = 8;
pub(super) const REGION_STYLES: u8 = 4;
pub(super) const VAULT: u8 = MINE_STYLES + sector::REGIONS * REGION_STYLES;
pub(super) const HIDEAWAY: u8 = VAULT + 1;
pub(super) const STYLES: u8 = HIDEAWAY + 1;

/// The cells across a sector, inside its wall.
pub(super) const INSIDE: usize = sector::SIDE as usize - 2;
/// The middle two cells of a row, and those at its ends.
const MIDDLE: u8 = 0b0001_1000;
const ENDS: u8 = 0b1000_0001;

/// A room's name, and a byte for each row inside its wall, with 1 for floor.
pub(super) struct Layout {
    pub name: &'static str,
    floor: [u8; INSIDE],
}

/// Every layout, in the order of their styles.
pub(super) fn all() -> Vec<Layout> {
    asset!("rooms.txt").read(parse)
}

fn parse(text: &'static str) -> Result<Vec<Layout>, NotationError> {
    let sheet = Sheet::parse(text)?;
    if sheet.drawings.len() != usize::from(STYLES) {
        return Err(sheet.error(format!("there are {} rooms, not {STYLES}", sheet.drawings.len())));
    }
    let layout = |(style, drawing): (u8, &Drawing<'static>)| {
        let layout = Layout { name: drawing.name, floor: drawing.bitmap(INSIDE)?.map(|row| !row) };
        layout.fault(style).map_or(Ok(layout), |fault| Err(drawing.error(fault)))
    };
    (0..).zip(&sheet.drawings).map(layout).collect()
}

impl Layout {
    /// What would spoil a level that had this room, in any mirror image.
    fn fault(&self, style: u8) -> Option<&'static str> {
        let is_clear = |cells: &[(usize, u8)]| {
            cells.iter().all(|&(row, cells)| self.floor[row] & cells == cells)
        };
        if !is_clear(&[(0, MIDDLE), (7, MIDDLE), (3, ENDS), (4, ENDS)]) {
            Some("a wall stands where a door may open")
        } else if style >= VAULT && !is_clear(&[(3, MIDDLE), (4, MIDDLE)]) {
            Some("a wall stands in the middle, where the bonus lies")
        } else if self.reached_from_top() != self.floor {
            Some("some floor cannot be reached")
        } else {
            None
        }
    }

    fn reached_from_top(&self) -> [u8; INSIDE] {
        let mut reached = [0; INSIDE];
        reached[0] = MIDDLE;
        loop {
            let spread = std::array::from_fn(|row| {
                let beside = reached[row] | reached[row] << 1 | reached[row] >> 1;
                let above_and_below =
                    reached[row.saturating_sub(1)] | reached[(row + 1).min(INSIDE - 1)];
                (beside | above_and_below) & self.floor[row]
            });
            if std::mem::replace(&mut reached, spread) == spread {
                return reached;
            }
        }
    }
}

/// A byte for each row of each style.
pub(super) fn floors(a: &mut Asm) {
    all().iter().for_each(|layout| a.bytes(layout.floor));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_that_would_spoil_a_level_is_refused() {
        let fault = |style, row: usize, cells| {
            let mut floor = [0xFF; INSIDE];
            floor[row] = cells;
            Layout { name: "Test", floor }.fault(style)
        };
        assert_eq!(fault(0, 0, 0xEF), Some("a wall stands where a door may open"));
        assert_eq!(fault(0, 1, 0x00), Some("some floor cannot be reached"));
        assert_eq!(fault(0, 4, 0xF7), None);
        assert_eq!(
            fault(VAULT, 4, 0xF7),
            Some("a wall stands in the middle, where the bonus lies")
        );
    }
}
