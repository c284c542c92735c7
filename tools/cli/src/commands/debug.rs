//! `cpc464 debug`

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use cpc464_harness::{Monitor, Names};
use cpc464_runner::text::printable;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use crate::launch::Launch;
use crate::terminal;

const PROMPT: &str = "(cpc) ";

/// The longest command, in bytes.
const MAX_LINE: u64 = 1 << 20;

/// The commands that Return repeats, with whatever follows them left off.
const REPEATED: [&str; 9] = ["step", "s", "next", "n", "back", "list", "l", "memory", "x"];

/// Step through a program in a terminal monitor, or run its commands from standard input
#[derive(clap::Args)]
#[command(after_help = "\
The machine starts stopped, at power-on or where its snapshot was taken. `help` lists the commands.

Examples:
  cpc464 debug game.dsk --symbols game.sym
  printf 'break main\\ncontinue\\nlist\\n' | cpc464 debug game.dsk --symbols game.sym")]
pub struct Args {
    #[command(flatten)]
    launch: Launch,
}

pub fn run(args: Args) -> Result<()> {
    let monitor = Monitor::new(args.launch.rig(None)?);
    if io::stdin().is_terminal() { converse(monitor) } else { follow(monitor) }
}

fn is_quit(line: &str) -> bool {
    ["quit", "q", "exit"].iter().any(|name| line.trim().eq_ignore_ascii_case(name))
}

/// Runs the commands on standard input, printing each with its answer, until one fails.
fn follow(mut monitor: Monitor) -> Result<()> {
    let mut input = io::stdin().lock();
    for number in 1.. {
        let mut bytes = Vec::new();
        let length = input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)?;
        ensure!((length as u64) < MAX_LINE, "line {number} is too long to be a command");
        let line = String::from_utf8_lossy(&bytes);
        if length == 0 || is_quit(&line) {
            break;
        }
        let shown = printable(line.trim());
        let answer = monitor.execute(&line).with_context(|| format!("line {number}, `{shown}`"))?;
        if !answer.is_empty() {
            terminal::print(format!("{PROMPT}{shown}\n{answer}\n"))?;
        }
    }
    Ok(())
}

fn converse(mut monitor: Monitor) -> Result<()> {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
    let mut editor = Editor::<Vocabulary, DefaultHistory>::with_config(config.build())?;
    terminal::print(format!("`help` lists the commands.\n{}\n", monitor.position()))?;
    let mut repeat = "";
    loop {
        editor.set_helper(Some(Vocabulary(monitor.rig().names().clone())));
        let line = match editor.readline(PROMPT) {
            Ok(line) if is_quit(&line) => return Ok(()),
            Ok(line) if line.trim().is_empty() => repeat.into(),
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error).context("cannot read the terminal"),
        };
        let command = line.split_whitespace().next().unwrap_or("");
        repeat = REPEATED.into_iter().find(|it| it.eq_ignore_ascii_case(command)).unwrap_or("");
        match monitor.execute(&line) {
            Ok(answer) if answer.is_empty() => {}
            Ok(answer) => terminal::print(answer + "\n")?,
            Err(error) => terminal::tell(error),
        }
    }
}

/// What Tab completes: a command first, and symbols after it.
struct Vocabulary(Arc<Names>);

impl Completer for Vocabulary {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..end].rfind([' ', '+', '-', '=']).map_or(0, |gap| gap + 1);
        let typed = line[start..end].to_lowercase();
        let mut names: Vec<String> = match line[..start].trim() {
            "" => Monitor::command_names().map(|name| format!("{name} ")).collect(),
            _ => self.0.program.iter().map(|symbol| symbol.name.clone()).collect(),
        };
        names.retain(|name| name.to_lowercase().starts_with(&typed));
        names.sort();
        Ok((start, names))
    }
}

impl rustyline::hint::Hinter for Vocabulary {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Vocabulary {}
impl rustyline::validate::Validator for Vocabulary {}
impl rustyline::Helper for Vocabulary {}
