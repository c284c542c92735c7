//! Why a build failed.

use std::fmt;
use std::panic::Location;

use crate::cpc::tilemap::MapError;
use crate::cpc::{NotationError, PictureError};
use crate::{ForeignError, ReleaseError};

/// Makes errors show their message under `unwrap`, and when `main` or a test returns them.
macro_rules! debug_as_display {
    ($($error:ty),*) => {$(
        impl std::fmt::Debug for $error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )*};
}
pub(crate) use debug_as_display;

/// One fault in a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The Rust statement at fault, unless it is the layout as a whole.
    pub site: Option<&'static Location<'static>>,
    /// What is wrong, and the way out.
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(site) = self.site {
            write!(f, "{}:{}: ", site.file(), site.line())?;
        }
        f.write_str(&self.message)
    }
}

/// Every fault that the build found. It prints them one to a line, under `unwrap` too.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Mistake::to_string).collect::<Vec<_>>().join("\n"))]
pub struct BuildError(pub Vec<Mistake>);

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// Whatever can go wrong between a program's assets and its disc. A function that returns this can
/// use `?` throughout, and be called from `main` and from a test of the harness alike.
#[derive(thiserror::Error)]
#[error(transparent)]
#[non_exhaustive]
pub enum Error {
    /// The program does not build.
    Build(#[from] BuildError),
    /// It cannot be put on a disc or a tape.
    Release(#[from] ReleaseError),
    /// A picture cannot be read.
    Picture(#[from] PictureError),
    /// A sheet, a font or some music cannot be read.
    Notation(#[from] NotationError),
    /// A map cannot be read.
    Map(#[from] MapError),
    /// A foreign binary cannot be used.
    Foreign(#[from] ForeignError),
    /// A disc or a tape cannot hold a file.
    Media(#[from] cpc464_media::Error),
    /// A file cannot be read or written.
    Io(#[from] std::io::Error),
}

debug_as_display!(Error);

/// Collects mistakes, so that one build reports many.
#[derive(Default)]
pub(crate) struct Report(Vec<Mistake>);

impl Report {
    /// Adds a mistake, unless an unrolled loop has made it already.
    pub fn add(&mut self, site: impl Into<Option<&'static Location<'static>>>, message: String) {
        let mistake = Mistake { site: site.into(), message };
        if !self.0.contains(&mistake) {
            self.0.push(mistake);
        }
    }

    /// Ends the build here if anything is wrong.
    pub fn verdict(&mut self) -> Result<(), BuildError> {
        self.0.sort_by_key(|mistake| mistake.site);
        if self.0.is_empty() { Ok(()) } else { Err(BuildError(std::mem::take(&mut self.0))) }
    }
}
