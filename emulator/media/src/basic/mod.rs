//! Locomotive BASIC programs, as text on the host and as files for a CPC.
//!
//! ```
//! use cpc464_media::{MediumKind, basic};
//!
//! let saved = "\u{FEFF}10 print\u{A0}\"£5\"\n".as_bytes();
//! assert!(basic::is_listing(saved));
//! let file = basic::from_listing("PRICE.BAS", saved)?;
//! assert_eq!(file.data, b"10 print \"\xA35\"\r\n\x1A");
//! assert_eq!(basic::to_listing(&file, MediumKind::Disc)?, "10 print \"£5\"\n");
//! # Ok::<(), cpc464_media::Error>(())
//! ```

mod characters;
mod listing;
mod program;
pub mod tokens;

pub use characters::from_unicode;
pub use listing::{LONGEST_LINE, from_listing, is_listing};
pub use program::{SCRAMBLING_KEY, to_listing};
