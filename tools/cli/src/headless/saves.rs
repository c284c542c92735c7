//! What a headless run does with what the program has saved.

use std::path::Path;

use anyhow::{Context, Result, bail};
use cpc464::Cpc;
use cpc464_harness::files::full_name;
use cpc464_media::Medium;
use cpc464_runner::Shelf;
use cpc464_runner::text::escaped;

use crate::paths::{self, shown};
use crate::{capture, terminal};

const WAY_OUT: &str = "name another file, or delete it";

/// Keeps one disc in `path`, and names the others that the program wrote to.
pub fn keep_disc(shelf: &Shelf, path: Option<&Path>) -> Result<()> {
    let slots = shelf.slots();
    let is_saved = |slot: &usize| slots[*slot].saved().is_some();
    let saved: Vec<usize> = (0..slots.len()).filter(is_saved).collect();
    // A disc's own file gets that disc. Any other gets the one that was written to.
    let own = path.and_then(|path| shelf.find(full_name(path).as_os_str()));
    let chosen =
        own.or(shelf.in_drive().filter(is_saved)).or(saved.first().copied()).or(shelf.in_drive());
    for &slot in saved.iter().filter(|&&slot| path.is_none() || Some(slot) != chosen) {
        terminal::tell(format!(
            "note: the program wrote to {}, but a headless run leaves its input untouched; \
             --save-disc FILE keeps one disc",
            escaped(&slots[slot].image.name)
        ));
    }
    let Some(path) = path else { return Ok(()) };
    let missing = || format!("cannot write {}: there is no disc in the drive", shown(path));
    let (slot, disc) =
        chosen.and_then(|it| Some((&slots[it], slots[it].disc()?))).with_context(missing)?;
    let (old, new) = (paths::medium_at(path), Medium::from(disc.clone()));
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    // What the program itself has erased is not lost.
    if old.as_ref() != Some(&slot.image.medium) {
        paths::check_files_kept(path, &new, WAY_OUT)?;
    }
    paths::write_medium(path, &new)
}

pub fn keep_tape(cpc: &Cpc, path: Option<&Path>) -> Result<()> {
    match (cpc.deck().recording().map(Medium::from), path) {
        (Some(tape), Some(path)) => {
            paths::check_files_kept(path, &tape, WAY_OUT)?;
            paths::write_medium(path, &tape)?;
        }
        (Some(_), None) => {
            terminal::tell("note: the program saved to tape; --save-tape FILE keeps that")
        }
        (None, Some(path)) => bail!("cannot write {}: nothing was saved to tape", shown(path)),
        (None, None) => {}
    }
    if cpc.deck().recording_is_full() {
        terminal::tell(format!("warning: {}", capture::TAPE_IS_FULL));
    }
    Ok(())
}
