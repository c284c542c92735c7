//! Tables with a row for each frame, in which a run of equal rows is one line.

use std::fmt;

/// Turns rows into lines as they come, so that a table of any length needs no memory.
#[derive(Debug, Default)]
pub(crate) struct Runs {
    /// The row of the run that is under way, and the number of its first frame.
    run: Option<(String, u64)>,
    frames: u64,
}

impl Runs {
    /// Takes the next frame's row. Returns the line of the run that it ends, if it ends one.
    pub fn push(&mut self, row: String) -> Option<String> {
        let mut line = None;
        if self.run.as_ref().is_none_or(|(last, _)| *last != row) {
            line = self.finish();
            self.run = Some((row, self.frames + 1));
        }
        self.frames += 1;
        line
    }

    /// The line of the run that is under way.
    pub fn finish(&mut self) -> Option<String> {
        let ((row, first), last) = (self.run.take()?, self.frames);
        let frames = if last == first { first.to_string() } else { format!("{first}-{last}") };
        Some(format!("{frames:<8} {}\n", row.trim_end()))
    }
}

/// Writes a whole table.
pub(super) fn write(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    rows: impl Iterator<Item = String>,
) -> fmt::Result {
    writeln!(f, "{heading}")?;
    let mut runs = Runs::default();
    rows.filter_map(|row| runs.push(row)).try_for_each(|line| f.write_str(&line))?;
    f.write_str(&runs.finish().unwrap_or_default())
}
