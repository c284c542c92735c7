//! Scripts: a [`Rig`]'s abilities as text, one step a line. `docs/scripts.md` has the grammar.

mod perform;
mod step;
mod stored;
mod table;
mod words;

use std::path::{Path, PathBuf};

pub(crate) use perform::Performer;
pub(crate) use step::{Expectation, Step, expectation};
pub(crate) use words::Words;

use crate::{Error, Result, Rig, files};

/// A script whose every line is a step. All of it is read before any of it runs, so a slip on the
/// last line costs no wait.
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
    /// Each line is parsed again as it runs, since steps take ten times the memory of their text.
    text: String,
    accept: bool,
}

impl Script {
    /// Reads a script. The files that it names are found from its own folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse_as(path.as_ref(), files::read_text(path.as_ref())?)
    }

    /// Reads a script's text. The files that it names are found from the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_as(Path::new("script"), text.into())
    }

    fn parse_as(path: &Path, text: String) -> Result<Self> {
        let script = Self { path: path.into(), text, accept: false };
        let mut has_steps = false;
        script.each_step(|_| {
            has_steps = true;
            Ok(())
        })?;
        if !has_steps {
            let cause = Error::invalid("the script has no steps, so it would test nothing");
            return Err(cause.at(path.display()));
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
        self.each_step(|step| performer.perform(rig, step))?;
        Ok(performer.store.accepted)
    }

    /// Gives each step to `take`, and adds the file and the line to the first error.
    fn each_step(&self, mut take: impl FnMut(&Step) -> Result) -> Result {
        files::numbered_lines(&self.text).try_for_each(|(number, line)| {
            Step::parse(line).and_then(|step| step.iter().try_for_each(&mut take)).map_err(
                |error| {
                    error.at(format!(
                        "{}:{number}: {}",
                        self.path.display(),
                        files::printable(line)
                    ))
                },
            )
        })
    }
}
