//! Gets what a program saves into files, as it is saved.
//!
//! A disc goes back to the file that it came from. If that cannot be written, is not a disc image,
//! or has been replaced by someone else, the disc goes to a new file instead. Tape always does.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cpc464::Cpc;
use cpc464::disc::Drive;
use cpc464_media::Disc;

use super::store::Store;
use super::watch::Stamp;
use crate::capture::{self, Outputs};
use crate::output;

/// A disc image's file, as it was when last read or written.
#[derive(Clone)]
pub struct DiscFile {
    pub path: PathBuf,
    pub stamp: Stamp,
    pub written: bool,
}

impl DiscFile {
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), stamp: Stamp::of(path), written: false }
    }

    fn write(&mut self, disc: &Disc) -> Result<()> {
        ensure!(Stamp::of(&self.path) == self.stamp, "{} has changed", self.path.display());
        output::write(&self.path, &disc.write())?;
        (self.stamp, self.written) = (Stamp::of(&self.path), true);
        Ok(())
    }
}

pub struct Keeper {
    store: Store,
    /// Whether the user has named another file for the disc.
    pub spares_input: bool,
    /// Where the disc in the drive is kept, and that disc as last read or kept.
    pub file: Option<DiscFile>,
    disc: Option<Disc>,
    writes: u64,
    /// Where the new tape is kept, and how many of its pulses have been.
    tape: Option<PathBuf>,
    pulses: u64,
}

impl Keeper {
    pub fn new(store: Store, outputs: &Outputs) -> Self {
        Self {
            store,
            spares_input: outputs.save_disc.is_some(),
            file: None,
            disc: None,
            writes: 0,
            tape: outputs.save_tape.clone(),
            pulses: 0,
        }
    }

    /// Takes what `cpc` has in its drive and on its new tape as kept already.
    pub fn adopt(&mut self, cpc: &Cpc) {
        self.disc = cpc.disc_controller().disc(Drive::A).cloned();
        self.writes = cpc.disc_controller().writes(Drive::A);
        // Another machine's tape need not begin with this one's, so it must not replace it.
        let pulses = cpc.deck().recorded_pulses();
        self.tape.take_if(|_| self.pulses > 0 && self.pulses != pulses);
        self.pulses = pulses;
    }

    /// Whether the machine has written something that is not in a file yet.
    pub fn is_behind(&self, cpc: &Cpc) -> bool {
        cpc.disc_controller().writes(Drive::A) != self.writes
            || cpc.deck().recorded_pulses() != self.pulses
    }

    /// Keeps the disc if it has changed, and gives any news for the user.
    pub fn keep_disc(&mut self, cpc: &Cpc) -> Result<Option<String>> {
        let drive = cpc.disc_controller();
        let written = drive.disc(Drive::A).filter(|_| drive.writes(Drive::A) != self.writes);
        let mut news = None;
        if let Some(disc) = written.filter(|&disc| Some(disc) != self.disc.as_ref()) {
            let trouble = match self.file.as_mut().map(|file| file.write(disc)) {
                Some(Ok(())) => None,
                Some(Err(error)) => Some(format!(", because {error:#}")),
                None => Some(String::new()),
            };
            if let Some(trouble) = trouble {
                let mut file = DiscFile::at(&self.store.fresh("discs", "dsk")?);
                file.write(disc)?;
                news = Some(format!("The disc is kept as {}{trouble}", file.path.display()));
                self.file = Some(file);
            }
            self.disc = Some(disc.clone());
        }
        self.writes = drive.writes(Drive::A);
        Ok(news)
    }

    /// Keeps the new tape if it has grown, and gives any news for the user.
    pub fn keep_tape(&mut self, cpc: &Cpc) -> Result<Option<String>> {
        let (deck, mut news) = (cpc.deck(), None);
        if deck.recorded_pulses() != self.pulses
            && let Some(tape) = deck.recording()
        {
            let path = match &self.tape {
                Some(path) => path,
                None => self.tape.insert(self.store.fresh("tapes", "cdt")?),
            };
            capture::write_tape(path, &tape)?;
            news = Some(match deck.recording_is_full() {
                true => format!("{}: {}", path.display(), capture::TAPE_IS_FULL),
                false => format!("Saved to the tape {}", path.display()),
            });
        }
        self.pulses = deck.recorded_pulses();
        Ok(news)
    }
}
