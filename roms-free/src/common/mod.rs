//! What more than one of the ROMs uses. Each links its own copy.

mod bytes;
mod files;
mod idioms;
mod system;
mod text;

pub use bytes::*;
pub use files::*;
pub use idioms::*;
pub use system::*;
pub use text::*;
