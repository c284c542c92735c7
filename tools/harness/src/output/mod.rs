//! Output files that appear whole or not at all.
//!
//! Everything is written beside its destination and renamed over it, so a kill, a full disk or an
//! error half-way leaves the old file as it was.

mod content;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use content::{Content, check};
use tempfile::TempPath;

use crate::{Error, Result};

/// Replaces the file at `path` with `bytes`, unless it holds [something of another kind](check).
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    check(path, Content::of(bytes))?;
    Pending::create(path)?.commit_bytes(bytes)
}

/// Makes the folder `path` and those above it.
pub fn create_folder(path: &Path) -> Result {
    fs::create_dir_all(path).map_err(|cause| unwritable(path, cause))
}

/// A file being written, which takes its name on [`Pending::commit`] and vanishes if dropped.
#[derive(Debug)]
pub struct Pending {
    /// The name as the user gave it.
    path: PathBuf,
    file: File,
    /// The temporary file and what it will replace. A device or a pipe is written in place.
    rename: Option<(TempPath, PathBuf)>,
}

impl Pending {
    /// Starts a file that will replace `path`, failing now if it could not.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|cause| unwritable(path, cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Some(old) if !old.is_file() => {
                return Ok(Self { path: path.into(), file: File::create(path)?, rename: None });
            }
            _ => {}
        }
        // Through a symbolic link, it is the file that is replaced and not the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".cpc464-")
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        if let Some(old) = old {
            // Memory cards have no permissions to copy.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { path: path.into(), file, rename: Some((temporary, target)) })
    }

    /// The name that the file will have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A way to write the file bit by bit. Flush it before committing.
    pub fn writer(&self) -> Result<BufWriter<File>> {
        self.file.try_clone().map(BufWriter::new).map_err(|cause| self.failed(cause))
    }

    /// The error for a failure to write this file.
    pub fn failed(&self, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        unwritable(&self.path, io::Error::other(cause))
    }

    /// Makes `bytes` the file, and puts it in its place.
    pub fn commit_bytes(mut self, bytes: &[u8]) -> Result {
        self.file.write_all(bytes).map_err(|cause| unwritable(&self.path, cause))?;
        self.commit()
    }

    /// The file, to write as one likes.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the file in its place now. A recording does so as soon as it is usable, and goes on
    /// growing there, so that a kill loses only its last moment.
    pub fn publish(&mut self) -> Result {
        let Some((temporary, target)) = self.rename.take() else { return Ok(()) };
        let finish = self.file.sync_data().and_then(|()| Ok(temporary.persist(target)?));
        finish.map_err(|cause| unwritable(&self.path, cause))
    }

    /// Whether it is a plain file, in which what has been written can be written over.
    pub fn can_seek(&self) -> bool {
        self.file.metadata().is_ok_and(|it| it.is_file())
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> Result {
        self.publish()
    }
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::File { action: "write", path: path.into(), cause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_new_one_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("disc.dsk");
        write(&path, b"old").unwrap();

        let pending = Pending::create(&path).unwrap();
        let mut file = pending.writer().unwrap();
        file.write_all(b"half").unwrap();
        file.flush().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        drop((pending, file));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "the temporary file is left");

        write(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut permissions = file.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions).unwrap();
        let error = write(file.path(), b"new").unwrap_err();
        assert!(error.to_string().ends_with("it is read-only"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_the_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        write(&file, b"old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();

        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
