//! Where the window keeps a program's quick save, captures and new tapes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::launch::Subject;
use crate::{output, settings};

#[derive(Clone)]
pub struct Store {
    /// The program's file name, without its extension.
    stem: String,
    /// Tells apart programs of one name in different folders.
    tag: String,
}

impl Store {
    pub fn of(subject: &Subject) -> Self {
        let stem = Path::new(&subject.name).file_stem().unwrap_or_default();
        let path = subject.file.as_ref().and_then(|file| file.canonicalize().ok());
        let hash = path.map(|path| crc32fast::hash(path.as_os_str().as_encoded_bytes()));
        Self {
            stem: stem.to_string_lossy().to_lowercase(),
            tag: hash.map_or_else(String::new, |hash| format!("-{hash:08x}")),
        }
    }

    pub fn quick_save(&self) -> Result<PathBuf> {
        Ok(folder("states")?.join(format!("{}{}.state", self.stem, self.tag)))
    }

    /// A numbered name in the folder `kind` that no file has yet.
    pub fn fresh(&self, kind: &str, extension: &str) -> Result<PathBuf> {
        let folder = folder(kind)?;
        let mut names = (1..).map(|n| folder.join(format!("{}-{n:03}.{extension}", self.stem)));
        Ok(names.find(|path| !path.exists()).expect("numbers never run out"))
    }
}

fn folder(kind: &str) -> Result<PathBuf> {
    let folder = settings::data_folder()?.join(kind);
    output::create_folder(&folder)?;
    Ok(folder)
}
