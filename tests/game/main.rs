//! Antidote as it runs: its rules, enemies, screens and budgets.

#![recursion_limit = "4096"]

mod bats;
mod bots;
mod budgets;
mod combat;
mod controls;
mod fights;
mod flasks;
mod foes;
mod frames;
mod items;
mod layers;
mod loading;
mod machines;
mod map_screen;
mod menus;
mod monitor;
mod reaper;
mod side_effects;
mod skeletons;
mod slingers;
mod stage;
mod terrain;
mod views;
