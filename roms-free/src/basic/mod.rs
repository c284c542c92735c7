//! The upper ROM: the autostart, the prompt, and enough of Locomotive BASIC to run loaders.
//!
//! IY points to the text being read, and an expression leaves its result in [`value::VALUE`].
//!
//! | RAM | Holds |
//! |---|---|
//! | &0040-&016F | the line last typed, as tokens |
//! | &0170 up | the program, then its variables |
//! | `HIMEM` down | the strings that the current statement has made |
//! | &AC00-&B0FF | BASIC's own variables |

mod arrays;
mod autostart;
mod expression;
mod fault;
mod frames;
mod functions;
mod keywords;
mod memory;
mod number;
mod prompt;
mod run;
mod statements;
mod strings;
mod syntax;
mod tokenise;
mod value;
mod variables;

use cpc464_asm::prelude::*;

use crate::common::UPPER_ROM;

pub use keywords::keywords;

const VARIABLES: std::ops::RangeInclusive<u16> = 0xAC00..=0xB0FF;

/// What every module of this ROM uses.
mod prelude {
    pub use cpc464_asm::cpc::firmware::*;
    pub use cpc464_asm::prelude::*;

    pub use super::fault::Fault;
    pub use super::keywords::{marks::*, token};
    pub use super::syntax::*;
    pub use super::value::*;
    pub use crate::common::*;
}

pub fn link() -> Result<Program, BuildError> {
    Linker::new()
        .bank(Region::CODE, UPPER_ROM..=0xFFFF)
        .region(Region::RAM, VARIABLES)
        .link(prompt::header)
}
