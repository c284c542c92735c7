//! What the rules have changed that the screens must show.

use cpc464_asm::prelude::*;

/// The health bar. The fields are numbered in order of urgency.
pub const HEALTH: u8 = 0;
/// The armour.
pub const ARMOUR: u8 = 1;
/// The potions held.
pub const POTIONS: u8 = 2;
/// The keys held.
pub const KEYS: u8 = 3;
/// The score.
pub const SCORE: u8 = 4;
/// The depth.
pub const DEPTH: u8 = 5;
/// The small map.
pub const MAP: u8 = 6;

ram! {
    /// A bit for each of the panel's fields that is out of date.
    pub static STALE: u8;
    /// Whether the hero has finished a step.
    pub static STEPPED: bool;
}

/// In place: marks a field as out of date. It changes HL.
pub(crate) fn mark(a: &mut Asm, field: u8) {
    a.ld(HL, STALE);
    a.set(field, [HL]);
}
