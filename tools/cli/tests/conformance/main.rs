//! The real window, on a virtual X server, worked with real key events: `make conformance`.

#![cfg(target_os = "linux")]

mod desktop;
mod game;
mod keeping;
mod keyboard;
mod pages;
mod picture;
#[path = "../support/mod.rs"]
mod support;
