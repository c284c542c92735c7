//! Stand-ins for three kinds of player, by which Antidote's balance is measured.
//!
//! A [`Bot`] obeys a player's limits. It only presses keys; it knows only what has been on the
//! screen; and it sees all but its own hero [`REACTION_FRAMES`] late. A [`Run`] has one play a whole
//! game, and keeps the [`Record`].

mod bot;
mod danger;
mod flasks;
mod map;
mod policy;
mod report;
mod run;
mod sight;

pub use bot::{Bot, Keys, REACTION_FRAMES, Style};
pub use report::Report;
pub use run::{Floor, Record, Run, Speed};
pub use sight::Eyes;
