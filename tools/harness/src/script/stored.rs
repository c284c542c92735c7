//! The files that a script compares with: pictures, sound logs and timing traces.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::table::{Mismatch, Table};
use crate::snapshot::{self, ACTUAL_PICTURE, FAILURE_SUFFIXES, with_suffix};
use crate::{Error, Picture, Result, files};

/// What the table of a failed comparison has after its stem.
const ACTUAL_TABLE: &str = ".actual.txt";

/// A script's folder.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    /// That of the file whose step is running.
    pub folder: PathBuf,
    /// Whether what is new or has changed is stored, instead of failing.
    accept: bool,
    pub accepted: Vec<PathBuf>,
    /// While accepting, the files that earlier steps have matched or stored.
    settled: HashSet<PathBuf>,
}

impl Store {
    pub fn new(folder: &Path, accept: bool) -> Self {
        Self { folder: folder.into(), accept, accepted: Vec::new(), settled: HashSet::new() }
    }

    /// Where the file `name` is, in whichever letter case.
    pub fn find(&self, name: &Path) -> PathBuf {
        files::find(&self.folder, name)
    }

    /// Compares `frame` with the PNG `name`, which may have its lines doubled or not.
    pub(super) fn check_picture(&mut self, name: &Path, frame: &Picture) -> Result {
        let path = self.find(name);
        let stem = path.with_extension("");
        let stored = path.exists().then(|| Picture::open(&path)).transpose()?;
        let (width, lines) = (frame.width(), frame.height());
        let actual = match stored.as_ref().map(|it| (it.width(), it.height())) {
            Some(size) if size == (width, lines) => frame.clone(),
            Some((across, down)) if (across, down) != (width, 2 * lines) => {
                let found = format!("a picture of {across}x{down}, not a whole frame");
                return Err(holds_something_else(&path, &found));
            }
            _ => frame.scaled(1, 2),
        };
        if stored.as_ref() != Some(&actual) {
            if !self.accept {
                let report = match stored {
                    Some(stored) => snapshot::compare(&stored, &actual, &stem)?.unwrap_or_default(),
                    None => {
                        let copy = with_suffix(&stem, ACTUAL_PICTURE);
                        actual.save(&copy).map(|()| no_file_yet(&copy))?
                    }
                };
                return Err(unmet(format!("the picture in {}", path.display()), &report));
            }
            self.store(&path, |path| actual.save(path))?;
        }
        self.settle(path, &FAILURE_SUFFIXES);
        Ok(())
    }

    /// Compares `table` with the text file `name`, however that is spaced.
    pub(super) fn check_table(&mut self, name: &Path, mut table: Table) -> Result {
        let path = self.find(name);
        let copy = with_suffix(&path.with_extension(""), ACTUAL_TABLE);
        let failure = match path.exists().then(|| table.compare(&path)).transpose()? {
            Some(None) => None,
            Some(Some(Mismatch { row: 0, stored: Some(_), .. })) => {
                return Err(holds_something_else(&path, "something else"));
            }
            Some(Some(Mismatch { row, stored, actual })) => {
                let [stored, actual] = [stored, actual]
                    .map(|row| row.map_or("no more rows".into(), |it| files::printable(&it)));
                let expected = format!("{stored} (row {row} of {})", path.display());
                Some(unmet(expected, &format!("{actual}\n    {}", copy.display())))
            }
            None => Some(unmet(format!("the table in {}", path.display()), &no_file_yet(&copy))),
        };
        match failure {
            Some(_) if self.accept => self.store(&path, |path| table.save(path))?,
            Some(failure) => return table.save(&copy).and(Err(failure)),
            None => {}
        }
        self.settle(path, &[ACTUAL_TABLE]);
        Ok(())
    }

    fn store(&mut self, path: &Path, save: impl FnOnce(&Path) -> Result) -> Result {
        if self.settled.contains(path) {
            let expected = format!("what an earlier step has in {}", path.display());
            return Err(Error::unmet(expected, "something else: give each its own file"));
        }
        save(path).map(|()| self.accepted.push(path.into()))
    }

    /// Notes that the file at `path` is right, and removes what an earlier failure left beside it.
    fn settle(&mut self, path: PathBuf, failure_suffixes: &[&str]) {
        for suffix in failure_suffixes {
            // Usually there is none.
            let _ = fs::remove_file(with_suffix(&path.with_extension(""), suffix));
        }
        if self.accept {
            self.settled.insert(path);
        }
    }
}

fn unmet(expected: String, actual: &str) -> Error {
    Error::Unaccepted { expected, actual: actual.into() }
}

fn no_file_yet(copy: &Path) -> String {
    format!("there is no such file yet\n    {}", copy.display())
}

/// The refusal that keeps a slip in a name from replacing a user's notes or artwork.
fn holds_something_else(path: &Path, found: &str) -> Error {
    Error::invalid(format!("this file holds {found}: name another, or delete it"))
        .at(path.display())
}
