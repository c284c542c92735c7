//! The panel's picture, and where its fields are, as a byte across and a line down.

use cpc464_asm::cpc::Picture;

use super::illustration::read_band;
use crate::engine::lines;
use crate::engine::memory::PANEL_ROWS;

/// The health bar.
pub const HEALTH: (u16, u16) = (17, 10);
/// The bytes and lines of that and of the gauge.
pub const BAR_SIZE: (u16, u16) = (20, 4);
/// Three glyphs of armour.
pub const ARMOUR: (u16, u16) = (42, 8);
/// Two digits of damage.
pub const DAMAGE: (u16, u16) = (53, 8);
/// Three digits of depth.
pub const DEPTH: (u16, u16) = (62, 8);
/// For each colour of flask an arrow, its picture and a digit.
pub const BELT: (u16, u16) = (13, 16);
/// The bytes of such a picture.
pub const FLASK_WIDTH: u16 = 3;
/// A tile for each potion held.
pub const POTIONS: (u16, u16) = (42, 16);
/// The arrow that points the way.
pub const POINTER: (u16, u16) = (55, 16);
/// Five digits of score.
pub const SCORE: (u16, u16) = (58, 16);
/// The name of what the gauge measures, up to the gauge.
pub const NAME: (u16, u16) = (13, 24);
/// The gauge.
pub const GAUGE: (u16, u16) = (31, 26);
/// A tile for each key held.
pub const KEYS: (u16, u16) = (52, 24);
/// The line of messages.
pub const MESSAGE: (u16, u16) = (1, 32);
/// Its width in bytes.
pub const MESSAGE_WIDTH: u16 = 78;
/// The small map, 6 bytes by 24 lines.
pub const MAP: (u16, u16) = (71, 6);

/// The empty panel, 160 by 40. It uses none of the scenery's pens.
pub fn picture() -> Picture {
    read_band(
        "panel",
        include_bytes!("../../../assets/panel.png"),
        PANEL_ROWS * lines::COUNT as u16,
    )
}
