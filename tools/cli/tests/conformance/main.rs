//! The real window, on a virtual X server, worked with real key events: `make conformance`.

#![cfg(target_os = "linux")]

mod desktop;
mod game;
mod guide;
mod keeping;
mod keyboard;
mod picture;
#[path = "../support/mod.rs"]
mod support;
