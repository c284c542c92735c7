//! Sheets: text files of named drawings, set side by side.
//!
//! ```text
//! ; A comment.
//! : full half
//!   66   6.
//!   66   6.
//! ```

use super::Picture;
use super::notation::{Entry, NotationError, numbered_lines};

/// The drawings of a sheet, in order, and its other lines.
pub struct Sheet<'a> {
    /// The drawings, strip by strip.
    pub drawings: Vec<Drawing<'a>>,
    /// The lines that begin with a keyword.
    pub directives: Vec<Entry<'a>>,
    text: &'a str,
}

/// One drawing, as it is written.
pub struct Drawing<'a> {
    /// What the line above it calls it.
    pub name: &'a str,
    /// The line that names it.
    line: usize,
    rows: Vec<&'a str>,
}

impl<'a> Sheet<'a> {
    /// Reads a sheet that holds only drawings.
    pub fn parse(text: &'a str) -> Result<Self, NotationError> {
        Self::with_keywords(text, &[])
    }

    /// Reads a sheet whose lines may also begin with one of `keywords`.
    pub fn with_keywords(text: &'a str, keywords: &[&str]) -> Result<Self, NotationError> {
        let mut sheet = Self { drawings: Vec::new(), directives: Vec::new(), text };
        let mut strip = 0;
        for (line, text) in numbered_lines(text) {
            let entry = Entry { line, words: text.split_whitespace().collect() };
            match entry.words[..] {
                [] => {}
                [first, ..] if first.starts_with(';') => {}
                _ if text.starts_with(char::is_whitespace) => sheet.add_rows(strip, &entry)?,
                [":", ..] => {
                    strip = sheet.drawings.len();
                    sheet.add_names(&entry)?;
                }
                [first, ..] if keywords.contains(&first) => sheet.directives.push(entry),
                [first, ..] => {
                    let starts = [&[":", ";"], keywords].concat().join(" ");
                    let problem = format!("indent a row, or begin with one of {starts}");
                    return Err(entry.error(format!("{problem}, not {first:?}")));
                }
            }
        }
        Ok(sheet)
    }

    fn add_names(&mut self, entry: &Entry<'a>) -> Result<(), NotationError> {
        for &name in &entry.words[1..] {
            if self.drawings.iter().any(|other| other.name == name) {
                return Err(entry.error(format!("two drawings are called {name:?}")));
            }
            self.drawings.push(Drawing { name, line: entry.line, rows: Vec::new() });
        }
        Ok(())
    }

    /// Gives a row to each drawing from number `strip` on.
    fn add_rows(&mut self, strip: usize, entry: &Entry<'a>) -> Result<(), NotationError> {
        let drawings = &mut self.drawings[strip..];
        let (rows, names) = (entry.words.len(), drawings.len());
        if rows != names {
            return Err(entry.error(format!("{rows} rows stand under {names} names")));
        }
        drawings.iter_mut().zip(&entry.words).for_each(|(drawing, row)| drawing.rows.push(row));
        Ok(())
    }

    /// The drawing of that name.
    pub fn drawing(&self, name: &str) -> Result<&Drawing<'a>, NotationError> {
        let found = self.drawings.iter().find(|drawing| drawing.name == name);
        found.ok_or_else(|| self.error(format!("no drawing is called {name:?}")))
    }

    /// The drawing of that name as pens, whatever its size.
    pub fn picture(&self, name: &str) -> Result<Picture, NotationError> {
        let drawing = self.drawing(name)?;
        drawing.picture(drawing.width(), drawing.height())
    }

    /// A mistake of the whole sheet.
    pub fn error(&self, problem: String) -> NotationError {
        NotationError::at_end(self.text, problem)
    }
}

impl Drawing<'_> {
    /// The length of its first row.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| row.chars().count())
    }

    /// How many rows it has.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Reads it as pens. It must be of this size.
    pub fn picture(&self, width: usize, height: usize) -> Result<Picture, NotationError> {
        self.check_size(width, height)?;
        Picture::from_grid(&self.rows.join("\n")).map_err(|error| self.error(&error.to_string()))
    }

    /// Reads it as a byte a row, with the leftmost pixel in bit 7 and 1 for `#`. It must be of this
    /// size, and at most eight wide.
    pub fn bitmap<const HEIGHT: usize>(&self, width: usize) -> Result<[u8; HEIGHT], NotationError> {
        self.check_size(width, HEIGHT)?;
        let mut bitmap = [0; HEIGHT];
        for ((number, row), bits) in (1..).zip(&self.rows).zip(&mut bitmap) {
            for (x, pixel) in row.chars().enumerate() {
                match pixel {
                    '#' => *bits |= 0x80 >> x,
                    '.' => {}
                    _ => return Err(self.error(&format!("row {number} has {pixel:?}, not # or ."))),
                }
            }
        }
        Ok(bitmap)
    }

    fn check_size(&self, width: usize, height: usize) -> Result<(), NotationError> {
        if self.rows.len() != height {
            return Err(self.error(&format!("it has {} rows, not {height}", self.rows.len())));
        }
        let mut lengths = (1..).zip(self.rows.iter().map(|row| row.chars().count()));
        lengths.find(|&(_, length)| length != width).map_or(Ok(()), |(number, length)| {
            Err(self.error(&format!("row {number} has {length} pixels, not {width}")))
        })
    }

    /// A mistake in this drawing.
    pub fn error(&self, problem: &str) -> NotationError {
        NotationError { line: self.line, problem: format!("{}: {problem}", self.name) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<[u8; 2], String> {
        let bitmap = Sheet::parse(text).and_then(|sheet| sheet.drawing("b")?.bitmap(2));
        bitmap.map_err(|error| error.to_string())
    }

    #[test]
    fn a_sheet_reads_alike_however_an_editor_saves_it() {
        let clean = ": a  b\n  .. #.\n  .. ##\n";
        let marked = format!("\u{FEFF}{clean}");
        let commented = format!(";Two drawings.\n\n{clean}  ; The end.");
        for text in [clean, &marked, &commented, &clean.replace('\n', " \r\n")] {
            assert_eq!(read(text), Ok([0x80, 0xC0]), "{text:?}");
            assert_eq!(read(&text.replace("  ", "\t")), Ok([0x80, 0xC0]), "{text:?}");
        }
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        for (text, message) in [
            (": b\n  ##\n##", "line 3: indent a row, or begin with one of : ;, not \"##\""),
            (": b\n  ## ##", "line 2: 2 rows stand under 1 names"),
            (": b\n: b", "line 2: two drawings are called \"b\""),
            (": a\n  ##", "line 2: no drawing is called \"b\""),
            (": b\n  ##", "line 1: b: it has 1 rows, not 2"),
            (": b\n  ##\n  ###", "line 1: b: row 2 has 3 pixels, not 2"),
            (": b\n  ##\n  #x", "line 1: b: row 2 has 'x', not # or ."),
        ] {
            assert_eq!(read(text), Err(message.into()));
        }
    }
}
