//! Antidote's level generators, patrols and map screen.
//!
//! Sweeps cover 60 seeds of each kind of level, or as many as `LEVEL_SEEDS` says.

mod cave;
mod map_screen;
mod mine;
mod patrol;
mod placement;
mod ruins;
mod slicing;
mod solver;
mod sweep;
