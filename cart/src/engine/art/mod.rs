//! The game's pictures, read from `assets` when it is built. `docs/assets.md` describes the files.

pub mod illustration;
pub mod panel;
pub mod pen;
mod scenery;
pub mod sprites;
pub mod tile;

pub use illustration::PICTURE_PALETTE;
pub(crate) use illustration::loading_picture;
pub use scenery::{Scenery, TILE_RULES, TILES, VARIANTS, load_scenery, scenery_inks, use_inks};

pub(crate) use scenery::black_inks;
