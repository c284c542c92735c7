//! A fast, deterministic Amstrad CPC 464 emulator.
//!
//! [`Cpc`] is the machine. It has no files, clock, window or sound device: it takes ROMs and media
//! as bytes, runs for as long as it is told, and gives back pixels and samples.
//!
//! ```
//! use cpc464::media::Snapshot;
//! use cpc464::{Addr, Colour, Config, Cpc};
//!
//! // A default snapshot is a machine with the standard screen, about to run from address 0.
//! let mut cpc = Cpc::from_snapshot(&Config::default(), &Snapshot::default());
//! cpc.load(Addr(0), &[
//!     0x01, 0x10, 0x7F, // ld bc,&7F10
//!     0xED, 0x49,       // out (c),c      select the border
//!     0x0E, 0x4C,       // ld c,&4C
//!     0xED, 0x49,       // out (c),c      make it red
//!     0x76,             // halt
//! ]);
//! cpc.set_sample_rate(Some(44_100));
//! cpc.run_frame();
//! cpc.run_frame();
//!
//! assert_eq!(cpc.frame().colour_at(0, 0), Colour::BrightRed);
//! assert_eq!(cpc.frame_lines(), 312);
//! assert!(cpc.take_samples().iter().all(|&sample| sample == [0, 0]));
//! ```

mod board;
mod config;
mod cpc;
pub mod disc;
mod keyboard;
mod memory;
mod ppi;
mod psg;
mod run;
mod snapshot;
mod state;
pub mod tape;
mod video;
pub mod z80;

pub use cpc464_media as media;
pub use cpc464_media::snapshot::RomSlot;
pub use cpc464_spec as spec;
pub use cpc464_spec::{Addr, Colour, Key, Micros, Mode, Registers};

pub use crate::config::{Config, RamFill, RamSize, Rom, RomError};
pub use crate::cpc::Cpc;
pub use crate::disc::Drive;
pub use crate::memory::{MissingBank, Paging};
pub use crate::ppi::{Ppi, PsgFunction};
pub use crate::psg::Psg;
pub use crate::run::finding::Finding;
pub use crate::run::observe::{Event, EventKind, Interests, Observer};
pub use crate::run::roms::{RomCrossing, RomWatcher};
pub use crate::run::trace::{
    Follower, Input, Output, Skip, Step, StepKind, Trace, Watchpoints, Written,
};
pub use crate::run::{Run, Stop};
pub use crate::state::StateError;
pub use crate::video::{Beam, Crtc, CrtcKind, Frame, GateArray, Monitor, Scan};
