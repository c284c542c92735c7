//! The machine in the window, and everything that can be done to it there.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cpc464::Cpc;
use cpc464::disc::Drive;
use cpc464_harness::{Rig, Script, files, output};
use cpc464_spec::{Key, Micros};

use super::history::History;
use super::keeper::{DiscFile, Keeper};
use super::store::Store;
use super::watch::Stamp;
use crate::capture::Outputs;
use crate::launch::{Started, Subject};

pub struct Session<'a> {
    subject: &'a Subject,
    history: History,
    keeper: Keeper,
    store: Store,
    /// The discs and tapes to swap between, the one last put in, and the one in the disc drive.
    shelf: Vec<PathBuf>,
    latest: Option<usize>,
    in_drive: Option<usize>,
    /// Whether input is being recorded, which rules out what a script could not repeat.
    recording: bool,
    /// What the user has yet to be told.
    pub news: Vec<String>,
    /// What the status line first shows, which the terminal has been told already.
    pub notice: Option<String>,
}

impl<'a> Session<'a> {
    pub fn start(subject: &'a Subject, outputs: &Outputs, recording: bool) -> Result<Self> {
        let (Started { rig, image, notice }, opening) = open(subject)?;
        // A bad file is better refused now than half-way through a game.
        for file in &subject.more {
            rig.clone().insert_file(file)?;
        }
        let store = Store::of(&subject.name, subject.file.as_deref());
        let mut session = Self {
            subject,
            keeper: Keeper::new(store.clone(), outputs),
            history: History::new(rig, opening),
            store,
            shelf: Vec::new(),
            latest: None,
            in_drive: None,
            recording,
            news: Vec::new(),
            notice,
        };
        session.stock_shelf(image);
        if let Some(path) = &outputs.save_disc {
            session.keeper.file = Some(DiscFile::at(path));
        }
        Ok(session)
    }

    /// Sets out the discs and tapes as they are when `image` has just been started.
    fn stock_shelf(&mut self, image: Option<PathBuf>) {
        let has_disc = self.cpc().disc(Drive::A).is_some();
        self.latest = image.is_some().then_some(0);
        self.in_drive = self.latest.filter(|_| has_disc);
        self.keeper.file = image.as_deref().filter(|_| has_disc).map(DiscFile::at);
        self.keeper.adopt(self.history.rig().cpc());
        self.shelf = image.into_iter().chain(self.subject.more.iter().cloned()).collect();
    }

    pub fn cpc(&self) -> &Cpc {
        self.history.rig().cpc()
    }

