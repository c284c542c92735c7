//! Frames as insta snapshots, compared pixel by pixel.

use std::path::{Path, PathBuf};

use insta::internals::SnapshotContents;
use insta::{Comparator, Snapshot};

use crate::{Picture, Result};

/// Asserts that a frame looks as it does in the [insta] snapshot `name`.
///
/// The frame is a [`Rig`](crate::Rig), for the last picture that its monitor finished, or any
/// [`Picture`]. It is stored as a PNG under `snapshots/` beside the test; a rig's is stored with
/// each line doubled, so that it has its true shape. Pixels are compared, not PNG bytes.
///
/// On a mismatch the expected, actual and difference pictures are written to
/// `target/frames/`, and the failure names them. Accept a new frame with `cargo insta review`, or
/// by running the test with `INSTA_UPDATE=always`.
#[macro_export]
macro_rules! assert_frame {
    ($name:expr, $frame:expr $(,)?) => {{
        use $crate::__private::Snap as _;
        let picture = $frame.snap();
        $crate::__private::settings(&picture).bind(|| {
            let name = ::std::format!("{}.png", $name);
            $crate::__private::insta::assert_binary_snapshot!(
                name.as_str(),
                picture.to_png(),
                "frame"
            );
        });
    }};
}

/// What [`assert_frame!`] takes.
pub trait Snap {
    /// The picture to store.
    fn snap(&self) -> Picture;
}

impl Snap for Picture {
    fn snap(&self) -> Picture {
        self.clone()
    }
}

impl Snap for crate::Rig {
    fn snap(&self) -> Picture {
        self.picture().scaled(1, 2)
    }
}

/// The current insta settings, made to compare a stored PNG with `actual`.
pub fn settings(actual: &Picture) -> insta::Settings {
    let mut settings = insta::Settings::clone_current();
    settings.set_comparator(Box::new(SamePixels(actual.clone())));
    settings
}

#[derive(Clone)]
struct SamePixels(Picture);

impl Comparator for SamePixels {
    fn matches(&self, stored: &Snapshot, _: &Snapshot) -> bool {
        let SnapshotContents::Binary(Some(png)) = stored.contents() else { return false };
        let Ok(expected) = Picture::from_png(png) else { return false };
        let name = format!("{}__{}", stored.module_name(), stored.snapshot_name().unwrap_or(""));
        let stem = failures_folder().join(name.trim_start_matches("__").replace(['/', '\\'], "__"));
        match compare(&expected, &self.0, &stem) {
            Ok(None) => return true,
            Ok(Some(report)) => eprintln!("{report}"),
            Err(error) => eprintln!("{error}"),
        }
        false
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

/// `frames` in Cargo's target folder, which holds the test at `PROFILE/deps/NAME`.
fn failures_folder() -> PathBuf {
    let test = std::env::current_exe().unwrap_or_default();
    test.ancestors().nth(3).unwrap_or(Path::new("target")).join("frames")
}

/// What each picture of a failed comparison has after its stem.
pub(crate) const FAILURE_SUFFIXES: [&str; 3] = [".expected.png", ACTUAL_PICTURE, ".difference.png"];
pub(crate) const ACTUAL_PICTURE: &str = ".actual.png";

pub(crate) fn with_suffix(stem: &Path, suffix: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// If the pictures differ, writes both and their difference beside `stem`, and says so.
pub(crate) fn compare(expected: &Picture, actual: &Picture, stem: &Path) -> Result<Option<String>> {
    let Some(difference) = expected.difference(actual) else { return Ok(None) };
    let mut report = difference.to_string();
    for (suffix, picture) in FAILURE_SUFFIXES.iter().zip([expected, actual, &difference.picture]) {
        let path = with_suffix(stem, suffix);
        picture.save(&path)?;
        report += &format!("\n    {}", path.display());
    }
    Ok(Some(report))
}
