//! Gets what a program saves into files, as it is saved.
//!
//! A disc goes back to the file that it came from. If that cannot be written, is not a disc image,
//! or has been replaced by someone else, the disc goes to a new file instead. Tape always does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use cpc464::Cpc;
use cpc464::disc::Drive;
use cpc464_harness::output;
use cpc464_media::{Disc, Tape};

use super::store::{Kept, Store};
use super::watch::Stamp;
use crate::capture::{self, Outputs};
use crate::paths;

/// A disc image's file, as it was when last read or written.
#[derive(Clone)]
pub struct DiscFile {
    pub path: PathBuf,
    pub stamp: Stamp,
    /// Whether the disc has been kept in it.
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
    /// Where the new tape is kept, and that tape as last kept.
    tape_file: Option<PathBuf>,
    tape: Option<Tape>,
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
            tape_file: outputs.save_tape.clone(),
            tape: None,
            pulses: 0,
        }
    }

    /// Takes what `cpc` has in its drive and on its new tape as kept already.
    pub fn adopt(&mut self, cpc: &Cpc) {
        self.disc = cpc.disc(Drive::A).cloned();
        self.writes = cpc.fdc().writes(Drive::A);
        // Another machine's tape need not begin with this one's, so it must not replace it.
        let tape = cpc.deck().recording();
        self.tape_file.take_if(|_| self.tape.is_some() && self.tape != tape);
        (self.tape, self.pulses) = (tape, cpc.deck().recorded_pulses());
    }

    /// Whether the machine has written something that is not in a file yet.
    pub fn is_behind(&self, cpc: &Cpc) -> bool {
        cpc.fdc().writes(Drive::A) != self.writes || cpc.deck().recorded_pulses() != self.pulses
    }

    /// Keeps the disc if it has changed, and gives any news for the user.
    pub fn keep_disc(&mut self, cpc: &Cpc) -> Result<Option<String>> {
        let drive = cpc.fdc();
        let written = drive.disc(Drive::A).filter(|_| drive.writes(Drive::A) != self.writes);
        let mut news = None;
        if let Some(disc) = written.filter(|&disc| Some(disc) != self.disc.as_ref()) {
            news = match self.file.as_mut().map(|file| file.write(disc)) {
                Some(Ok(())) => None,
                Some(Err(why)) => {
                    let kept = self.keep_apart(disc);
                    let kept =
                        kept.map_err(|also| anyhow!("The disc is not saved: {why:#}; {also:#}"))?;
                    Some(format!("{kept}, because {why:#}"))
                }
                None => Some(self.keep_apart(disc).context("The disc is not saved")?),
            };
            self.disc = Some(disc.clone());
        }
        self.writes = drive.writes(Drive::A);
        Ok(news)
    }

    /// Keeps `disc` in a new file from now on, and says where.
    fn keep_apart(&mut self, disc: &Disc) -> Result<String> {
        let mut file = DiscFile::at(&self.store.fresh(Kept::Disc)?);
        file.write(disc)?;
        Ok(format!("The disc is kept as {}", self.file.insert(file).path.display()))
    }

    /// Keeps the new tape if it has grown, and gives any news for the user.
    pub fn keep_tape(&mut self, cpc: &Cpc) -> Result<Option<String>> {
        let (deck, mut news) = (cpc.deck(), None);
        if deck.recorded_pulses() != self.pulses
            && let Some(tape) = deck.recording()
        {
            let path = match &self.tape_file {
                Some(path) => path,
                None => self.tape_file.insert(self.store.fresh(Kept::Tape)?),
            };
            paths::write_medium(path, &tape.clone().into())?;
            self.tape = Some(tape);
            news = Some(match deck.recording_is_full() {
                true => format!("{}: {}", path.display(), capture::TAPE_IS_FULL),
                false => format!("Saved to the tape {}", path.display()),
            });
        }
        self.pulses = deck.recorded_pulses();
        Ok(news)
    }
}

#[cfg(test)]
mod tests {
    use cpc464::spec::{port, ppi};
    use cpc464::{Config, Micros};

    use super::*;

    /// A machine that has saved a hundred pulses of this `length` to tape.
    fn having_saved(length: Micros) -> Cpc {
        let mut cpc = Cpc::new(&Config::default());
        cpc.set_halted(true);
        cpc.write_port(port::PPI_CONTROL, ppi::PORT_A_OUT);
        for edge in 0..=100 {
            cpc.write_port(port::PPI_C, ppi::TAPE_MOTOR | (ppi::TAPE_OUT * (edge % 2)));
            cpc.run_for(length);
        }
        cpc
    }

    #[test]
    fn a_kept_tape_is_not_replaced_by_another_of_the_same_length() {
        let folder = tempfile::tempdir().unwrap();
        let mut keeper = Keeper::new(Store::of("CPC", None), &Outputs::default());
        keeper.tape_file = Some(folder.path().join("new.cdt"));
        let [first, second] = [Micros(200), Micros(400)].map(having_saved);
        assert_eq!(first.deck().recorded_pulses(), second.deck().recorded_pulses());

        assert!(keeper.keep_tape(&first).unwrap().is_some());
        keeper.adopt(&first);
        assert!(keeper.tape_file.is_some());
        keeper.adopt(&second);
        assert_eq!(keeper.tape_file, None);
    }
}
