//! Levels: what one is made of, and the generators that build the next while this one is played.
//!
//! A cell is passed as D = y and E = x. [`begin_level`] starts a level, [`generate`] works on it
//! for a while, and [`enter_level`] makes it the one in play.

mod cave;
mod dice;
mod features;
mod generator;
mod lair;
mod layouts;
pub mod map;
mod mine;
pub(crate) mod names;
mod patrol;
mod placement;
mod recipes;
pub(crate) mod record;
mod rooms;
mod ruins;
pub(crate) mod sectors;
mod survey;

pub(crate) use generator::generate_a_slice;
pub use generator::{
    BUILDING, GENERATOR_STACK, LAIR_DEPTH, SLICE, begin_level, enter_level, generate,
};
pub use map::{MAPS, is_wall};
pub(crate) use map::{cell_bit, clear_feature, is_floor, open_cell};
pub use names::{LONGEST_NAME, room_name_at};
pub use patrol::{Patrol, patrol_begin, patrol_next};
pub use record::{
    FLOORS_A_RANK, KINDS, LEVEL, Level, MAX_THINGS, RANKS, Thing, bonus, kind, rank, species, thing,
};
pub use sectors::{explore_view, region_at, room_at, sector};
pub use survey::{Placed, Room, Survey, things_in};
