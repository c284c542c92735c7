//! Why a build failed.

use std::fmt;
use std::panic::Location;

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
