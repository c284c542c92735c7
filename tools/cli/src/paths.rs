//! The paths that a command is given: whether they are safe to write, and what their names ask for.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cpc464_harness::files::full_name;
use cpc464_harness::open;
use cpc464_harness::output::{self, Content, Pending};
use cpc464_media::Medium;
use cpc464_runner::files_lost;
use cpc464_runner::text::{escaped, list};

/// A path as a message shows it, on one line.
pub fn shown(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// Makes sure, before any work is done or file changed, that each of `outputs` can be written, and
/// would replace neither one of `inputs`, another output, nor a file that has another content than
/// it is given.
pub fn check_outputs(
    outputs: impl IntoIterator<Item = (impl AsRef<Path>, Option<Content>)>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let inputs: Vec<_> =
        inputs.into_iter().map(|path| full_name(open::file_of(path.as_ref()))).collect();
    let mut earlier = Vec::new();
    for (path, content) in outputs {
        let path = path.as_ref();
        // A device or a pipe has nothing to lose, and opening it twice would end its reader.
        if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            continue;
        }
        let (name, shown) = (full_name(path), shown(path));
        ensure!(!inputs.contains(&name), "cannot write {shown}: it is also an input");
        ensure!(!earlier.contains(&name), "cannot write {shown}: it is named for two outputs");
        Pending::create(path)?;
        content.map(|content| output::check(path, content)).transpose()?;
        earlier.push(name);
    }
    Ok(())
}

/// The disc or tape in the file at `path`, if there is a file there that holds one.
pub fn medium_at(path: &Path) -> Option<Medium> {
    let mut images = open::software(Some(path).filter(|it| it.is_file())?).ok()?.images;
    images.pop().map(|it| it.medium).filter(|it| matches!(it, Medium::Disc(_) | Medium::Tape(_)))
}

/// Fails if `path` is a disc or tape that has files which `medium` has not. `way_out` ends the
/// message.
pub fn check_files_kept(path: &Path, medium: &Medium, way_out: &str) -> Result<()> {
    let Some(old) = medium_at(path) else { return Ok(()) };
    let held = match files_lost(&old, medium) {
        Some(lost) if lost.is_empty() => return Ok(()),
        Some(lost) => list(&lost),
        // Two discs with no directory cannot be told from a run and its repeat.
        None if files_lost(medium, medium).is_none() => return Ok(()),
        None => "something other than files".into(),
    };
    bail!("cannot write {}: it holds {held}, which would be lost; {way_out}", shown(path))
}

/// Replaces the file at `path` with `medium`. A tape goes as sound if the name ends in `.wav`.
pub fn write_medium(path: &Path, medium: &Medium) -> Result<()> {
    let is_wav = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav"));
    let file = Pending::create(path)?;
    match medium {
        Medium::Tape(tape) if is_wav => {
            tape.write_wav_to(file.writer()?).map_err(|cause| file.failed(cause))?;
            Ok(file.commit()?)
        }
        _ => Ok(file.commit_bytes(&medium.write())?),
    }
}
