//! A script's text and the scripts that it includes, and the order in which their lines run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Step;
use crate::{Error, Result, files};

/// The most steps that `repeat` and `include` may make of a script.
const MAX_STEPS: u64 = 10_000_000;

/// The most files in a script, and the longest chain of one including the next.
const MAX_FILES: usize = 1000;
const MAX_NESTING: usize = 16;

/// The script itself, and then each file that it includes.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources(Vec<Source>);

#[derive(Clone, Debug, Default)]
struct Source {
    path: PathBuf,
    /// Each line is parsed again as it runs, since steps take ten times the memory of their text.
    text: String,
    /// The file that each `include` means, by its line.
    includes: HashMap<usize, usize>,
    /// How many steps it runs, once it has been read to its end.
    steps: Option<u64>,
}

/// A line that holds a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Which file, and which of its lines.
    pub id: (usize, usize),
    pub path: &'a Path,
    pub text: &'a str,
}

impl Line<'_> {
    /// The folder from which the files that it names are found.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn place(&self) -> String {
        format!("{}:{}: {}", self.path.display(), self.id.1, files::printable(self.text))
    }
}

/// What is shown each step.
type Visitor<'a> = dyn FnMut(&Line, &Step) -> Result + 'a;

impl Sources {
    /// Reads all of a script and of what it includes, showing `note` each line's step once.
    pub fn read(path: &Path, text: String, note: &mut Visitor) -> Result<Self> {
        let mut reader = Reader { sources: Self::default(), names: HashMap::new(), note };
        reader.names.insert(files::full_name(path), 0);
        reader.read(path.into(), text, 0)?;
        Ok(reader.sources)
    }

    pub fn path(&self) -> &Path {
        &self.0[0].path
    }

    /// Shows `take` each line's step once, with included files where they first come.
    pub fn each_line(&self, take: &mut Visitor) -> Result {
        self.walk(0, &mut Some(vec![false; self.0.len()]), take)
    }

    /// Shows `take` each step in the order in which they run, and adds the place to its first error.
    pub fn each_step(&self, take: &mut Visitor) -> Result {
        self.walk(0, &mut None, take)
    }

    /// With `visited`, a flag for each file, nothing is gone through twice.
    fn walk(&self, file: usize, visited: &mut Option<Vec<bool>>, take: &mut Visitor) -> Result {
        if visited.as_mut().is_some_and(|visited| std::mem::replace(&mut visited[file], true)) {
            return Ok(());
        }
        let Source { path, text, includes, .. } = &self.0[file];
        let mut lines = files::numbered_lines(text);
        // For each `repeat` under way: its first line, its pass, and how many passes it has.
        let mut repeats = Vec::new();
        while let Some((number, text)) = lines.next() {
            let line = Line { id: (file, number), path, text };
            let outcome = Step::parse(text).and_then(|step| match step {
                None => Ok(()),
                Some(Step::Repeat(times)) => {
                    repeats.push((lines.clone(), 1, if visited.is_some() { 1 } else { times }));
                    Ok(())
                }
                Some(Step::End) => {
                    if let Some((start, pass, times)) = repeats.pop().filter(|it| it.1 < it.2) {
                        lines = start.clone();
                        repeats.push((start, pass + 1, times));
                    }
                    Ok(())
                }
                Some(Step::Include(_)) => self.walk(includes[&number], visited, take),
                Some(step) => take(&line, &step),
            });
            outcome.map_err(|error| {
                let passes =
                    repeats.iter().map(|(_, pass, all)| format!(" (pass {pass} of {all})"));
                error.at(line.place() + &passes.collect::<String>())
            })?;
        }
        Ok(())
    }
}

struct Reader<'a, 'b> {
    sources: Sources,
    /// Which of the sources each file is.
    names: HashMap<PathBuf, usize>,
    note: &'a mut Visitor<'b>,
}

impl Reader<'_, '_> {
    fn read(&mut self, path: PathBuf, text: String, nesting: usize) -> Result<usize> {
        let file = self.sources.0.len();
        self.sources.0.push(Source::default());
        let mut includes = HashMap::new();
        // Each `repeat` that has not ended, and how many times its lines run in all.
        let mut repeats: Vec<(Line, u64)> = Vec::new();
        let (mut steps, mut written) = (0_u64, 0);
        for (number, text) in files::numbered_lines(&text) {
            let line = Line { id: (file, number), path: &path, text };
            let times = repeats.last().map_or(1, |&(_, times)| times);
            let mut read_line = || {
                let Some(step) = Step::parse(text)? else { return Ok(()) };
                (self.note)(&line, &step)?;
                let mut count = 1;
                match step {
                    Step::Repeat(passes) => repeats.push((line, times.saturating_mul(passes))),
                    Step::End if repeats.pop().is_none() => {
                        return Err(Error::invalid("there is no `repeat` for this to end"));
                    }
                    Step::Include(name) => {
                        let included = self.include(files::find(line.folder(), &name), nesting)?;
                        includes.insert(number, included);
                        count += self.sources.0[included].steps.unwrap_or(0);
                    }
                    _ => {}
                }
                (steps, written) = (steps.saturating_add(times.saturating_mul(count)), written + 1);
                match steps > MAX_STEPS.max(written) {
                    true => Err(Error::invalid("the script would run over 10 million steps")),
                    false => Ok(()),
                }
            };
            read_line().map_err(|error| error.at(line.place()))?;
        }
        if let Some((line, _)) = repeats.pop() {
            return Err(Error::invalid("this has no `end`").at(line.place()));
        }
        self.sources.0[file] = Source { path, text, includes, steps: Some(steps) };
        Ok(file)
    }

    fn include(&mut self, path: PathBuf, nesting: usize) -> Result<usize> {
        let name = files::full_name(&path);
        match self.names.get(&name) {
            Some(&file) if self.sources.0[file].steps.is_some() => Ok(file),
            Some(_) => Err(Error::invalid("that script is under way, so it would never end")),
            None if nesting == MAX_NESTING || self.names.len() == MAX_FILES => Err(Error::invalid(
                format!("a script can include {MAX_FILES} files, and {MAX_NESTING} deep"),
            )),
            None => {
                let text = files::read_text(&path)?;
                self.names.insert(name, self.sources.0.len());
                self.read(path, text, nesting + 1)
            }
        }
    }
}
