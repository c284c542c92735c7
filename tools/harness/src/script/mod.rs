//! Scripts: a [`Rig`]'s abilities as text, one step a line. `docs/scripts.md` has the grammar.

mod perform;
mod replay;
mod step;
mod stored;
mod table;
mod words;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use perform::Performer;
use replay::Replay;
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
#[derive(Clone, Debug)]
pub struct Script {
    path: PathBuf,
    /// Each line is parsed again as it runs, since steps take ten times the memory of their text.
    text: String,
    accept: bool,
    /// Every file that a step names.
    files: Vec<PathBuf>,
    replay: Replay,
}

/// What a script has to tell as it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    /// A picture or a log has been accepted, and stored in this file.
    Stored(PathBuf),
    /// The program is not what it was when the script was recorded, and the recorded one is run.
    RecordedBuild,
    /// The same, but the script has checks or the machine is to stay, so its input goes to the present one.
    PresentBuild,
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
        let mut script = Self {
            path: path.into(),
            text,
            accept: false,
            files: Vec::new(),
            replay: Replay::default(),
        };
        let (mut named, mut replay, mut steps) = (BTreeSet::new(), Replay::default(), 0);
        script.each_step(|step| {
            named.extend(step.file().cloned());
            steps += 1;
            replay.note(step, steps == 1)
        })?;
        if steps == 0 {
            let cause = Error::invalid("the script has no steps, so it would test nothing");
            return Err(cause.at(path.display()));
        }
        replay.is_first_release &= !script.text.contains('#');
        script.files = named.iter().map(|name| files::find(script.folder(), name)).collect();
        Ok(Self { replay, ..script })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Every file that its steps read or may store.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Whether a screenshot, sound log or timing trace that is new or has changed is stored,
    /// instead of failing its step.
    pub fn accepting(self, accept: bool) -> Self {
        Self { accept, ..self }
    }

    /// Runs the steps until one fails. Returns the files that were stored as accepted.
    pub fn run(&self, rig: &mut Rig) -> Result<Vec<PathBuf>> {
        let mut stored = Vec::new();
        self.run_telling(rig, |news| {
            if let News::Stored(path) = news {
                stored.push(path);
            }
        })?;
        Ok(stored)
    }

    /// [`Script::run`], giving `tell` what there is to tell as it comes.
    pub fn run_telling(&self, rig: &mut Rig, mut tell: impl FnMut(News)) -> Result {
        let mut performer = Performer::new(self.folder(), self.accept);
        // What comes before a recording's machine has been done to that machine already.
        let mut is_done =
            self.replay.begin(rig, &mut tell).map_err(|it| it.at(self.path.display()))?;
        self.each_step(|step| {
            if is_done && matches!(step, Step::Poke(..) | Step::Machine(_)) {
                is_done = matches!(step, Step::Poke(..));
                return Ok(());
            }
            let outcome = performer.perform(rig, step);
            performer.store.accepted.drain(..).map(News::Stored).for_each(&mut tell);
            outcome.map_err(|error| rig.explain(error))
        })?;
        rig.expect_no_fault().map_err(|error| error.at(self.path.display()))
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
