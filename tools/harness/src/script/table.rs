//! A sound log or a timing trace that a script records. It is kept, compared and saved a line at a
//! time, so that hours of it take no more memory than seconds.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::probes::Runs;
use crate::{Error, Result, files};

/// How much of a table is kept in memory before it moves to a temporary file.
const IN_MEMORY: usize = 1 << 20;

pub(super) struct Table {
    lines: BufWriter<SpooledTempFile>,
    runs: Runs,
}

/// The first row at which two tables differ. The heading is row 0.
pub(super) struct Mismatch {
    pub row: u64,
    pub stored: Option<String>,
    pub actual: Option<String>,
}

impl Table {
    pub fn new(heading: &str) -> Result<Self> {
        let mut lines = BufWriter::new(SpooledTempFile::new(IN_MEMORY));
        writeln!(lines, "{heading}").map_err(no_room)?;
        Ok(Self { lines, runs: Runs::default() })
    }

    /// Adds a row for each of some frames.
    pub fn add(&mut self, rows: impl Iterator<Item = String>) -> Result {
        let mut lines = rows.filter_map(|row| self.runs.push(row));
        lines.try_for_each(|line| self.lines.write_all(line.as_bytes())).map_err(no_room)
    }

    /// Ends the table, and gives it to be read from its start.
    fn text(&mut self) -> Result<impl Read> {
        let last = self.runs.finish().unwrap_or_default();
        self.lines
            .write_all(last.as_bytes())
            .and_then(|()| self.lines.rewind())
            .map_err(no_room)?;
        Ok(self.lines.get_mut())
    }

    /// Where it first differs from the table in the file at `path`, if anywhere.
    pub fn compare(&mut self, path: &Path) -> Result<Option<Mismatch>> {
        let (mut stored, mut actual) = (rows(files::open_text(path)?), rows(self.text()?));
        let mut row = 0;
        loop {
            let stored = stored.next().transpose().map_err(|it| files::unreadable(path, it))?;
            match (stored, actual.next().transpose().map_err(no_room)?) {
                (None, None) => return Ok(None),
                (stored, actual) if stored == actual => row += 1,
                (stored, actual) => return Ok(Some(Mismatch { row, stored, actual })),
            }
        }
    }

    pub fn save(&mut self, path: &Path) -> Result {
        files::write(path, self.text()?)
    }
}

fn no_room(cause: io::Error) -> Error {
    Error::File { action: "write", path: std::env::temp_dir(), cause }
}

/// The lines that are not blank, each with one space between its words.
fn rows(text: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let tidy = |(_, line): (usize, &str)| {
        let words: Vec<_> = line.split_whitespace().collect();
        (!words.is_empty()).then(|| Ok(words.join(" ")))
    };
    BufReader::new(text).lines().flat_map(move |line| match line {
        Ok(line) => files::numbered_lines(&line).filter_map(tidy).collect(),
        Err(error) => vec![Err(error)],
    })
}
