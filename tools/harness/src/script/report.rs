//! How each check in a script came out, for a CI server to show.

use std::collections::HashMap;
use std::io;

use cpc464_spec::Micros;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::source::Line;
use super::{Script, Step};
use crate::{Error, files};

/// A test case for each line of a script that checks something, to be written as JUnit XML.
///
/// A line that runs many times is one case. One that the script did not reach is skipped, and so is
/// a guard that was still on when the script failed.
#[derive(Clone, Debug)]
pub struct Report {
    suite: String,
    cases: Vec<Case>,
    by_line: HashMap<(usize, usize), usize>,
}

#[derive(Clone, Debug)]
struct Case {
    name: String,
    file: String,
    line: Option<usize>,
    is_guard: bool,
    /// The CPC time that it took.
    time: Micros,
    status: Status,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Status {
    NotRun,
    /// A guard that is on.
    Open,
    Passed,
    /// The program did not do what was expected.
    Failed(String),
    /// The check could not be made.
    Broken(String),
}

impl Report {
    /// A report on `script`, in which nothing has run yet.
    pub fn new(script: &Script) -> Self {
        let suite = files::escaped(&script.sources.path().to_string_lossy());
        let mut report = Self { suite, cases: Vec::new(), by_line: HashMap::new() };
        let listed = script.sources.each_line(&mut |line, step| {
            if step.is_check() {
                report.case_of(line).is_guard = step.is_guard();
            }
            Ok(())
        });
        listed.expect("the script was parsed when it was read");
        report
    }

    fn case_of(&mut self, line: &Line) -> &mut Case {
        let index = *self.by_line.entry(line.id).or_insert_with(|| {
            let name = format!("{}: {}", line.id.1, files::printable(line.text));
            let file = files::escaped(&line.path.to_string_lossy());
            self.cases.push(Case { line: Some(line.id.1), ..Case::new(name, file) });
            self.cases.len() - 1
        });
        &mut self.cases[index]
    }

    /// Notes a step that has run. Any step that fails is a case.
    pub(super) fn note(&mut self, line: &Line, step: &Step, time: Micros, error: Option<&Error>) {
        if step.is_check() || error.is_some() {
            let case = self.case_of(line);
            case.time += time;
            case.status = match error {
                None if case.is_guard => Status::Open,
                _ => Status::of(error.map(|error| (error.to_string(), error.is_unmet()))),
            };
        }
    }

    /// Notes that the script has reached its end, and what was then found.
    pub(super) fn note_end(&mut self, error: Option<&Error>) {
        if error.is_none() {
            let guards = self.cases.iter_mut().filter(|case| case.status == Status::Open);
            guards.for_each(|case| case.status = Status::Passed);
        }
        self.add("the end of the script", error.map(|it| (it.to_string(), it.is_unmet())));
    }

    /// Adds a case for something beyond the script. A failure is its message, and whether the
    /// program is at fault rather than the test's inputs.
    pub fn add(&mut self, name: &str, failure: Option<(String, bool)>) {
        let case = Case::new(name.into(), self.suite.clone());
        self.cases.push(Case { status: Status::of(failure), ..case });
    }

    /// Whether any case has failed.
    pub fn has_failure(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.status, Status::Failed(_) | Status::Broken(_)))
    }

    /// The report in JUnit's XML. Its times are the CPC's, so it is the same on any host.
    pub fn to_junit(&self) -> Vec<u8> {
        let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
        self.write(&mut writer).expect("memory can be written");
        [writer.into_inner(), b"\n".into()].concat()
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let count = |test: fn(&Status) -> bool| {
            self.cases.iter().filter(|case| test(&case.status)).count().to_string()
        };
        let totals = [
            ("name", self.suite.clone()),
            ("tests", count(|_| true)),
            ("failures", count(|it| matches!(it, Status::Failed(_)))),
            ("errors", count(|it| matches!(it, Status::Broken(_)))),
            ("skipped", count(|it| matches!(it, Status::NotRun | Status::Open))),
            ("time", seconds(self.cases.iter().map(|case| case.time).sum())),
        ];
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.create_element("testsuites").write_inner_content(|writer| {
            let totals = totals.iter().map(|(name, value)| (*name, value.as_str()));
            let suite = writer.create_element("testsuite").with_attributes(totals);
            suite
                .write_inner_content(|it| self.cases.iter().try_for_each(|case| case.write(it)))?;
            Ok(())
        })?;
        Ok(())
    }
}

impl Case {
    fn new(name: String, file: String) -> Self {
        Self { name, file, line: None, is_guard: false, time: Micros::ZERO, status: Status::NotRun }
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let (time, line) = (seconds(self.time), self.line.map(|line| line.to_string()));
        let (name, file) = (xml_text(&self.name), xml_text(&self.file));
        let element = writer
            .create_element("testcase")
            .with_attributes([("name", &*name), ("classname", &file), ("file", &file)])
            .with_attributes(line.as_deref().map(|line| ("line", line)))
            .with_attribute(("time", &*time));
        let (tag, text) = match &self.status {
            Status::Passed => return element.write_empty().map(drop),
            Status::NotRun | Status::Open => {
                let skip =
                    |it: &mut Writer<_>| it.create_element("skipped").write_empty().map(drop);
                return element.write_inner_content(skip).map(drop);
            }
            Status::Failed(text) => ("failure", xml_text(text)),
            Status::Broken(text) => ("error", xml_text(text)),
        };
        let summary = text.lines().take(2).map(str::trim).collect::<Vec<_>>().join("; ");
        element.write_inner_content(|writer| {
            let failure = writer.create_element(tag).with_attribute(("message", &*summary));
            failure.write_text_content(BytesText::new(&text)).map(drop)
        })?;
        Ok(())
    }
}

impl Status {
    fn of(failure: Option<(String, bool)>) -> Self {
        match failure {
            None => Self::Passed,
            Some((message, true)) => Self::Failed(message),
            Some((message, false)) => Self::Broken(message),
        }
    }
}

/// `text` without the characters that XML cannot hold, even as escapes.
fn xml_text(text: &str) -> String {
    let is_barred =
        |it: char| it.is_control() && it != '\n' || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_barred, "\u{FFFD}")
}

fn seconds(time: Micros) -> String {
    format!("{:.3}", time.as_seconds())
}
