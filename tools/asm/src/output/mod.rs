//! A linked program, and the files that describe it.

mod listing;
mod map;
mod program;
mod source;
mod symbol;

pub use program::{Line, Program, RegionUse, Segment};
pub use symbol::{Proof, Symbol, SymbolKind, Time};
