//! Sheets: text files of named drawings, set side by side.
//!
//! ```text
//! ; A comment.
//! : full half
//!   66   6.
//!   66   6.
//! ```

use cpc464_asm::cpc::Picture;

/// The drawings of a sheet, in order, and its other lines.
pub(crate) struct Sheet {
    /// Each drawing's name and rows.
    pub drawings: Vec<(&'static str, Vec<&'static str>)>,
    /// The words of each line that is neither a drawing nor a comment.
    pub directives: Vec<Vec<&'static str>>,
}

impl Sheet {
    /// # Panics
    /// If a row does not continue each drawing of its strip.
    pub fn parse(text: &'static str) -> Self {
        let mut sheet = Self { drawings: Vec::new(), directives: Vec::new() };
        let mut strip = 0;
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            match words[..] {
                [] | [";", ..] => {}
                _ if line.starts_with(char::is_whitespace) => {
                    let drawings = &mut sheet.drawings[strip..];
                    assert_eq!(words.len(), drawings.len(), "a row for each drawing in {line:?}");
                    drawings.iter_mut().zip(words).for_each(|((_, rows), row)| rows.push(row));
                }
                [":", ref names @ ..] => {
                    strip = sheet.drawings.len();
                    sheet.drawings.extend(names.iter().map(|&name| (name, Vec::new())));
                }
                _ => sheet.directives.push(words),
            }
        }
        sheet
    }

    /// The place of a drawing in the sheet.
    ///
    /// # Panics
    /// If there is none of that name.
    fn index(&self, name: &str) -> usize {
        let found = self.drawings.iter().position(|(other, _)| *other == name);
        found.unwrap_or_else(|| panic!("no drawing is called {name:?}"))
    }

    /// The drawing of that name, as pens.
    ///
    /// # Panics
    /// If there is none, or it is not a grid of pens.
    pub fn picture(&self, name: &str) -> Picture {
        let (_, rows) = &self.drawings[self.index(name)];
        Picture::from_grid(&rows.join("\n")).unwrap_or_else(|error| panic!("{name}: {error}"))
    }
}
