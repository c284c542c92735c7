//! The actors' pictures, from `assets/actors.txt`.

use std::sync::LazyLock;

use cpc464_asm::cpc::Picture;

use crate::engine::asset::{Asset, Sheet, asset};

/// The width of a sprite, in pixels.
pub const WIDTH: usize = 8;
/// The height of those that stand upright. Their heads cover part of the cell above.
pub const TALL: u8 = 12;

const ACTORS: Asset = asset!("actors.txt");
static SHEET: LazyLock<Sheet> = LazyLock::new(|| ACTORS.read(Sheet::parse));

/// The drawing of that name.
///
/// # Panics
/// If there is none.
pub fn picture(name: &str) -> Picture {
    ACTORS.read(|_| SHEET.picture(name))
}

/// The name of every drawing.
pub fn names() -> impl Iterator<Item = &'static str> {
    SHEET.drawings.iter().map(|drawing| drawing.name)
}

/// The name of a species' drawing as it stands facing the player.
pub fn portrait(species: &str) -> &'static str {
    let wanted = [format!("{species}-down-0"), format!("{species}-0")];
    names().find(|name| wanted.iter().any(|one| one == name)).expect("every species is drawn")
}