    /// The machine, for its picture and sound.
    pub fn cpc_mut(&mut self) -> &mut Cpc {
        self.history.rig_mut().cpc_mut()
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Runs a frame with just `keys` down, and says how long it was.
    pub fn run_frame(&mut self, keys: BTreeSet<Key>) -> Result<Micros> {
        let before = self.cpc().now();
        self.history.run_frame(keys)?;
        // Rewinding past a save would undo it, and the next save would make that final.
        if self.keeper.is_behind(self.cpc()) {
            self.history.forget();
        }
        Ok(self.cpc().now() - before)
    }

    /// Puts what the program has saved into files.
    pub fn keep(&mut self) -> Result<()> {
        let cpc = self.history.rig().cpc();
        // The tape is kept even if the disc cannot be.
        let kept = [self.keeper.keep_disc(cpc), self.keeper.keep_tape(cpc)];
        let [disc, tape] = kept.map(|news| news.map(|news| self.news.extend(news)));
        disc.and(tape)
    }

    /// Whether a file with this stamp is one that the session itself wrote.
    pub fn wrote(&self, stamp: Stamp) -> bool {
        self.keeper.file.as_ref().is_some_and(|file| file.written && file.stamp == stamp)
    }

    /// Goes back `frames`, and says whether it could.
    pub fn rewind(&mut self, frames: u64) -> Result<bool> {
        Ok(self.history.rewind(frames)?)
    }

    pub fn reset(&mut self) {
        self.history.alter("reset".into()).reset();
    }

    pub fn rewind_tape(&mut self) -> Result<()> {
        ensure!(self.cpc().tape().is_some(), "There is no tape in the deck");
        self.history.alter("rewind".into()).rewind_tape();
        Ok(())
    }

    /// Puts in the next disc or tape, and gives its file.
    pub fn swap(&mut self) -> Result<PathBuf> {
        ensure!(
            !self.subject.more.is_empty(),
            "To swap discs or tapes, name them all: cpc464 run side-a.dsk side-b.dsk"
        );
        self.keep()?;
        if let (Some(slot), Some(file)) = (self.in_drive, &self.keeper.file)
            && file.written
        {
            self.shelf[slot].clone_from(&file.path);
        }
        let slot = self.latest.map_or(0, |slot| (slot + 1) % self.shelf.len());
        self.latest = Some(slot);
        let file = DiscFile::at(&self.shelf[slot]);
        let mut rig = self.history.rig().clone();
        let is_disc = rig.insert_file(&file.path)?;

        let step = format!("insert \"{}\"", std::path::absolute(&file.path)?.display());
        let in_use = self.history.alter(step);
        rig.cpc_mut().release_keys();
        *in_use = rig;
        if is_disc {
            (self.in_drive, self.keeper.file) = (Some(slot), Some(file));
        }
        self.history.forget();
        self.keeper.adopt(self.history.rig().cpc());
        Ok(self.shelf[slot].clone())
    }

    /// Reads the program's file again and starts it.
    pub fn restart(&mut self) -> Result<()> {
        self.refuse_while_recording("Starting again")?;
        self.keep()?;
        let (Started { rig, image, .. }, _) = open(self.subject)?;
        // A disc that was being kept apart from the input must not now be kept in the input.
        let elsewhere = self.keeper.file.take().filter(|_| self.keeper.spares_input);
        self.replace(rig);
        self.stock_shelf(image);
        if self.keeper.spares_input {
            self.keeper.file = elsewhere.filter(|file| !file.written);
        }
        Ok(())
    }

    pub fn quick_save(&self) -> Result<()> {
        Ok(output::write(&self.store.quick_save()?, &self.cpc().save_state())?)
    }

    /// Returns to the quick save. The disc stays as it is now, so nothing saved since is lost.
    pub fn quick_load(&mut self) -> Result<()> {
        self.refuse_while_recording("Quick load")?;
        self.keep()?;
        let path = self.store.quick_save()?;
        ensure!(path.exists(), "There is no quick save of {} yet: F5 makes one", self.subject.name);
        let state = Cpc::from_state(&files::read(&path)?);
        let mut cpc = state.with_context(|| format!("cannot read {}", path.display()))?;

        match self.cpc().disc(Drive::A) {
            disc if disc == cpc.disc(Drive::A) => {}
            Some(disc) => cpc.insert_disc(Drive::A, disc.clone()),
            None => self.keeper.file = None,
        }
        cpc.set_write_protected(Drive::A, self.cpc().fdc().write_protected(Drive::A));
        cpc.release_keys();
        self.replace(Rig::new(cpc));
        self.keeper.adopt(self.history.rig().cpc());
        Ok(())
    }

    /// Changes to another machine. A rewind can undo that, if the two have saved the same.
    fn replace(&mut self, rig: Rig) {
        let saved = |cpc: &Cpc| {
            let drive = cpc.fdc();
            (drive.disc(Drive::A).cloned(), drive.writes(Drive::A), cpc.deck().recorded_pulses())
        };
        if saved(rig.cpc()) != saved(self.cpc()) {
            self.history.forget();
        }
        *self.history.alter("# No script can repeat what happened here.".into()) = rig;
    }

    fn refuse_while_recording(&self, what: &str) -> Result<()> {
        ensure!(!self.recording, "{what} is off while input is recorded: no script can repeat it");
        Ok(())
    }
}

/// Starts `subject` and takes its opening step, which is given too.
fn open(subject: &Subject) -> Result<(Started, Option<String>)> {
    let mut started = (subject.start)()?;
    let opening = subject.opening.as_ref().map(|step| step());
    if let Some(step) = &opening {
        Script::parse(step)?.run(&mut started.rig)?;
    }
    Ok((started, opening))
}
