//! Antidote in play: rules, enemies and budgets.

#![recursion_limit = "4096"]

mod frames;
mod loading;
mod stage;
