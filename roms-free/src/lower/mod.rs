//! The lower ROM: the operating system behind the restarts and the jumpblocks.
//!
//! | RAM | Holds |
//! |---|---|
//! | &0000-&003F | a copy of the restarts |
//! | &B100-&B8FF | variables, which start as zero. Those that programs read are where a 464 has them |
//! | &B900-&BAFF | the code that switches ROMs, which no ROM can hold |
//! | &BB00-&BDF3 | the main jumpblock and the indirections |
//! | &BF00-&BFFF | the stack |
//!
//! BC' always holds the Gate Array's port and its mode and ROM bits, as programs expect.

mod editor;
mod graphics;
mod jumpblock;
mod kernel;
mod keys;
mod machine;
mod maths;
mod screen;
mod sound;
mod start;
mod tape;
mod text;

use cpc464_asm::prelude::*;

use crate::signature::{NOTICE_AT, NOTICE_SIZE};

const VARIABLES: std::ops::RangeInclusive<u16> = NOTICE_AT..=0xB8FF;

/// The code that runs from RAM.
const HIGH: Region = Region::new("high");

/// What every module of this ROM uses.
mod prelude {
    pub use cpc464_asm::cpc::ports::*;
    pub use cpc464_asm::cpc::psg;
    pub use cpc464_asm::prelude::*;

    pub(super) use super::jumpblock::indirect;
    pub use crate::common::*;
    pub use cpc464_asm::cpc::firmware::*;
}

pub fn link() -> Result<Program, BuildError> {
    Linker::new()
        .bank(Region::CODE, 0x0000..=0x3FFF)
        .region(Region::RAM, NOTICE_AT + NOTICE_SIZE..=*VARIABLES.end())
        .region(HIGH, 0xB900..=0xBAFF)
        .stored(HIGH, Region::CODE)
        .also(start::signature)
        .also(jumpblock::services)
        .link(kernel::restarts)
}
