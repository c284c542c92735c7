//! Scripts: a [`Rig`]'s abilities as text, one step a line. `docs/scripts.md` has the grammar.

mod perform;
mod step;
mod stored;
mod words;

use std::path::{Path, PathBuf};

pub(crate) use perform::Performer;
pub(crate) use step::{Expectation, Step, expectation};
pub(crate) use words::Words;

use crate::{Error, Result, Rig, files};

/// A parsed script. All of it is read before any of it runs, so a slip on the last line costs no wait.
///
/// ```
/// # use cpc464_harness::{Rig, Script};
/// let script = Script::parse("poke &4000 7\nwait 2\nexpect &4000 == 8")?;
/// let error = script.run(&mut Rig::bare()).unwrap_err();
/// assert_eq!(error.to_string(), "script:3: expect &4000 == 8\n  expected &4000 == 8\n  actual 7 (&07)");
/// # cpc464_harness::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    path: PathBuf,
    /// Each step, with the number and text of its line.
    steps: Vec<(usize, String, Step)>,
    accept: bool,
}

impl Script {
    /// Reads a script. The files that it names are found from its own folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse_as(path.as_ref(), &files::read_text(path.as_ref())?)
    }

    /// Reads a script's text. The files that it names are found from the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_as(Path::new("script"), text)
    }

    fn parse_as(path: &Path, text: &str) -> Result<Self> {
        if files::numbered_lines(text).all(|(_, line)| line.is_empty()) {
            return Err(
                Error::invalid("the script is empty, so it would test nothing").at(path.display())
            );
        }
        let mut script = Self { path: path.into(), steps: Vec::new(), accept: false };
        for (number, line) in files::numbered_lines(text) {
            let step = Step::parse(line).map_err(|error| error.at(script.place(number, line)))?;
            script.steps.extend(step.map(|step| (number, line.into(), step)));
        }
        Ok(script)
    }

    /// Whether a screenshot, sound log or timing trace that is new or has changed is stored,
    /// instead of failing its step.
    pub fn accepting(self, accept: bool) -> Self {
        Self { accept, ..self }
    }

    /// Runs the steps until one fails. Returns the files that were stored as accepted.
    pub fn run(&self, rig: &mut Rig) -> Result<Vec<PathBuf>> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let mut performer = Performer::new(folder, self.accept);
        for (number, line, step) in &self.steps {
            performer.perform(rig, step).map_err(|error| error.at(self.place(*number, line)))?;
        }
        Ok(performer.store.accepted)
    }

    fn place(&self, number: usize, line: &str) -> String {
        format!("{}:{number}: {}", self.path.display(), files::printable(line))
    }
}
