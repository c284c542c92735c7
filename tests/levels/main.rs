//! Antidote's level generators and patrols, linked without the rest of the game.
//!
//! Sweeps cover 40 seeds of each kind of level, or as many as `LEVEL_SEEDS` says.

mod cave;

mod mine;
mod patrol;
mod placement;
mod released;
mod ruins;
mod slicing;
mod solver;
mod sweep;
