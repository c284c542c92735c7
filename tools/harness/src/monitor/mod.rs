//! The monitor behind `cpc464 debug`: a command in, text out. It does no terminal work itself.

mod motion;
mod points;
mod view;

use std::path::Path;

use cpc464_spec::{Addr, Micros, parse_number};

use points::{Point, Points};

use crate::output::{self, Content};
use crate::script::{Performer, Step, Words};
use crate::{Error, Place, Result, Rig, Site, files};

/// How far `back` can go.
const PAST: Micros = Micros::seconds(120);

/// A debugger for one [`Rig`]. `help` lists its commands; every step of a script is one too.
///
/// ```
/// # use cpc464_harness::{Monitor, Rig};
/// let mut monitor = Monitor::new(Rig::bare());
/// monitor.execute("poke &4000 &3C &18 &FD")?; // inc a : jr &4000
/// monitor.execute("set pc=&4000")?;
/// monitor.execute("break &4001 if register a == 3")?;
/// assert!(monitor.execute("continue")?.contains("AF=03"));
/// assert!(monitor.execute("back")?.contains("AF=02"));
/// # cpc464_harness::Result::<()>::Ok(())
/// ```
pub struct Monitor {
    rig: Rig,
    performer: Performer,
    points: Points,

    /// Where a `list` or a `memory` with no address goes on from.
    next_listed: Option<Addr>,
    next_dumped: Addr,
}

struct Command {
    names: &'static [&'static str],
    arguments: &'static str,
    purpose: &'static str,
    run: fn(&mut Monitor, &mut Words) -> Result<String>,
}

macro_rules! commands {
    ($([$($name:literal),+] $arguments:literal $purpose:literal $run:expr;)*) => {
        const COMMANDS: &[Command] = &[$(
            Command { names: &[$($name),+], arguments: $arguments, purpose: $purpose, run: $run }
        ),*];
    };
}

commands! {
    ["break", "b"] "ADDR [if EXPECTATION]" "stop before the instruction there"
        |it, words| it.add_point(words, Point::parse_break);
    ["watch", "w"] "[read|write|change] ADDR [N]" "stop after an access to N bytes; write by default"
        |it, words| it.add_point(words, Point::parse_watch);
    ["port"] "[in|out] PORT [MASK]" "stop after an access to a port; the mask is &FF00 by default"
        |it, words| it.add_point(words, Point::parse_port);
    ["beam"] "LINE [US]" "stop when the beam gets there; line 0 starts VSYNC"
        |it, words| it.add_point(words, Point::parse_beam);
    ["points"] "" "list them all" |it, words| words.end().map(|()| it.points.to_string());
    ["delete", "d"] "N|all" "remove one, or all" |it, words| it.points.delete(words);
    ["continue", "c"] "[TIME]" "run until something stops the machine, or for at most TIME" Monitor::resume;
    ["step", "s"] "[N]" "run one instruction" Monitor::step;
    ["next", "n"] "[N]" "the same, but over a call, a halt or an ldir" Monitor::step_over;
    ["finish", "f"] "" "run until this routine returns" Monitor::finish;
    ["until", "u"] "ADDR" "run to there" Monitor::until;
    ["back"] "[N]" "undo one instruction" Monitor::step_back;
    ["list", "l"] "[ADDR [N]]" "disassemble" Monitor::list;
    ["memory", "x"] "[ADDR [N]]" "show bytes" Monitor::dump;
    ["print", "p"] "SUM" "work out a value, and show what is at that address" Monitor::print;
    ["registers", "r"] "" "show the CPU" |it, words| it.show(words, view::registers);
    ["stack", "bt"] "" "show the stack, with the calls that left addresses on it" |it, words| it.show(words, view::stack);
    ["crtc"] "" "show the CRTC" |it, words| it.show(words, view::crtc);
    ["ga"] "" "show the Gate Array and the paging" |it, words| it.show(words, view::gate_array);
    ["ppi"] "" "show the PPI" |it, words| it.show(words, view::ppi);
    ["psg"] "" "show the sound chip" |it, words| it.show(words, view::psg);
    ["drives"] "" "show the disc drives and the tape deck" |it, words| it.show(words, view::drives);
    ["text"] "" "read the screen" |it, words| it.show(words, Rig::screen_text);
    ["save"] "FILE.png|FILE.sna" "write the last picture, or a snapshot" Monitor::save;
    ["help", "h", "?"] "" "this" |_, _| Ok(help());
}

