//! Antidote in play: rules, enemies and budgets.

#![recursion_limit = "4096"]

mod bats;
mod budgets;
mod combat;
mod controls;
mod frames;
mod loading;
mod items;
mod machines;
mod monitor;
mod skeletons;
mod slingers;
mod stage;
mod views;
