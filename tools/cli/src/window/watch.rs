//! Noticing that a file has been replaced.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// How often a watched file is looked at.
const INTERVAL: Duration = Duration::from_millis(150);

/// Enough about a file to tell when it has been written, or that it is not there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok())
    }
}

pub struct Watch {
    path: PathBuf,
    seen: Stamp,
    reported: Stamp,
    next_look: Instant,
}

impl Watch {
    pub fn new(path: &Path) -> Self {
        let stamp = Stamp::of(path);
        Self { path: path.into(), seen: stamp, reported: stamp, next_look: Instant::now() }
    }

    /// The file's new stamp, once, when it has changed and then been left alone: a build may
    /// remove a disc, create it and add its files one at a time.
    pub fn replaced(&mut self, now: Instant) -> Option<Stamp> {
        if now < self.next_look {
            return None;
        }
        self.next_look = now + INTERVAL;
        let before = std::mem::replace(&mut self.seen, Stamp::of(&self.path));
        if self.seen != before || self.seen == self.reported || self.seen.0.is_none() {
            return None;
        }
        self.reported = self.seen;
        Some(self.seen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_reported_once_when_its_build_is_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.dsk");
        fs::write(&path, "old").unwrap();
        let mut watch = Watch::new(&path);
        let mut now = Instant::now();
        let mut look = || {
            now += INTERVAL;
            watch.replaced(now).is_some()
        };
        assert!(!look());
        fs::remove_file(&path).unwrap();
        assert_eq!([look(), look()], [false; 2]);
        fs::write(&path, "h").unwrap();
        assert!(!look());
        fs::write(&path, "whole").unwrap();
        assert_eq!([look(), look(), look()], [false, true, false]);
    }
}