fn help() -> String {
    let line = |it: &Command| {
        let usage = format!("{} {}", it.names.join(", "), it.arguments);
        format!("{usage:<39}{}\n", it.purpose)
    };
    COMMANDS.iter().map(line).collect::<String>()
        + "quit, q                                leave\n\n\
           Every step of a script works too: wait, press, hold, type, poke, set, call, expect and so on."
}

/// The count that may come next.
fn count(words: &mut Words, default: u32) -> Result<u32> {
    let count =
        if words.is_empty() { default } else { parse_number(&files::printable(words.word()))? };
    match count {
        1..=0x1_0000 => words.end().map(|()| count),
        _ => Err(Error::invalid("a count is from 1 to 65536")),
    }
}

impl Monitor {
    /// A monitor with the machine stopped where it is.
    pub fn new(mut rig: Rig) -> Self {
        rig.runner_mut().remember(PAST);
        Self {
            rig,
            performer: Performer::new(Path::new(""), false),
            points: Points::default(),

            next_listed: None,
            next_dumped: Addr(0),
        }
    }

    /// The machine.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The registers and the next instruction, as each stop shows them.
    pub fn position(&self) -> String {
        view::position(&self.rig)
    }

    /// The names of the commands, for completion.
    pub fn command_names() -> impl Iterator<Item = &'static str> {
        COMMANDS.iter().map(|command| command.names[0]).chain(Step::names())
    }

    /// Carries out one line, and returns what there is to show, with no line end after it.
    pub fn execute(&mut self, line: &str) -> Result<String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut words = Words::new(line);
        let command = COMMANDS.iter().find(|it| it.names.iter().any(|name| words.eat(name)));
        let text = match command {
            Some(command) => (command.run)(self, &mut words)?,
            None if line.is_empty() || line.starts_with('#') => String::new(),
            None if Step::names().any(|name| Words::new(line).eat(name)) => {
                Step::parse(line)?.map_or(Ok(String::new()), |step| self.perform(&step))?
            }
            None => return Err(words.wanted("a command: `help` lists them")),
        };
        Ok(text.trim_end().into())
    }

    fn place(&self, words: &mut Words) -> Result<Site> {
        words.expression()?.locate(self.rig.names())
    }

    fn add_point(&mut self, words: &mut Words, parse: points::Parser) -> Result<String> {
        let point = parse(words, &self.rig)?;
        words.end()?;
        if let Some(Err(error)) = point.condition().map(|it| self.performer.check(&self.rig, it))
            && !error.is_unmet()
        {
            return Err(error);
        }
        Ok(self.points.add(point))
    }

    fn show(&self, words: &mut Words, view: fn(&Rig) -> String) -> Result<String> {
        words.end().map(|()| view(&self.rig))
    }

    fn list(&mut self, words: &mut Words) -> Result<String> {
        let from = match words.is_empty() {
            true => self.next_listed.unwrap_or(self.rig.cpc().pc()),
            false => self.place(words)?.address,
        };
        let (text, next) = view::listing(&self.rig, from, count(words, 16)?);
        self.next_listed = Some(next);
        Ok(text)
    }

    fn dump(&mut self, words: &mut Words) -> Result<String> {
        let from = if words.is_empty() { Site::ram(self.next_dumped) } else { self.place(words)? };
        let bytes = self.rig.read(from, count(words, 64)? as usize)?;
        self.next_dumped = from.address + bytes.len() as u16;
        Ok(view::dump(from.address, &bytes))
    }

    fn print(&mut self, words: &mut Words) -> Result<String> {
        let site = self.place(words)?;
        words.end()?;
        let (byte, word) = (self.rig.byte(site)?, self.rig.word(site)?);
        let (name, number) = (self.rig.names().describe(site), site.address.0);
        Ok(format!("{name} = {number}; holds byte {byte} (&{byte:02X}), word {word} (&{word:04X})"))
    }

    fn save(&mut self, words: &mut Words) -> Result<String> {
        let path = words.path()?;
        words.end()?;
        match path.extension().map(|it| it.to_ascii_lowercase()) {
            Some(kind) if kind == "png" => {
                output::check(&path, Content::Picture)?;
                self.rig.picture().scaled(1, 2).save(&path)?
            }
            Some(kind) if kind == "sna" => {
                output::check(&path, Content::Snapshot)?;
                files::write(&path, &*self.rig.runner().snapshot().write())?
            }
            _ => return Err(Error::invalid("the file's name must end in .png or .sna")),
        }
        Ok(format!("wrote {}", path.display()))
    }
}
