//! The files that a script compares with: pictures, sound logs and timing traces.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::snapshot::{self, FAILURE_SUFFIXES};
use crate::{Error, Picture, Result, files};

const HOW_TO_ACCEPT: &str = "if it is right, run again with --accept";

/// A script's folder.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub folder: PathBuf,
    pub accept: bool,
    pub accepted: Vec<PathBuf>,
}

impl Store {
    /// Where the file `name` is. A script that was written where letter case does not matter works
    /// where it does: a name that is not there stands for the one entry that differs only in case.
    pub fn find(&self, name: &Path) -> PathBuf {
        name.components().fold(self.folder.clone(), |folder, part| match part {
            Component::Normal(part) if !folder.join(part).exists() => {
                let entries = fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten();
                let mut alike = entries
                    .filter_map(|entry| Some(entry.ok()?.file_name()))
                    .filter(|entry| entry.eq_ignore_ascii_case(part));
                let only = alike.next().filter(|_| alike.next().is_none());
                folder.join(only.as_deref().unwrap_or(part))
            }
            _ => folder.join(part),
        })
    }

    /// Compares `frame` with the PNG `name`, which may have its lines doubled or not.
    pub fn check_picture(&mut self, name: &Path, frame: &Picture) -> Result {
        let path = self.find_as(name, "png")?;
        let stem = path.with_extension("");
        let stored = path.exists().then(|| Picture::open(&path)).transpose()?;
        let undoubled = stored.as_ref().is_some_and(|stored| stored.height() == frame.height());
        let actual = frame.scaled(1, if undoubled { 1 } else { 2 });
        if stored.as_ref() != Some(&actual) {
            if !self.accept {
                let report = match stored {
                    Some(stored) => snapshot::compare(&stored, &actual, &stem)?.unwrap_or_default(),
                    None => missing(&stem, ".actual.png", &actual.to_png())?,
                };
                let expected = format!("the picture in {}", path.display());
                return Err(Error::unmet(expected, format!("{report}\n  {HOW_TO_ACCEPT}")));
            }
            self.store(path, &actual.to_png())?;
        }
        forget_failure(&stem, &FAILURE_SUFFIXES);
        Ok(())
    }

    /// Compares the table `actual` with the text file `name`, however that is spaced.
    pub fn check_table(&mut self, name: &Path, actual: &str) -> Result {
        const ACTUAL: &str = ".actual.txt";
        let path = self.find_as(name, "txt")?;
        let stem = path.with_extension("");
        let stored = path.exists().then(|| files::read_text(&path)).transpose()?;
        let (stored, new) = (stored.as_deref().map(rows), rows(actual));
        if stored.as_ref().is_some_and(|stored| !stored.is_empty() && stored.first() != new.first())
        {
            let cause =
                Error::invalid("this file holds something else: name another, or delete it");
            return Err(cause.at(path.display()));
        }
        if stored.as_ref() != Some(&new) {
            if !self.accept {
                let written = missing(&stem, ACTUAL, actual.as_bytes())?;
                let Some(stored) = stored else {
                    let expected = format!("the table in {}", path.display());
                    return Err(Error::unmet(expected, format!("{written}\n  {HOW_TO_ACCEPT}")));
                };
                let same = stored.iter().zip(&new).take_while(|(a, b)| a == b).count();
                let row = |rows: &[String]| {
                    rows.get(same).map_or("no more rows".into(), |it| files::printable(it))
                };
                let all = snapshot::with_suffix(&stem, ACTUAL);
                return Err(Error::unmet(
                    format!("{} (row {same} of {})", row(&stored), path.display()),
                    format!("{}\n    {}\n  {HOW_TO_ACCEPT}", row(&new), all.display()),
                ));
            }
            self.store(path, actual.as_bytes())?;
        }
        forget_failure(&stem, &[ACTUAL]);
        Ok(())
    }

    /// As `find`, for a file that may be written: a slip must not replace a source or a disc.
    fn find_as(&self, name: &Path, extension: &str) -> Result<PathBuf> {
        match name.extension() {
            Some(given) if given.eq_ignore_ascii_case(extension) => Ok(self.find(name)),
            _ => Err(Error::invalid(format!("the file's name must end in .{extension}"))),
        }
    }

    fn store(&mut self, path: PathBuf, bytes: &[u8]) -> Result {
        if self.accepted.contains(&path) {
            let expected = format!("what an earlier step stored in {}", path.display());
            return Err(Error::unmet(expected, "something else: give each its own file"));
        }
        files::write(&path, bytes)?;
        self.accepted.push(path);
        Ok(())
    }
}

/// Writes what there was nothing to compare with, and says so.
fn missing(stem: &Path, suffix: &str, bytes: &[u8]) -> Result<String> {
    let path = snapshot::with_suffix(stem, suffix);
    files::write(&path, bytes)?;
    Ok(format!("there is no such file yet\n    {}", path.display()))
}

/// Removes what an earlier failure left, which would now mislead.
fn forget_failure(stem: &Path, suffixes: &[&str]) {
    for suffix in suffixes {
        // Usually there is none.
        let _ = fs::remove_file(snapshot::with_suffix(stem, suffix));
    }
}

fn rows(table: &str) -> Vec<String> {
    let rows = files::numbered_lines(table).filter(|(_, row)| !row.is_empty());
    rows.map(|(_, row)| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}
