//! Antidote as it runs: its rules, enemies, screens and budgets.

#![recursion_limit = "4096"]

mod bats;
mod bot;
mod budgets;
mod combat;
mod controls;
mod frames;
mod items;
mod layers;
mod loading;
mod machines;
mod map_screen;
mod menus;
mod monitor;
mod skeletons;
mod slingers;
mod stage;
mod views;
