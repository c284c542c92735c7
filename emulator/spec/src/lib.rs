//! The Amstrad CPC's hardware facts: time, addresses, keys, colours, pixels, ports and registers.
//!
//! The emulator, the assembler and the test harness all speak in these types, so a fact about the
//! machine is written down once.
//!
//! ```
//! use cpc464_spec::{Addr, Colour, Key, Micros, Mode};
//!
//! assert_eq!(Micros::FRAME, Micros::LINE * 312);
//! assert_eq!("&C000".parse(), Ok(Addr(0xC000)));
//! assert_eq!((Key::Space.line(), Key::Space.bit()), (5, 7));
//! assert_eq!(Colour::BrightRed.hardware(), 0x0C);
//! assert_eq!(Mode::Zero.pack(&[1, 0]), 0x80);
//! ```

mod addr;
mod colour;
pub mod crtc;
pub mod fdc;
pub mod gate_array;
mod key;
mod mode;
pub mod port;
pub mod ppi;
pub mod psg;
mod time;
mod z80;

pub use addr::{Addr, BadNumber, parse_number};
pub use colour::Colour;
pub use key::{Key, UnknownKey};
pub use mode::Mode;
pub use time::Micros;
pub use z80::{Registers, flag};
