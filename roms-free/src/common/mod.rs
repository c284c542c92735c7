//! What more than one of the ROMs uses. Each links its own copy.

mod bytes;
mod files;
mod idioms;
mod lack;
mod reals;
mod sound;
mod system;
mod text;

pub use bytes::*;
pub use cpc464_asm::cpc::maths::divide_words;
pub use cpc464_asm::cpc::opcodes::{CALL, JP, RET, rst};
pub use files::*;
pub use idioms::*;
pub use lack::*;
pub use reals::*;
pub use sound::*;
pub use system::*;
pub use text::*;
