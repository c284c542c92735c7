//! Where the window keeps a program's quick save, captures, and new discs and tapes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cpc464_harness::output;

use crate::{paths, settings};

/// What is kept under a numbered name.
#[derive(Clone, Copy)]
pub enum Kept {
    Screenshot,
    Gif,
    Wav,
    Disc,
    Tape,
}

#[derive(Clone)]
pub struct Store {
    /// The program's file name, without its extension.
    stem: String,
    /// Tells apart programs of one name in different folders or archives.
    tag: String,
}

impl Store {
    /// The store of the program called `name`, which may come from a `file`.
    pub fn of(name: &str, file: Option<&Path>) -> Self {
        let stem = Path::new(name).file_stem().unwrap_or_default();
        let hash =
            file.map(|it| crc32fast::hash(paths::full_name(it).as_os_str().as_encoded_bytes()));
        Self {
            stem: stem.to_string_lossy().to_lowercase(),
            tag: hash.map_or_else(String::new, |hash| format!("-{hash:08x}")),
        }
    }

    pub fn quick_save(&self) -> Result<PathBuf> {
        Ok(folder("states")?.join(format!("{}{}.state", self.stem, self.tag)))
    }

    /// A numbered name that no file has yet.
    pub fn fresh(&self, kept: Kept) -> Result<PathBuf> {
        let (name, extension) = match kept {
            Kept::Screenshot => ("captures", "png"),
            Kept::Gif => ("captures", "gif"),
            Kept::Wav => ("captures", "wav"),
            Kept::Disc => ("discs", "dsk"),
            Kept::Tape => ("tapes", "cdt"),
        };
        let folder = folder(name)?;
        let mut names = (1..).map(|n| folder.join(format!("{}-{n:03}.{extension}", self.stem)));
        Ok(names.find(|path| !path.exists()).expect("numbers never run out"))
    }
}

fn folder(name: &str) -> Result<PathBuf> {
    let folder = settings::data_folder()?.join(name);
    output::create_folder(&folder)?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discs_of_one_name_in_two_archives_do_not_share_a_quick_save() {
        let folder = tempfile::tempdir().unwrap();
        let [one, other] = ["one.zip", "other.zip"].map(|name| {
            let archive = folder.path().join(name);
            std::fs::write(&archive, "").unwrap();
            Store::of("side1.dsk", Some(&archive.join("side1.dsk")))
        });
        assert_ne!(one.tag, other.tag);
    }
}
