//! Where the window keeps a program's quick save, captures, and new discs and tapes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cpc464_harness::files::{self, full_name};
use cpc464_harness::output;
use cpc464_media::{Disc, Name};

use crate::settings;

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
    /// Tells apart the programs on one disc.
    start: String,
}

/// A short name for some files, wherever they are.
fn tag<'a>(files: impl IntoIterator<Item = &'a Path>) -> String {
    let hash = |file| crc32fast::hash(full_name(file).as_os_str().as_encoded_bytes());
    files.into_iter().map(|file| format!("-{:08x}", hash(file))).collect()
}

impl Store {
    /// The store of the program called `name`, which may come from a file, and be one of several there.
    pub fn of(name: &str, file: Option<(&Path, Option<&str>)>) -> Self {
        let (file, start) = file.unzip();
        let start = start.flatten().map(|name| Name::from(name.trim()).to_host().to_lowercase());
        Self {
            stem: Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase(),
            tag: tag(file),
            start: start.map(|name| format!("-{name}")).unwrap_or_default(),
        }
    }

    pub fn quick_save(&self) -> Result<PathBuf> {
        Ok(folder("states")?.join(format!("{}{}{}.state", self.stem, self.tag, self.start)))
    }

    /// Where release 0.1 kept the one quick save of all the programs on a disc.
    pub fn shared_quick_save(&self) -> Result<PathBuf> {
        Self { start: String::new(), ..self.clone() }.quick_save()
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

    /// The note for the disc from `source`, when it is kept in the file `named` or else in the store.
    pub fn link(&self, source: Option<&Path>, named: Option<&Path>) -> Link {
        Link(format!("disc{}", tag(source.into_iter().chain(named))))
    }

    fn tape_link(&self) -> Link {
        Link(format!("tape{}{}", self.tag, self.start))
    }

    /// A name for a new tape, which is [`Store::last_tape`] from now on.
    pub fn new_tape(&self) -> Result<PathBuf> {
        let path = self.fresh(Kept::Tape)?;
        self.tape_link().lead_to(&path).map(|()| path)
    }

    /// The tape that this program last saved to.
    pub fn last_tape(&self) -> Option<PathBuf> {
        self.tape_link().copy()
    }
}

/// A note in `links/` of where a disc or tape is kept, with what the disc held to begin with.
pub struct Link(String);

impl Link {
    fn path(&self, extension: &str) -> Option<PathBuf> {
        Some(settings::data_folder().ok()?.join("links").join(format!("{}.{extension}", self.0)))
    }

    /// The file in the store that it leads to, if that is still there.
    pub fn copy(&self) -> Option<PathBuf> {
        let name = files::read_text(&self.path("txt")?).ok()?;
        Some(settings::data_folder().ok()?.join(name)).filter(|path| path.is_file())
    }

    pub fn origin(&self) -> Option<Disc> {
        Disc::read(&files::read(&self.path("dsk")?).ok()?).ok()
    }

    pub fn note(&self, origin: &Disc, copy: &Path) -> Result<()> {
        output::write(&folder("links")?.join(format!("{}.dsk", self.0)), &origin.write())?;
        self.lead_to(copy)
    }

    fn lead_to(&self, copy: &Path) -> Result<()> {
        let Ok(name) = copy.strip_prefix(settings::data_folder()?) else { return Ok(()) };
        let path = folder("links")?.join(format!("{}.txt", self.0));
        Ok(output::write(&path, name.to_string_lossy().as_bytes())?)
    }

    pub fn forget(&self) {
        // Usually there is none.
        ["txt", "dsk"]
            .iter()
            .filter_map(|it| self.path(it))
            .for_each(|path| _ = fs::remove_file(path));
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
            fs::write(&archive, "").unwrap();
            Store::of("side1.dsk", Some((&archive.join("side1.dsk"), None)))
        });
        assert_ne!(one.tag, other.tag);
    }
}
