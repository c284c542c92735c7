//! The paths that a command is given: whether they are safe to write, and what their names ask for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cpc464_harness::output::Pending;
use cpc464_harness::start::Program;
use cpc464_media::Medium;

/// Makes sure, before any work is done or file changed, that each of `outputs` can be written, and
/// would replace neither one of `inputs` nor another output.
pub fn check_outputs(
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let inputs: Vec<_> =
        inputs.into_iter().map(|path| full_name(Program::file_of(path.as_ref()))).collect();
    let mut earlier = Vec::new();
    for path in outputs {
        let path = path.as_ref();
        // A device or a pipe has nothing to lose, and opening it twice would end its reader.
        if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            continue;
        }
        let (name, shown) = (full_name(path), path.display());
        ensure!(!inputs.contains(&name), "cannot write {shown}: it is also an input");
        ensure!(!earlier.contains(&name), "cannot write {shown}: it is named for two outputs");
        Pending::create(path)?;
        earlier.push(name);
    }
    Ok(())
}

/// One name for a file however `path` spells it, whether the file exists or only what holds it.
pub fn full_name(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |known: &Path| {
        let mut name = known.canonicalize().ok()?;
        name.extend(path.strip_prefix(known).ok()?);
        Some(name)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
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
