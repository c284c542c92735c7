//! A recording of keys, written as it is made.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use cpc464_harness::Result;
use cpc464_harness::output::Pending;

pub struct ScriptFile {
    pending: Pending,
    /// The steps that the file has after its head, if it has that yet.
    steps: Option<String>,
}

impl ScriptFile {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { pending: Pending::create(path)?, steps: None })
    }

    /// Makes the file `head` and then `steps`. A pipe gets them only when they are the last.
    pub fn update(&mut self, head: &str, steps: String, is_last: bool) -> Result {
        let written = match (self.pending.can_seek(), is_last) {
            (true, _) => self.rewrite(self.pending.file(), head, &steps),
            (false, true) => self.pending.file().write_all([head, &steps].concat().as_bytes()),
            (false, false) => return Ok(()),
        };
        written.map_err(|cause| self.pending.failed(cause))?;
        self.steps = Some(steps);
        self.pending.publish()
    }

    /// Writes from the first byte that has changed.
    fn rewrite(&self, mut file: &File, head: &str, steps: &str) -> io::Result<()> {
        let Some(old) = &self.steps else {
            return file.write_all([head, steps].concat().as_bytes());
        };
        let same = old.bytes().zip(steps.bytes()).take_while(|(old, new)| old == new).count();
        file.seek(SeekFrom::Start((head.len() + same) as u64))?;
        file.write_all(&steps.as_bytes()[same..])?;
        file.set_len((head.len() + steps.len()) as u64)
    }
}
