//! A run's input as a script that repeats it, with the machine and the discs that it began with.

use std::fmt::Write;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cpc464::{Cpc, StateError};
use cpc464_spec::Key;

use crate::stored::Stored;
use crate::text::printable;
use crate::{Image, Result, Runner, Slot};

/// Something that a user does to the machine.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    Key(Key, bool),
    Reset,
    RewindTape,
    Swap(usize),
}

pub(crate) struct Recorder {
    head: String,
    /// What was done before each frame, in order.
    log: Vec<(u64, Input)>,
    first_frame: u64,
}

impl Recorder {
    /// Starts to record `runner`, which has been given the script's steps in `opening`.
    pub fn new(runner: &Runner, opening: &str) -> Self {
        let program = runner.program().map(Image::checksum);
        let mut stored = Stored::of(&runner.machine, true);
        stored.program = program;
        let name = printable(runner.program().map_or("the prompt", |image| &image.name));
        let version = env!("CARGO_PKG_VERSION");
        let build = program.map(|sum| format!(", build {sum:08x},")).unwrap_or_default();
        let machine = STANDARD.encode(stored.write());
        let head = format!(
            "version 2\n# A run of {name}{build} in cpc464 {version}\n{opening}machine {machine}\n"
        );
        Self { head, log: Vec::new(), first_frame: runner.frames() }
    }

    pub fn note(&mut self, frame: u64, input: Input) {
        self.log.push((frame, input));
    }

    /// Leaves out what was done from `frame` on.
    pub fn rewind_to(&mut self, frame: u64) {
        self.log.truncate(self.log.partition_point(|(at, _)| *at < frame));
    }

    /// The script's first lines, which never change, and the rest up to the present of `runner`.
    pub fn script(&self, runner: &Runner) -> (&str, String) {
        let (mut steps, mut frame) = (String::new(), self.first_frame);
        let slots = runner.shelf().slots();
        let inputs = self.log.iter().map(|&(at, input)| (at, Some(input)));
        for (at, input) in inputs.chain([(runner.frames(), None)]) {
            if at > frame || input.is_none() && steps.is_empty() {
                let _ = writeln!(steps, "wait {}", at - std::mem::replace(&mut frame, at));
            }
            let _ = match input {
                Some(Input::Key(key, true)) => writeln!(steps, "hold {key}"),
                Some(Input::Key(key, false)) => writeln!(steps, "release {key}"),
                Some(Input::Reset) => writeln!(steps, "reset"),
                Some(Input::RewindTape) => writeln!(steps, "rewind"),
                Some(Input::Swap(slot)) => {
                    writeln!(steps, "swap {} # {}", slot + 1, printable(&slots[slot].image.name))
                }
                None => Ok(()),
            };
        }
        if let Some(disc) = slots.first().and_then(Slot::saved) {
            let _ = writeln!(steps, "saved &{:08X}", crc32fast::hash(&disc.write()));
        }
        (&self.head, steps)
    }
}

/// The machine that a recording began with.
#[derive(Clone, Debug)]
pub struct Recording(Arc<Stored>);

impl Recording {
    /// Reads what follows `machine` in a recording.
    pub fn read(text: &str) -> Result<Self> {
        let bytes = STANDARD.decode(text).map_err(|_| StateError::Damaged)?;
        Ok(Self(Arc::new(Stored::read(&bytes)?)))
    }

    /// The [checksum](Image::checksum) of the program that it was made with, if there was one.
    pub fn program(&self) -> Option<u32> {
        self.0.program
    }

    /// The CPC that it began with.
    pub fn cpc(&self) -> Result<Cpc> {
        Ok(self.0.machine()?.cpc)
    }

    /// Makes `runner` the machine that it began with, with the discs and tapes as they were.
    pub fn restore(&self, runner: &mut Runner) -> Result {
        let machine = self.0.whole_machine(runner.shelf())?;
        runner.replace(machine);
        Ok(())
    }

    /// Leaves `runner` as it is, but for handing it the recording's further discs and tapes where it
    /// has none of its own.
    pub fn lend_discs(&self, runner: &mut Runner) -> Result {
        let images = self.0.images(&self.cpc()?, runner.shelf())?;
        let mut further = images.into_iter().skip(runner.shelf().slots().len());
        further.try_for_each(|image| runner.add(image).map(drop))
    }
}
