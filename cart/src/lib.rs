//! Antidote, a cave roguelike for the Amstrad CPC 464.
//!
//! The game is Z80 code, written with [`cpc464_asm`]. [`link`] builds and checks it.
//!
//! ```
//! let game = antidote::link()?;
//! assert!(game.address("screen::CURRENT").is_some());
//! # Ok::<(), cpc464_asm::BuildError>(())
//! ```
//!
//! [`memory`] has the map, [`interrupt`] the frame's timetable and [`screen`] the main loop.

#![recursion_limit = "4096"]

pub mod actor;
pub mod art;
mod asset;
pub mod combat;
pub mod enemy;
pub mod flask;
pub mod grid;
pub mod hero;
pub mod input;
pub mod interrupt;
pub mod items;
pub mod level;
mod lines;
mod maths;
pub mod memory;
pub mod message;

pub mod panel;
mod pile;
pub mod play;
mod release;
pub mod run;
pub mod screen;
pub mod screens;
pub mod sound;
pub mod sprite;
mod table;
pub mod text;
pub mod video;
pub mod view;

use cpc464_asm::cpc::ports;
use cpc464_asm::prelude::*;
pub use release::release;

/// Builds the game. Its image may be loaded in any way, and is entered with interrupts off.
pub fn link() -> Result<Program, BuildError> {
    panel::strips().fold(memory::linker(), Linker::also).link(start)
}

/// Takes over the machine, whatever state the firmware or a loader left it in.
fn start(a: &mut Asm) {
    a.never_returns();
    a.di();
    // After a load from disc or tape R could be anything, so it starts the dice.
    a.ld(A, R);
    ports::send(a, ports::GATE_ARRAY, ports::rmr(Mode::Zero));
    a.ld(HL, Region::RAM.start());
    a.ld(DE, Region::RAM.start() + 1);
    a.ld(BC, Region::RAM.size() - 1);
    a.ld([HL], 0);
    a.ldir();
    a.ld([maths::DICE + 3], A);
    a.ld(SP, memory::STACK + memory::STACK.size());
    a.call(video::set_up);
    a.call(interrupt::install);
    a.jp(screen::main_loop);
}
