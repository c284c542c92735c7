//! The panel's picture, and where its fields are, as a byte across and a line down.

use cpc464_asm::cpc::Picture;

use super::illustration::read_band;
use crate::engine::lines;
use crate::engine::memory::PANEL_ROWS;

/// The health bar.
pub const HEALTH: (u16, u16) = (6, 10);
/// Its bytes and lines.
pub const HEALTH_SIZE: (u16, u16) = (20, 4);
/// Three glyphs of armour.
pub const ARMOUR: (u16, u16) = (35, 8);
/// A tile for each potion held.
pub const POTIONS: [(u16, u16); 3] = [(3, 16), (8, 16), (13, 16)];
/// A tile for each key held.
pub const KEYS: [(u16, u16); 4] = [(22, 16), (27, 16), (32, 16), (37, 16)];
/// Three digits of depth.
pub const DEPTH: (u16, u16) = (61, 8);
/// Five digits of score.
pub const SCORE: (u16, u16) = (57, 16);
/// The line of messages.
pub const MESSAGE: (u16, u16) = (1, 32);
/// Its width in bytes.
pub const MESSAGE_WIDTH: u16 = 66;
/// The small map, 8 bytes by 32 lines.
pub const MAP: (u16, u16) = (70, 5);

/// The empty panel, 160 by 40. It uses none of the scenery's pens.
pub fn picture() -> Picture {
    read_band(
        "panel",
        include_bytes!("../../../assets/panel.png"),
        PANEL_ROWS * lines::COUNT as u16,
    )
}
